//! What observers hear of a job's end.

use bevy_ecs::prelude::*;

use super::{Status, Stop};
use crate::Error;

/// A job has finished, and its [`Output`](super::Output) is final. For a layout that has come to rest, `stop` is
/// [`Stop::Settled`]. A job that is set going again finishes again.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Finished {
    /// The job.
    pub entity: Entity,
    /// Why it finished.
    pub stop: Stop,
}

/// A job has failed, or an entity's appearance or scene cannot be used. Everything else goes on.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Failed {
    /// The job, or the entity with the appearance or the scene.
    pub entity: Entity,
    /// The cause.
    pub error: Error,
}

pub(super) fn announce_endings(jobs: Query<(Entity, &Status), Changed<Status>>, mut commands: Commands) {
    for (entity, status) in &jobs {
        match status {
            Status::Finished(stop) => commands.trigger(Finished { entity, stop: *stop }),
            Status::Failed(error) => commands.trigger(Failed { entity, error: error.clone() }),
            Status::Waiting | Status::Running | Status::Paused => {}
        }
    }
}
