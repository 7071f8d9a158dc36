//! A force of an app's own, ordered between two stages of the layout: a pull towards each node's group.
//!
//!     cargo run --example own_force

mod group_pull;

use group_pull::GroupPull;
use springfield::glam::Vec2;
use springfield::prelude::*;

fn main() -> springfield::Result<()> {
    const GROUPS: usize = 3;
    let graph = springfield::graph::generate::communities(900, 1)?;
    let home = |node: usize| 500.0 * Vec2::from_angle(std::f32::consts::TAU * (node % GROUPS) as f32 / GROUPS as f32);
    let homes: Vec<Vec2> = (0..graph.node_count()).map(home).collect();

    let mut engine = Engine::new();
    group_pull::install(engine.app_mut());
    let on = OnGraph(engine.spawn(graph));
    for strength in [0.0, 5.0] {
        let job = engine.spawn((ForceAtlas2::default(), on, GroupPull { homes: homes.clone(), strength }));
        engine.wait(job)?;
        let points = engine.output::<Layout>(job)?.points();
        let away: f32 = points.zip(&homes).map(|(point, &home)| point.truncate().distance(home)).sum();
        println!("at strength {strength}, a node is {:.0} from its group's home", away / homes.len() as f32);
    }
    Ok(())
}
