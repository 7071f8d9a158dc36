//! The styles of single nodes and edges, highlights, and edges without discs.

use bevy::camera::Camera3dDepthLoadOp;
use bevy::color::palettes::css::{AQUA, FUCHSIA, WHITE};
use bevy::prelude::*;
use bevy::render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use springfield::Column;
use springfield::graph::GraphEdits;
use springfield::prelude::*;
use springfield::schedule::Planned;

use crate::cameras::use_3d_camera;
use crate::support::*;

const CYAN: [u8; 3] = [0, 255, 255];
const MAGENTA: [u8; 3] = [255, 0, 255];

fn restyle(stage: &mut Stage, layout: Entity, change: impl FnOnce(&mut GraphStyles)) -> Pixels {
    change(&mut stage.entity(layout).entry::<GraphStyles>().or_default().get_mut());
    stage.screenshot()
}

fn on_edge(stage: &Stage, a: usize, b: usize) -> Vec2 {
    stage.node_on_screen(a).lerp(stage.node_on_screen(b), 0.4)
}

/// All the light that is added to the background round the middle of an edge.
fn ink(stage: &Stage, pixels: &Pixels, [a, b]: [usize; 2]) -> u32 {
    let near = (-3..=3).flat_map(|x| (-3..=3).map(move |y| ivec2(x, y).as_vec2()));
    let added = |color: [u8; 3]| (0..3).map(|at| u32::from(color[at].saturating_sub(BACKGROUND[at] + 1))).sum::<u32>();
    near.map(|offset| added(pixels.at(on_edge(stage, a, b) + offset))).sum()
}

fn area(pixels: &Pixels, color: [u8; 3]) -> f32 {
    pixels.places(|pixel| is_near(pixel, color)).len() as f32
}

fn blended(under: [u8; 3], over: [u8; 3], alpha: f32) -> [u8; 3] {
    [0, 1, 2].map(|at| f32::from(under[at]).lerp(over[at].into(), alpha).round() as u8)
}

fn painted(graph: Graph) -> Graph {
    graph.with_column("paint", painted_path().column("paint").cloned().unwrap()).unwrap()
}

fn hold(stage: &mut Stage, graph: Graph) -> Entity {
    stage.hold(painted(graph), POINTS.as_flattened(), Appearance::default().color("paint"))
}

#[test]
fn a_nodes_style_shows_in_the_next_frame_and_restarts_nothing() {
    let mut stage = Stage::new();
    let layout = stage.hold_painted_path();
    let plain = stage.finished_picture(layout);
    let planned = stage.entity(layout).get_ref::<Planned>().unwrap().last_changed();
    let compilations = stage.gpu().usage().compilations;

    let pixels = restyle(&mut stage, layout, |styles| {
        styles.set_node(3, NodeStyle::default().color(AQUA).size(2.0));
        styles.set_node("0", NodeStyle::default().color(FUCHSIA).size(4.0));
    });
    pixels.assert_disc(CYAN, stage.node_on_screen(3));
    pixels.assert_disc(MAGENTA, stage.node_on_screen(0));
    let ratio = area(&pixels, MAGENTA) / area(&pixels, CYAN);
    assert!((3.6..4.9).contains(&ratio), "twice the radius has {ratio} times the area");
    let colors = [0, 1, 4].map(|node| stage.get::<Drawn>(layout).color(node));
    assert_eq!(colors, [Some(FUCHSIA.into()), Some(Color::srgb_u8(0, 255, 0)), None]);

    assert!(restyle(&mut stage, layout, GraphStyles::clear) == plain);
    restyle(&mut stage, layout, |styles| styles.set_node(1, NodeStyle::default().color(AQUA)));
    assert!(restyle(&mut stage, layout, |styles| styles.set_node(1, default())) == plain);
    restyle(&mut stage, layout, |styles| styles.set_edge(0, 1, EdgeStyle::default().color(AQUA)));
    stage.entity(layout).remove::<GraphStyles>();
    assert!(stage.screenshot() == plain);
    assert_eq!(stage.entity(layout).get_ref::<Planned>().unwrap().last_changed(), planned);
    assert_eq!(stage.gpu().usage().compilations, compilations);

    for (node, size, cause) in [(4, 1.0, "0..4"), (0, f32::NAN, "size"), (0, -1.0, "size")] {
        assert!(restyle(&mut stage, layout, |styles| styles.set_node(node, NodeStyle::default().size(size))) == plain);
        assert!(stage.next_failure().error.to_string().contains(cause));
    }
}

