//! What a graph's weights make of a model's edges: pulls of different strengths, or springs of different lengths.

use rayon::prelude::*;

use super::settings::Settings;
use super::strength_rule::StrengthRule;
use super::weighting::{Range, Weighting, extremes};
use crate::layout::laws::Laws;
use crate::schedule::Planner;
use crate::{Graph, Result};

/// How a model's edges differ.
#[derive(Clone)]
pub(crate) enum Edges {
    Alike,
    /// The graph with their strengths for weights, and the rule unless they are as given. A spring's length goes with
    /// one over the root of its strength.
    Weighted(Graph, Option<StrengthRule>),
    /// By the rule of the plan that this one takes over from. Only the device will have the strengths.
    Inherited(StrengthRule),
}

impl Edges {
    pub(crate) fn weighted(&self) -> Option<&Graph> {
        if let Self::Weighted(graph, _) = self { Some(graph) } else { None }
    }

    pub(crate) fn rule(&self) -> Option<StrengthRule> {
        match self {
            Self::Alike => None,
            Self::Weighted(_, rule) => *rule,
            Self::Inherited(rule) => Some(*rule),
        }
    }

    /// Whether they are springs whose lengths are the user's.
    pub(crate) fn are_to_scale(&self) -> bool {
        self.rule().is_some_and(|rule| rule.to_scale)
    }

    /// The sum of the strengths of `count` edges. Springs that are to scale count 1 each.
    pub(super) fn total_strength(&self, count: usize) -> f64 {
        match self {
            _ if self.are_to_scale() => count as f64,
            Self::Alike => count as f64,
            Self::Weighted(graph, _) => (0..count).map(|edge| f64::from(graph.weight(edge))).sum(),
            Self::Inherited(rule) => rule.sampled_mean * count as f64,
        }
    }

    pub(super) fn new(planner: &Planner, settings: &Settings, laws: &Laws, weighting: Weighting) -> Result<Self> {
        let graph = planner.graph()?;
        let Some(weights) = graph.weights().filter(|_| weighting.influence != 0.0) else { return Ok(Self::Alike) };
        let (extremes, is_plain) = (extremes(graph, weights)?, settings.is_plain(planner));
        if is_plain && laws.pull.rest_length().is_some() {
            return Ok(Self::Alike);
        }
        // The stand-in's weights are equal, and must still call for the kernels of weights.
        if is_plain || planner.is_warming_up() {
            return Ok(weighting.as_given(graph)?.map_or(Self::Alike, |graph| Self::Weighted(graph, None)));
        }
        if extremes[0] >= extremes[1] {
            return Ok(Self::Alike);
        }
        let to_scale = graph.lengths().is_some() && laws.can_draw_to_scale();
        let range = if to_scale { Range::OF_LENGTHS } else { Range::of_strengths(laws.pull.exponent()) };
        if let Some((rule, old)) = planner.inherited::<StrengthRule>()
            && graph.shares_lineage(old)
            && rule.suits(graph, extremes, weighting, range)
        {
            return Ok(Self::Inherited(*rule));
        }
        let Some((narrowing, ratios)) = weighting.ratios(graph, range) else { return Ok(Self::Alike) };
        let rule = StrengthRule::new(graph, extremes, narrowing, &ratios, to_scale);
        let strengths = ratios.par_iter().map(|&ratio| rule.strength(ratio)).collect();
        Ok(Self::Weighted(graph.clone().with_weights(strengths)?, Some(rule)))
    }
}
