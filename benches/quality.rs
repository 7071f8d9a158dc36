//! The quality of a layout against the time from a resident graph to the finished positions.
//!
//!     cargo bench --bench quality                      # the generated workloads of docs/performance.md
//!     cargo bench --bench quality -- mesh.graph,seeds=8 mesh.graph,model=fr,start=random,iterations=500

mod workload;

use std::collections::HashMap;
use std::error::Error;
use std::time::Instant;

use springfield::layout::{Quality, Start};
use springfield::prelude::*;
use springfield::schedule::Algorithm;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const WORKLOADS: [&str; 8] = [
    "communities:1000000",
    "communities:1000000,start=pivot-mds",
    "communities:1000000,start=random,iterations=100",
    "communities:1000000,start=random,iterations=500",
    "communities:1000000,start=random",
    "lattice:1000",
    "lattice:1000,start=pivot-mds",
    "lattice:1000,start=random",
];

fn main() -> Result<()> {
    let given: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let workloads = if given.is_empty() { WORKLOADS.map(String::from).to_vec() } else { given };
    let workloads: Vec<_> = workloads.iter().map(|text| text.split_once(',').unwrap_or((text, ""))).collect();
    let mut engine = Engine::new();
    for on_one_graph in workloads.chunk_by(|a, b| a.0 == b.0) {
        let graph = workload::graph(on_one_graph[0].0)?;
        println!("{}: {} nodes, {} edges", on_one_graph[0].0, graph.node_count(), graph.edge_count());
        let on = OnGraph(engine.spawn(graph.clone()));
        for (_, text) in on_one_graph {
            let options: HashMap<_, _> = text.split(',').filter_map(|option| option.split_once('=')).collect();
            let option = |name, default| options.get(name).copied().unwrap_or(default);
            let start = match option("start", "auto") {
                "random" => Start::Random,
                "pivot-mds" => Start::PivotMds,
                _ => Start::Auto,
            };
            let (dim, seeds) = (option("dim", "2").parse()?, option("seeds", "1").parse()?);
            let iterations = options.get("iterations").map(|count| count.parse()).transpose()?;
            macro_rules! measure {
                ($model:ident) => {{
                    let mut model = $model::default().dim(dim).start(start);
                    model.iterations = iterations;
                    measure(&mut engine, on, &graph, (1..=seeds).map(|seed| model.clone().seed(seed)).collect())?
                }};
            }
            let outcome = match option("model", "fa2") {
                "fr" => measure!(FruchtermanReingold),
                "se" => measure!(SpringElectrical),
                _ => measure!(ForceAtlas2),
            };
            println!("  {text:<36} {outcome}");
        }
        engine.world_mut().despawn(on.0);
    }
    Ok(())
}

/// The range of each figure over `models`. A run that is not timed comes first, to upload and to compile.
fn measure<A: Algorithm>(engine: &mut Engine, on: OnGraph, graph: &Graph, models: Vec<A>) -> Result<String> {
    let mut timed = Vec::new();
    for model in models.first().into_iter().chain(&models) {
        let began = Instant::now();
        let job = engine.spawn((model.clone(), on));
        engine.wait(job)?;
        timed.push((began.elapsed().as_secs_f64(), engine.output::<Layout>(job)?.clone()));
        engine.world_mut().despawn(job);
    }
    // Judging comes last, since it takes long enough for the GPU to lower its clocks.
    let mut runs = Vec::new();
    for (seconds, layout) in timed.into_iter().skip(1) {
        let Quality { neighborhood, stress, edge_length, .. } = Quality::measure(graph, &layout.positions)?;
        runs.push([seconds, layout.iterations.into(), neighborhood, stress, edge_length]);
    }
    let figures = [("seconds", 3), ("iterations", 0), ("neighbourhood", 4), ("stress", 4), ("edge length", 5)];
    let describe = |(index, (name, digits)): (usize, (&str, usize))| {
        let values = runs.iter().map(|run| run[index]);
        match (values.clone().fold(f64::MAX, f64::min), values.fold(0.0, f64::max)) {
            (least, most) if least == most => format!("{name} {least:.digits$}"),
            (least, most) => format!("{name} {least:.digits$} to {most:.digits$}"),
        }
    };
    Ok(figures.into_iter().enumerate().map(describe).collect::<Vec<_>>().join(", "))
}