#[test]
fn a_hidden_node_takes_its_edges_along_and_cannot_be_picked() {
    let mut stage = Stage::new();
    let layout = stage.hold_painted_path();
    stage.finished_picture(layout);
    let pointer = Picking::At(stage.node_on_screen(0));
    stage.entity(stage.camera).insert(pointer);
    stage.until(|stage| stage.entity(layout).contains::<Picked>());

    stage.entity(layout).insert(Highlight(1));
    let pixels = restyle(&mut stage, layout, |styles| {
        styles.set_node(0, NodeStyle::default().hidden(true));
        styles.set_edge(0, 1, EdgeStyle::default().color(WHITE));
    });
    assert!(is_near(pixels.at(stage.node_on_screen(0)), BACKGROUND));
    assert!(ink(&stage, &pixels, [0, 1]) == 0 && ink(&stage, &pixels, [1, 2]) > 0);
    assert_eq!(stage.get::<Drawn>(layout).color(0), None);
    stage.until(|stage| !stage.entity(layout).contains::<Picked>());
}

#[test]
fn translucent_nodes_and_edges_show_what_is_under_them() {
    let mut stage = Stage::new();
    let points = [[-20.0, 0.0], [0.0, 0.0], [-100.0, 80.0], [100.0, 80.0]];
    let layout = stage.hold(Graph::undirected(4, [(2, 3)]).unwrap(), points.as_flattened(), Appearance::default());
    stage.finished_picture(layout);
    let pixels = restyle(&mut stage, layout, |styles| {
        (0..2).for_each(|node| styles.set_node(node, NodeStyle::default().color(AQUA.with_alpha(0.5)).size(6.0)));
        styles.set_edge(2, 3, EdgeStyle::default().color(FUCHSIA.with_alpha(0.25)).width(6.0));
    });
    let at = |x: f32, y: f32| pixels.at(stage.on_screen(vec3(x, y, 0.0)));
    let rim = (0..99).find(|&x| is_near(at(x as f32, 0.0), BACKGROUND)).unwrap() as f32;
    assert!(is_near(at(0.7 * rim, 0.0), blended(BACKGROUND, CYAN, 0.5)), "{:?}", at(0.7 * rim, 0.0));
    assert!(is_near(at(-10.0, 0.0), blended(BACKGROUND, CYAN, 0.75)), "{:?}", at(-10.0, 0.0));
    assert!(is_near(at(0.0, 80.0), blended(BACKGROUND, MAGENTA, 0.25)), "{:?}", at(0.0, 80.0));
}

