//! What the stages of one phase are planned from.

use crate::gpu::{Binder, Buffer, Kernel};
use crate::layout::buffers::LayoutBuffers;
use crate::layout::laws::Overlap;
use crate::layout::level::Level;
use crate::layout::models::Model;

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

    /// `kernel` with the model's law of push, between points or discs.
    pub(super) fn repulsive(self, kernel: Kernel) -> Kernel {
        Overlap::specialize(self.model.laws.push.specialize(self.buffers.sized(kernel)))
    }
}
