//! Starting a ranking from its last result.
//!
//! PageRank's error has a bound from any start. The other three judge theirs by the rate at which it falls, which a
//! start near the result can hide. So they use the last result only if plain iteration found that quickly, and begin
//! again from equal scores unless it does so once more.

use rayon::prelude::*;

use super::options::{Ranking, StopRule};
use crate::Graph;
use crate::schedule::{Array, Planner, Steps};

/// An eigenvector's entry under this share of the mean starts at the mean instead.
const NEGLIGIBLE: f32 = 0.01;
/// With more edges, showing on the host that an eigenvector is the only one takes longer than a good start saves.
const MOST_EDGES_FOR_EIGENVECTOR: usize = 1 << 20;

/// A ranking's last result, with its options and its graph.
pub(super) struct LastResult<'a, A, O = Ranking> {
    pub options: &'a A,
    pub output: &'a O,
    pub graph: &'a Graph,
    now: &'a Graph,
}

impl<'a, A: 'static, O: Send + Sync + 'static> LastResult<'a, A, O> {
    /// A set number of iterations counts from the usual start, so it has none.
    pub(super) fn of(planner: &'a Planner, stop_rule: StopRule) -> Option<Self> {
        let (output, graph) = planner.checkpoint().filter(|_| matches!(stop_rule.steps, Steps::AtMost(_)))?;
        Some(Self { options: planner.previous_options()?, output, graph: graph?, now: planner.graph().ok()? })
    }

    /// Each node's value among `scores`, or NaN if it is new. `None` if most are.
    pub(super) fn carried(&self, scores: &Array) -> Option<Vec<f32>> {
        let nodes = self.now.nodes_from(self.graph);
        (2 * nodes.kept_count() > nodes.new_count()).then(|| nodes.carry(scores.values(), f32::NAN))
    }

    /// A start for power iteration that sums to 1. A part of the graph that had next to no score may lead now, and
    /// starts as it would without a last result, so that its growth shows.
    pub(super) fn eigenvector(&self, scores: &Array) -> Option<Vec<f32>> {
        let mut start = (self.now.edge_count() <= MOST_EDGES_FOR_EIGENVECTOR).then(|| self.carried(scores))??;
        let mean = (sum(scores.values()) / scores.values().len() as f64) as f32;
        start.par_iter_mut().for_each(|score| *score = if *score >= NEGLIGIBLE * mean { *score } else { mean });
        summing_to_one(start)
    }
}

fn sum(values: &[f32]) -> f64 {
    values.iter().copied().map(f64::from).sum()
}

pub(super) fn summing_to_one(mut values: Vec<f32>) -> Option<Vec<f32>> {
    let total = Some(sum(&values)).filter(|&total| total > 0.0)?;
    values.iter_mut().for_each(|value| *value = (f64::from(*value) / total) as f32);
    Some(values)
}

/// Whether only one of the parts of a graph that can keep up scores of their own has any. Otherwise they tie, and their
/// proportions are those of the start. `part_of` gives a node's part, which is under `parts`.
pub(super) fn has_one_leading_part(
    scores: &[f64],
    parts: usize,
    part_of: impl Fn(usize) -> Option<u32>,
    tolerance: f32,
) -> bool {
    let mut sums = vec![0.0; parts];
    for (node, score) in scores.iter().enumerate() {
        part_of(node).into_iter().for_each(|part| sums[part as usize] += score);
    }
    let largest = sums.iter().copied().fold(0.0, f64::max);
    // Twice the error that accepted scores may have.
    largest > 0.0 && sums.iter().sum::<f64>() - largest <= 20.0 * f64::from(tolerance) * scores.iter().sum::<f64>()
}