#[test]
fn an_edges_style_goes_to_just_that_edge() {
    let mut stage = Stage::new();
    let edges = [(0, 1), (0, 1), (1, 2), (2, 1), (2, 3)];
    let layout = hold(&mut stage, Graph::directed(4, edges).unwrap());
    let plain = stage.finished_picture(layout);
    let pixels = restyle(&mut stage, layout, |styles| {
        styles.set_edge(0, 1, EdgeStyle::default().hidden(true));
        styles.set_edge(1, 2, EdgeStyle::default().hidden(true));
        styles.set_edge(2, 3, EdgeStyle::default().color(AQUA).width(5.0));
        styles.set_edge(3, 0, EdgeStyle::default().color(WHITE));
    });
    assert_eq!([[0, 1], [3, 0]].map(|ends| ink(&stage, &pixels, ends)), [0, 0]);
    assert!((1..ink(&stage, &plain, [1, 2])).contains(&ink(&stage, &pixels, [1, 2])), "the edge back stays");
    let across = (-6..=6).map(|y| pixels.at(on_edge(&stage, 2, 3) + Vec2::Y * y as f32));
    assert!((4..=5).contains(&across.filter(|&color| is_near(color, CYAN)).count()));
    let pixels =
        restyle(&mut stage, layout, |styles| styles.set_edge(2, 3, EdgeStyle::default().color(FUCHSIA).width(5.0)));
    assert!(is_near(pixels.at(on_edge(&stage, 2, 3)), MAGENTA));
    stage.entity(layout).despawn();

    let layout = hold(&mut stage, Graph::undirected(4, edges).unwrap());
    let plain = stage.finished_picture(layout);
    let pixels = restyle(&mut stage, layout, |styles| styles.set_edge(2, 1, EdgeStyle::default().hidden(true)));
    assert_eq!(ink(&stage, &pixels, [1, 2]), 0);
    assert!(restyle(&mut stage, layout, |styles| styles.set_edge(1, 2, default())) == plain);
}

#[test]
fn a_styled_edge_is_drawn_while_the_others_are_thinned() {
    let mut stage = Stage::new();
    // The last edge of a long row, among far more than a first frame draws.
    let edges = (0..1_500_000).map(|edge| (2 + edge % 2, 3 - edge % 2)).chain([(2, 0)]);
    let points = [[-100.0, 0.0], [0.0, 90.0], [100.0, 0.0], [101.0, 0.0]];
    let mut styles = GraphStyles::default();
    styles.set_edge(0, 2, EdgeStyle::default().color(AQUA).width(4.0));
    let layout =
        stage.hold(Graph::undirected(4, edges).unwrap(), points.as_flattened(), (Appearance::default(), styles));
    stage.until(|stage| stage.get::<Drawn>(layout).graph().is_some());
    for shift in [1.0, 2.0, 3.0] {
        stage.entity(stage.camera).insert(Transform::from_xyz(shift, 0.0, 0.0));
        assert!(is_near(stage.screenshot().at(SIZE.as_vec2() / 2.0), CYAN));
    }
}

