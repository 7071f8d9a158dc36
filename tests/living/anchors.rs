//! Nodes that are held to a row, a column or a point, by anchors or by an app's own force.

#[path = "../engine/first_release/group_pull.rs"]
mod unmarked;

use std::sync::{Arc, Mutex};

use bevy_ecs::prelude::*;
use springfield::glam::{DVec3, Vec2, Vec3};
use springfield::layout::{LayoutLevel, Start};
use springfield::prelude::*;

use crate::layouts::*;
use crate::support::*;

#[test]
fn the_kernel_adds_springs_and_takes_the_force_off_firm_axes() {
    let anchors = [
        (3, NodeAnchor::row(7.0).strength(0.5), [None, Some(7.0), None], Some(0.5)),
        (
            14,
            NodeAnchor::point(Vec3::new(1.0, -2.0, 3.0)).strength(10.0),
            [Some(1.0), Some(-2.0), Some(3.0)],
            Some(10.0),
        ),
        (20, NodeAnchor::column(-4.0), [Some(-4.0), None, None], None),
        (35, NodeAnchor::layer(9.0), [None, None, Some(9.0)], None),
    ];
    for dim in [2, 3] {
        let (mut engine, mut steering) = (engine(), Steering::default());
        anchors.iter().for_each(|&(node, anchor, ..)| _ = steering.anchor(node, anchor));
        let on = OnGraph(engine.spawn(grid(6)));
        let job = engine.spawn((ForceAtlas2::default().dim(dim as u32).start(Start::Random), on, steering));
        let mut read = |stage: &str, name: &str| -> Vec<DVec3> {
            engine.world_mut().entity_mut(job).insert(Paused::after_stage(stage));
            engine.wait(job).unwrap();
            let values = engine.inspect::<f32>(job, name).unwrap();
            let vector = |row: &[f32]| [0, 1, 2].map(|axis| if axis < dim { row[axis].into() } else { 0.0 }).into();
            values.chunks(dim.next_power_of_two()).map(vector).collect()
        };
        let (at, mut expected, got) = (read("K2", "position"), read("K3", "force"), read("anchor", "force"));
        for (node, _, target, strength) in anchors {
            let (mass, node) = (f64::from(grid(6).degrees()[node as usize]) + 1.0, node as usize);
            for (axis, target) in (0..dim).filter_map(|axis| Some((axis, target[axis]?))) {
                let pulled = |strength: f64| expected[node][axis] + strength * mass * (target - at[node][axis]);
                expected[node][axis] = strength.map_or(0.0, pulled);
                assert!(strength.is_some() || at[node][axis] == target);
            }
        }
        assert!(got.iter().zip(&expected).all(|(got, expected)| got.distance(*expected) <= 1e-5 * expected.length()));
    }
}

#[test]
fn anchors_hold_in_every_model_through_edits_and_options() {
    for_each_model!(quick: ["Balanced", "FruchtermanReingold"], |model| {
        let mut live = Live::settled(grid(6), model.clone(), 50);
        let radius = live.radius();
        live.steer().anchor("1", NodeAnchor::row(2.0 * radius)).anchor(4, NodeAnchor::row(2.0 * radius));
        live.steer().anchor(35, NodeAnchor::point(Vec2::new(radius, 0.0)).strength(3.0));
        let check = |live: &mut Live| {
            live.finish();
            assert_eq!([live.at("1").y, live.at("4").y], [2.0 * radius; 2], "{model:?}");
            let off = live.at("35").truncate().distance(Vec2::new(radius, 0.0)) / radius;
            let apart = live.at("1").distance(live.at("4")) / radius;
            assert!((1e-6..0.3).contains(&off) && apart > 0.1, "{model:?}: {off}, {apart}");
        };
        check(&mut live);
        live.edit().remove_node(0);
        check(&mut live);
        live.job().insert(model.clone().dim(3));
        check(&mut live);
        live.job().insert(model.clone().seed(2));
        check(&mut live);
        live.steer().unanchor("1");
        live.finish();
        assert!(live.at("1").y != 2.0 * radius && live.at("4").y == 2.0 * radius);
    });
}

