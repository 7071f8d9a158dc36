//! How a graph's weights became strengths. While edits leave the weights much as they were, the next plan applies the same
//! rule on the device. That spares the host its passes over the edges, and keeps the old edges' pulls.

use bevy_ecs::prelude::*;

use super::weighting::{Narrowing, Range, STEPS, Weighting, mean_of_ties};
use crate::gpu::{Buffer, Context, Recording, kernel};
use crate::ops::{SparseRows, for_each};
use crate::{Graph, Result};

/// The device's table has the steps this far either side of 0, which is past the range of `f32`.
const FARTHEST_STEP: i32 = 4608;
const SAMPLE: usize = 4096;
/// The rule is made anew once the number of edges or their mean strength has changed by this factor.
const MOST_DRIFT: f64 = 1.2;

#[derive(Component, Clone, Copy)]
pub(crate) struct StrengthRule {
    narrowing: Narrowing,
    pub(super) to_scale: bool,
    /// Of the ratios, or of their inverses if they are to scale.
    mean: f64,
    /// Of the graph that it was made for.
    are_lengths: bool,
    extremes: [f32; 2],
    edge_count: usize,
    pub(super) sampled_mean: f64,
}

impl StrengthRule {
    pub(super) fn new(graph: &Graph, extremes: [f32; 2], narrowing: Narrowing, ratios: &[f64], to_scale: bool) -> Self {
        let mean = mean_of_ties(ratios, |ratio| if to_scale { ratio.recip() } else { ratio });
        let (are_lengths, edge_count) = (graph.lengths().is_some(), graph.edge_count());
        let rule = Self { narrowing, to_scale, mean, are_lengths, extremes, edge_count, sampled_mean: 0.0 };
        Self { sampled_mean: rule.sample(graph), ..rule }
    }

    pub(super) fn strength(&self, ratio: f64) -> f32 {
        (if self.to_scale { (ratio * self.mean).powi(2) } else { ratio / self.mean }) as f32
    }

    pub(super) fn suits(&self, graph: &Graph, extremes: [f32; 2], weighting: Weighting, range: Range) -> bool {
        let is_near = |a: f64, b: f64| a <= MOST_DRIFT * b && b <= MOST_DRIFT * a;
        (self.narrowing.weighting, self.narrowing.range, self.are_lengths)
            == (weighting, range, graph.lengths().is_some())
            && (!weighting.normalize || self.extremes == extremes)
            && is_near(self.edge_count as f64, graph.edge_count() as f64)
            && is_near(self.sampled_mean, self.sample(graph))
    }

    /// The mean ratio of some edges, or the mean of its inverse if they are to scale.
    fn sample(&self, graph: &Graph) -> f64 {
        let Self { narrowing, to_scale, .. } = self;
        let edges = (0..graph.edge_count()).step_by(graph.edge_count() / SAMPLE + 1);
        let ratio = |edge| narrowing.ratio(narrowing.step_of(narrowing.weighting.closeness_of(graph, edge)));
        let term = |ratio: f64| if *to_scale && ratio > 0.0 { ratio.recip() } else { ratio };
        edges.clone().map(ratio).map(term).sum::<f64>() / (edges.len() as f64 * self.mean)
    }

    /// The work that fills the weights of `strengths` from those of the `graph`'s `view`.
    pub(crate) fn apply(
        &self,
        context: &Context,
        graph: &Graph,
        view: &SparseRows,
        strengths: &SparseRows,
    ) -> Result<Recording> {
        let Narrowing { weighting, span: [least, most], greatest, .. } = self.narrowing;
        // The last entry is that of a length of 0.
        let steps = (-FARTHEST_STEP..FARTHEST_STEP).map(f64::from).chain([f64::INFINITY]);
        let table = steps.map(|step| self.strength(self.narrowing.ratio(step)));
        let table = context.upload(&table.collect::<Vec<_>>())?;
        let windows = view.windows().iter().zip(strengths.windows());
        let apply = |(weights, strengths): (&Buffer<f32>, &Buffer<f32>)| {
            for_each(context, kernel!("layout/strengths"), weights.len(), |binder| {
                (binder.bind("weights", weights).bind("strengths", strengths).bind("table", &table))
                    .param("inverts", weighting.inverts(graph))
                    .param("are_lengths", self.are_lengths)
                    .param("least", least as f32)
                    .param("first_doubling", (greatest + (most - least).log2()) as f32)
                    .param("steps", STEPS as f32)
                    .param("farthest_step", FARTHEST_STEP as f32)
            })
        };
        windows.filter_map(|(given, own)| given.weights().zip(own.weights())).map(apply).collect()
    }
}
