//! The seconds that `Engine::run` takes on a graph that is on the device. benches/python_calls.py compares Python's.
//!
//!     cargo bench --bench calls -- communities:1000000 5    # a graph or a file, and the number of runs

mod workload;

use std::error::Error;
use std::time::Instant;

use springfield::prelude::*;
use springfield::schedule::Algorithm;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let graph = workload::graph(&arguments.next().unwrap_or("communities:1000000".into()))?;
    let (engine, runs) = (&mut Engine::new(), arguments.next().map_or(Ok(5), |runs| runs.parse())?);
    time(engine, &graph, PageRank::default(), runs)?;
    time(engine, &graph, Communities::default(), runs)?;
    time(engine, &graph, Balanced::default(), runs)
}

/// Prints the job's name and the time of each run, after one that uploads and compiles.
fn time<A: Algorithm>(engine: &mut Engine, graph: &Graph, job: A, runs: usize) -> Result<(), Box<dyn Error>> {
    engine.run(graph, job.clone())?;
    print!("{}", A::NAME);
    for _ in 0..runs {
        let start = Instant::now();
        engine.run(graph, job.clone())?;
        print!(" {}", start.elapsed().as_secs_f64());
    }
    println!();
    Ok(())
}
