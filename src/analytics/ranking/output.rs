//! What the rankings share: the in-edges that they gather over, and their result.

use super::vector::Iterate;
use crate::gpu::Recording;
use crate::ops::{Numbering, SparseRows};
use crate::schedule::{Array, Planner, Readback, Stop};
use crate::{Result, View};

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

/// The reverse view, renumbered by degree.
pub(super) struct Inflow {
    pub numbering: Numbering,
    pub rows: SparseRows,
    pub preparation: Recording,
}

impl Inflow {
    pub(super) fn new(planner: &Planner) -> Result<Self> {
        let view = planner.view(View::Reverse)?;
        let numbering = Numbering::by_degree(planner, view)?;
        let (rows, preparation) = view.renumbered(planner, &numbering)?;
        Ok(Self { numbering, rows, preparation })
    }
}

impl Ranking {
    pub(super) fn read(vector: &Iterate, readback: &Readback) -> Result<Self> {
        let gauge = readback.get(&vector.gauge)?[0];
        gauge.require_in_range()?;
        Ok(Self {
            scores: Array::vector(readback.get(&vector.published)?),
            iterations: readback.iterations(),
            residual: gauge.residual,
            stop: readback.stop().unwrap_or(Stop::Completed),
        })
    }
}
