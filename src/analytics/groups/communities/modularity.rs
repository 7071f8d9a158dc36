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
    of_sums(|_| inside.iter().sum(), volumes, resolution)
}

/// The same from each node's volume and the weight of the arcs between groups, with no pass over the edges.
pub(super) fn modularity_of_cut(cut: f64, volumes: &[u32], labels: &[u32], count: usize, resolution: f32) -> f64 {
    let mut sums = vec![0u64; count];
    labels.iter().zip(volumes).for_each(|(&label, &volume)| sums[label as usize] += u64::from(volume));
    of_sums(|total| total - cut, sums.into_iter().map(|sum| sum as f64), resolution)
}

/// `inside` gets the total of the groups' `volumes`.
fn of_sums(inside: impl FnOnce(f64) -> f64, volumes: impl Iterator<Item = f64>, resolution: f32) -> f64 {
    let (total, squares) =
        volumes.fold((0.0, 0.0), |(total, squares), volume| (total + volume, squares + volume * volume));
    if total > 0.0 { inside(total) / total - f64::from(resolution) * squares / (total * total) } else { 0.0 }
}
