//! The picture of a graph that changes in every frame.

use std::collections::HashMap;

use bevy::color::palettes::css::AQUA;
use bevy::prelude::*;
use springfield::Column;
use springfield::graph::{GraphEdits, generate};
use springfield::layout::{LayoutPositions, Start};
use springfield::prelude::*;
use springfield::schedule::{FrameBudget, Planned};

use crate::support::*;

const FILLERS: usize = 40;

fn edit(stage: &mut Stage, graph: Entity, change: impl FnOnce(&mut GraphEdits)) {
    change(&mut stage.entity(graph).get_mut().unwrap());
}

fn colors_by_id(drawn: &Drawn) -> HashMap<String, Color> {
    let graph = drawn.graph().unwrap();
    (0..graph.node_count() as u32).filter_map(|node| Some((graph.id(node).into_owned(), drawn.color(node)?))).collect()
}

/// The painted path, after `fillers` nodes whose removal renumbers it.
fn path_after(fillers: usize) -> Graph {
    let ids = (0..fillers).map(|filler| format!("filler {filler}")).chain(["a", "b", "c", "d"].map(String::from));
    let paints = painted_path().column("paint").unwrap().clone();
    let paints =
        (0..fillers + 4).map(|row| row.checked_sub(fillers).map_or("#ffffff".into(), |row| paints.text(row).unwrap()));
    let first = fillers as u32;
    let graph = Graph::undirected(fillers + 4, [(first, first + 1), (first + 1, first + 2)]).unwrap();
    graph.with_ids(ids).unwrap().with_column("paint", Column::from_text(paints)).unwrap()
}

/// A layout that never ends, in which the path is pinned and the rest are hidden. Returns it after its graph.
fn pinned_path(stage: &mut Stage, fillers: usize) -> [Entity; 2] {
    stage.app.insert_resource(FrameBudget::Steps(1));
    let (mut steering, mut styles) = (Steering::default(), GraphStyles::default());
    for (node, point) in (fillers as u32..).zip(POINTS) {
        steering.pin(node);
        steering.move_to(node, &point);
        styles.set_node(node, NodeStyle::default().size(if fillers > FILLERS { 4.0 } else { 1.0 }));
    }
    (0..fillers as u32).for_each(|filler| styles.set_node(filler, NodeStyle::default().hidden(true)));
    styles.set_edge("b", "c", EdgeStyle::default().color(AQUA).width(4.0));
    let graph = stage.spawn(path_after(fillers));
    let job = (ForceAtlas2::default().start(Start::Random).iterations(u32::MAX), OnGraph(graph), steering);
    let layout = stage.spawn((job, Appearance::default().color("paint").node_scale(3.0), styles));
    stage.until(|stage| is_path(&stage.screenshot(), stage));
    [graph, layout]
}

fn is_path(pixels: &Pixels, stage: &Stage) -> bool {
    let middle = stage.node_on_screen(1).midpoint(stage.node_on_screen(2));
    (0..4).all(|node| is_near(pixels.at(stage.node_on_screen(node)), COLORS[node]))
        && is_near(pixels.at(middle), [0, 255, 255])
        && pixels.places(|color| color.iter().all(|&part| part > 128)).is_empty()
}

#[test]
fn each_new_plan_is_drawn_at_once_with_every_style_on_its_node() {
    let mut stage = Stage::new();
    let [graph, layout] = pinned_path(&mut stage, FILLERS);
    let (usage, mut counts) = (stage.gpu().usage(), Vec::new());
    let film = stage.film(|stage, frame| {
        let drawn = stage.get::<Drawn>(layout).graph().unwrap().node_count();
        assert_eq!(drawn, stage.get::<LayoutPositions>(layout).graph.node_count(), "frame {frame}");
        counts.push(drawn);
        if frame < FILLERS {
            edit(stage, graph, |edits| _ = edits.remove_node(format!("filler {frame}")));
        }
        drawn > 4
    });
    counts.dedup();
    assert!(counts.len() > 2, "{counts:?}");
    assert_eq!(film.iter().position(|pixels| !is_path(pixels, &stage)), None);
    let grown = stage.gpu().usage().peak_bytes - usage.peak_bytes;
    assert!(grown < 16 * u64::from(SIZE.element_product()), "no buffer of pixels was made anew: {grown}");
    assert!(stage.take_failures().is_empty());
}