#[test]
fn entities_have_styles_of_their_own() {
    let mut stage = Stage::new();
    let graph = stage.spawn(Graph::undirected(0, []).unwrap());
    let layout =
        stage.spawn((ForceAtlas2::default().iterations(5), OnGraph(graph), Appearance::default().color("team")));
    // An empty graph has no columns yet, which is no fault.
    stage.finished_picture(layout);
    let cells = Cells::default().with("team", "web");
    let nodes = [AQUA, WHITE, WHITE, WHITE]
        .map(|color| stage.spawn((NodeOf(graph), cells.clone(), NodeStyle::default().color(color))));
    let edges = [(0, 1), (0, 1), (1, 2), (2, 3)].map(|(a, b)| stage.spawn(edge(nodes[a], nodes[b])));
    stage.finished_picture(layout);
    let mut steering = Steering::default();
    for (node, point) in nodes.into_iter().zip(POINTS) {
        steering.pin(stage.get::<Graph>(graph).node_of(node).unwrap());
        steering.move_to(stage.get::<Graph>(graph).node_of(node).unwrap(), &point);
    }
    stage.entity(layout).insert(steering);
    stage.until(|stage| is_near(stage.screenshot().at(stage.node_on_screen(0)), CYAN));
    let plain = stage.finished_picture(layout);

    stage.entity(nodes[0]).get_mut::<NodeStyle>().unwrap().color = Some(FUCHSIA.into());
    stage.entity(nodes[3]).insert(Visibility::Hidden);
    stage.entity(edges[2]).insert(EdgeStyle::default().color(AQUA).width(4.0));
    let pixels = stage.screenshot();
    pixels.assert_disc(MAGENTA, stage.node_on_screen(0));
    assert!(is_near(pixels.at(on_edge(&stage, 1, 2)), CYAN));
    assert!(is_near(pixels.at(stage.node_on_screen(3)), BACKGROUND) && ink(&stage, &pixels, [2, 3]) == 0);

    let mut last = ink(&stage, &pixels, [0, 1]);
    for parallel in &edges[..2] {
        stage.entity(*parallel).insert(Visibility::Hidden);
        let pixels = stage.screenshot();
        let left = ink(&stage, &pixels, [0, 1]);
        assert!(left < std::mem::replace(&mut last, left) && (left == 0) == (*parallel == edges[1]));
    }

    stage.entity(nodes[0]).insert(NodeStyle::default().color(AQUA));
    stage.entity(nodes[3]).insert(Visibility::Inherited);
    edges.into_iter().for_each(|edge| _ = stage.entity(edge).remove::<(Visibility, EdgeStyle)>());
    assert!(stage.screenshot() == plain);

    // What was hidden does not show between its despawning and the layout's next plan.
    stage.entity(nodes[3]).insert(Visibility::Hidden);
    stage.entity(edges[2]).insert(Visibility::Hidden);
    stage.app.update();
    stage.entity(nodes[3]).despawn();
    stage.entity(edges[2]).despawn();
    for pixels in stage.film(|stage, _| stage.get::<Drawn>(layout).graph().unwrap().edge_count() > 2) {
        assert!(is_near(pixels.at(stage.node_on_screen(3)), BACKGROUND) && ink(&stage, &pixels, [1, 2]) == 0);
    }

    stage.entity(nodes[1]).insert(NodeStyle::default().size(99.0));
    assert_eq!(stage.next_failure().entity, nodes[1]);
}

#[test]
fn what_is_despawned_vanishes_in_that_frame_even_while_the_engine_is_held_back() {
    #[derive(Resource)]
    struct HeldBack;

    let mut stage = Stage::new();
    stage.app.configure_sets(PostUpdate, springfield::SpringfieldSet.run_if(not(resource_exists::<HeldBack>)));
    let (layout, nodes) = stage.hold_entities(Appearance::default());
    let pointer = Picking::At(stage.node_on_screen(0));
    stage.entity(stage.camera).insert(pointer);
    stage.until(|stage| stage.entity(layout).contains::<Picked>());
    let pixels = stage.screenshot();
    assert!(ink(&stage, &pixels, [0, 1]) > 0 && ink(&stage, &pixels, [1, 2]) > 0);

    stage.app.insert_resource(HeldBack);
    let graph = stage.graph_of(layout);
    let second_edge = (0..2).filter_map(|edge| graph.edge_entity(edge));
    let second_edge = second_edge.filter(|&edge| stage.get::<EdgeFrom>(edge).0 == nodes[1]).last().unwrap();
    [nodes[0], second_edge].into_iter().for_each(|entity| stage.entity(entity).despawn());
    let film = stage.film(|stage, frame| {
        assert_eq!(stage.entity(layout).contains::<Picked>(), frame == 0);
        frame < 3
    });
    assert_eq!(stage.get::<Drawn>(layout).graph().unwrap().node_count(), 4);
    for pixels in film {
        assert_eq!((area(&pixels, COLORS[0]), ink(&stage, &pixels, [0, 1]), ink(&stage, &pixels, [1, 2])), (0.0, 0, 0));
        (1..4).for_each(|node| pixels.assert_disc(COLORS[node], stage.node_on_screen(node)));
    }
    stage.app.world_mut().remove_resource::<HeldBack>();
    stage.until(|stage| stage.get::<Drawn>(layout).graph().unwrap().node_count() == 3);
    assert!(stage.take_failures().is_empty());
}

