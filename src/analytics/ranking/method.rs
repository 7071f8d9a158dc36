//! What a ranking tells the phases about itself, and what they tell it.

use super::vector::{IterationStats, ScoreVector};
use crate::gpu::Recording;
use crate::message::Message;
use crate::schedule::{Planner, Readback};
use crate::{Graph, Result};

/// What differs between the rankings. Their vectors are in node order.
pub(super) trait Method: Send + Sync {
    /// One plain iteration, which ends the phase at a change under `tolerance`.
    fn step(&self, planner: &Planner, tolerance: f32) -> Result<Recording>;

    /// Whether the scores at which plain iteration stopped are near enough to the true ones.
    fn accepts(&self, iterated: &Iterated, tolerance: f32) -> bool {
        iterated.is_within(tolerance)
    }

    /// Whether accepted scores are the ones that any start leads to.
    fn is_unique(&self, _graph: &Graph, _iterated: &Iterated, _tolerance: f32) -> Result<bool> {
        Ok(true)
    }

    /// Looks at a graph whose scores were not accepted, and fails if it has none.
    fn diagnose(&self, _planner: &Planner, _iterated: &Iterated) -> Result<Diagnosis> {
        Ok(Diagnosis::Slow)
    }

    /// What is left to the solver, if it can help.
    fn problem(&self, graph: &Graph) -> Option<Problem>;

    /// The result, from the solution of that problem.
    fn scores(&self, graph: &Graph, solution: &[f64]) -> Result<Vec<Vec<f32>>>;

    /// Why no method converges, and what to do about it.
    fn failure_reason(&self) -> Message;
}

pub(super) enum Diagnosis {
    /// Nothing is wrong but the rate.
    Slow,
    /// The method has found a better [step](Method::step), with which plain iteration gets another try.
    BetterStep,
    Solved(Vec<f64>),
}

pub(super) enum Problem {
    /// `x = factor M x + source`.
    Series { factor: f64, source: Vec<f64> },
    /// The leading eigenvector, whose eigenvalue is at least `lower`.
    Eigenvector { lower: f64 },
}

/// Where plain iteration has come to.
pub(super) struct Iterated<'a> {
    /// The stats of the last vector, whose residual covers them all.
    pub stats: IterationStats,
    /// The ratio of one change to the one before.
    pub rate: f64,
    pub vector: ScoreVector,
    pub readback: &'a Readback,
}

impl Iterated<'_> {
    /// Whether the changes that are still to come, at the present rate, add up to the order of `tolerance`.
    pub(super) fn is_within(&self, tolerance: f32) -> bool {
        let residual = f64::from(self.stats.residual);
        residual == 0.0 || residual * self.rate <= 10.0 * f64::from(tolerance) * (1.0 - self.rate)
    }

    pub(super) fn scores(&self) -> Result<Vec<f64>> {
        Ok(self.readback.get(&self.vector.published)?.into_iter().map(f64::from).collect())
    }
}
