//! The sums over the nodes that K5 leaves for the next K1, one for each workgroup. K4 shares out its sums alike.

use super::inputs::StageInputs;
use crate::Result;
use crate::gpu::{Binder, Buffer, Dispatch, Kernel, kernel};
use crate::layout::laws::Integrator;

pub(super) struct Summaries<'a> {
    pub inputs: StageInputs<'a>,
    pub groups: usize,
    buffer: Buffer<[f32; 12]>,
}

impl<'a> Summaries<'a> {
    pub(super) fn new(inputs: StageInputs<'a>) -> Result<Self> {
        let groups = inputs.summing_groups();
        Ok(Self { inputs, groups, buffer: inputs.buffers.context.zeroed(groups + 1)? })
    }

    pub(super) fn dispatch(&self, kernel: Kernel) -> Binder<'a> {
        let binder = self.inputs.dispatch(&self.inputs.summing(kernel));
        binder.bind("summaries", &self.buffer).param("groups", self.groups as u32)
    }

    /// Moves the nodes by `integrator`, and sums them.
    pub(super) fn move_and_sum(&self, integrator: Integrator) -> Result<Dispatch> {
        (self.dispatch(movement(integrator).constant("MOVES", true)))
            .param("prevent_overlap", self.inputs.buffers.radius.is_some())
            .param("may_settle", self.inputs.model.settings.iterations.is_none())
            .groups(self.groups)
    }

    /// Sums the nodes where they are. No integrator runs, so naming the same for all models saves kernels.
    pub(super) fn sum(&self) -> Result<Dispatch> {
        self.dispatch(movement(Integrator::Relax).constant("MOVES", false)).even_when_done().groups(self.groups)
    }
}

fn movement(integrator: Integrator) -> Kernel {
    integrator.specialize(kernel!("layout/stages/movement", "layout/lib/summary", "layout/lib/pins", "lib/hash"))
}
