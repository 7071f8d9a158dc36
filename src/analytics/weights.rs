//! What the measures need to know of a graph's weights.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use crate::ops::SparseRows;
use crate::{Error, Graph, Result};

const BLOCK: usize = 1 << 14;
/// Within this, a score times or over a sum of weights stays in the range of `f32`.
const WEIGHTS: RangeInclusive<f32> = 1e-25..=1e20;

/// The weights that a measure takes, apart from their size.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sign {
    Any,
    NotNegative,
    Positive,
}

/// Refuses weights that `measure` cannot take as strengths.
pub(super) fn require_strengths(graph: &Graph, measure: &str) -> Result<()> {
    require_weights(graph, measure, Sign::NotNegative)
}

/// Refuses weights of another sign, and those of a size that `f32` sums cannot bear.
pub(super) fn require_weights(graph: &Graph, measure: &str, sign: Sign) -> Result<()> {
    let weights = graph.weights().unwrap_or_default();
    // Nothing here branches on a weight, so that a block is checked in vectors.
    let has_wrong_sign =
        move |weight: f32| (weight < 0.0) & (sign != Sign::Any) | (weight == 0.0) & (sign == Sign::Positive);
    let has_wrong_size = |size: f32| (size != 0.0) & (size < *WEIGHTS.start()) | (size > *WEIGHTS.end());
    let is_wrong = move |&weight: &f32| has_wrong_sign(weight) | has_wrong_size(weight.abs());
    let block = weights
        .par_chunks(BLOCK)
        .position_first(|block| block.iter().fold(false, |any, weight| any | is_wrong(weight)));
    let edge = block.and_then(|block| (block * BLOCK..weights.len()).find(|&edge| is_wrong(&weights[edge])));
    let Some(edge) = edge else { return Ok(()) };
    let ([source, target], weight) = (graph.edges()[edge].map(|node| graph.id(node)), weights[edge]);
    let rule = match (has_wrong_sign(weight), weight < 0.0) {
        (true, true) => "takes no negative weights. Make them positive".to_owned(),
        (true, false) => "takes no weights of 0. Make them positive".to_owned(),
        _ if sign == Sign::Positive => {
            format!("takes weights from {:e} to {:e}. Rescale them", WEIGHTS.start(), WEIGHTS.end())
        }
        _ => format!("takes 0 and weights from {:e} to {:e}. Rescale them", WEIGHTS.start(), WEIGHTS.end()),
    };
    let edge = format!("the edge from {source} to {target} has weight {weight:?}");
    Err(Error::invalid("weight", format!("{edge}, and {measure} {rule}, or leave them out (--no-weights)")))
}

/// The factor that brings the mean of the weights that are not 0 to 1.
pub(super) fn unit_scale(graph: &Graph) -> f32 {
    let positive = graph.weights().unwrap_or_default().iter().filter(|&&weight| weight > 0.0);
    let (count, sum) = positive.fold((0.0, 0.0), |(count, sum), &weight| (count + 1.0, sum + f64::from(weight)));
    if sum > 0.0 { (count / sum) as f32 } else { 1.0 }
}

/// The total weight of the edges that leave each node. An undirected loop counts once.
///
/// This is on the host because a directed graph would need its forward view on the device for nothing else.
pub(super) fn out_strengths(graph: &Graph, reverse: &SparseRows) -> Vec<f64> {
    let both_ways = !graph.is_directed();
    let Some(weights) = graph.weights() else {
        if both_ways {
            return reverse.host_offsets().par_windows(2).map(|row| f64::from(row[1] - row[0])).collect();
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
