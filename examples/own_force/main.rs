//! A force of an app's own, ordered between two stages of the layout: a pull towards each node's group.
//!
//!     cargo run --example own_force

mod group_pull;

use group_pull::GroupPull;
use springfield::prelude::*;

fn main() -> springfield::Result<()> {
    const GROUPS: usize = 3;
    let graph = springfield::graph::generate::communities(900, 1)?;
    let corner = |node: usize| (std::f32::consts::TAU * (node % GROUPS) as f32 / GROUPS as f32).sin_cos();
    let homes: Vec<[f32; 2]> = (0..graph.node_count()).map(corner).map(|(y, x)| [500.0 * x, 500.0 * y]).collect();

    let mut engine = Engine::new();
    group_pull::install(engine.app_mut());
    let on = OnGraph(engine.spawn(graph));
    for strength in [0.0, 5.0] {
        let job = engine.spawn((ForceAtlas2::default(), on, GroupPull { homes: homes.clone(), strength }));
        engine.wait(job)?;
        let rows = engine.output::<Layout>(job)?.positions.values().chunks(2).zip(&homes);
        let away: f32 = rows.map(|(at, home)| (at[0] - home[0]).hypot(at[1] - home[1])).sum();
        println!("at strength {strength}, a node is {:.0} from its group's home", away / homes.len() as f32);
    }
    Ok(())
}
