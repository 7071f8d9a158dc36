//! The result of a ranking.

use super::vector::ScoreVector;
use crate::Result;
use crate::schedule::{Array, Readback, Stop};

/// A score for each node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranking {
    /// The scores, in node order.
    pub scores: Array,
    /// The number of iterations that ran.
    pub iterations: u32,
    /// The relative change in the last iteration.
    pub residual: f32,
    /// [`Stop::Converged`], or [`Stop::Completed`] after the `iterations` that were asked for.
    pub stop: Stop,
}

impl Ranking {
    pub(super) fn read(vector: &ScoreVector, readback: &Readback) -> Result<Self> {
        let stats = readback.get(&vector.stats)?[0];
        stats.require_in_range()?;
        Ok(Self {
            scores: Array::vector(readback.get(&vector.published)?),
            iterations: readback.iterations(),
            residual: stats.residual,
            stop: readback.stop().unwrap_or(Stop::Completed),
        })
    }
}