#[test]
fn anchors_shape_the_start_from_its_coarse_levels_on() {
    let (mut engine, mut steering) = (engine(), Steering::default());
    for node in 0..20 {
        steering.anchor(node, NodeAnchor::row(3000.0)).anchor(380 + node, NodeAnchor::row(-3000.0).strength(10.0));
    }
    let on = OnGraph(engine.spawn(grid(20)));
    let job = engine.spawn((ForceAtlas2::default().iterations(0), on, steering));
    let mut held_sizes = Vec::new();
    while engine.advance() || matches!(engine.world().get(job), Some(Status::Waiting)) {
        let job = engine.world().entity(job);
        let is_held =
            job.get::<springfield::schedule::Step>().is_some_and(|step| step.stages().any(|it| it == "anchor"));
        held_sizes.extend(job.get::<LayoutLevel>().filter(|_| is_held).map(LayoutLevel::node_count));
    }
    assert!(held_sizes[0] < 400);
    let heights: Vec<f32> = engine.output::<Layout>(job).unwrap().points().map(|point| point.y).collect();
    assert!(heights[..20] == [3000.0; 20] && heights[380..].iter().all(|y| (y + 3000.0).abs() < 100.0));
    assert!((20..400).all(|node| heights[node] < heights[node - 20]));
}

#[test]
fn an_entity_is_anchored_by_its_component_and_bad_values_are_errors() {
    let mut live = Live::settled(grid(4), ForceAtlas2::default(), 50);
    let failures = Arc::new(Mutex::new(Vec::new()));
    let heard = failures.clone();
    live.app
        .add_observer(move |failed: On<Failed>| heard.lock().unwrap().push((failed.entity, failed.error.to_string())));
    let node = live.app.world_mut().spawn(NodeAnchor::column(40.0)).id();
    live.edit().add_node(node).add_edge(node, 0);
    assert_eq!(live.finish()[16].x, 40.0);
    *live.app.world_mut().get_mut(node).unwrap() = NodeAnchor::column(-9.0);
    assert_eq!(live.finish()[16].x, -9.0);
    live.app.world_mut().entity_mut(node).remove::<NodeAnchor>();
    assert_ne!(live.finish()[16].x, -9.0);

    live.app.world_mut().entity_mut(node).insert(NodeAnchor::row(f32::NAN));
    live.finish();
    assert!(matches!(&failures.lock().unwrap()[..], [(entity, error)] if *entity == node && error.contains("NaN")));
    let bad = [NodeAnchor::row(1e13), NodeAnchor::point(&[1.0]), NodeAnchor::row(0.0).strength(-1.0)];
    for (anchor, word) in bad.into_iter().zip(["anchor", "2 or 3", "strength"]) {
        assert!(live.steer().anchor(0, anchor).take_refusal().unwrap().to_string().contains(word));
    }
}

#[test]
fn packing_leaves_anchored_components_and_keeps_the_free_ones_clear() {
    for_each_model!(|model| {
        let mut live = Live::settled(pieces(), model.clone(), 50);
        let radius = live.radius();
        // The pair goes into the middle of the grid, and the ring far out.
        live.steer().anchor(70, NodeAnchor::point(Vec2::ZERO)).anchor(64, NodeAnchor::row(8.0 * radius).strength(1.0));
        let points = live.finish();
        assert!(points[70] == Vec3::ZERO && (points[64].y / radius - 8.0).abs() < 0.5, "{model:?}: {}", points[64]);
        assert_apart(&points, &PIECES);
    });
}

#[test]
fn components_on_one_row_make_way_for_each_other_along_it() {
    let mut live = Live::settled(pieces(), ForceAtlas2::default(), 50);
    for node in [27, 64, 70, 72] {
        live.steer().anchor(node, NodeAnchor::row(5.0)).move_to(node, Vec2::new(0.0, 5.0));
    }
    let points = live.finish();
    assert!([27, 64, 70, 72].iter().all(|&node| points[node].y == 5.0));
    assert_apart(&points, &PIECES);
}

#[test]
fn packing_does_not_undo_a_force_that_has_no_marker() {
    let mut engine = engine();
    unmarked::install(engine.app_mut());
    let home =
        |node: usize| 300.0 * Vec2::from_angle(PIECES.iter().position(|nodes| nodes.contains(&node)).unwrap() as f32);
    let pull = unmarked::GroupPull { homes: (0..73).map(|node| home(node).into()).collect(), strength: 1.0 };
    let on = OnGraph(engine.spawn(pieces()));
    let job = engine.spawn((ForceAtlas2::default(), on, pull));
    engine.wait(job).unwrap();
    let points: Vec<_> = engine.output::<Layout>(job).unwrap().points().collect();
    for nodes in PIECES {
        let centre = disc(&points[nodes.clone()]).0.truncate();
        assert!(centre.distance(home(nodes.start)) < 15.0, "{nodes:?} is at {centre}");
    }
}
