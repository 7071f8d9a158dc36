//! Jobs that each fit the device also run together: a finished one frees its plan, and one that finds no memory waits.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;

use super::chain::is_unfinished;
use super::job::{Derived, Job, Serial, Stage, fail};
use super::mailbox::Mailbox;
use super::residency::{Resident, Tiers};
use super::run::Run;
use super::{Array, DeviceArray, Inputs, Planned, Progress, Status, Step};
use crate::{Error, Graph};

pub(super) fn release_finished_plans(mut jobs: Query<(&mut Run, &mut Planned, &mut Step)>) {
    for (mut run, mut planned, mut step) in &mut jobs {
        if run.can_release() {
            *planned = run.release();
            step.clear();
        }
    }
}

/// Frees all that a finished job holds but its result, even if it could be set going again.
pub(crate) fn drop_plan(job: &mut EntityWorldMut) {
    job.remove::<(super::plan::PlanComponents, Planned, Run, Step)>().world_scope(|world| {
        // The next job may have been started in the frame in which this one ended, while its views were in use.
        if world.query::<&Job>().iter(world).any(|job| job.has_turn) {
            world.run_system_cached(evict_unused).ok();
        }
    });
}

/// As [`fail`], but a job that ran out of memory first gets a try with the device to itself.
pub(super) fn fail_or_queue(error: Error) -> impl EntityCommand<Out = ()> {
    move |mut entity: EntityWorldMut| {
        let id = entity.id();
        let is_crowded = entity.world_scope(|world| working_jobs(world).iter().any(|&other| other != id));
        let may_wait = |job: &Job| !job.request.chains() && (is_crowded || !job.has_turn);
        if !matches!(error, Error::OutOfMemory(_)) || !entity.get::<Job>().is_some_and(may_wait) {
            return fail(error).apply(entity);
        }
        let epoch = entity.resource_mut::<Serial>().next();
        entity.entry::<Job>().and_modify(|mut job| (job.stage, job.epoch) = (Stage::Queued, epoch));
        entity.remove::<Derived>().insert((Status::Waiting, Progress::default()));
        // The queue needs another frame to move.
        drop(entity.resource::<Mailbox>().promise());
    }
}

/// Once no job is at work, frees what nobody uses and starts the first one that waits for memory.
pub(super) fn start_queued_job(world: &mut World, jobs: &mut QueryState<(Entity, &mut Job)>) {
    if !jobs.iter(world).any(|(_, job)| job.stage == Stage::Queued) || !working_jobs(world).is_empty() {
        return;
    }
    let ready = jobs.iter(world).filter(|&(entity, job)| job.stage == Stage::Queued && has_sources(world, entity, job));
    let Some((next, _)) = ready.min_by_key(|(_, job)| job.order) else { return };
    for (entity, mut job) in jobs.iter_mut(world) {
        if entity == next {
            (job.stage, job.has_turn) = (Stage::Admitted, true);
        } else if job.stage == Stage::Admitted && !job.request.chains() {
            // It waits for an input, and would meanwhile upload its views again.
            job.stage = Stage::Queued;
        }
    }
    world.run_system_cached(evict_unused).ok();
}

/// The jobs that will free their memory without the app's help.
fn working_jobs(world: &mut World) -> Vec<Entity> {
    let mut jobs = world.query::<(Entity, &Job, &Status, Option<&Run>)>();
    let works = |&(entity, job, status, run): &(Entity, &Job, &Status, Option<&Run>)| match (job.stage, status) {
        (Stage::Admitted, _) => has_sources(world, entity, job),
        (Stage::Started, Status::Waiting | Status::Running) => !job.held,
        (Stage::Started, Status::Finished(_)) => run.is_some_and(Run::will_release),
        _ => false,
    };
    jobs.iter(world).filter(works).map(|(entity, ..)| entity).collect()
}

fn has_sources(world: &World, entity: Entity, job: &Job) -> bool {
    // An input that is gone or has failed ends the job.
    let is_ready = |input: Entity| match world.get_entity(input) {
        Ok(input) if input.contains::<Status>() => !is_unfinished(input.get()),
        Ok(input) => input.contains::<Array>() || input.contains::<DeviceArray>(),
        Err(_) => true,
    };
    let mut inputs = world.get::<Inputs>(entity).into_iter().flat_map(|inputs| inputs.0.values());
    inputs.all(|&input| is_ready(input)) && job.graph.is_none_or(|it| world.get::<Graph>(it).is_some())
}

/// Drops the views that no job needs, and the results on the device that the host has too and that no job reads.
fn evict_unused(
    jobs: Query<(Entity, &Job, Option<&Planned>, Option<&Inputs>, Has<Array>)>,
    mut graphs: Query<(Entity, &mut Resident, &mut Tiers)>,
    mut commands: Commands,
) {
    for (graph, mut resident, mut tiers) in &mut graphs {
        let is_user = |job: &Job, planned: Option<&Planned>| {
            let is_at_work = job.stage == Stage::Admitted || planned.is_some_and(|it| !it.0.is_released);
            job.graph == Some(graph) && is_at_work
        };
        let users = jobs.iter().filter(|&(_, job, planned, ..)| is_user(job, planned));
        resident.retain(&mut tiers, users.flat_map(|(_, job, ..)| job.request.views()));
    }
    let inputs = jobs.iter().filter_map(|(.., inputs, _)| inputs);
    let read: EntityHashSet = inputs.flat_map(|inputs| inputs.0.values().copied()).collect();
    for (entity, job, .., is_on_host) in &jobs {
        if is_on_host && !job.request.chains() && !read.contains(&entity) {
            commands.entity(entity).remove::<DeviceArray>();
        }
    }
}
