//! Single passes over all weights, on the host.

use rayon::prelude::*;

use super::unit::BLOCK;
use crate::Graph;
use crate::memory::tabulate;
use crate::ops::SparseRows;

/// The largest size of a weight, or 1 in a graph without weights.
pub(in crate::analytics) fn largest_weight(graph: &Graph) -> f32 {
    let of_block = |block: &[f32]| block.iter().fold(0, |most, weight| weight.abs().to_bits().max(most));
    graph.weights().map_or(1.0, |weights| f32::from_bits(weights.par_chunks(BLOCK).map(of_block).max().unwrap_or(0)))
}

/// Whether `holds` for the index of every edge.
pub(in crate::analytics) fn all_edges(graph: &Graph, holds: impl Fn(usize) -> bool + Sync) -> bool {
    let edges = graph.edge_count();
    (0..edges.div_ceil(BLOCK)).into_par_iter().all(|block| (block * BLOCK..edges.min((block + 1) * BLOCK)).all(&holds))
}

/// The factor that brings the mean of the weights that are not 0 to 1.
pub(in crate::analytics) fn unit_scale(graph: &Graph) -> f32 {
    let positive = graph.weights().unwrap_or_default().iter().filter(|&&weight| weight > 0.0);
    let (count, sum) = positive.fold((0.0, 0.0), |(count, sum), &weight| (count + 1.0, sum + f64::from(weight)));
    if sum > 0.0 { (count / sum) as f32 } else { 1.0 }
}

/// The total weight of the edges that leave each node. An undirected loop counts once.
///
/// This is on the host because a directed graph would need its forward view on the device for nothing else.
pub(in crate::analytics) fn out_strengths(graph: &Graph, reverse: &SparseRows) -> Vec<f64> {
    let both_ways = !graph.is_directed();
    let Some(weights) = graph.weights() else {
        if let Some(offsets) = if both_ways { Some(reverse.host_offsets()) } else { graph.source_offsets() } {
            return tabulate(graph.node_count(), |node| f64::from(offsets[node + 1] - offsets[node]));
        }
        let degrees = graph.tally(|degrees: &mut [u32], _, [source, _]| degrees[source] += 1, |a, b| a + b);
        return degrees.into_par_iter().map(f64::from).collect();
    };
    let count = |sums: &mut [f64], edge: usize, [source, target]: [usize; 2]| {
        let weight = f64::from(weights[edge]);
        sums[source] += weight;
        if both_ways && source != target {
            sums[target] += weight;
        }
    };
    graph.tally(count, |a, b| a + b)
}
