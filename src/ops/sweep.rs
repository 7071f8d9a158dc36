//! Kernels that call a functor for the arcs of every row. They keep no order among the calls, so they suit work that
//! ends in integer atomics.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::{ArcWindow, SparseRows};
use crate::gpu::{Binder, Buffer, Context, Kernel, Recording, shader};
use crate::{Error, Result};

/// The most arcs in a row that is dealt out whole, and the threads that share such a row.
pub(super) const SHORT: u32 = 64;
const SHORT_LANES: u32 = 4;
/// The most arcs in one piece of a longer row.
pub(super) const PIECE: u32 = 256;

/// The node and the first arc of each piece of the long rows. The first sweep lists them, for all that follow.
pub(crate) type Pieces = Arc<OnceLock<Buffer<[u32; 2]>>>;

/// Sparse rows, ready for kernels that declare `wanted(node)` and `visit(node, arcs)`: see `ops/arcs.wgsl`.
pub(crate) struct Sweep<'a> {
    context: &'a Context,
    rows: &'a SparseRows,
    pieces: Buffer<[u32; 2]>,
}

impl<'a> Sweep<'a> {
    pub(crate) fn new(context: &'a Context, rows: &'a SparseRows) -> Result<Self> {
        if let Some(pieces) = rows.pieces.get() {
            return Ok(Self { context, rows, pieces: pieces.clone() });
        }
        let long_rows = rows.host_offsets().par_windows(2).enumerate().filter(|(_, row)| row[1] - row[0] > SHORT);
        let pieces: Vec<_> = long_rows
            .flat_map_iter(|(node, row)| (row[0]..row[1]).step_by(PIECE as usize).map(move |arc| [node as u32, arc]))
            .collect();
        let pieces = context.upload(&pieces)?;
        Ok(Self { context, rows, pieces: rows.pieces.get_or_init(|| pieces).clone() })
    }

    /// One dispatch of `kernel` for each window. `bind` adds the kernel's own buffers.
    pub(crate) fn record(&self, kernel: Kernel, bind: impl Fn(Binder<'a>) -> Binder<'a>) -> Result<Recording> {
        let kernel = self.rows.with_arcs(kernel).with(shader!("ops/sweep"));
        let threads = (32 * self.pieces.len()).max(SHORT_LANES as usize * self.rows.row_count());
        let dispatch = |window| bind(self.bind(self.context.dispatch(&kernel), window)).threads(threads);
        self.rows.windows().iter().map(dispatch).collect()
    }

    pub(super) fn bind(&self, binder: Binder<'a>, window: &ArcWindow) -> Binder<'a> {
        let binder = self.rows.bind_arcs(binder, window);
        binder.bind("pieces", &self.pieces).param("piece_count", self.pieces.len() as u32)
    }
}

impl SparseRows {
    /// `kernel` with `ops/arcs.wgsl`, `lib/keys.wgsl`, `lib/loops.wgsl` and the constant `WEIGHTED`.
    pub(crate) fn with_arcs(&self, kernel: Kernel) -> Kernel {
        (kernel.with(shader!("ops/arcs")).with(shader!("lib/keys")).with(shader!("lib/loops")).writes_control())
            .constant("SHORT", SHORT)
            .constant("SHORT_LANES", SHORT_LANES)
            .constant("PIECE", PIECE)
            .constant("WEIGHTED", self.is_weighted())
    }

    pub(crate) fn bind_arcs<'a>(&self, binder: Binder<'a>, window: &ArcWindow) -> Binder<'a> {
        (binder.bind("offsets", self.offsets()))
            .bind("neighbors", window.neighbors())
            .bind_some("weights", window.weights())
            .param("first_arc", window.arcs().start as u32)
            .param("end_arc", window.arcs().end as u32)
            .param("row_count", self.row_count() as u32)
            .param("piece_count", 0u32)
    }

    /// All the arcs, for a `measure` that needs them in one binding.
    pub(crate) fn whole(&self, measure: &str) -> Result<&ArcWindow> {
        match self.windows() {
            [window] => Ok(window),
            windows => Err(Error::too_large(
                format!("{measure} cannot use arc windows, so the number of arcs in one binding of this adapter"),
                self.arc_count() as u64,
                windows[0].arcs().len() as u64,
            )),
        }
    }
}
