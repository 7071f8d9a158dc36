//! The time that `NearestNeighbors` takes for 15 neighbours and their graph, and its memory on the device.
//!
//!     cargo bench --bench neighbors | python3 benches/neighbors_torch.py   # those of docs/performance.md
//!     cargo bench --bench neighbors -- auto:200000x384 approximate:vectors.npy
//!
//! A workload is a search, and a file or a shape. A shape is of uniform values, or has a number of clusters after it.

use std::error::Error;
use std::time::Instant;

use springfield::io;
use springfield::neighbors::{Neighbors, Search};
use springfield::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const WORKLOADS: [&str; 4] = ["exact:60000x784", "exact:200000x384", "exact:1000000x50", "auto:1000000x128x30"];
const RUNS: usize = 3;

fn main() -> Result<()> {
    let given: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    for workload in if given.is_empty() { WORKLOADS.map(String::from).to_vec() } else { given } {
        let (search, source) = match workload.split_once(':') {
            Some(("auto", source)) => (Search::Auto, source),
            Some(("exact", source)) => (Search::Exact, source),
            Some(("approximate", source)) => (Search::Approximate, source),
            _ => return Err(format!("{workload} does not start with auto:, exact: or approximate:").into()),
        };
        println!("{workload} {}", measure(NearestNeighbors::default().search(search), vectors(source)?)?);
    }
    Ok(())
}

fn vectors(source: &str) -> Result<Array> {
    let Ok(shape) = source.split('x').map(str::parse).collect::<std::result::Result<Vec<usize>, _>>() else {
        let vectors = io::read_vectors(source, &io::ReadOptions::default(), true)?;
        return Ok(Array::matrix(vectors.values, vectors.dimensions)?);
    };
    let ([rows, columns, ..], clusters) = (&shape[..], shape.get(2)) else { return Err("give ROWSxCOLUMNS".into()) };
    let center = |at: usize| clusters.map_or(0.0, |count| 4.0 * noise(!(at % (count * columns))));
    Ok(Array::matrix((0..rows * columns).map(|at| center(at) + noise(at)).collect(), *columns)?)
}

/// From -1 to 1.
fn noise(seed: usize) -> f32 {
    let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    (mix(mix(mix(seed as u64))) >> 40) as f32 / (1 << 23) as f32 - 1.0
}

fn measure(job: NearestNeighbors, vectors: Array) -> Result<String> {
    let mut engine = Engine::new();
    let (mut runs, mut recall) = (Vec::new(), None);
    for _ in 0..=RUNS {
        // The first job of each pair uploads the vectors.
        let array = engine.spawn(vectors.clone());
        let mut run = || -> Result<[f64; 2]> {
            let (start, job) = (Instant::now(), engine.spawn((job.clone(), Inputs::default().with("vectors", array))));
            engine.wait(job)?;
            let call = start.elapsed();
            let device = engine.world().get::<Progress>(job).ok_or("the job has no progress")?.gpu_time;
            recall = engine.output::<Neighbors>(job)?.recall;
            engine.world_mut().despawn(job);
            Ok([call, device].map(|time| time.as_secs_f64()))
        };
        let ([from_host, _], [resident, device]) = (run()?, run()?);
        runs.push([device, resident, from_host]);
        engine.world_mut().despawn(array);
    }
    let [device, resident, from_host] = [0, 1, 2].map(|part| {
        let mut times: Vec<_> = runs[1..].iter().map(|run| run[part]).collect();
        *times.select_nth_unstable_by(RUNS / 2, f64::total_cmp).1
    });
    let gpu = engine.gpu().ok_or("there is no device")?;
    let memory = gpu.usage().peak_bytes as f64 / size_of_val(vectors.values()) as f64;
    let recall = recall.map_or("exact".into(), |recall| format!("recall {recall:.4}"));
    Ok(format!(
        "device {device:.3} s, call {resident:.3} s, with the upload {from_host:.3} s, {recall}, \
        {memory:.2} times the vectors' memory, on {}",
        gpu.info().name
    ))
}
