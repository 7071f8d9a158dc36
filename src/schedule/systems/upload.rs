//! [`Upload`](crate::schedule::EngineSet::Upload): the views and the arrays that admitted jobs wait for.

use std::collections::{HashMap, HashSet};

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;

use super::failure::fail;
use super::fit::check_fit;
use crate::Graph;
use crate::schedule::components::job::{Job, Lifecycle};
use crate::schedule::components::resident::{ResidentViews, ViewState};
use crate::schedule::components::task::Uploading;
use crate::schedule::resources::device::ActiveDevice;
use crate::schedule::resources::replies::Reply;
use crate::schedule::resources::tasks::Tasks;
use crate::schedule::view::Rows;
use crate::schedule::{Array, DeviceArray};

/// Gives each graph an empty [`ResidentViews`], at first and whenever its edges change.
pub(crate) fn evict_changed_graphs(
    graphs: Query<(Entity, &Graph, Option<&ResidentViews>), Or<(Changed<Graph>, Without<ResidentViews>)>>,
    emptied: Query<Entity, (With<ResidentViews>, Without<Graph>)>,
    mut commands: Commands,
) {
    for (entity, graph, resident) in graphs {
        if resident.is_none_or(|resident| !resident.graph.is_same(graph)) {
            commands.entity(entity).try_insert(ResidentViews { graph: graph.clone(), views: HashMap::new() });
        }
    }
    for entity in emptied {
        commands.entity(entity).try_remove::<ResidentViews>();
    }
}

pub(crate) fn upload_views(
    jobs: Query<(Entity, &Job, &Lifecycle)>,
    mut graphs: Query<&mut ResidentViews>,
    device: If<Res<ActiveDevice>>,
    tasks: Res<Tasks>,
    mut commands: Commands,
) {
    for (entity, job, _) in jobs.iter().filter(|(.., lifecycle)| lifecycle.is_admitted()) {
        let Some((target, Ok(mut resident))) = job.graph.map(|graph| (graph, graphs.get_mut(graph))) else { continue };
        let views: HashSet<_> = job.algorithm.views().iter().map(|view| view.canonical(&resident.graph)).collect();
        if views.iter().all(|view| resident.views.contains_key(view)) {
            continue;
        }
        if let Err(error) = check_fit(&device.gpu, &resident.graph, &views, &*job.algorithm) {
            commands.entity(entity).queue_silenced(fail(error));
            continue;
        }
        for view in views {
            let (pool, graph) = (device.pool.clone(), resident.graph.clone());
            let upload = move || tracing::info_span!("upload", ?view).in_scope(|| Rows::upload(&pool, &graph, view));
            let upload = move || Ok(ViewState::Uploaded(upload()?, None));
            resident
                .views
                .entry(view)
                .or_insert_with(|| ViewState::Uploading(tasks.spawn((target, view), Reply::View, upload)));
        }
    }
}

pub(crate) fn upload_arrays(
    jobs: Query<(&Job, &Lifecycle)>,
    arrays: Query<(Entity, Ref<Array>, Has<DeviceArray>, Has<Uploading>, Has<Job>)>,
    device: If<Res<ActiveDevice>>,
    tasks: Res<Tasks>,
    mut commands: Commands,
) {
    let admitted = jobs.iter().filter(|(_, lifecycle)| lifecycle.is_admitted());
    let wanted: EntityHashSet = admitted.flat_map(|(job, _)| job.inputs.entities()).collect();
    for (entity, array, is_resident, is_uploading, is_job) in arrays {
        // A job's result comes from the device, and is uploaded only if it had to make room there.
        let is_changed = array.is_changed() && !is_job;
        if is_changed {
            commands.entity(entity).try_remove::<(DeviceArray, Uploading)>();
        }
        if wanted.contains(&entity) && (is_changed || !(is_resident || is_uploading)) {
            let (pool, array) = (device.pool.clone(), Array::clone(&array));
            let upload = move || {
                let _span = tracing::info_span!("upload", rows = array.rows()).entered();
                DeviceArray::new(pool.upload(array.values())?, array.columns())
            };
            commands.entity(entity).try_insert(Uploading(tasks.spawn(entity, Reply::Array, upload)));
        }
    }
}
