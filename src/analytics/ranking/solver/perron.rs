//! The leading eigenvector of a matrix with no negative entry, by inverse iteration with Noda's shifts.
//!
//! Each round solves `(shift I - M) next = vector`. The shift comes down on the largest eigenvalue from above, so the
//! rounds cannot settle on another one. Where that eigenvalue is repeated, they keep the proportions that power
//! iteration has, since all that they do to the start is a function of the matrix.

use std::sync::Arc;

use super::matrix::{Matrix, divided, dot, peak, plus};
use super::system::{ROUNDING, System};

/// Entries under this share of the largest are too inexact to bound the eigenvalue.
const SIGNIFICANT: f64 = 1e-4;
/// With a shift that is relatively nearer to the eigenvalue, `f32` cannot tell the system from a singular one.
/// BiCGStab needs ten times the room.
const NEAREST: f64 = 1e-7;
const MOST_ROUNDS: u32 = 60;
const MOST_FAILURES: u32 = 3;

#[derive(Clone)]
pub(in crate::analytics::ranking) struct Perron {
    /// Its largest entry is 1.
    vector: Arc<Vec<f64>>,
    /// The Rayleigh quotient of the vector.
    estimate: f64,
    /// The eigenvalue is about this at most.
    bound: f64,
    /// The eigenvalue is known to be this at least.
    lower: f64,
    shift: f64,
    /// How near the shift may come, as far as the solver has shown.
    nearest: f64,
    tolerance: f64,
    /// The relative change in the last round, unless the vector has been extrapolated since.
    change: Option<f64>,
    rounds: u32,
    failures: u32,
}

pub(in crate::analytics::ranking) enum Round {
    Solve(Perron, System),
    /// The eigenvector, and its last change.
    Converged(Vec<f64>, f64),
    Failed,
}

impl Perron {
    /// `start` comes from power iteration.
    pub(in crate::analytics::ranking) fn begin(matrix: &Matrix, start: &[f64], lower: f64, tolerance: f64) -> Round {
        let vector = Arc::new(divided(start, peak(start)));
        let product = matrix.times(&vector);
        let estimate = dot(&vector, &product) / dot(&vector, &vector);
        let significant = vector.iter().zip(&product).filter(|&(&value, _)| value > 0.01 * SIGNIFICANT);
        let bound = significant.map(|(value, product)| product / value).fold(lower, f64::max);
        let shift = bound + (0.1 * (bound - estimate)).max(10.0 * NEAREST * bound);
        // The scores are f32, so more digits would not show.
        let (tolerance, nearest) = (tolerance.max(1e-7), if matrix.is_symmetric() { NEAREST } else { 10.0 * NEAREST });
        Self { vector, estimate, bound, lower, shift, nearest, tolerance, change: None, rounds: 0, failures: 0 }
            .next_round(&product, None)
    }

    /// Goes on from a system that is solved or has stalled.
    pub(in crate::analytics::ranking) fn advance(mut self, matrix: &Matrix, system: &System) -> Round {
        let (solution, largest) = (&system.solution, peak(&system.solution));
        // Negative entries show that the shift has passed the eigenvalue.
        if !system.is_solved() || solution.iter().any(|&value| value < -0.01 * largest) {
            self.failures += 1;
            self.nearest = 8.0 * self.nearest.max(self.shift / self.bound - 1.0);
            self.shift = self.bound * (1.0 + self.nearest);
            let product = matrix.times(&self.vector);
            return self.next_round(&product, None);
        }
        let significant = self.vector.iter().zip(solution.iter()).filter(|&(_, &new)| new > SIGNIFICANT * largest);
        let least_ratio = significant.map(|(old, new)| old / new).fold(f64::INFINITY, f64::min).max(0.0);
        self.bound = self.lower.max(self.shift - (self.shift - self.estimate) * least_ratio);

        let mut next = divided(solution, largest);
        let moved = plus(&next, -1.0, &self.vector);
        let total = |values: &[f64]| values.iter().map(|value| value.abs()).sum::<f64>();
        let change = peak(&moved).max(total(&moved) / total(&next));
        let rate = self.change.replace(change).map(|last| change / last);
        let settled = change <= self.tolerance * if rate.is_some_and(|rate| rate < 0.9) { 1.0 } else { 0.1 };

        let nearest_shift = self.bound * (1.0 + self.nearest);
        let is_nearest = self.shift - self.bound < 2.0 * (nearest_shift - self.bound);
        // A nearer shift makes each round gain more, and its system harder.
        if rate.is_none_or(|rate| rate > 0.03) {
            self.shift = (self.bound + 0.1 * (self.shift - self.bound)).max(self.shift.min(nearest_shift));
        }
        if is_nearest
            && !settled
            && rate.is_some_and(|rate| rate > 0.5)
            && let Some(further) = extrapolate(matrix, &next, &moved)
        {
            (next, self.change) = (further, None);
        }
        let product = matrix.times(&next);
        self.estimate = dot(&next, &product) / dot(&next, &next);
        self.vector = Arc::new(next);
        self.next_round(&product, settled.then_some(change))
    }

    /// Sets up the next round, unless there is no need or no hope.
    fn next_round(mut self, product: &[f64], settled: Option<f64>) -> Round {
        let residual = peak(&plus(product, -self.estimate, &self.vector)) / self.estimate;
        // A small change alone could mean that the shift is too far off to tell two eigenvalues apart.
        let change = settled.filter(|_| residual <= 1e-4 * self.tolerance);
        if let Some(change) = change.or((residual <= ROUNDING).then_some(0.0)) {
            return Round::Converged(self.vector.iter().map(|value| value.max(0.0)).collect(), change);
        }
        self.rounds += 1;
        if self.rounds > MOST_ROUNDS || self.failures > MOST_FAILURES || !residual.is_finite() {
            return Round::Failed;
        }
        self.shift = self.shift.max(self.estimate.max(self.lower) * (1.0 + self.nearest));
        // On this scale the vector is nearly the solution, and only the difference is left to the device.
        let distance = self.shift - self.estimate;
        let rhs = self.vector.iter().map(|value| distance * value).collect();
        // The first of these keeps the proportions between the parts of a repeated eigenvalue.
        let goal = (1e-5 * distance).min(0.01 * residual * self.estimate).max(0.1 * ROUNDING * self.shift);
        let system = System::new(self.shift, rhs, goal, self.vector.clone(), product);
        Round::Solve(self, system)
    }
}

/// The leading Ritz vector in the plane of `vector` and its last move. This parts two eigenvalues that are nearer to
/// each other than the shift can come.
fn extrapolate(matrix: &Matrix, vector: &[f64], moved: &[f64]) -> Option<Vec<f64>> {
    let first = divided(vector, dot(vector, vector).sqrt());
    let across = plus(moved, -dot(moved, &first), &first);
    let second = divided(&across, dot(&across, &across).sqrt());
    let product = matrix.times(&first);
    // The sums would lose the small differences that decide, if the eigenvalue were left in them.
    let estimate = dot(&first, &product);
    let images = [plus(&product, -estimate, &first), plus(&matrix.times(&second), -estimate, &second)];
    let [[a, b], [c, d]] = [&first, &second].map(|row| images.each_ref().map(|column| dot(row, column)));
    let leading = a.midpoint(d) + (((a - d) / 2.0).powi(2) + b * c).sqrt();
    let ritz = plus(&first, c / (leading - d), &second);
    let largest = peak(&ritz);
    // This refuses complex eigenvalues too, which give NaN.
    ritz.iter().all(|&value| value >= -1e-3 * largest).then(|| divided(&ritz, largest))
}
