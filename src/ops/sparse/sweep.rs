//! Kernels that call a functor for the arcs of every row. They keep no order among the calls, so they suit work that
//! ends in integer atomics.

use std::ops::Range;

use rayon::prelude::*;

use super::rows::{ArcWindow, PIECE, SHORT, SHORT_LANES, SparseRows};
use crate::Result;
use crate::gpu::{Binder, Buffer, Context, Kernel, Recording, shader};
use crate::memory::{concat, task_ranges};

/// Sparse rows, ready for kernels that declare `wanted(node)` and `visit(node, arcs)`: see `ops/sparse/arcs.wgsl`.
pub(crate) struct Sweep<'a> {
    context: &'a Context,
    rows: &'a SparseRows,
    pieces: Buffer<[u32; 2]>,
}

impl SparseRows {
    /// The pieces of the long rows. They are listed once, for these rows and their clones.
    pub(crate) fn list_pieces(&self, context: &Context) -> Result<Buffer<[u32; 2]>> {
        if let Some(pieces) = self.pieces.get() {
            return Ok(pieces.clone());
        }
        let offsets = self.host_offsets();
        let pieces_of = |nodes: Range<usize>| {
            let mut pieces = Vec::new();
            for node in nodes.filter(|&node| offsets[node + 1] - offsets[node] > SHORT) {
                pieces.extend((offsets[node]..offsets[node + 1]).step_by(PIECE as usize).map(|arc| [node as u32, arc]));
            }
            pieces
        };
        let pieces = context.upload(&concat(&task_ranges(self.row_count()).map(pieces_of).collect::<Vec<_>>()))?;
        Ok(self.pieces.get_or_init(|| pieces).clone())
    }
}

impl<'a> Sweep<'a> {
    pub(crate) fn new(context: &'a Context, rows: &'a SparseRows) -> Result<Self> {
        Ok(Self { context, rows, pieces: rows.list_pieces(context)? })
    }

    /// One dispatch of `kernel` for each window. `bind` adds the kernel's own buffers.
    pub(crate) fn record(&self, kernel: Kernel, bind: impl Fn(Binder<'a>) -> Binder<'a>) -> Result<Recording> {
        self.record_over(0..self.rows.arc_count(), kernel, bind)
    }

    /// The same for only the windows that meet these `arcs`.
    pub(super) fn record_over(
        &self,
        arcs: Range<usize>,
        kernel: Kernel,
        bind: impl Fn(Binder<'a>) -> Binder<'a>,
    ) -> Result<Recording> {
        let kernel = self.rows.with_arcs(kernel).with(shader!("ops/sparse/sweep"));
        let threads = (32 * self.pieces.len()).max(SHORT_LANES as usize * self.rows.row_count());
        let dispatch = |window| bind(self.bind(self.context.dispatch(&kernel), window)).threads(threads);
        let meets = |window: &&ArcWindow| window.first <= arcs.end && arcs.start <= window.arcs().end;
        self.rows.windows().iter().filter(meets).map(dispatch).collect()
    }

    pub(crate) fn bind(&self, binder: Binder<'a>, window: &ArcWindow) -> Binder<'a> {
        let binder = self.rows.bind_arcs(binder, window);
        binder.bind("pieces", &self.pieces).param("piece_count", self.pieces.len() as u32)
    }
}
