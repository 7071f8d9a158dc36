//! Where a layout's positions are on the device. They outlast the job's plan, so that a picture stays while its job
//! starts again, and after it has failed.

use std::sync::Arc;

use bevy::prelude::*;

use super::kernels::with_positions;
use crate::Graph;
use crate::gpu::{Binder, Buffer, Context, Gpu, Kernel};
use crate::ops::{ArcWindow, SparseRows};

/// A graph with fewer nodes and edges than this is freed where it is dropped.
const FREED_AT_ONCE: usize = 1 << 16;

/// The positions of one start of a job, and the graph that they are of.
pub(crate) struct Positions {
    pub graph: Graph,
    pub dim: usize,
    pub(super) rows: SparseRows,
    pub(super) gpu: Gpu,
    pub(super) buffer: Buffer<f32>,
}

/// On a layout that is drawn. All that waits for its device is dropped when this is removed.
#[derive(Component)]
pub(super) struct Source {
    pub positions: Arc<Positions>,
    /// It changes whenever they may have.
    pub version: u64,
    pub batches: u64,
}

impl Positions {
    /// A dispatch of a kernel that calls `position_of`.
    pub(super) fn dispatch<'a>(&self, context: &'a Context, kernel: Kernel) -> Binder<'a> {
        context.dispatch(&with_positions(kernel, self.dim)).bind("positions", &self.buffer)
    }

    /// All that its kernels are compiled for.
    pub(super) fn kind(&self) -> (usize, bool) {
        (self.dim, self.rows.is_weighted())
    }

    /// Gives a kernel the rows, and one window of their arcs.
    pub(super) fn bind_arcs<'a>(&self, binder: Binder<'a>, window: &ArcWindow) -> Binder<'a> {
        (self.rows.bind_arcs(binder, window).bind_some("out_degrees", self.rows.out_degrees()))
            .param("first", window.arcs().start as u32)
            .param("end", window.arcs().end as u32)
    }

    pub(crate) fn edges_at(&self, node: u32) -> u32 {
        let row = &self.rows.host_offsets()[node as usize..];
        row[1] - row[0]
    }
}

impl Drop for Positions {
    fn drop(&mut self) {
        free_later(&mut self.graph, self.rows.take_host_arrays());
    }
}

/// Has another thread free a large graph and the `arrays` that go with it, which would take a frame milliseconds.
pub(super) fn free_later(graph: &mut Graph, arrays: impl Send + 'static) {
    if graph.node_count() + graph.edge_count() >= FREED_AT_ONCE
        && let Ok(empty) = Graph::undirected(0, [])
    {
        let held = (std::mem::replace(graph, empty), arrays);
        rayon::spawn(move || drop(held));
    }
}
