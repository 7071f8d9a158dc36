//! The time of each measure of structure on a resident graph: on the device, and from the call to the result.
//!
//!     cargo bench --bench structure                          # the workloads of docs/performance.md
//!     cargo bench --bench structure -- rmat:20:16,bfs,core   # a graph, and measures on it
//!
//! `weights` gives the graph lengths from 0.1 to 10 for the measures after it, and `whole-weights` whole ones from 1 to
//! 100. `stages` adds their profiles.

mod workload;

use std::collections::BTreeMap;
use std::error::Error;
use std::time::{Duration, Instant};

use springfield::prelude::*;
use springfield::schedule::{Algorithm, Profile, Timings};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const WORKLOADS: [&str; 5] = [
    "rmat:22:16,bfs,components,core,triangles,communities,spanning-forest,weights,sssp,whole-weights,sssp",
    "lattice:1000,bfs,components,communities,weights,sssp,whole-weights,sssp",
    "communities:1000000,triangles,clustering,communities,label-propagation,betweenness,closeness",
    "roads:1000000,betweenness,closeness",
    "communities:10000,weights,all-pairs,whole-weights,all-pairs",
];
const RUNS: u32 = 7;
/// A slow measure gets fewer runs.
const ENOUGH: Duration = Duration::from_millis(1500);
const SAMPLES: u32 = 256;

fn main() -> Result<()> {
    let given: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let mut engine = Engine::new();
    for workload in if given.is_empty() { WORKLOADS.map(String::from).to_vec() } else { given } {
        let (source, measures) = workload.split_once(',').ok_or("give GRAPH,MEASURE...")?;
        let graph = workload::graph(source)?;
        println!("{source}: {} nodes, {} edges", graph.node_count(), graph.edge_count());
        let mut bench = Bench { on: OnGraph(engine.spawn(graph.clone())), graph, engine: &mut engine, stages: false };
        measures.split(',').try_for_each(|measure| bench.measure(measure))?;
        let entity = bench.on.0;
        engine.world_mut().despawn(entity);
    }
    engine.gpu().inspect(|gpu| println!("on {} ({})", gpu.info().name, gpu.info().driver_info));
    Ok(())
}

struct Bench<'e> {
    engine: &'e mut Engine,
    graph: Graph,
    on: OnGraph,
    stages: bool,
}

impl Bench<'_> {
    fn measure(&mut self, name: &str) -> Result<()> {
        let nothing = |_: &_| String::new();
        match name {
            "weights" | "whole-weights" => {
                let unit = |edge: u64| {
                    (edge + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15).swap_bytes().wrapping_mul(0xBF58_476D_1CE4_E5B9)
                        >> 40
                };
                let weights = (0..self.graph.edge_count() as u64).map(|edge| match name {
                    "weights" => 0.1 + 9.9 * unit(edge) as f32 / 16_777_216.0,
                    _ => (1 + unit(edge) % 100) as f32,
                });
                self.graph = self.graph.clone().with_weights(weights.collect())?.weights_are(WeightKind::Lengths);
                self.engine.world_mut().entity_mut(self.on.0).insert(self.graph.clone());
            }
            "stages" => self.stages = !self.stages,
            // Each run starts at another node.
            "bfs" => self.time(
                |run| Bfs::default().source(run.to_string()),
                |found| format!("{} levels", found.hops.iter().flatten().max().unwrap_or(&0)),
            )?,
            "sssp" => self.time(|run| Sssp::default().source(run.to_string()), |_| String::new())?,
            "all-pairs" => self.time(|_| AllPairs::default(), |_| String::new())?,
            "spanning-forest" => self.time(|_| SpanningForest::default(), |_| String::new())?,
            "components" => self.time(|_| Components::default(), |found| format!("{} of them", found.count))?,
            "communities" => self.time(
                |_| Communities::default(),
                |found| format!("{} of them, modularity {:.5}", found.count, found.modularity.unwrap_or_default()),
            )?,
            "label-propagation" => {
                self.time(|_| LabelPropagation::default().iterations(10), |_| "10 iterations".into())?
            }
            "core" => {
                self.time(|_| Core::default(), |found| format!("up to {}", found.cores.iter().max().unwrap_or(&0)))?
            }
            "triangles" => self.time(|_| Triangles::default(), |found| format!("{} of them", found.total))?,
            "clustering" => self.time(|_| Clustering::default(), nothing)?,
            "betweenness" => self.time(|_| Betweenness::default().samples(SAMPLES), nothing)?,
            "closeness" => self.time(|_| Closeness::default().samples(SAMPLES), nothing)?,
            "harmonic" => self.time(|_| Harmonic::default().samples(SAMPLES), nothing)?,
            _ => return Err(format!("there is no measure named {name}").into()),
        }
        Ok(())
    }

    /// Prints the medians. The first run uploads and compiles, and is left out.
    fn time<A: Algorithm>(&mut self, job: impl Fn(u32) -> A, remark: impl Fn(&A::Output) -> String) -> Result<()> {
        let (mut device, mut whole, mut last) = (Vec::new(), Vec::new(), String::new());
        for run in 0..=RUNS {
            let (began, job) = (Instant::now(), self.engine.spawn((job(run), self.on)));
            self.engine.wait(job)?;
            whole.push(began.elapsed());
            device.extend(self.engine.world().get::<Progress>(job).map(|progress| progress.gpu_time));
            last = remark(self.engine.output(job)?);
            self.engine.world_mut().despawn(job);
            if run > 0 && whole[1..].iter().sum::<Duration>() > ENOUGH {
                break;
            }
        }
        println!("  {}: device {}, call {}  {last}", A::NAME, spread(&mut device[1..]), spread(&mut whole[1..]));
        if self.stages { self.profile(job(1)) } else { Ok(()) }
    }

    fn profile(&mut self, job: impl Algorithm) -> Result<()> {
        let job = self.engine.spawn((job, self.on, Profile::Stages));
        self.engine.wait(job)?;
        let mut stages = BTreeMap::<_, (u32, Duration)>::new();
        for lap in self.engine.world().get::<Timings>(job).iter().flat_map(|timings| &timings.laps) {
            let (count, time) = stages.entry(lap.stage.clone().unwrap_or_default()).or_default();
            (*count, *time) = (*count + 1, *time + lap.time);
        }
        let stages: Vec<_> =
            stages.iter().map(|(stage, (count, time))| format!("{stage} x{count} {time:.2?}")).collect();
        println!("    {}", stages.join(", "));
        self.engine.world_mut().despawn(job);
        Ok(())
    }
}

fn spread(times: &mut [Duration]) -> String {
    times.sort();
    let [least, median, most] = [0, times.len() / 2, times.len() - 1].map(|place| times[place].as_secs_f64() * 1e3);
    format!("{median:.2} ms ({least:.2} to {most:.2})")
}
