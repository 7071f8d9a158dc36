//! [`Submit`](crate::schedule::EngineSet::Submit): the frame's work goes to the device, and observers hear of endings.

use bevy_ecs::prelude::*;

use crate::schedule::resources::device::ActiveDevice;
use crate::schedule::resources::submit_queue::{SubmitQueue, submit};
use crate::schedule::resources::tasks::Tasks;
use crate::schedule::{Failed, Finished, Status};

pub(crate) fn submit_queue(device: If<Res<ActiveDevice>>, mut queue: ResMut<SubmitQueue>) {
    queue.submitted_last_frame = !queue.encoded.is_empty();
    if queue.submitted_last_frame {
        let in_flight = submit(&device.gpu, std::mem::take(&mut queue.encoded));
        queue.in_flight.extend(in_flight);
    }
}

/// Uploads for jobs that failed or were cancelled keep their memory until a submit, and none may come.
pub(crate) fn flush_uploads(device: If<Res<ActiveDevice>>, tasks: Res<Tasks>) {
    if tasks.oldest_expected().is_none() && device.gpu.take_unsent_writes() {
        let gpu = device.gpu.clone();
        // A failure shows again in the next job.
        tasks.start(move || gpu.flush().ok().and(None)).detach();
    }
}

pub(crate) fn announce_endings(jobs: Query<(Entity, &Status), Changed<Status>>, mut commands: Commands) {
    for (entity, status) in jobs {
        match status {
            Status::Finished(stop) => commands.trigger(Finished { entity, stop: *stop }),
            Status::Failed(error) => commands.trigger(Failed { entity, error: error.clone() }),
            Status::Waiting | Status::Running | Status::Paused => {}
        }
    }
}
