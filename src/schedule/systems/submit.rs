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

/// A job that an earlier observer has despawned is not announced.
pub(crate) fn announce_endings(
    jobs: Query<(Entity, &Status), Changed<Status>>,
    tasks: Res<Tasks>,
    mut commands: Commands,
) {
    for (entity, status) in jobs.iter().filter(|(_, status)| !matches!(status, Status::Waiting | Status::Running)) {
        // For the jobs that wait for this one or for its memory, and for what observers spawn and change.
        tasks.request_frame();
        let status = status.clone();
        commands.entity(entity).queue_silenced(move |job: EntityWorldMut| match status {
            Status::Finished(stop) => job.into_world_mut().trigger(Finished { entity, stop }),
            Status::Failed(error) => job.into_world_mut().trigger(Failed { entity, error }),
            Status::Waiting | Status::Running | Status::Paused => {}
        });
    }
}
