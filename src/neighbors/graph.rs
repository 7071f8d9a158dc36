//! The graph of the neighbours, with weights that make dense and sparse regions alike.
//!
//! As in UMAP, a row gives 1 to its nearest neighbour and less to the others, by how much farther they are, so that all
//! add up to log₂(k + 1). An edge has the mean of what its two ends give each other, so a mutual one counts double.

use rayon::prelude::*;

use super::result::Neighbors;
use crate::memory::zeros;
use crate::{Column, Error, Graph, Result};

/// What a row gives to a neighbour at least, so that no edge counts for nothing.
const LEAST_WEIGHT: f32 = 0.01;
const NEWTON_STEPS: usize = 5;
const ROWS_IN_PIECE: usize = 4096;

pub(super) fn require_node_for_each(rows: usize, nodes: &Graph) -> Result<()> {
    match nodes.node_count() {
        count if count == rows => Ok(()),
        count => Err(Error::invalid("vectors", format!("there are {rows}, for {count} nodes"))),
    }
}

/// `found` with its graph, which is `nodes` with edges between neighbours.
pub(super) fn join(nodes: &Graph, found: Neighbors, has_direction: impl Fn(u32) -> bool + Sync) -> Result<Neighbors> {
    // A zero vector is no nearer to one direction than to another.
    let may_join = |a, b| has_direction(a) == has_direction(b);
    let Neighbors { indices, distances, .. } = &found;
    let count = found.count.max(1);
    let mut given = zeros(indices.len());
    given.par_chunks_mut(count).zip(distances.par_chunks(count)).for_each(|(weights, row)| weigh(row, weights));

    // Of a mutual pair, the lower row has the edge.
    let weight_at = |at: usize| {
        let (row, other) = ((at / count) as u32, indices[at]);
        let start = other as usize * count;
        let back = indices[start..start + count].iter().position(|&it| it == row);
        let has_edge = (back.is_none() || row < other) && may_join(row, other);
        if has_edge { (given[at] + back.map_or(0.0, |back| given[start + back])) / 2.0 } else { 0.0 }
    };
    let mut joined: Vec<f32> = zeros(indices.len());
    joined.par_iter_mut().enumerate().for_each(|(at, weight)| *weight = weight_at(at));
    drop(given);

    let piece = ROWS_IN_PIECE * count;
    let sizes: Vec<_> = joined.par_chunks(piece).map(|piece| piece.iter().filter(|&&it| it > 0.0).count()).collect();
    let total = sizes.iter().sum();
    let (mut edges, mut weights, mut lengths) = (zeros(total), zeros(total), zeros(total));
    let outputs = (cut(&mut edges, &sizes), cut(&mut weights, &sizes), cut(&mut lengths, &sizes));
    outputs.into_par_iter().enumerate().for_each(|(index, (edges, weights, lengths))| {
        for (edge, at) in (index * piece..).filter(|&at| joined[at] > 0.0).take(edges.len()).enumerate() {
            (edges[edge], weights[edge]) = ([(at / count) as u32, indices[at]], joined[at]);
            lengths[edge] = f64::from(distances[at]);
        }
    });
    let graph = nodes.with_undirected_edges(edges)?.with_weights(weights)?;
    Ok(Neighbors { graph: Some(graph.with_edge_column("distance", Column::from_floats(lengths, true))?), ..found })
}

fn cut<'a, T>(mut values: &'a mut [T], sizes: &[usize]) -> Vec<&'a mut [T]> {
    sizes.iter().filter_map(|&size| values.split_off_mut(..size)).collect()
}

/// `distances` rise. Duplicates of the row get 1, and so does the nearest of the others.
fn weigh(distances: &[f32], weights: &mut [f32]) {
    let nearest = distances.iter().copied().find(|&distance| distance > 0.0).unwrap_or(0.0);
    let range = distances.last().map_or(0.0, |farthest| farthest - nearest).max(f32::MIN_POSITIVE);
    let beyond = || distances.iter().map(|distance| (distance - nearest).max(0.0) / range);
    let (total, mut rate) = ((distances.len() as f32 + 1.0).log2(), 0.0);
    weights.fill(1.0);
    // The logarithm of the sum is convex in the rate, so Newton's steps never pass the solution.
    for _ in 0..NEWTON_STEPS {
        let (sum, slope) = (weights.iter().sum::<f32>(), weights.iter().zip(beyond()).map(|(a, b)| a * b).sum::<f32>());
        if sum < 1.005 * total || slope < 1e-12 {
            break;
        }
        rate += (sum / total).ln() * sum / slope;
        weights.iter_mut().zip(beyond()).for_each(|(weight, beyond)| *weight = (-rate * beyond).exp());
    }
    weights.iter_mut().for_each(|weight| *weight = weight.max(LEAST_WEIGHT));
}
