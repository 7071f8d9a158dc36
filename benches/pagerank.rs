//! PageRank's GPU time per iteration, its one-off preparation, and the time from host arrays to converged scores.
//!
//!     cargo bench --bench pagerank                          # the workloads of docs/performance.md
//!     cargo bench --bench pagerank -- rmat:22:16,export=/tmp/rmat
//!     python3 benches/pagerank_cusparse.py /tmp/rmat        # the peer, on the same matrix
//!
//! The option `layout` times ForceAtlas2 on the graph in place of the run from host arrays.

mod workload;

use std::collections::HashMap;
use std::error::Error;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use springfield::gpu::Gpu;
use springfield::graph::CsrArrays;
use springfield::layout::Start;
use springfield::prelude::*;
use springfield::schedule::{Algorithm, Lap, Planned, Profile, Timings};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The second fits one binding of 2 GiB, and the third does not.
const WORKLOADS: [&str; 3] = ["rmat:22:16", "rmat:24:16,layout", "rmat:24:20,layout"];
const LAYOUT_ITERATIONS: u32 = 100;
const RANKING_ITERATIONS: u32 = 300;
/// One node in this many is checked against f64.
const CHECKED: u32 = 1024;

fn main() -> Result<()> {
    let given: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let workloads = if given.is_empty() { WORKLOADS.map(String::from).to_vec() } else { given };
    let gpu = Gpu::open()?;
    println!("{} ({})", gpu.info().name, gpu.info().driver_info);
    for workload in &workloads {
        let (source, options) = workload.split_once(',').unwrap_or((workload, ""));
        let options: HashMap<_, _> =
            options.split(',').map(|text| text.split_once('=').unwrap_or((text, ""))).collect();
        let graph = workload::graph(source)?;
        println!("\n{source}: {} nodes, {} arcs", graph.node_count(), 2 * graph.edge_count());
        if !options.contains_key("layout") {
            let (offsets, neighbors) = rows_of(&graph);
            for _ in 0..3 {
                from_the_host(&gpu, "CSR arrays", || Ok(CsrArrays::new(&offsets, &neighbors).try_into()?))?;
                from_the_host(&gpu, "an edge list", || Ok(graph.clone()))?;
            }
            if let Some(stem) = options.get("export") {
                std::fs::write(format!("{stem}.offsets"), bytemuck::cast_slice(&offsets))?;
                std::fs::write(format!("{stem}.neighbors"), bytemuck::cast_slice(&neighbors))?;
            }
        }
        let mut bench = Bench::new(&gpu, &graph);
        let scores = bench.converged()?;
        println!("    L1 error of the PageRank equation: {:.1e}", equation_error(&graph, scores.values()));
        // The GPU's clock has fallen while the host worked, and takes a moment to rise.
        for iterations in [RANKING_ITERATIONS, 5 * RANKING_ITERATIONS] {
            bench.iterations(PageRank::default().iterations(iterations))?;
        }
        let began = Instant::now();
        let on_gpu = milliseconds(bench.run(PageRank::default().iterations(0))?.gpu_time);
        let in_all = milliseconds(began.elapsed());
        println!("  renumbering and start, once: {on_gpu:.2} ms on the GPU, {in_all:.0} ms with the host's part");
        if options.contains_key("layout") {
            bench.iterations(ForceAtlas2::default().start(Start::Random).iterations(LAYOUT_ITERATIONS))?;
        }
    }
    Ok(())
}

/// Both directions of every edge. The generators sort their edges, so each row comes out sorted too.
fn rows_of(graph: &Graph) -> (Vec<u32>, Vec<u32>) {
    let mut offsets = vec![0];
    graph.degrees().iter().for_each(|degree| offsets.push(offsets[offsets.len() - 1] + degree));
    let (mut cursors, mut neighbors) = (offsets.clone(), vec![0; 2 * graph.edge_count()]);
    for (row, neighbor) in graph.edges().iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
        neighbors[cursors[row as usize] as usize] = neighbor;
        cursors[row as usize] += 1;
    }
    (offsets, neighbors)
}

