//! The nodes in the order of a spatial sort, which the grid and the tree both work on.

use crate::Result;
use crate::gpu::{Binder, Buffer, Dispatch, kernel};
use crate::layout::nodes::Nodes;
use crate::layout::stages::stage::Stages;

pub(crate) struct Bodies {
    /// The slot of each body.
    order: Buffer<u32>,
    bodies: Buffer<[f32; 4]>,
    radii: Option<Buffer<f32>>,
}

impl Bodies {
    pub(crate) fn new(nodes: &Nodes, order: &Buffer<u32>) -> Result<Self> {
        let padded = nodes.count.next_multiple_of(32);
        let radii = nodes.radius.as_ref().map(|_| nodes.context.zeroed(padded)).transpose()?;
        Ok(Self { order: order.clone(), bodies: nodes.context.zeroed(padded)?, radii })
    }

    pub(crate) fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        binder.bind("order", &self.order).bind("bodies", &self.bodies).bind_some("body_radii", self.radii.as_ref())
    }

    pub(crate) fn gather(&self, nodes: &Nodes) -> Result<Dispatch> {
        self.bind(nodes.dispatch(&nodes.sized(kernel!("layout/gather_bodies")))).threads(self.bodies.len())
    }

    pub(crate) fn expose(&self, stages: &mut Stages) {
        stages.expose("sorted_idx", &self.order);
        stages.expose("bodies", &self.bodies);
    }
}