#[test]
fn removed_nodes_vanish_while_the_layout_is_on_an_older_graph() {
    let mut stage = Stage::new();
    let layout = stage.hold_painted_path();
    stage.finished_picture(layout);
    stage.entity(layout).remove::<Inputs>();
    stage.finished_picture(layout);
    stage.edits(layout).remove_node(0).remove_node(2);
    let mut is_behind = Vec::new();
    let film = stage.film(|stage, _| {
        let (drawn, newest) = (stage.get::<Drawn>(layout), stage.graph_of(layout).node_count());
        let count = drawn.graph().unwrap().node_count();
        assert_eq!((0..4).filter_map(|node| drawn.color(node)).count(), newest);
        is_behind.push(count > newest);
        count > 2
    });
    let behind: Vec<_> = film.iter().zip(&is_behind[1..]).filter(|(_, is_behind)| **is_behind).collect();
    assert!(!behind.is_empty());
    for (pixels, _) in behind {
        assert_eq!([0, 2].map(|node| area(pixels, COLORS[node])), [0.0; 2]);
        assert_eq!([[0, 1], [1, 2]].map(|ends| ink(&stage, pixels, ends)), [0; 2]);
        [1, 3].into_iter().for_each(|node| pixels.assert_disc(COLORS[node], stage.node_on_screen(node)));
    }
    assert!(stage.take_failures().is_empty());
}

#[test]
fn styles_outlast_a_new_appearance_and_a_new_device() {
    let mut stage = Stage::with(plugins(), SpringfieldPlugin::default());
    stage.app.insert_resource(RenderErrorHandler(|_, _, _| RenderErrorPolicy::Recover(default())));
    let layout = stage.hold_painted_path();
    restyle(&mut stage, layout, |styles| {
        styles.set_node(3, NodeStyle::default().color(AQUA));
        styles.set_edge(0, 1, EdgeStyle::default().color(FUCHSIA).width(4.0));
    });
    stage.finished_picture(layout);
    stage.entity(layout).insert((Appearance::default(), HighlightPath::new([3, 0, 1])));
    let (before, old) = (stage.finished_picture(layout), stage.gpu());
    before.assert_disc(CYAN, stage.node_on_screen(3));
    assert!(is_near(before.at(on_edge(&stage, 0, 1)), MAGENTA));

    old.device().destroy();
    old.device().poll(wgpu::PollType::wait_indefinitely()).ok();
    stage.until(|stage| stage.gpu().usage() != old.usage());
    stage.resize(SIZE);
    assert!(stage.finished_picture(layout) == before);
}

#[test]
fn a_set_lights_the_edges_among_it_and_a_path_just_its_own() {
    let mut stage = Stage::new();
    let edges = [[0, 1], [2, 1], [2, 0], [2, 3]];
    let layout = hold(&mut stage, Graph::directed(4, edges.map(|[a, b]| (a as u32, b as u32))).unwrap());
    let plain = stage.finished_picture(layout);
    let lit = |stage: &mut Stage| {
        let pixels = stage.screenshot();
        let nodes = [0, 1, 2, 3].map(|node| is_near(pixels.at(stage.node_on_screen(node)), COLORS[node]));
        (nodes, edges.map(|ends| ink(stage, &pixels, ends) > ink(stage, &plain, ends)))
    };
    stage.entity(layout).insert(HighlightNodes::new([0, 1, 2]));
    assert_eq!(lit(&mut stage), ([true, true, true, false], [true, true, true, false]));
    stage.entity(layout).remove::<HighlightNodes>().insert(HighlightPath::new(["0", "1", "2"]));
    assert_eq!(lit(&mut stage), ([true, true, true, false], [true, true, false, false]));
    stage.entity(layout).insert(HighlightPath::new(["1", "gone", "2", "3"]));
    assert_eq!(lit(&mut stage), ([false, true, true, true], [false, false, false, true]));

    let cyan = EdgeStyle::default().color(AQUA).width(4.0);
    let pixels = restyle(&mut stage, layout, |styles| {
        [(2, 3), (0, 1)].into_iter().for_each(|(a, b)| styles.set_edge(a, b, cyan))
    });
    assert!(is_near(pixels.at(on_edge(&stage, 2, 3)), CYAN));
    assert!(is_near(pixels.at(on_edge(&stage, 0, 1)), blended(BACKGROUND, CYAN, 0.22)));

    stage.entity(layout).remove::<GraphStyles>().insert(HighlightPath::new(["gone"]));
    assert!(stage.screenshot() == plain);
}

