//! What the stages of one phase are planned from.

use crate::gpu::{Binder, Buffer, Kernel, shader};
use crate::layout::buffers::LayoutBuffers;
use crate::layout::laws::Overlap;
use crate::layout::level::Level;
use crate::layout::models::Model;

/// Enough workgroups to fill a large GPU, and few enough for one to add up their sums.
const MOST_SUMMING_GROUPS: usize = 1024;
/// A software driver takes as long over a workgroup's sum as over a hundred nodes.
const NODES_PER_GROUP_IN_SOFTWARE: usize = 1024;

/// Buffers under the names that [`Inspect`](crate::schedule::Inspect) knows them by.
pub(super) type NamedBuffers = Vec<(&'static str, Buffer<u32>)>;

#[derive(Clone, Copy)]
pub(in crate::layout) struct StageInputs<'a> {
    pub buffers: &'a LayoutBuffers,
    pub model: &'a Model,
    pub level: &'a Level,
}

impl<'a> StageInputs<'a> {
    /// Starts a dispatch with the shared buffers bound, and [the model's parameters](Model::bind) to hand.
    pub(super) fn dispatch(self, kernel: &Kernel) -> Binder<'a> {
        self.buffers.dispatch(kernel).adjustable(&self.buffers.parameters)
    }

    /// The workgroups of a kernel whose threads stride over the nodes, and that leaves a sum for each workgroup.
    pub(super) fn summing_groups(self) -> usize {
        let is_software = self.buffers.context.gpu().takes_software_kernels();
        let nodes = if is_software { NODES_PER_GROUP_IN_SOFTWARE } else { 256 };
        self.buffers.count.div_ceil(nodes).min(MOST_SUMMING_GROUPS)
    }

    /// `kernel` with `workgroup_reduce`, for workgroups of `REDUCING_LANES`.
    pub(super) fn summing(self, kernel: Kernel) -> Kernel {
        self.buffers.spatial(kernel).with(match self.buffers.context.gpu().takes_software_kernels() {
            true => shader!("lib/workgroup_reduce_software"),
            false => shader!("lib/workgroup_reduce"),
        })
    }

    /// `kernel` with the model's law of push, between points or discs.
    pub(super) fn repulsive(self, kernel: Kernel) -> Kernel {
        Overlap::specialize(self.model.laws.push.specialize(self.buffers.sized(kernel)))
    }
}
