//! A graph to lay out: the job's own, or a coarser one that stands for it.

use std::sync::Arc;

use super::model::Model;
use super::pack::{Room, pack};
use crate::gpu::{Buffer, Context, Recording};
use crate::graph::Parts;
use crate::ops::{SparseRows, copy};
use crate::schedule::Planner;
use crate::{Result, View};

pub(super) struct Level {
    pub rows: SparseRows,
    pub out_degrees: Option<Buffer<u32>>,
    pub masses: Arc<Vec<f32>>,
    /// The components, if there are several. Their sizes are those in the job's own graph.
    pub parts: Option<Arc<Parts>>,
    /// In node order, packed, as of the last batch.
    pub positions: Buffer<f32>,
    /// The level that this one was made from, and the node here of each of its nodes.
    pub finer: Option<(Arc<Level>, Buffer<u32>)>,
}

impl Level {
    pub(super) fn finest(planner: &Planner, model: &Model, parts: Option<Parts>) -> Result<Self> {
        let view = planner.view(View::Symmetric)?;
        Ok(Self {
            rows: SparseRows::clone(view),
            out_degrees: view.out_degrees().cloned(),
            masses: model.masses.clone(),
            parts: parts.map(Arc::new),
            positions: planner.zeroed(view.row_count() * model.dim())?,
            finer: None,
        })
    }

    pub(super) fn count(&self) -> usize {
        self.rows.row_count()
    }

    /// The work that sets the positions.
    pub(super) fn write(&self, context: &Context, positions: &[f32]) -> Result<Recording> {
        copy(context, &context.upload(positions)?, &self.positions)
    }

    /// Moves the components so far apart that they hardly disturb each other while they take shape.
    pub(super) fn spread(&self, positions: &mut [f32], model: &Model) {
        if let Some(parts) = &self.parts {
            pack(positions, model.dim(), parts, Room::ToGrow { least_spacing: model.spacing() });
        }
    }
}
