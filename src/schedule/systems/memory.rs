//! Jobs that each fit the device also run together: a finished one frees its plan, and one that finds no memory waits.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;

use super::failure::fail;
use crate::schedule::components::batch_state::BatchState;
use crate::schedule::components::job::{Job, Lifecycle, Running, Stepping};
use crate::schedule::components::resident::ResidentViews;
use crate::schedule::resources::device::ActiveDevice;
use crate::schedule::resources::replies::{Inbox, Retry};
use crate::schedule::resources::submit_queue::SubmitQueue;
use crate::schedule::resources::tasks::Tasks;
use crate::schedule::{Array, DeviceArray, Planned, Progress, Status, Step};
use crate::{Error, Graph};

pub(crate) fn release_finished_plans(jobs: Query<(Entity, &mut BatchState, &mut Step)>, mut commands: Commands) {
    for (entity, mut state, mut step) in jobs {
        if state.can_release() {
            state.planned = state.planned.released();
            commands.entity(entity).try_insert(state.planned.clone());
            step.clear();
        }
    }
}

/// Has a worker free the job's plan once nothing uses it, which would take a frame's time under constant change.
pub(super) fn retire_plan(mut job: EntityWorldMut) {
    let planned = job.get::<Planned>().filter(|planned| !planned.is_released()).cloned();
    job.resource_mut::<SubmitQueue>().retired.extend(planned);
}

pub(crate) fn free_retired_plans(mut queue: ResMut<SubmitQueue>, tasks: Res<Tasks>) {
    for planned in queue.retired.extract_if(.., |planned| planned.is_last_handle()) {
        let free = move || {
            drop(planned);
            None
        };
        tasks.start(free).detach();
    }
}

/// Frees all that a finished job holds but its result, even if it could be set going again.
pub(crate) fn drop_plan(job: &mut EntityWorldMut) {
    job.remove::<Stepping>().world_scope(|world| {
        // The next job may have been started in the frame in which this one ended, while its views were in use.
        if world.query::<&Job>().iter(world).any(|job| job.has_turn) {
            world.run_system_cached(evict_unused).ok();
        }
    });
}

/// Gives a task that found no memory its second try, once all work from before has answered. Second tries go one at a
/// time, so that they do not fail each other.
pub(crate) fn retry_allocations(mut inbox: ResMut<Inbox>, device: If<Res<ActiveDevice>>, tasks: Res<Tasks>) {
    inbox.retries.retain(|retry| !retry.cancel_token.is_cancelled());
    let is_clear = tasks.oldest_expected().is_none_or(|oldest| oldest >= inbox.retry_after);
    if let Some(Retry { work, .. }) = inbox.retries.pop_front_if(|_| is_clear) {
        let pool = device.pool.clone();
        tasks.start(move || Some(work(&pool))).detach();
        inbox.retry_after = tasks.next_number();
    }
}

/// As [`fail`], but a job that ran out of memory first gets a try with the device to itself.
pub(super) fn fail_or_queue(error: Error) -> impl EntityCommand<Out = ()> {
    move |mut entity: EntityWorldMut| {
        let id = entity.id();
        let is_crowded = entity.world_scope(|world| working_jobs(world).iter().any(|&other| other != id));
        let may_wait = |job: &Job| !job.algorithm.chains() && (is_crowded || !job.has_turn);
        let has_failed = matches!(entity.get(), Some(Status::Failed(_)));
        if !matches!(error, Error::OutOfMemory(_)) || has_failed || !entity.get::<Job>().is_some_and(may_wait) {
            return fail(error).apply(entity);
        }
        let progress = entity.get().map(Progress::restarted).unwrap_or_default();
        entity.remove::<Running>().insert((Lifecycle::Queued, Status::Waiting, progress));
        // The queue needs another frame to move.
        entity.resource::<Tasks>().request_frame();
    }
}

/// Once no job is at work, frees what nobody uses and starts the first one that waits for memory.
pub(crate) fn start_queued_job(world: &mut World, jobs: &mut QueryState<(Entity, &mut Job, &mut Lifecycle)>) {
    let queued = jobs.iter(world).filter(|(.., lifecycle)| matches!(lifecycle, Lifecycle::Queued));
    let first = queued.filter(|(_, job, _)| has_sources(world, job)).min_by_key(|(_, job, _)| job.order);
    let Some(next) = first.map(|(entity, ..)| entity).filter(|_| working_jobs(world).is_empty()) else { return };
    for (entity, mut job, mut lifecycle) in jobs.iter_mut(world) {
        if entity == next {
            (*lifecycle, job.has_turn) = (Lifecycle::Admitted, true);
        } else if lifecycle.is_admitted() && !job.algorithm.chains() {
            // It waits for an input, and would meanwhile upload its views again.
            *lifecycle = Lifecycle::Queued;
        }
    }
    world.run_system_cached(evict_unused).ok();
}

/// The jobs that will free their memory without the app's help.
fn working_jobs(world: &mut World) -> Vec<Entity> {
    let mut jobs = world.query::<(Entity, &Job, &Lifecycle, &Status, Option<&BatchState>)>();
    let working = jobs.iter(world).filter(|&(_, job, lifecycle, status, state)| match (lifecycle, status) {
        (Lifecycle::Admitted, _) => has_sources(world, job),
        (Lifecycle::Started, Status::Waiting | Status::Running) => !job.is_held,
        (Lifecycle::Started, Status::Finished(_)) => state.is_some_and(BatchState::will_release),
        _ => false,
    });
    working.map(|(entity, ..)| entity).collect()
}

fn has_sources(world: &World, job: &Job) -> bool {
    // An input that is gone or has failed ends the job.
    let is_ready = |input: EntityRef| match input.get::<Status>() {
        Some(status) => !status.is_unfinished(),
        None => input.contains::<Array>() || input.contains::<DeviceArray>(),
    };
    job.inputs.entities().flat_map(|input| world.get_entity(input)).all(is_ready)
        && job.graph.is_none_or(|graph| world.get::<Graph>(graph).is_some())
}

/// Drops the views that no job needs, and the results on the device that the host has too and that no job reads.
fn evict_unused(
    jobs: Query<(Entity, &Job, &Lifecycle, Option<&Planned>, Has<Array>)>,
    graphs: Query<(Entity, &mut ResidentViews)>,
    mut commands: Commands,
) {
    for (graph, mut resident) in graphs {
        let users = jobs.iter().filter(|(_, job, lifecycle, planned, _)| {
            job.graph == Some(graph) && (lifecycle.is_admitted() || planned.is_some_and(|it| !it.is_released()))
        });
        resident.retain(users.flat_map(|(_, job, ..)| job.algorithm.views()));
    }
    let read: EntityHashSet = jobs.iter().flat_map(|(_, job, ..)| job.inputs.entities()).collect();
    for (entity, job, .., is_on_host) in jobs {
        if is_on_host && !job.algorithm.chains() && !read.contains(&entity) {
            commands.entity(entity).try_remove::<DeviceArray>();
        }
    }
}
