//! Frame times of a Bevy app that lays out and draws a graph, offscreen at 1920 x 1080.
//!
//!     cargo bench --bench live --features render                              # all three
//!     cargo bench --bench live --features render -- still lattice:1000        # a graph that is set once
//!     cargo bench --bench live --features render -- entities                  # entity nodes that come and go
//!     cargo bench --bench live --features render -- edits balanced unpaced    # a large graph, edited in every frame
//!
//! Frames with changes come 60 times a second, unless `unpaced`. The model is ForceAtlas2, unless `balanced`.

mod changing;
mod frames;
mod spans;
#[path = "../workload/mod.rs"]
mod workload;

use std::error::Error;
use std::time::Duration;

use bevy::render::renderer::RenderAdapterInfo;
use springfield::prelude::*;

use frames::Frames;

const STEADY_FRAMES: usize = 300;
const CASES: [(&str, &str); 3] =
    [("still", "communities:1000000"), ("entities", "communities:10000"), ("edits", "communities:1000000")];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let has = |word: &str| arguments.iter().any(|argument| argument == word);
    for (case, usual) in CASES.into_iter().filter(|(case, _)| has(case) || !CASES.iter().any(|(other, _)| has(other))) {
        let graph = workload::graph(arguments.iter().find(|it| it.contains([':', '.'])).map_or(usual, String::as_str))?;
        let mut frames = Frames::new();
        let adapter = frames.app.world().resource::<RenderAdapterInfo>();
        println!("\n{case} on {}: {} nodes, {} edges", adapter.name, graph.node_count(), graph.edge_count());
        print!("{:24} {:>7} {:>9} {:>9} {:>9} ", "ms", "frames", "median", "99%", "longest");
        println!("{:>14} {:>9} {:>9}", "ours: median", "99%", "longest");
        frames.measure("warming up Bevy", |_, count| count == 30)?;
        frames.measure("empty", |_, count| count == 60)?;
        if case != "still" && !has("unpaced") {
            frames.period = Duration::from_secs(1) / 60;
        }
        match (case, has("balanced")) {
            ("still", _) => still(&mut frames, graph)?,
            (_, false) => changing::run(&mut frames, graph, case == "entities", |model: &mut ForceAtlas2, wave| {
                model.scaling = 2.0 + 0.5 * wave;
            })?,
            (_, true) => changing::run(&mut frames, graph, case == "entities", |model: &mut Balanced, wave| {
                model.separation = Some(0.5 + 0.1 * wave);
            })?,
        }
    }
    Ok(())
}

fn still(frames: &mut Frames, graph: Graph) -> Result<(), Box<dyn Error>> {
    let graph = frames.app.world_mut().spawn(graph).id();
    let layout = frames.show(graph, ForceAtlas2::default().iterations(u32::MAX), Appearance::default())?;
    let steps = |world: &bevy::prelude::World| world.get::<Progress>(layout).map_or(0, |progress| progress.steps);
    frames.measure("loading and starting", |world, _| steps(world) > 0)?;
    let before = steps(frames.app.world());
    frames.measure("laying out and drawing", |_, count| count == STEADY_FRAMES)?;
    let iterations = steps(frames.app.world()) - before;
    frames.app.world_mut().entity_mut(layout).insert(Paused::now());
    frames.measure("completing the edges", |world, _| world.entity(layout).contains::<FullyDrawn>())?;
    frames.measure("at rest", |_, count| count == 60)?;
    println!("{:.1} iterations a frame", iterations as f32 / STEADY_FRAMES as f32);
    Ok(())
}
