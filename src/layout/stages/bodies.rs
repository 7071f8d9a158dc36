//! The nodes in the order of a spatial sort, which the grid and the tree both work on.

use super::inputs::{NamedBuffers, StageInputs};
use crate::Result;
use crate::gpu::{Binder, Buffer, Dispatch, kernel};
use crate::layout::buffers::LayoutBuffers;
use crate::ops::RadixSort;

pub(super) struct Bodies {
    /// The slot of each body.
    order: Buffer<u32>,
    bodies: Buffer<[f32; 4]>,
    radii: Option<Buffer<f32>>,
}

impl Bodies {
    pub(super) fn new(buffers: &LayoutBuffers, sort: &RadixSort) -> Result<Self> {
        let padded = buffers.count.next_multiple_of(32);
        let radii = buffers.radius.as_ref().map(|_| buffers.context.zeroed(padded)).transpose()?;
        Ok(Self { order: sort.sorted_values().clone(), bodies: buffers.context.zeroed(padded)?, radii })
    }

    pub(super) fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        binder.bind("order", &self.order).bind("bodies", &self.bodies).bind_some("body_radii", self.radii.as_ref())
    }

    pub(super) fn gather(&self, inputs: StageInputs) -> Result<Dispatch> {
        let kernel = inputs.buffers.sized(kernel!("layout/stages/gather_bodies"));
        self.bind(inputs.dispatch(&kernel)).threads(self.bodies.len())
    }

    pub(super) fn exposed(&self, sort: &RadixSort) -> NamedBuffers {
        vec![
            ("cell_key", sort.keys().clone()),
            ("sorted_key", sort.sorted_keys().clone()),
            ("sorted_idx", self.order.clone()),
            ("bodies", self.bodies.cast()),
        ]
    }
}
