//! The edges that a ranking gathers over.

use crate::gpu::Recording;
use crate::ops::{Numbering, SparseRows};
use crate::schedule::Planner;
use crate::{Result, View};

/// The reverse view, renumbered by degree.
pub(super) struct InEdges {
    pub numbering: Numbering,
    pub rows: SparseRows,
    /// The work that fills `rows`.
    pub preparation: Recording,
}

impl InEdges {
    pub(super) fn new(planner: &Planner) -> Result<Self> {
        let view = planner.view(View::Reverse)?;
        let numbering = Numbering::by_degree(planner, view)?;
        let (rows, preparation) = view.renumbered(planner, &numbering)?;
        Ok(Self { numbering, rows, preparation })
    }
}
