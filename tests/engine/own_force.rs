//! The example of a force from outside the crate.

#[path = "../../examples/own_force/group_pull.rs"]
mod group_pull;

use springfield::prelude::*;

use crate::support::*;

#[test]
fn the_pull_is_added_between_repulsion_and_speed() {
    let mut engine = engine();
    group_pull::install(engine.app_mut());
    let homes: Vec<[f32; 2]> = (0..50).map(|node| [100.0 * (node % 3) as f32, -20.0]).collect();
    let on = OnGraph(engine.spawn(ring(50)));
    let pull = group_pull::GroupPull { homes: homes.clone(), strength: 0.5 };
    let job = engine.spawn((ForceAtlas2::default(), on, pull, Paused::after_stage("K3")));
    engine.wait(job).unwrap();
    let [at, before] = ["position", "force"].map(|name| by_node(&mut engine, job, name, 2).unwrap());
    resume(&mut engine, job, Paused::after_stage("K4"));
    let pulled =
        |node: usize| plus_scaled(before[node], 0.5 * 3.0, minus([homes[node][0].into(), -20.0, 0.0], at[node]));
    let after = by_node(&mut engine, job, "force", 2).unwrap();
    assert_vectors(&after, &(0..50).map(pulled).collect::<Vec<_>>(), 1e-5, "force");
}