#[test]
fn highlights_and_styles_by_index_stay_on_their_nodes() {
    let mut stage = Stage::new();
    let path = Graph::undirected(5, [(3, 4)]).unwrap().with_column("paint", Column::from_text(["#ffffff"; 5])).unwrap();
    let graph = stage.spawn(path);
    let job = (ForceAtlas2::default().iterations(5), OnGraph(graph));
    let layout = stage.spawn((job, Appearance::default().color("paint"), GraphStyles::default()));
    stage.entity(stage.camera).insert(KeepInView(layout));
    stage.finished_picture(layout);

    // The edit is ready, and so renumbers the graph in the very frame in which the indices are given.
    stage.entity(graph).get_mut::<GraphEdits>().unwrap().remove_node(0);
    stage.until(|stage| {
        let is_edited = stage.get::<Graph>(graph).node_count() == 4;
        if !is_edited {
            stage.entity(layout).insert((Highlight(3), HighlightNodes::new([1])));
            stage.entity(layout).get_mut::<GraphStyles>().unwrap().set_node(4, NodeStyle::default().color(AQUA));
        }
        is_edited
    });
    let pixels = stage.finished_picture(layout);
    assert_eq!(*stage.get::<Highlight>(layout), Highlight(2));
    let colors: Vec<_> =
        stage.get::<Output<Layout>>(layout).points().map(|at| pixels.at(stage.on_screen(at))).collect();
    let expected = [[255; 3], blended(BACKGROUND, [255; 3], 0.22), [255; 3], CYAN];
    assert!(colors.iter().zip(expected).all(|(&color, expected)| is_near(color, expected)), "{colors:?}");

    stage.entity(graph).get_mut::<GraphEdits>().unwrap().remove_node(3);
    stage.finished_picture(layout);
    assert_eq!(*stage.get::<Highlight>(layout), Highlight(u32::MAX));
}

#[test]
fn without_discs_the_edges_lie_behind_the_nodes_which_can_still_be_picked() {
    let mut stage = Stage::new();
    use_3d_camera(&mut stage, Transform::from_xyz(0.0, 0.0, 300.0));
    let deep = [[-60.0, -40.0, 50.0], [60.0, -40.0, -50.0], [40.0, 50.0, 0.0], [-50.0, 30.0, 0.0]];
    // A wall stands for a mesh at the node that is farthest from the camera.
    for (positions, farthest) in [(POINTS.as_flattened(), 300.0), (deep.as_flattened(), 350.0)] {
        let layout = stage.hold(painted_path(), positions, Appearance::default().color("paint").discs(false));
        let with_wall = |stage: &mut Stage, distance: f32| {
            let wall = Camera3dDepthLoadOp::Clear(PerspectiveProjection::default().near / distance);
            stage.entity(stage.camera).insert(Camera3d { depth_load_op: wall, ..default() });
            stage.finished_picture(layout)
        };
        assert!(with_wall(&mut stage, farthest).inked().is_empty());
        let pixels = with_wall(&mut stage, 900.0);
        let lone = stage.on_screen(stage.get::<Output<Layout>>(layout).position(3).unwrap());
        assert!(!pixels.inked().is_empty() && pixels.inked().iter().all(|at| at.distance(lone) > 12.0));

        stage.entity(stage.camera).insert(Picking::At(lone));
        stage.until(|stage| stage.entity(layout).get::<Picked>().is_some_and(|picked| picked.node == 3));
        stage.entity(layout).despawn();
    }
}
