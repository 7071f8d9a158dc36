//! Vectors, and the plain search that the device's is compared with.

use std::sync::LazyLock;

use springfield::gpu::{Gpu, GpuOptions};
use springfield::neighbors::{Metric, Neighbors};
use springfield::prelude::*;

/// The engines share a device, so that each kernel compiles once.
pub fn engine() -> Engine {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().unwrap());
    Engine::with_gpu(GPU.clone())
}

/// WebGPU's least limits with bindings of 32 KiB, and all of wgpu's checks.
pub fn least_engine() -> Engine {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| {
        let limits = wgpu::Limits { max_storage_buffer_binding_size: 1 << 15, ..wgpu::Limits::default() };
        Gpu::open_with(GpuOptions::default().limits(limits).check_shaders(true)).unwrap()
    });
    Engine::with_gpu(GPU.clone())
}

/// `value` of each row and column, given a number from -1 to 1 that depends on those and on the shape.
pub fn matrix([rows, columns]: [usize; 2], value: impl Fn(usize, usize, f32) -> f32) -> Array {
    let values = (0..rows * columns).map(|at| value(at / columns, at % columns, noise(at + 1000 * rows)));
    Array::matrix(values.collect(), columns).unwrap()
}

pub fn noise(seed: usize) -> f32 {
    let mixed = (seed as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 31)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    ((mixed ^ (mixed >> 29)).wrapping_mul(0x94d0_49bb_1331_11eb) >> 40) as f32 / (1 << 23) as f32 - 1.0
}

pub fn random(shape: [usize; 2]) -> Array {
    matrix(shape, |_, _, noise| noise)
}

/// Row `r` is in the cluster `r % clusters`.
pub fn clustered(shape: [usize; 2], clusters: usize, spread: f32) -> Array {
    matrix(shape, |row, column, near| spread * noise(row % clusters * shape[1] + column) + near)
}

pub fn find(engine: &mut Engine, vectors: &Array, job: NearestNeighbors) -> Neighbors {
    engine.compute(job, [("vectors", vectors.clone())]).unwrap()
}

pub fn distance(metric: Metric, a: &[f32], b: &[f32]) -> f64 {
    let (mut squares, mut dot, mut lengths) = (0.0, 0.0, [0.0, 0.0]);
    for at in 0..a.len() {
        let (x, y) = (f64::from(a[at]), f64::from(b[at]));
        (squares, dot, lengths) = (squares + (x - y) * (x - y), dot + x * y, [lengths[0] + x * x, lengths[1] + y * y]);
    }
    match metric {
        Metric::Euclidean => f64::sqrt(squares),
        _ if lengths == [0.0, 0.0] => 0.0,
        _ if lengths.contains(&0.0) => 1.0,
        _ => 1.0 - dot / lengths[0].sqrt() / lengths[1].sqrt(),
    }
}

/// The share of the true neighbours that were found, for about 100 rows. Each list must be in order and have true
/// distances.
pub fn recall(found: &Neighbors, metric: Metric, vectors: &Array, queries: Option<&Array>) -> f64 {
    let (rows, count) = (queries.unwrap_or(vectors).rows(), found.count);
    assert_eq!((found.indices.len(), found.distances.len()), (rows * count, rows * count));
    // The error of a sum in f32 grows with its length.
    let rounding = 3e-6f64.max(5e-10 * vectors.columns() as f64);
    let slack = |distance: f64| rounding * distance + if metric == Metric::Cosine { 3e-7 } else { 0.0 };
    let (mut right, mut all) = (0, 0);
    for row in (0..rows).filter(|row| row % (rows / 100 + 1) == 0 || row + 3 > rows) {
        let query = queries.unwrap_or(vectors).row(row).unwrap();
        let mut exact: Vec<_> = vectors.values().chunks(query.len()).map(|it| distance(metric, query, it)).collect();
        let (indices, distances) = (&found.indices[row * count..][..count], &found.distances[row * count..][..count]);
        assert!(distances.is_sorted(), "row {row}: {distances:?}");
        let mut true_distances = Vec::new();
        for (at, (&other, &given)) in indices.iter().zip(distances).enumerate() {
            let is_itself = queries.is_none() && other as usize == row;
            assert!(!is_itself && !indices[..at].contains(&other), "row {row}: {indices:?}");
            let expected = exact[other as usize];
            assert!(
                (f64::from(given) - expected).abs() <= slack(expected),
                "{row} to {other}: {given}, not {expected}"
            );
            true_distances.push(expected);
        }
        let last = *exact.select_nth_unstable_by(count - usize::from(queries.is_some()), f64::total_cmp).1;
        right += true_distances.iter().filter(|&&distance| distance <= last + slack(last)).count();
        all += count;
    }
    right as f64 / all as f64
}