#[test]
fn a_graph_of_another_lineage_is_matched_by_id() {
    // One that a frame matches, and one that takes a worker.
    for fillers in [FILLERS, 4200] {
        let mut stage = Stage::new();
        let [graph, layout] = pinned_path(&mut stage, fillers);
        let film = stage.film(|stage, frame| {
            stage.entity(graph).insert(path_after(fillers - 1 - frame % 20));
            stage.get::<Drawn>(layout).graph().unwrap().node_count() == fillers + 4 || frame < 12
        });
        assert_eq!(film.iter().position(|pixels| !is_path(pixels, &stage)), None, "{fillers}");
        assert!(stage.take_failures().is_empty());
    }
}

#[test]
fn communities_keep_their_colours_while_nodes_come_and_go() {
    let mut stage = Stage::new();
    stage.app.insert_resource(FrameBudget::Steps(4));
    let graph = stage.spawn(generate::communities(300, 1).unwrap());
    let appearance = Appearance::default().color("communities").size("pagerank");
    let layout = stage.spawn((ForceAtlas2::default().iterations(40), OnGraph(graph), appearance));
    stage.entity(stage.camera).insert(KeepInView(layout));
    stage.finished_picture(layout);

    let mut last = colors_by_id(stage.get(layout));
    let film = stage.film(|stage, frame| {
        let now = colors_by_id(stage.get(layout));
        let changed = now.iter().filter(|(id, color)| last.get(*id).is_some_and(|old| old != *color)).count();
        assert!(now.len() > 280 && changed <= 15, "frame {frame}: {changed} of {} changed", now.len());
        last = now;
        edit(stage, graph, |edits| match frame % 2 {
            0 if frame < 200 => {
                _ = edits.add_node(format!("new {frame}")).add_edge(format!("new {frame}"), 299 - frame / 2)
            }
            _ if frame < 200 => _ = edits.remove_node(frame / 2),
            _ => {}
        });
        frame < 60 || !last.contains_key("new 20")
    });
    let light = |pixels: &Pixels| pixels.rgb.as_flattened().iter().map(|&part| f32::from(part)).sum::<f32>();
    let steps: Vec<_> = film.windows(2).map(|pair| (light(&pair[1]) / light(&pair[0])).ln().abs()).collect();
    assert!(steps.iter().all(|&step| step < 0.05), "{steps:?}");
    assert!(stage.take_failures().is_empty());
}

#[test]
fn changed_cells_restart_nothing_and_groups_keep_their_colours() {
    let mut stage = Stage::new();
    let teams = painted_path().with_column("team", Column::from_text(["ops", "ops", "ops", "web"])).unwrap();
    let layout = stage.hold(teams, POINTS.as_flattened(), Appearance::default().color("team"));
    let graph = stage.get::<OnGraph>(layout).0;
    let colors = |stage: &mut Stage| {
        let pixels = stage.finished_picture(layout);
        [0, 1, 2, 3].map(|node| pixels.at(stage.node_on_screen(node)))
    };
    let [ops, .., web] = colors(&mut stage);
    let planned = stage.entity(layout).get_ref::<Planned>().unwrap().last_changed();
    let mut regroup = |teams: [&str; 4]| {
        edit(&mut stage, graph, |edits| {
            (0..).zip(teams).for_each(|(node, team)| _ = edits.set_cell(node, "team", team))
        });
        colors(&mut stage)
    };
    assert_eq!(regroup(["ops", "web", "web", "web"]), [ops, web, web, web]);
    let [new, .., last] = regroup(["new", "new", "new", "web"]);
    assert!(last == web && new != web && new != ops);
    assert_eq!(regroup(["web", "ops", "new", "ops"]), [web, ops, new, ops]);
    assert_eq!(stage.entity(layout).get_ref::<Planned>().unwrap().last_changed(), planned);
}

#[test]
fn sizes_ease_to_those_of_new_values() {
    let mut stage = Stage::new();
    let loads = painted_path().with_column("load", Column::from_numbers([1.0, 9.0, 1.0, 1.0])).unwrap();
    let layout =
        stage.hold(loads, POINTS.as_flattened(), Appearance::default().color("paint").size("load").node_scale(4.0));
    let graph = stage.get::<OnGraph>(layout).0;
    stage.finished_picture(layout);
    edit(&mut stage, graph, |edits| _ = edits.set_cell(0, "load", 9.0).set_cell(1, "load", 1.0));
    let film = stage.film(|stage, frame| frame == 0 || !stage.entity(layout).contains::<FullyDrawn>());
    let areas: Vec<_> = film.iter().map(|pixels| pixels.places(|color| is_near(color, COLORS[0])).len()).collect();
    let growth = areas[areas.len() - 1] - areas[0];
    assert!(growth > areas[0] && areas.windows(2).all(|pair| pair[1] - pair[0] < growth / 5), "{areas:?}");
}
