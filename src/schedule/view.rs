//! One view of a graph on the device: its rows, cut into windows, and their degree tiers.

use std::ops::Deref;
use std::sync::Arc;

use crate::gpu::{Buffer, BufferPool};
use crate::graph::{Csr, tier_order};
use crate::ops::{ArcWindow, RowOrder, SparseRows, Tiering};
use crate::{Graph, Result, View};

/// One [`View`] of a graph on the device. It dereferences to its [`SparseRows`], which the sparse operators take.
#[derive(Clone, Debug)]
pub struct GraphView {
    rows: SparseRows,
    out_degrees: Option<Buffer<u32>>,
}

/// A view whose degree tiers are yet to be planned.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    host_offsets: Arc<Vec<u32>>,
    offsets: Buffer<u32>,
    windows: Vec<ArcWindow>,
    out_degrees: Option<Buffer<u32>>,
}

impl GraphView {
    /// In the symmetric view, how many arcs at the head of each row belong to edges whose source is that row.
    pub(crate) fn out_degrees(&self) -> Option<&Buffer<u32>> {
        self.out_degrees.as_ref()
    }

    pub(super) fn drop_weights(&mut self) {
        self.rows.windows.iter_mut().for_each(|window| window.weights = None);
    }
}

impl Deref for GraphView {
    type Target = SparseRows;

    fn deref(&self) -> &SparseRows {
        &self.rows
    }
}

impl Rows {
    pub(super) fn upload(pool: &BufferPool, graph: &Graph, view: View) -> Result<Self> {
        let csr = Csr::build(graph, view)?;
        let window = |arcs: std::ops::Range<usize>| {
            Ok(ArcWindow {
                first: arcs.start,
                neighbors: pool.upload(&csr.neighbors[arcs.clone()])?,
                weights: csr.weights.as_ref().map(|weights| pool.upload(&weights[arcs])).transpose()?,
            })
        };
        let windows = ArcWindow::ranges(pool.gpu(), csr.neighbors.len()).map(window).collect::<Result<_>>()?;
        Ok(Self {
            windows,
            offsets: pool.upload(&csr.offsets)?,
            out_degrees: csr.out_degrees.map(|degrees| pool.upload(&degrees)).transpose()?,
            host_offsets: Arc::new(csr.offsets),
        })
    }

    pub(super) fn plan_tiers(&self, pool: &BufferPool) -> Result<GraphView> {
        let Self { host_offsets, offsets, windows, out_degrees } = self.clone();
        let order = tier_order(&host_offsets);
        let tiering = match order.is_empty() {
            true => Tiering::Flat,
            false => Tiering::Ordered(RowOrder { device: pool.upload(&order)?, host: Arc::new(order) }),
        };
        let rows = SparseRows { host_offsets, offsets, windows, tiering, pieces: Arc::default() };
        Ok(GraphView { rows, out_degrees })
    }
}
