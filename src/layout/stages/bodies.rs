//! The nodes in the order of a spatial sort, which the grid and the tree both work on.

use super::inputs::{NamedBuffers, StageInputs};
use crate::Result;
use crate::gpu::{Binder, Buffer, Dispatch, Recording, kernel};
use crate::layout::buffers::LayoutBuffers;
use crate::ops::{RadixSort, gather};

pub(super) struct Bodies {
    /// The slot of each body.
    order: Buffer<u32>,
    bodies: Buffer<[f32; 4]>,
    radii: Option<Buffer<f32>>,
    /// Unless all nodes are bodies.
    pub chosen: Option<Chosen>,
}

pub(super) struct Chosen {
    /// The slot that each key is for.
    pub slots: Buffer<u32>,
    /// Before the keys, and after their sort.
    pub find_slots: Dispatch,
    order_slots: Dispatch,
}

impl Bodies {
    /// The keys of `sort` are for these `nodes`, or else for all slots.
    pub(super) fn new(buffers: &LayoutBuffers, sort: &RadixSort, nodes: Option<&Buffer<u32>>) -> Result<Self> {
        let (context, count) = (&buffers.context, sort.keys().len());
        let order = nodes.map_or_else(|| Ok(sort.sorted_values().clone()), |_| context.zeroed(count))?;
        let choose = |nodes| -> Result<Chosen> {
            let slots = context.zeroed(count)?;
            let find_slots = gather(context, &buffers.slot_of, nodes, &slots)?;
            Ok(Chosen { order_slots: gather(context, &slots, sort.sorted_values(), &order)?, find_slots, slots })
        };
        let (chosen, padded) = (nodes.map(choose).transpose()?, count.next_multiple_of(32));
        let radii = buffers.radius.as_ref().map(|_| context.zeroed(padded)).transpose()?;
        Ok(Self { order, bodies: context.zeroed(padded)?, radii, chosen })
    }

    pub(super) fn count(&self) -> usize {
        self.order.len()
    }

    /// It sets the parameter `count` to theirs.
    pub(super) fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        (binder.bind("order", &self.order).bind("bodies", &self.bodies).bind_some("body_radii", self.radii.as_ref()))
            .param("count", self.count() as u32)
    }

    pub(super) fn gather(&self, inputs: StageInputs) -> Result<Recording> {
        let kernel = inputs.buffers.sized(kernel!("layout/stages/gather_bodies"));
        let gather = self.bind(inputs.dispatch(&kernel)).threads(self.bodies.len())?;
        Ok(self.chosen.iter().map(|chosen| chosen.order_slots.clone()).chain([gather]).collect())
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
