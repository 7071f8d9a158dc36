//! For a host whose renderer uses the device's queue too, and so submits the engine's work itself.

use bevy_ecs::prelude::*;

use super::FrameBudget;
use super::resources::device::ActiveDevice;
use super::resources::submit_queue::{PendingEncode, SharedQueue, SubmitQueue, submit};
use super::systems::receive::{poll_device, sort_replies};
use crate::gpu::Gpu;

/// Leaves the queue to [`take_frame_submission`], for a host whose renderer uses it on another thread during the frame.
pub(crate) fn share_queue(world: &mut World) {
    world.insert_resource(SharedQueue);
}

/// A frame's work, which any thread can encode and submit.
pub(crate) struct FrameSubmission {
    gpu: Gpu,
    pending: Vec<PendingEncode>,
}

pub(crate) fn take_frame_submission(world: &mut World) -> Option<FrameSubmission> {
    let gpu = world.get_resource::<ActiveDevice>()?.gpu.clone();
    // They have all that they need. Drawing's messages would pile up while the schedule is held back.
    world.run_system_cached(poll_device).ok();
    world.run_system_cached(sort_replies).ok();
    let pending = std::mem::take(&mut world.resource_mut::<SubmitQueue>().pending);
    let mut submission = (!pending.is_empty()).then_some(FrameSubmission { gpu, pending });
    // The next frame of a lockstep waits for this work, so it must not wait for the renderer.
    submission.take_if(|_| world.resource::<FrameBudget>().is_lockstep()).into_iter().for_each(FrameSubmission::send);
    submission
}

impl FrameSubmission {
    pub(crate) fn send(self) {
        submit(&self.gpu, self.pending.into_iter().map(|pending| pending.encode(&self.gpu)).collect());
    }
}