/// On a new engine, so that compiling the kernels counts.
fn from_the_host(gpu: &Gpu, form: &str, graph: impl Fn() -> Result<Graph>) -> Result<()> {
    let (mut engine, began) = (Engine::with_gpu(gpu.clone()), Instant::now());
    let (graph, made) = (graph()?, began.elapsed());
    let Ranking { iterations, stop, .. } = engine.run(&graph, PageRank::default())?;
    let (all, made) = (began.elapsed().as_secs_f64(), made.as_secs_f64());
    println!("  from {form}: {all:.3} s, {made:.3} of them to make the graph; {stop} in {iterations} iterations");
    Ok(())
}

/// How far a sample of the scores is from what their neighbours give them, in f64 and relative to their sum.
fn equation_error(graph: &Graph, scores: &[f32]) -> f64 {
    let degrees = graph.degrees();
    let arcs = graph.edges().par_iter().flat_map_iter(|&[a, b]| [[a, b], [b, a]]);
    let mut expected = vec![0.15 / scores.len() as f64; scores.len().div_ceil(CHECKED as usize)];
    for [node, other] in arcs.filter(|[node, _]| node % CHECKED == 0).collect::<Vec<_>>() {
        let inflow = f64::from(scores[other as usize]) / f64::from(degrees[other as usize]);
        expected[(node / CHECKED) as usize] += 0.85 * inflow;
    }
    let pairs = scores.iter().step_by(CHECKED as usize).zip(&expected);
    pairs.map(|(&score, expected)| (f64::from(score) - expected).abs()).sum::<f64>() / expected.iter().sum::<f64>()
}

struct Bench {
    engine: Engine,
    graph: OnGraph,
    arcs: f64,
}

struct Run {
    laps: Vec<Lap>,
    gpu_time: Duration,
    notes: Vec<String>,
}

impl Bench {
    fn new(gpu: &Gpu, graph: &Graph) -> Self {
        let mut engine = Engine::with_gpu(gpu.clone());
        Self { graph: OnGraph(engine.spawn(graph.clone())), engine, arcs: 2.0 * graph.edge_count() as f64 }
    }

    fn iterations<A: Algorithm>(&mut self, algorithm: A) -> Result<()> {
        let Run { mut laps, notes, .. } = self.run(algorithm)?;
        laps.sort_by_key(|lap| lap.time);
        let median = laps.get(laps.len() / 2).ok_or("the adapter has no timestamps")?.time;
        let (time, rate) = (milliseconds(median), self.arcs / median.as_secs_f64() / 1e9);
        println!("  {}, median of {}: {time:.3} ms an iteration, {rate:.1} G arcs a second", A::NAME, laps.len());
        println!("    {}", notes.join("; "));
        Ok(())
    }

    fn converged(&mut self) -> Result<Array> {
        let (job, began) = (self.engine.spawn((PageRank::default(), self.graph)), Instant::now());
        self.engine.wait(job)?;
        let Ranking { scores, iterations, stop, .. } = self.engine.output::<Ranking>(job)?.clone();
        println!("  uploaded and ranked: {:.3} s; {stop} in {iterations} iterations", began.elapsed().as_secs_f64());
        self.engine.world_mut().despawn(job);
        Ok(scores)
    }

    fn run(&mut self, algorithm: impl Algorithm) -> Result<Run> {
        let job = self.engine.spawn((algorithm, self.graph, Profile::Steps));
        self.engine.wait(job)?;
        let entity = self.engine.world().entity(job);
        let notes = entity.get::<Planned>().ok_or("the job has no plan")?.notes().iter();
        let run = Run {
            laps: entity.get::<Timings>().map(|timings| timings.laps.clone()).unwrap_or_default(),
            gpu_time: entity.get::<Progress>().ok_or("the job has no progress")?.gpu_time,
            notes: notes.map(|(topic, choice)| format!("{topic}: {choice}")).collect(),
        };
        self.engine.world_mut().despawn(job);
        Ok(run)
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
