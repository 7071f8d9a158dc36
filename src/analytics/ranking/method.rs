//! What a ranking tells the phases about itself, and what they tell it.

use super::vector::{Gauge, Iterate};
use crate::gpu::Recording;
use crate::message::Message;
use crate::schedule::{Planner, Readback};
use crate::{Graph, Result};

/// What differs between the rankings. Their vectors are in node order.
pub(in crate::analytics) trait Measure: Send + Sync {
    /// One plain iteration, which ends the phase at a change under `tolerance`.
    fn step(&self, planner: &Planner, tolerance: f32) -> Result<Recording>;

    /// Whether the scores at which plain iteration stopped are near enough to the true ones.
    fn accepts(&self, plain: &Plain, tolerance: f32) -> bool {
        plain.is_within(tolerance)
    }

    /// Looks at a graph whose scores were not accepted, and fails if it has none.
    fn examine(&self, _planner: &Planner, _plain: &Plain) -> Result<Verdict> {
        Ok(Verdict::GoOn)
    }

    /// What is left to the solver, if it can help.
    fn problem(&self, graph: &Graph) -> Option<Problem>;

    /// The result, from the solution of that problem.
    fn scores(&self, graph: &Graph, solution: &[f64]) -> Result<Vec<Vec<f32>>>;

    /// Why no method converges, and what to do about it.
    fn obstacle(&self) -> Message;
}

pub(in crate::analytics) enum Verdict {
    GoOn,
    /// The measure has found a better [step](Measure::step), with which plain iteration gets another try.
    Retry,
    Solved(Vec<f64>),
}

pub(in crate::analytics) enum Problem {
    /// `x = factor M x + source`.
    Series { factor: f64, source: Vec<f64> },
    /// The leading eigenvector, whose eigenvalue is at least `lower`.
    Eigenvector { lower: f64 },
}

/// Where plain iteration has come to.
pub(in crate::analytics) struct Plain<'a> {
    /// The gauge of the last vector, whose residual covers them all.
    pub gauge: Gauge,
    /// The ratio of one change to the one before.
    pub rate: f64,
    pub vector: Iterate,
    pub readback: &'a Readback,
}

impl Plain<'_> {
    /// Whether the changes that are still to come, at the present rate, add up to the order of `tolerance`.
    pub(in crate::analytics) fn is_within(&self, tolerance: f32) -> bool {
        let residual = f64::from(self.gauge.residual);
        residual == 0.0 || residual * self.rate <= 10.0 * f64::from(tolerance) * (1.0 - self.rate)
    }

    pub(in crate::analytics) fn scores(&self) -> Result<Vec<f64>> {
        Ok(self.readback.get(&self.vector.published)?.into_iter().map(f64::from).collect())
    }
}
