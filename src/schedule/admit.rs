//! Which jobs must start, or start again.

use bevy_ecs::prelude::*;

use super::job::{Derived, Job, Serial, Stage, fail};
use super::memory::fail_or_queue;
use super::resources::NoDevice;
use super::run::Run;
use super::{Array, DeviceArray, Inputs, OnGraph, Planned, Progress, Status, Step, WarmUp};
use crate::{Error, Graph, Result};

pub(super) fn notice_changes(
    mut jobs: Query<(Entity, &mut Job, &Status, Option<&OnGraph>, Option<Ref<Inputs>>)>,
    changed_graphs: Query<(), Changed<Graph>>,
    changed_arrays: Query<(), Or<((Changed<Array>, Without<Status>), Changed<DeviceArray>)>>,
    mut commands: Commands,
) {
    for (entity, mut job, status, on_graph, inputs) in &mut jobs {
        let graph = on_graph.map(|on_graph| on_graph.0);
        if graph.is_none() && job.graph.take().is_some() {
            if matches!(status, Status::Finished(_) | Status::Failed(_)) && !job.outdated {
                // The result stays, and the plan lets go of the graph's buffers.
                commands.entity(entity).remove::<(super::plan::PlanComponents, Planned, Run, Step)>();
            } else {
                job.outdated = false;
                commands.entity(entity).queue(fail(Error::Disposed("the job's graph was despawned".into())));
            }
            continue;
        }
        let inputs_changed = |inputs: Ref<Inputs>| {
            inputs.is_changed() || inputs.0.values().any(|&array| array != entity && changed_arrays.contains(array))
        };
        if graph != job.graph
            || graph.is_some_and(|graph| changed_graphs.contains(graph))
            || inputs.is_some_and(inputs_changed)
        {
            (job.graph, job.outdated) = (graph, true);
        }
    }
}

pub(super) fn admit_jobs(
    mut jobs: Query<(Entity, &mut Job, &mut Status, Option<&mut Run>, Option<&Inputs>, Has<WarmUp>)>,
    no_device: Option<Res<NoDevice>>,
    mut serial: ResMut<Serial>,
    mut commands: Commands,
) {
    for (entity, mut job, mut status, run, inputs, warming) in &mut jobs {
        if job.outdated {
            *status = Status::Waiting;
        }
        // A job that keeps checkpoints takes one more first, so that it goes on from where it is.
        if job.outdated && run.is_none_or(|mut run| run.retire()) {
            (job.outdated, job.stage, job.epoch) = (false, Stage::Admitted, serial.next());
            job.has_turn = false;
            commands.entity(entity).remove::<Derived>().insert(Progress::default());
            if let Err(error) = validate(&job, inputs, warming) {
                commands.entity(entity).queue(fail(error));
                continue;
            }
        }
        if let Some(NoDevice(error)) = no_device.as_deref().filter(|_| job.stage == Stage::Admitted) {
            commands.entity(entity).queue(fail(error.clone()));
        }
    }
}

fn validate(job: &Job, inputs: Option<&Inputs>, warming: bool) -> Result<()> {
    let name = job.request.name();
    job.request.validate()?;
    if job.graph.is_none() && !warming && !job.request.views().is_empty() {
        return Err(Error::NotLoaded(format!("{name} has no graph; give the job an `OnGraph` of a graph's entity")));
    }
    let known = job.request.input_names();
    match inputs.and_then(|inputs| inputs.0.keys().find(|input| !known.contains(&input.as_str()))) {
        Some(unknown) => Err(Error::invalid("input", format!("{name} has none named \"{unknown}\"; it has {known:?}"))),
        None => Ok(()),
    }
}

/// Fails the jobs that wait for something which will not come.
pub(super) fn fail_admitted(world: &mut World, error: &Error, waits_for_it: impl Fn(EntityRef) -> bool) {
    let mut jobs = world.query::<(Entity, &Job)>();
    let admitted = jobs.iter(world).filter(|(_, job)| job.stage == Stage::Admitted).map(|(entity, _)| entity);
    for entity in admitted.filter(|&entity| waits_for_it(world.entity(entity))).collect::<Vec<_>>() {
        fail_or_queue(error.clone()).apply(world.entity_mut(entity));
    }
}
