//! An algorithm from outside the crate, on the same schedule and the same resident graph as a built-in one.
//!
//!     cargo run --example own_algorithm

mod opinions;

use opinions::Opinions;
use springfield::prelude::*;

fn main() -> springfield::Result<()> {
    let graph = springfield::graph::generate::communities(2_000, 1)?;
    let convictions = (0..graph.node_count()).map(|node| if node % 3 == 0 { 1.0 } else { -1.0 }).collect();

    let mut engine = Engine::new();
    engine.add_algorithm::<Opinions>();
    let on = OnGraph(engine.spawn(graph));
    let inputs = Inputs::default().with("convictions", engine.spawn(Array::vector(convictions)));
    let debate = engine.spawn((Opinions { stubbornness: 2.0 }, on, inputs));
    let rank = engine.spawn((PageRank::default(), on));
    println!("opinions: {:?}\npagerank: {:?}", engine.wait(debate)?, engine.wait(rank)?);

    let (opinions, ranks) = (engine.output::<Array>(debate)?, &engine.output::<Ranking>(rank)?.scores);
    let mood: f32 = opinions.values().iter().zip(ranks.values()).map(|(opinion, rank)| opinion * rank).sum();
    println!("the mean opinion, weighted by rank, is {mood:.3}");
    Ok(())
}
