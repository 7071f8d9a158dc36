//! Which jobs a change of their graph or their inputs has outdated.

use bevy_ecs::prelude::*;

use super::failure::fail;
use crate::Error;
use crate::schedule::components::job::{Job, Lifecycle, Stepping};
use crate::schedule::components::versions::KnownGraph;
use crate::schedule::{Array, DeviceArray, Inputs, OnGraph, Status};

/// An array's upload is no change to it, but a job's new result is.
type ChangedArray = Or<((Changed<Array>, Without<Job>), (Changed<DeviceArray>, Or<(With<Job>, Without<Array>)>))>;

pub(crate) fn notice_changes(
    jobs: Query<(Entity, &mut Job, &mut Lifecycle, &Status, Option<&OnGraph>, Option<&Inputs>)>,
    graphs: Query<&KnownGraph>,
    statuses: Query<&Status>,
    changed_arrays: Query<(), ChangedArray>,
    mut commands: Commands,
) {
    let no_inputs = Inputs::default();
    for (entity, job, mut lifecycle, status, on_graph, inputs) in jobs {
        let (job, graph) = (job.into_inner(), on_graph.map(|on_graph| on_graph.0));
        let inputs = inputs.unwrap_or(&no_inputs);
        if *inputs != job.inputs {
            job.inputs = inputs.clone();
            job.changes.restart();
        }
        let is_changed = job.changes.is_outdated || job.changes.is_adjusted;
        // A job may have become one that needs no graph.
        if graph.is_none()
            && job.graph.take().is_some()
            && !(job.changes.must_restart && job.algorithm.views().is_empty())
        {
            if status.is_unfinished() || is_changed {
                job.changes.take(false);
                job.changes.is_adjusted = false;
                commands.entity(entity).queue_silenced(fail(Error::Disposed("the job's graph was despawned".into())));
            } else if matches!(*lifecycle, Lifecycle::Started) {
                // The result stays, and the plan lets go of the graph's buffers.
                *lifecycle = Lifecycle::Idle;
                commands.entity(entity).try_remove::<Stepping>();
            }
            continue;
        }
        if std::mem::replace(&mut job.graph, graph) != graph {
            job.changes.restart();
        }
        let known = graph.and_then(|graph| graphs.get(graph).ok());
        let promised = known.map_or(job.promised, |known| known.promised);
        let has_new_graph = std::mem::replace(&mut job.promised, promised) != promised
            || known.is_some_and(|known| known.will_change) && job.algorithm.reads_columns();
        let has_new_array = job.inputs.entities().any(|array| array != entity && changed_arrays.contains(array));
        let has_failed = |job| matches!(statuses.get(job), Ok(Status::Failed(_)));
        // It may have been planned on an older version, whose views were there first, or on the last graph of a job that
        // has failed since.
        let is_behind = matches!(*lifecycle, Lifecycle::Started | Lifecycle::Idle)
            && graph.is_some_and(|graph| job.version < promised || has_failed(graph) && !has_failed(entity));
        if (has_new_graph || has_new_array || is_behind && !job.changes.is_outdated)
            && !matches!(*lifecycle, Lifecycle::Refused)
        {
            job.changes.outdate();
        }
    }
}
