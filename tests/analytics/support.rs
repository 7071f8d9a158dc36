//! Devices, graphs, and the measures in plain f64.

use std::sync::LazyLock;

use springfield::View;
use springfield::gpu::{Gpu, GpuOptions};
use springfield::prelude::*;

/// The arcs in one window of [`windowed`], which is also the most values in one of its vectors.
pub const WINDOW: usize = 1024;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().unwrap());
static WINDOWED: LazyLock<Gpu> = LazyLock::new(|| limited(4 * WINDOW as u64, true));

pub fn engine() -> Engine {
    Engine::with_gpu(GPU.clone())
}

/// An engine with tiny bindings and WebGPU's other floors, and with all shader checks on.
pub fn windowed() -> Engine {
    Engine::with_gpu(WINDOWED.clone())
}

pub fn limited(binding_bytes: u64, check_shaders: bool) -> Gpu {
    let limits = wgpu::Limits {
        max_storage_buffer_binding_size: binding_bytes,
        max_compute_workgroups_per_dimension: 16,
        ..wgpu::Limits::default()
    };
    Gpu::open_with(GpuOptions::default().limits(limits).check_shaders(check_shaders)).unwrap()
}

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    /// From 0.25 to 4.25.
    pub fn values(&mut self, count: usize) -> Vec<f32> {
        (0..count).map(|_| 0.25 + self.below(4000) as f32 / 1000.0).collect()
    }
}

/// A directed multigraph with these out-degrees and random targets.
pub fn with_degrees(degrees: &[usize], random: &mut Random) -> Graph {
    let sources = (0..).zip(degrees).flat_map(|(node, &degree)| std::iter::repeat_n(node, degree));
    Graph::directed(degrees.len(), sources.map(|source| (source, random.below(degrees.len()) as u32))).unwrap()
}

/// Rows on both sides of every tier's boundary, and one that spans three windows, among short and empty rows.
pub fn tiered(seed: u64) -> Graph {
    let mut random = Random(seed);
    let mut degrees = vec![0, 2 * WINDOW + 300];
    degrees.extend((3..=12).flat_map(|bits| [(1 << bits) - 1, 1 << bits]));
    degrees.extend((0..300 + random.below(300)).map(|_| random.below(40).saturating_sub(10)));
    for place in 1..degrees.len() {
        degrees.swap(place, random.below(place + 1));
    }
    with_degrees(&degrees, &mut random)
}

pub fn weighted(graph: Graph, seed: u64) -> Graph {
    let weights = Random(seed).values(graph.edge_count());
    graph.with_weights(weights).unwrap()
}

pub fn reversed(graph: &Graph) -> Graph {
    Graph::directed(graph.node_count(), graph.edges().iter().map(|&[source, target]| (target, source))).unwrap()
}

pub fn undirected(graph: &Graph) -> Graph {
    Graph::undirected(graph.node_count(), graph.edges().iter().map(|&edge| edge.into())).unwrap()
}

/// A view's arcs in order, as `(row, neighbor, weight)`.
pub fn arcs(graph: &Graph, view: View) -> Vec<(usize, usize, f64)> {
    let view = if graph.is_directed() { view } else { View::Symmetric };
    let weight = |edge: usize| graph.weights().map_or(1.0, |weights| f64::from(weights[edge]));
    let forward = graph.edges().iter().enumerate().map(|(edge, &[a, b])| (a as usize, b as usize, weight(edge)));
    let reverse = forward.clone().map(|(a, b, weight)| (b, a, weight));
    let mut arcs: Vec<_> = match view {
        View::Forward => forward.collect(),
        View::Reverse => reverse.collect(),
        View::Symmetric => forward.chain(reverse.filter(|(a, b, _)| a != b)).collect(),
    };
    arcs.sort_by_key(|arc| arc.0);
    arcs
}

pub fn product(arcs: &[(usize, usize, f64)], x: &[f64]) -> Vec<f64> {
    let mut y = vec![0.0; x.len()];
    arcs.iter().for_each(|&(row, neighbor, weight)| y[row] += weight * x[neighbor]);
    y
}

pub fn widened(values: &[f32]) -> Vec<f64> {
    values.iter().copied().map(f64::from).collect()
}

/// Scaled to a norm of 1, where `power` 1 is the sum and 2 the length.
pub fn normalized(values: Vec<f64>, power: f64) -> Vec<f64> {
    let norm = values.iter().map(|value| value.powf(power)).sum::<f64>().powf(power.recip());
    values.into_iter().map(|value| value / norm).collect()
}

pub fn fixed_point(mut x: Vec<f64>, step: impl Fn(&[f64]) -> Vec<f64>) -> Vec<f64> {
    for _ in 0..10_000 {
        let next = step(&x);
        if x.iter().zip(&next).map(|(x, next)| (x - next).abs()).sum::<f64>() <= 1e-11 * next.iter().sum::<f64>() {
            return next;
        }
        x = next;
    }
    panic!("the reference does not converge");
}

/// It pushes along out-edges, where the engine pulls along in-edges.
pub fn pagerank(graph: &Graph, damping: f64, restarts: Vec<f64>) -> Vec<f64> {
    let (arcs, restarts) = (arcs(graph, View::Forward), normalized(restarts, 1.0));
    let strengths = product(&arcs, &vec![1.0; restarts.len()]);
    fixed_point(restarts.clone(), |x| {
        let mut next = vec![0.0; x.len()];
        for &(source, target, weight) in arcs.iter().filter(|arc| arc.2 > 0.0) {
            next[target] += damping * x[source] * weight / strengths[source];
        }
        let lost = 1.0 - next.iter().sum::<f64>();
        next.iter().zip(&restarts).map(|(score, restart)| score + lost * restart).collect()
    })
}

/// Each value is within `tolerance` of its expected one, or of a hundredth of the largest if that is more.
#[track_caller]
pub fn assert_close(actual: &[f32], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    let floor = 0.01 * expected.iter().fold(0.0, |most, value| value.abs().max(most));
    for (node, (&actual, &expected)) in actual.iter().zip(expected).enumerate() {
        let error = (f64::from(actual) - expected).abs();
        assert!(error <= tolerance * expected.abs().max(floor), "node {node} has {actual}, not {expected}");
    }
}

#[track_caller]
pub fn assert_fails<T>(result: springfield::Result<T>, words: &[&str]) {
    let message = result.err().expect("it should fail").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} are not all in: {message}");
}
