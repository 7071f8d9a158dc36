//! [`Admit`](crate::schedule::EngineSet::Admit): which jobs must start, or start again.

use bevy_ecs::prelude::*;

use super::failure::{fail, refuse};
use crate::schedule::components::batch_state::BatchState;
use crate::schedule::components::job::{Job, Lifecycle, Running, Stepping};
use crate::schedule::erased::OutputType;
use crate::schedule::planner::Checkpoint;
use crate::schedule::resources::device::NoDevice;
use crate::schedule::{Array, DeviceArray, Inputs, OnGraph, Progress, Status, WarmUp};
use crate::{Error, Graph, Result};

/// An array's upload is no change to it, but a job's new result is.
type ChangedArray = Or<((Changed<Array>, Without<Job>), (Changed<DeviceArray>, Or<(With<Job>, Without<Array>)>))>;

pub(crate) fn notice_changes(
    jobs: Query<(Entity, &mut Job, &mut Lifecycle, &Status, Option<&OnGraph>, Option<&Inputs>)>,
    changed_graphs: Query<(), Changed<Graph>>,
    changed_arrays: Query<(), ChangedArray>,
    mut commands: Commands,
) {
    let no_inputs = Inputs::default();
    for (entity, mut job, mut lifecycle, status, on_graph, inputs) in jobs {
        let (graph, inputs) = (on_graph.map(|on_graph| on_graph.0), inputs.unwrap_or(&no_inputs));
        if *inputs != job.inputs {
            (job.inputs, job.is_outdated) = (inputs.clone(), true);
        }
        // A job may have become one that needs no graph.
        if graph.is_none() && job.graph.take().is_some() && !(job.is_outdated && job.algorithm.views().is_empty()) {
            if status.is_unfinished() || job.is_outdated {
                job.is_outdated = false;
                commands.entity(entity).queue_silenced(fail(Error::Disposed("the job's graph was despawned".into())));
            } else if matches!(*lifecycle, Lifecycle::Started(_)) {
                // The result stays, and the plan lets go of the graph's buffers.
                *lifecycle = Lifecycle::Idle;
                commands.entity(entity).try_remove::<Stepping>();
            }
            continue;
        }
        let has_new_data = graph.is_some_and(|graph| changed_graphs.contains(graph))
            || inputs.entities().any(|array| array != entity && changed_arrays.contains(array));
        if graph != job.graph || (has_new_data && !matches!(*lifecycle, Lifecycle::Refused)) {
            (job.graph, job.is_outdated) = (graph, true);
        }
    }
}

pub(crate) fn admit_jobs(
    jobs: Query<(Entity, &mut Job, &mut Lifecycle, &mut Status, Option<&mut BatchState>, Has<WarmUp>)>,
    no_device: Option<Res<NoDevice>>,
    mut commands: Commands,
) {
    for (entity, mut job, mut lifecycle, mut status, state, is_warming_up) in jobs {
        if job.is_outdated {
            *status = Status::Waiting;
        }
        // A job that keeps checkpoints takes one more first, so that it goes on from where it is.
        if job.is_outdated && state.is_none_or(|mut state| state.retire()) {
            (job.is_outdated, job.has_turn, *lifecycle) = (false, false, Lifecycle::Admitted);
            commands.entity(entity).try_remove::<Running>().try_insert(Progress::default());
            commands.entity(entity).queue_silenced(keep_only_outputs_of(job.algorithm.output_type()));
            if let Err(error) = validate(&job, is_warming_up) {
                commands.entity(entity).queue_silenced(refuse(error));
                continue;
            }
        }
        if let Some(NoDevice(error)) = no_device.as_deref().filter(|_| lifecycle.is_admitted()) {
            commands.entity(entity).queue_silenced(fail(error.clone()));
        }
    }
}

/// An output of another type would never be replaced, and would pass for a result of the new job.
fn keep_only_outputs_of(new: OutputType) -> impl EntityCommand<Out = ()> {
    move |mut job: EntityWorldMut| {
        if let Some(old) = job.get::<OutputType>().copied().filter(|old| old.id != new.id) {
            (old.remove)(job.remove::<Checkpoint>());
        }
        job.insert(new);
    }
}

fn validate(job: &Job, is_warming_up: bool) -> Result<()> {
    let name = job.algorithm.name();
    if !job.surplus.is_empty() {
        let names = job.algorithms().map(|algorithm| algorithm.name()).collect::<Vec<_>>().join(" and ");
        return Err(Error::invalid("job", format!("one entity has {names}; spawn an entity for each")));
    }
    job.algorithm.validate()?;
    if job.graph.is_none() && !is_warming_up && !job.algorithm.views().is_empty() {
        return Err(Error::NotLoaded(format!("{name} has no graph; give the job an `OnGraph` of a graph's entity")));
    }
    let known = job.algorithm.input_names();
    match job.inputs.0.keys().find(|input| !known.contains(&input.as_str())) {
        Some(unknown) => Err(Error::invalid("input", format!("{name} has none named \"{unknown}\"; it has {known:?}"))),
        None => Ok(()),
    }
}
