//! The weights that each measure refuses.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::unit::BLOCK;
use crate::message::{Message, message, option};
use crate::{Error, Graph, Result};

/// Within this, a score times or over a sum of weights stays in the range of `f32`.
const WEIGHTS: RangeInclusive<f32> = 1e-25..=1e20;

/// The weights that a measure takes, apart from their size.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::analytics) enum Sign {
    Any,
    NotNegative,
    Positive,
}

/// Refuses weights that `measure` cannot take as strengths.
pub(in crate::analytics) fn require_strengths(graph: &Graph, measure: &str) -> Result<()> {
    require_weights(graph, measure, Sign::NotNegative)
}

/// Refuses weights that a centrality cannot take as lengths.
pub(in crate::analytics) fn require_lengths(graph: &Graph, measure: &str, sign: Sign) -> Result<()> {
    check_weights(
        graph,
        measure,
        sign,
        message!("count hops ({}, or {})", option("weights_are").set_to("Strengths"), option("no_weights").is(true)),
    )
}

/// Refuses weights of another sign, and those of a size that `f32` sums cannot bear.
pub(in crate::analytics) fn require_weights(graph: &Graph, measure: &str, sign: Sign) -> Result<()> {
    check_weights(graph, measure, sign, message!("leave them out ({})", option("no_weights").is(true)))
}

fn check_weights(graph: &Graph, measure: &str, sign: Sign, remedy: Message) -> Result<()> {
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
    Err(Error::invalid("weight", message!("{edge}, and {measure} {rule}, or {}", remedy)))
}
