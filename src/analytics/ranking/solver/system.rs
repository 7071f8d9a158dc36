//! A linear system `(shift I - M) solution = rhs`, solved by iterative refinement.
//!
//! The residual is taken in `f64`, so corrections that are only roughly right add up to a solution that is accurate.

use std::sync::Arc;

use super::matrix::{Matrix, divided, peak, plus};

/// An entry of the residual that is under this share of its terms is rounding.
pub(in crate::analytics::ranking) const ROUNDING: f64 = 1e-14;
/// A good correction can leave its own rounding as a larger residual, which the next one removes.
const MOST_STALLS: u32 = 3;

#[derive(Clone)]
pub(in crate::analytics::ranking) struct System {
    pub shift: f64,
    pub solution: Arc<Vec<f64>>,
    /// What the solution is expected to look like.
    pub shape: Arc<Vec<f64>>,
    rhs: Arc<Vec<f64>>,
    /// What each entry of the residual is to come under.
    goal: f64,
    pub residual: Arc<Vec<f64>>,
    /// The largest entry of the residual over the goal.
    pub excess: f64,
    least_excess: f64,
    stalls: u32,
}

impl System {
    /// `product` is the matrix times `guess`.
    pub(in crate::analytics::ranking) fn new(
        shift: f64,
        rhs: Vec<f64>,
        goal: f64,
        guess: Arc<Vec<f64>>,
        product: &[f64],
    ) -> Self {
        let (rhs, residual, shape, least_excess) = (Arc::new(rhs), Arc::default(), guess.clone(), f64::INFINITY);
        Self { shift, solution: guess, shape, rhs, goal, residual, excess: 0.0, least_excess, stalls: 0 }
            .measured(product)
    }

    /// The system of `x = factor M x + source`, with a `guess` on any scale. Its inverse has no negative entry, so a
    /// residual under `tolerance` times the source bounds the relative error by as much.
    pub(in crate::analytics::ranking) fn of_series(
        matrix: &Matrix,
        factor: f64,
        source: &[f64],
        guess: &[f64],
        tolerance: f64,
    ) -> Self {
        let (shift, rhs, product) = (factor.recip(), divided(source, factor), matrix.times(guess));
        let total: f64 = rhs.iter().sum();
        let scale = plus(&product, -shift, guess).iter().sum::<f64>() / -total;
        // A guess that is far off may have no such scale, and then 0 is the better one.
        let scale = if scale > 0.0 { scale } else { f64::INFINITY };
        let goal = tolerance * total / rhs.len() as f64;
        Self::new(shift, rhs, goal, Arc::new(divided(guess, scale)), &divided(&product, scale))
    }

    pub(in crate::analytics::ranking) fn corrected(&self, matrix: &Matrix, correction: &[f64]) -> Self {
        let solution = Arc::new(plus(&self.solution, 1.0, correction));
        let product = matrix.times(&solution);
        Self { solution, ..self.clone() }.measured(&product)
    }

    pub(in crate::analytics::ranking) fn is_solved(&self) -> bool {
        self.excess <= 1.0
    }

    pub(in crate::analytics::ranking) fn has_stalled(&self) -> bool {
        self.stalls >= MOST_STALLS
    }

    fn measured(self, product: &[f64]) -> Self {
        let entry = |((rhs, value), product): ((&f64, &f64), &f64)| {
            let entry = rhs + (product - self.shift * value);
            if entry.abs() <= ROUNDING * self.shift * value.abs() { 0.0 } else { entry }
        };
        let residual: Vec<_> = self.rhs.iter().zip(self.solution.iter()).zip(product).map(entry).collect();
        let is_finite = residual.iter().all(|entry| entry.is_finite());
        let excess = if is_finite { peak(&residual) / self.goal } else { f64::INFINITY };
        let stalls = match excess < 0.5 * self.least_excess {
            true => 0,
            false if is_finite => self.stalls + 1,
            false => MOST_STALLS,
        };
        Self { residual: Arc::new(residual), excess, least_excess: excess.min(self.least_excess), stalls, ..self }
    }
}
