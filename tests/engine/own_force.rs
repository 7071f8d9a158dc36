//! A force from outside the crate: the example's, and the one that the first release showed.

#[path = "first_release/group_pull.rs"]
mod first_release;
#[path = "../../examples/own_force/group_pull.rs"]
mod group_pull;

use std::collections::BTreeSet;

use bevy_ecs::bundle::Bundle;
use group_pull::GroupPull;
use springfield::glam::Vec2;
use springfield::layout::{LayoutLevel, Start};
use springfield::prelude::*;
use springfield::schedule::Step;

use crate::support::*;

fn assert_added_between_repulsion_and_speed<P: Bundle>(
    mut engine: Engine,
    start: Start,
    pull: impl Fn(Vec<[f32; 2]>, f32) -> P,
) {
    let homes: Vec<[f32; 2]> = (0..50).map(|node| [100.0 * (node % 3) as f32, -20.0]).collect();
    let on = OnGraph(engine.spawn(ring(50)));
    let job =
        engine.spawn((ForceAtlas2::default().start(start), on, pull(homes.clone(), 0.5), Paused::after_stage("K3")));
    engine.wait(job).unwrap();
    let [at, before] = ["position", "force"].map(|name| by_node(&mut engine, job, name, 2).unwrap());
    resume(&mut engine, job, Paused::after_stage("K4"));
    let pulled =
        |node: usize| plus_scaled(before[node], 0.5 * 3.0, minus([homes[node][0].into(), -20.0, 0.0], at[node]));
    let after = by_node(&mut engine, job, "force", 2).unwrap();
    assert_vectors(&after, &(0..50).map(pulled).collect::<Vec<_>>(), 1e-5, "force");
}

fn engine_with_pull() -> Engine {
    let mut engine = engine();
    group_pull::install(engine.app_mut());
    engine
}

#[test]
fn the_pull_is_added_between_repulsion_and_speed() {
    let pull = |homes: Vec<_>, strength| GroupPull { homes: homes.into_iter().map(Vec2::from).collect(), strength };
    // A computed start would end at rest under the pull, and leave only rounding errors to compare.
    assert_added_between_repulsion_and_speed(engine_with_pull(), Start::Random, pull);
}

#[test]
fn the_example_of_the_first_release_still_works() {
    let mut engine = engine();
    first_release::install(engine.app_mut());
    assert_added_between_repulsion_and_speed(engine, Start::Auto, |homes, strength| first_release::GroupPull {
        homes,
        strength,
    });
}

/// With no iterations of the model, the result is the start. The homes are far off the origin, and much farther apart
/// than the layout would be wide, so centring, resizing or holding components in place would each show.
#[test]
fn the_pull_shapes_the_start_on_every_level() {
    let (mut engine, whole) = (engine_with_pull(), lattice(20, 20));
    let uncut = whole.edges().iter().map(|&[a, b]| (a, b)).filter(|(a, b)| a / 200 == b / 200);
    let halves = Graph::undirected(400, uncut).unwrap();
    let homes: Vec<Vec2> = (0..400).map(|node| Vec2::new(3000.0, if node < 200 { -2000.0 } else { 2000.0 })).collect();
    for (graph, pack) in [(whole, true), (halves, false)] {
        let on = OnGraph(engine.spawn(graph));
        let pull = GroupPull { homes: homes.clone(), strength: 5.0 };
        let job = engine.spawn((ForceAtlas2::default().iterations(0).pack(pack), on, pull));
        let mut sizes = BTreeSet::new();
        while engine.advance() || matches!(engine.world().get(job), Some(Status::Waiting)) {
            let entity = engine.world().entity(job);
            let Some(level) = entity.get::<LayoutLevel>().filter(|level| level.is_starting()) else { continue };
            let stages: Vec<_> = entity.get::<Step>().unwrap().stages().filter(|&stage| stage != "balance").collect();
            assert_eq!(stages, ["K1", "K2", "K3", "group_pull", "K5"]);
            let clusters = level.clusters();
            assert_eq!(clusters.len(), 400);
            assert!(BTreeSet::from_iter(clusters).into_iter().eq(0..level.node_count() as u32));
            sizes.insert(level.node_count());
        }
        assert!(sizes.len() >= 2 && sizes.contains(&400), "{sizes:?}");
        let layout = layout_of(&engine, job);
        let away: f32 = layout.points().zip(&homes).map(|(point, &home)| point.truncate().distance(home)).sum();
        assert!(layout.iterations == 0 && away / 400.0 < 100.0, "{}", away / 400.0);
    }
}
