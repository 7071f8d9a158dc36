//! The ways that a job ends without a result.

use bevy_ecs::prelude::*;

use crate::Error;
use crate::schedule::Status;
use crate::schedule::components::job::{Lifecycle, Running};

/// Ends a job with `error`, and frees what it holds. A job that has failed keeps its first error.
pub(super) fn fail(error: Error) -> impl EntityCommand<Out = ()> {
    end(Lifecycle::Idle, error)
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
