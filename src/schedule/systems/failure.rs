//! The ways that a job ends without a result.

use bevy_ecs::prelude::*;

use crate::Error;
use crate::schedule::Status;
use crate::schedule::components::batch_state::BatchState;
use crate::schedule::components::job::{Job, Lifecycle, Running};
use crate::schedule::components::task::Planning;
use crate::schedule::resources::tasks::Tasks;

/// Ends a job with `error`, and frees what it holds. A job that has failed keeps its first error.
pub(super) fn fail(error: Error) -> impl EntityCommand<Out = ()> {
    end(Lifecycle::Idle, error)
}

/// Applies `failure` for a plan that could not be made. If the last plan still runs, the job first takes a checkpoint,
/// frees that plan and tries again, so that it loses nothing and has the memory.
pub(super) fn fail_to_start(failure: impl EntityCommand<Out = ()>) -> impl EntityCommand<Out = ()> {
    move |mut entity: EntityWorldMut| {
        if !entity.contains::<BatchState>() {
            return failure.apply(entity);
        }
        entity.entry::<Job>().and_modify(|mut job| job.changes.restart());
        entity.remove::<Planning>().insert(Lifecycle::Started).resource::<Tasks>().request_frame();
    }
}

/// As [`fail`], for a fault in the job's own components.
pub(super) fn refuse(error: Error) -> impl EntityCommand<Out = ()> {
    end(Lifecycle::Refused, error)
}

fn end(lifecycle: Lifecycle, error: Error) -> impl EntityCommand<Out = ()> {
    move |mut job: EntityWorldMut| {
        if job.get::<Status>().is_some_and(|status| !matches!(status, Status::Failed(_))) {
            job.remove::<Running>().insert((lifecycle, Status::Failed(error)));
        }
    }
}
