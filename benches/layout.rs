//! GPU time per iteration and per stage, force error and memory of the layouts.
//!
//!     cargo bench --bench layout                       # the workloads of docs/performance.md
//!     cargo bench --bench layout -- communities:50000,model=se,dim=3,repulsion=grid,iterations=100,start=pile

#[path = "../tests/engine/support/repulsion.rs"]
mod repulsion;
mod workload;

use std::collections::{BTreeMap, HashMap};
use std::error::Error;
use std::time::{Duration, Instant};

use repulsion::Law;
use springfield::gpu::Gpu;
use springfield::layout::Start;
use springfield::prelude::*;
use springfield::schedule::{Algorithm, Lap, Profile, Timings};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const WORKLOADS: [&str; 11] = [
    "communities:100000",
    "communities:1000000",
    "rmat:21",
    "communities:10000000,iterations=120",
    "communities:1000000,model=fr",
    "communities:1000000,model=se",
    "communities:1000000,dim=3",
    "communities:1000000,repulsion=grid",
    "communities:1000000,repulsion=grid,deterministic=false",
    "communities:1000000,start=pile",
    "communities:200000,repulsion=exact,iterations=10",
];
const ERROR_SAMPLES: usize = 2000;

fn main() -> Result<()> {
    let given: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let workloads = if given.is_empty() { WORKLOADS.map(String::from).to_vec() } else { given };
    let gpu = Gpu::open()?;
    println!("{} ({})", gpu.info().name, gpu.info().driver_info);
    let mut engine = Engine::with_gpu(gpu.clone());
    let mut last_graph: Option<(&str, Graph)> = None;
    for workload in &workloads {
        let (source, options) = workload.split_once(',').unwrap_or((workload, ""));
        let graph = match last_graph.take() {
            Some((last, graph)) if last == source => graph,
            _ => workload::graph(source)?,
        };
        println!("\n{workload}: {} nodes, {} edges", graph.node_count(), graph.edge_count());
        let options = options.split(',').filter_map(|option| option.split_once('=')).collect();
        Bench { engine: &mut engine, gpu: &gpu, graph: &graph, options }.run()?;
        last_graph = Some((source, graph));
    }
    Ok(())
}

struct Bench<'a> {
    engine: &'a mut Engine,
    gpu: &'a Gpu,
    graph: &'a Graph,
    options: HashMap<&'a str, &'a str>,
}

struct Run {
    layout: Layout,
    laps: Vec<Lap>,
    bytes: u64,
    wall: Duration,
}

impl Bench<'_> {
    fn option(&self, name: &str, default: &str) -> String {
        self.options.get(name).unwrap_or(&default).to_string()
    }

    fn run(&mut self) -> Result<()> {
        let (dim, iterations) = (self.option("dim", "2").parse()?, self.option("iterations", "500").parse()?);
        let deterministic = self.option("deterministic", "true").parse()?;
        let tier = match self.option("repulsion", "tree").as_str() {
            "exact" => Repulsion::Exact,
            "grid" => Repulsion::Grid,
            _ => Repulsion::Tree,
        };
        macro_rules! measure {
            ($model:ident, $law:ident) => {{
                let model = $model::default().dim(dim).iterations(iterations).repulsion(tier);
                let model = model.deterministic(deterministic);
                self.measure(|start| model.clone().start(start), dim as usize, &Law::$law(self.graph))
            }};
        }
        match self.option("model", "fa2").as_str() {
            "fr" => measure!(FruchtermanReingold, fruchterman_reingold),
            "se" => measure!(SpringElectrical, spring_electrical),
            _ => measure!(ForceAtlas2, force_atlas2),
        }
    }

    fn measure<A: Algorithm>(&mut self, from: impl Fn(Start) -> A, dim: usize, law: &Law) -> Result<()> {
        let model = from(if self.option("start", "random") == "pile" { Start::Given } else { Start::Random });
        let (nodes, arcs) = (self.graph.node_count() as f64, 2.0 * self.graph.edge_count() as f64);
        // An idle GPU takes a moment to raise its clocks.
        self.timed(model.clone(), dim, Profile::Steps)?;
        let Run { layout, laps, bytes, wall } = self.timed(model.clone(), dim, Profile::Steps)?;
        let mut times: Vec<_> = laps.iter().map(milliseconds).collect();
        let (middle, mean) = (median(&mut times), times.iter().sum::<f64>() / times.len() as f64);
        let (worst, wall) = (times[times.len() - 1], wall.as_secs_f64());
        println!("  iteration: median {middle:.3} ms, mean {mean:.3}, worst {worst:.3}; {wall:.2} s in all");
        if layout.repulsion == Repulsion::Exact {
            println!("  {:.2e} pairs a second", nodes * nodes / middle * 1e3);
        }

        let mut stages = BTreeMap::<_, Vec<_>>::new();
        for lap in self.timed(model, dim, Profile::Stages)?.laps {
            stages.entry(lap.stage.clone().unwrap_or_default()).or_default().push(milliseconds(&lap));
        }
        let stages: Vec<_> = stages.iter_mut().map(|(stage, times)| format!("{stage} {:.3}", median(times))).collect();
        println!("  stages, ms: {}", stages.join(", "));

        let forces = repulsion::repulsion(self.engine, self.graph, from(Start::Given), &layout.positions)?;
        let error = law.error(&repulsion::points(&layout.positions), &forces, ERROR_SAMPLES);
        let share = bytes as f64 / (128.0 * nodes + 12.0 * arcs);
        println!(
            "  force error {:.3}%; {:.1} MB, {share:.2} of 128 bytes a node plus 12 an arc",
            100.0 * error,
            bytes as f64 / 1e6
        );
        Ok(())
    }

    fn timed(&mut self, model: impl Algorithm, dim: usize, profile: Profile) -> Result<Run> {
        let mut spawned = vec![self.engine.spawn(self.graph.clone())];
        let mut inputs = Inputs::default();
        if self.option("start", "random") == "pile" {
            spawned.push(self.engine.spawn(Array::matrix(vec![0.0; self.graph.node_count() * dim], dim)?));
            inputs = inputs.with("start", spawned[1]);
        }
        let job = self.engine.spawn((model, OnGraph(spawned[0]), inputs, profile, Paused::now()));
        self.engine.wait(job)?;
        let began = Instant::now();
        self.engine.world_mut().entity_mut(job).remove::<Paused>();
        self.engine.wait(job)?;
        let run = Run {
            wall: began.elapsed(),
            bytes: self.gpu.usage().bytes,
            layout: self.engine.output::<Layout>(job)?.clone(),
            laps: self.engine.world().get::<Timings>(job).ok_or("no iteration was timed")?.laps.clone(),
        };
        for entity in [job].into_iter().chain(spawned) {
            self.engine.world_mut().despawn(entity);
        }
        Ok(run)
    }
}

fn milliseconds(lap: &Lap) -> f64 {
    lap.time.as_secs_f64() * 1e3
}

/// Leaves `values` sorted.
fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
