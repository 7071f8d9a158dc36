//! What the measures need to know of a graph's weights.

pub(super) mod double;
mod unit;

use std::ops::RangeInclusive;

use rayon::prelude::*;

use self::unit::BLOCK;
pub(super) use self::unit::{Sum, Unit};
use crate::message::{Message, message, option};
use crate::ops::SparseRows;
use crate::{Error, Graph, Result};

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

/// Refuses weights that a centrality cannot take as lengths.
pub(super) fn require_lengths(graph: &Graph, measure: &str, sign: Sign) -> Result<()> {
    check_weights(
        graph,
        measure,
        sign,
        message!(
            "count hops ({}, or {})",
            option("weights_are").is_variant("Strengths"),
            option("no_weights").is(true)
        ),
    )
}

/// Refuses weights of another sign, and those of a size that `f32` sums cannot bear.
pub(super) fn require_weights(graph: &Graph, measure: &str, sign: Sign) -> Result<()> {
    check_weights(graph, measure, sign, message!("leave them out ({})", option("no_weights").is(true)))
}

fn check_weights(graph: &Graph, measure: &str, sign: Sign, way_out: Message) -> Result<()> {
    let weights = graph.weights().unwrap_or_default();
    // Nothing here branches on a weight, so that a block is checked in vectors.
    let has_wrong_sign =
        move |weight: f32| (weight < 0.0) & (sign != Sign::Any) | (weight == 0.0) & (sign == Sign::Positive);
    let has_wrong_size = |size: f32| (size != 0.0) & (size < *WEIGHTS.start()) | (size > *WEIGHTS.end());
    let is_suspect = move |&weight: &f32| has_wrong_sign(weight) | has_wrong_size(weight.abs()) | (weight == 0.0);
    let is_wrong = |&edge: &usize| match weights[edge] {
        0.0 if graph.exact_weight(edge) != 0.0 => true,
        weight => has_wrong_sign(weight) | has_wrong_size(weight.abs()),
    };
    let edge = weights.par_chunks(BLOCK).enumerate().find_map_first(|(index, block)| {
        let has_suspect = block.iter().fold(false, |any, weight| any | is_suspect(weight));
        has_suspect.then(|| (index * BLOCK..index * BLOCK + block.len()).find(is_wrong))?
    });
    let Some(edge) = edge else { return Ok(()) };
    let ([source, target], exact) = (graph.edges()[edge].map(|node| graph.id(node)), graph.exact_weight(edge));
    let weight = if f64::from(weights[edge]) == exact { format!("{:?}", weights[edge]) } else { format!("{exact:?}") };
    let rule = match sign {
        Sign::NotNegative | Sign::Positive if exact < 0.0 => "takes no negative weights. Make them positive".to_owned(),
        Sign::Positive if exact == 0.0 => "takes no weights of 0. Make them positive".to_owned(),
        Sign::Positive => format!("takes weights from {:e} to {:e}. Rescale them", WEIGHTS.start(), WEIGHTS.end()),
        _ => format!("takes 0 and weights from {:e} to {:e}. Rescale them", WEIGHTS.start(), WEIGHTS.end()),
    };
    let edge = format!("the edge from {source} to {target} has weight {weight}");
    Err(Error::invalid("weight", message!("{edge}, and {measure} {rule}, or {}", way_out)))
}

/// The largest size of a weight, or 1 in a graph without weights.
pub(super) fn largest_weight(graph: &Graph) -> f32 {
    let of_block = |block: &[f32]| block.iter().fold(0, |most, weight| weight.abs().to_bits().max(most));
    graph.weights().map_or(1.0, |weights| f32::from_bits(weights.par_chunks(BLOCK).map(of_block).max().unwrap_or(0)))
}

/// Whether `holds` for the index of every edge.
pub(super) fn all_edges(graph: &Graph, holds: impl Fn(usize) -> bool + Sync) -> bool {
    let edges = graph.edge_count();
    (0..edges.div_ceil(BLOCK)).into_par_iter().all(|block| (block * BLOCK..edges.min((block + 1) * BLOCK)).all(&holds))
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
