//! How a host that has nothing else to do waits between frames.

use std::time::Duration;

use bevy_ecs::prelude::*;

use super::resources::device::ActiveDevice;
use super::resources::submit_queue::SubmitQueue;
use super::resources::tasks::Tasks;
use crate::gpu::IN_BROWSER;

/// Whether another frame could change anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activity {
    Busy,
    Idle,
}

/// Blocks until the next frame has something to do, or for `timeout`. In a browser it awaits that instead.
pub(crate) async fn wait_for_activity(world: &World, timeout: Duration) -> Activity {
    let (tasks, queue) = (world.resource::<Tasks>(), world.resource::<SubmitQueue>());
    if tasks.oldest_expected().is_none() {
        return Activity::Idle;
    }
    // After a submit there may be room for a second batch.
    if !queue.submitted_last_frame && !tasks.has_message() {
        match (world.get_resource::<ActiveDevice>(), queue.in_flight.front()) {
            _ if IN_BROWSER => tasks.message().await,
            (Some(device), Some((_, oldest))) => {
                let wait = wgpu::PollType::Wait { submission_index: Some(oldest.clone()), timeout: Some(timeout) };
                // A failure shows again in the next frame's poll.
                device.gpu.poll(wait).ok();
            }
            _ => _ = tasks.wait_for_message(timeout),
        }
    }
    Activity::Busy
}
