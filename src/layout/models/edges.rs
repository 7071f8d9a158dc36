//! What a graph's weights make of a model's edges: pulls of different strengths, or springs of different lengths.

use rayon::prelude::*;

use super::settings::Settings;
use super::weighting::{Range, Weighting, mean_of_ties, refuse_negative_weights};
use crate::layout::laws::Laws;
use crate::schedule::Planner;
use crate::{Graph, Result};

/// How a model's edges differ.
#[derive(Clone)]
pub(crate) enum Edges {
    Alike,
    /// The graph with their strengths for weights. A spring's length goes with one over the root of its strength.
    Strengths(Graph),
    /// The same for springs whose lengths are the user's, so that the layout is to scale.
    Lengths(Graph),
}

impl Edges {
    pub(crate) fn weighted(&self) -> Option<&Graph> {
        match self {
            Self::Alike => None,
            Self::Strengths(graph) | Self::Lengths(graph) => Some(graph),
        }
    }

    pub(crate) fn are_to_scale(&self) -> bool {
        matches!(self, Self::Lengths(_))
    }

    pub(super) fn new(planner: &Planner, settings: &Settings, laws: &Laws, weighting: Weighting) -> Result<Self> {
        let graph = planner.graph()?;
        if graph.weights().is_none() || weighting.influence == 0.0 {
            return Ok(Self::Alike);
        }
        refuse_negative_weights(graph)?;
        let is_plain = settings.is_plain(planner);
        if is_plain && laws.pull.rest_length().is_some() {
            return Ok(Self::Alike);
        }
        // The stand-in's weights are equal, and must still call for the kernels of weights.
        if is_plain || planner.is_warming_up() {
            return Ok(weighting.as_given(graph)?.map_or(Self::Alike, Self::Strengths));
        }
        let to_scale = graph.lengths().is_some() && laws.can_draw_to_scale();
        let range = if to_scale { Range::OF_LENGTHS } else { Range::of_strengths(laws.pull.exponent()) };
        let Some(ratios) = weighting.ratios(graph, range) else { return Ok(Self::Alike) };
        let weighted = |strength: &(dyn Fn(f64) -> f64 + Sync)| {
            graph.clone().with_weights(ratios.par_iter().map(|&ratio| strength(ratio) as f32).collect())
        };
        if to_scale {
            let mean_length = mean_of_ties(&ratios, f64::recip);
            weighted(&|ratio| (ratio * mean_length).powi(2)).map(Self::Lengths)
        } else {
            let mean = mean_of_ties(&ratios, |ratio| ratio);
            weighted(&|ratio| ratio / mean).map(Self::Strengths)
        }
    }
}
