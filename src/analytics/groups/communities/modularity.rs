//! The modularity of a partition, on the host.

use rayon::prelude::*;

use crate::Graph;

const MOST_TASKS: usize = 16;

/// With the graph's own weights, in double precision. It is 0 if they add up to 0. Labels are under `count`.
pub(in crate::analytics) fn modularity(graph: &Graph, labels: &[u32], count: usize, resolution: f32) -> f64 {
    // The split depends on the input alone, so the sums do not depend on the number of threads.
    let tasks = (graph.edge_count() / (4 * count).max(1)).clamp(1, MOST_TASKS);
    let size = graph.edge_count().div_ceil(tasks).max(1);
    let add_up = |(task, edges): (usize, &[[u32; 2]])| {
        let (mut inside, mut volumes) = (0.0, vec![0.0; count]);
        for (edge, ends) in (task * size..).zip(edges) {
            let [a, b] = ends.map(|node| labels[node as usize] as usize);
            let weight = f64::from(graph.weight(edge));
            inside += if a == b { 2.0 * weight } else { 0.0 };
            volumes[a] += weight;
            volumes[b] += weight;
        }
        (inside, volumes)
    };
    let (inside, parts): (Vec<f64>, Vec<_>) = graph.edges().par_chunks(size).enumerate().map(add_up).unzip();
    let volumes = (0..count).map(|label| parts.iter().map(|part| part[label]).sum::<f64>());
    let (total, squares) =
        volumes.fold((0.0, 0.0), |(total, squares), volume| (total + volume, squares + volume * volume));
    if total > 0.0 {
        inside.iter().sum::<f64>() / total - f64::from(resolution) * squares / (total * total)
    } else {
        0.0
    }
}
