//! [`Upload`](crate::schedule::EngineSet::Upload): the views and the arrays that admitted jobs wait for.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use parking_lot::Mutex;

use super::failure::{fail, fail_to_start};
use crate::error::readable_size;
use crate::gpu::{BufferPool, Context, Downloaded, Gpu};
use crate::graph::Csr;
use crate::ops::{ArcWindow, RowsFromEdges, SparseRows};
use crate::schedule::components::array::Uploaded;
use crate::schedule::components::job::{Job, Lifecycle};
use crate::schedule::components::resident::{ResidentViews, ViewState};
use crate::schedule::components::task::Uploading;
use crate::schedule::components::versions::KnownGraph;
use crate::schedule::erased::DynAlgorithm;
use crate::schedule::external::ExternalWork;
use crate::schedule::resources::device::ActiveDevice;
use crate::schedule::resources::replies::Reply;
use crate::schedule::resources::submit_queue::SharedQueue;
use crate::schedule::resources::tasks::Tasks;
use crate::schedule::{Array, DeviceArray};
use crate::{Error, Graph, Result, View};

/// Brings each graph's [`ResidentViews`] to its newest version, but not before the jobs that waited for the views of an
/// older one have had them.
pub(crate) fn advance_views(
    graphs: Query<(Entity, &KnownGraph, Option<&mut ResidentViews>)>,
    jobs: Query<(&Job, &Lifecycle)>,
    mut commands: Commands,
) {
    for (entity, known, resident) in graphs {
        if let Some(mut resident) = resident {
            let is_busy = std::mem::take(&mut resident.has_news) || resident.is_uploading();
            if resident.graph.is_same(&known.graph) {
                (resident.graph, resident.version) = (known.graph.clone(), known.version);
                continue;
            }
            let waits = |(job, lifecycle): (&Job, &Lifecycle)| {
                job.graph == Some(entity) && lifecycle.is_admitted() && job.accepts(resident.version)
            };
            if is_busy && jobs.iter().any(waits) {
                continue;
            }
        }
        commands.entity(entity).try_insert(ResidentViews::new(known.graph.clone(), known.version, HashMap::new()));
    }
}

pub(crate) fn upload_views(
    jobs: Query<(Entity, &Job, &Lifecycle)>,
    mut graphs: Query<&mut ResidentViews>,
    device: If<Res<ActiveDevice>>,
    shared: Option<Res<SharedQueue>>,
    tasks: Res<Tasks>,
    mut commands: Commands,
) {
    for (entity, job, _) in jobs.iter().filter(|(.., lifecycle)| lifecycle.is_admitted()) {
        let Some((target, Ok(mut resident))) = job.graph.map(|graph| (graph, graphs.get_mut(graph))) else { continue };
        let views: HashSet<_> = job.algorithm.views().iter().map(|view| view.canonical(&resident.graph)).collect();
        if !job.accepts(resident.version) || views.iter().all(|view| resident.views.contains_key(view)) {
            continue;
        }
        if let Err(error) = check_fit(&device.gpu, &resident.graph, &views, &*job.algorithm) {
            commands.entity(entity).queue_silenced(fail_to_start(fail(error)));
            continue;
        }
        for &view in &views {
            let (pool, staging, graph) = (device.pool.clone(), device.staging.clone(), resident.graph.clone());
            // The sort would hold up a renderer's frame.
            let suits = shared.is_none() && RowsFromEdges::suit(&device.gpu, &graph, view, views.len());
            // The second try, after memory has run out, is the host's.
            let on_device = AtomicBool::new(suits);
            let upload = move || {
                let _span = tracing::info_span!("upload", ?view).entered();
                let begin = || match on_device.swap(false, Ordering::Relaxed).then(|| list_edges(&pool, &graph, view)) {
                    Some(listed @ (Ok(_) | Err(Error::OutOfMemory(_)))) => listed,
                    _ => sort_on_host(&pool, &graph, view),
                };
                let (state, prepared) = rayon::join(begin, || staging.prepare());
                prepared.and(state)
            };
            resident
                .views
                .entry(view)
                .or_insert_with(|| ViewState::Uploading(tasks.spawn((target, view), Reply::View, upload)));
        }
    }
}

fn sort_on_host(pool: &BufferPool, graph: &Graph, view: View) -> Result<ViewState> {
    Ok(ViewState::Uploaded(upload_rows(pool, Csr::build(graph, view)?)?, None))
}

fn list_edges(pool: &BufferPool, graph: &Graph, view: View) -> Result<ViewState> {
    let context = Context::new(pool)?;
    let (rows, work) = RowsFromEdges::record(&context, graph, view)?;
    context.compile()?;
    Ok(ViewState::Listed(Box::new((context, rows)), work))
}

fn sorted_rows((context, rows): &(Context, RowsFromEdges), downloaded: &Downloaded) -> Option<SparseRows> {
    let has_fault = downloaded.get(context.control()).ok()?[0].fault != 0;
    rows.rows(downloaded.get(&rows.offsets).ok()?).ok().filter(|_| !has_fault)
}

/// Has the device sort the edges that are listed there, and a worker take in the rows. Should that fail, the host sorts
/// them, and the jobs hear only of its failure.
pub(crate) fn sort_views(
    graphs: Query<(Entity, &mut ResidentViews)>,
    mut external: If<ExternalWork>,
    device: If<Res<ActiveDevice>>,
    tasks: Res<Tasks>,
) {
    for (entity, resident) in graphs {
        let ResidentViews { graph, views, .. } = resident.into_inner();
        for (&view, state) in views {
            match state {
                ViewState::Listed(made, work) => {
                    let reads = vec![made.0.control().cast(), made.1.offsets.clone()];
                    let pending = external.run_long(std::mem::take(work), made.1.flops(), reads);
                    *state = ViewState::Sorting(made.clone(), pending);
                }
                ViewState::Sorting(made, pending) => {
                    let Some(downloaded) = pending.take() else { continue };
                    // The worker takes these, so that their memory is free for the host's rows.
                    let sorted = Mutex::new(downloaded.ok().map(|downloaded| (made.clone(), downloaded)));
                    let (pool, graph) = (device.pool.clone(), graph.clone());
                    let take_in = move || {
                        let rows = sorted.lock().take().and_then(|(made, downloaded)| sorted_rows(&made, &downloaded));
                        rows.map_or_else(|| sort_on_host(&pool, &graph, view), |it| Ok(ViewState::Uploaded(it, None)))
                    };
                    *state = ViewState::Uploading(tasks.spawn((entity, view), Reply::View, take_in));
                }
                _ => {}
            }
        }
    }
}

/// An upload runs to its end even if its array changes, and its values stay until the next has ended.
pub(crate) fn upload_arrays(
    jobs: Query<(&Job, &Lifecycle)>,
    arrays: Query<(Entity, &Array, Option<&Uploaded>, Has<DeviceArray>, Has<Job>), Without<Uploading>>,
    device: If<Res<ActiveDevice>>,
    tasks: Res<Tasks>,
    mut commands: Commands,
) {
    let admitted = jobs.iter().filter(|(_, lifecycle)| lifecycle.is_admitted());
    let wanted: EntityHashSet = admitted.flat_map(|(job, _)| job.inputs.entities()).collect();
    for (entity, array, uploaded, is_resident, is_job) in arrays {
        // A job's result comes from the device, and is uploaded only if it had to make room there.
        let is_stale = !is_job && uploaded.is_none_or(|Uploaded(old)| !old.is_same(array));
        if wanted.contains(&entity) && (is_stale || !is_resident) {
            let (pool, array) = (device.pool.clone(), array.clone());
            let upload = move || {
                let _span = tracing::info_span!("upload", rows = array.rows()).entered();
                Ok((DeviceArray::new(pool.upload(array.values())?, array.columns())?, Uploaded(array.clone())))
            };
            commands.entity(entity).try_insert(Uploading(tasks.spawn(entity, Reply::Array, upload)));
        } else if is_stale && is_resident {
            commands.entity(entity).try_remove::<(DeviceArray, Uploaded)>();
        }
    }
}

/// The rows of a view, cut into windows. Their tiers are yet to be planned.
pub(super) fn upload_rows(pool: &BufferPool, csr: Csr) -> Result<SparseRows> {
    let window = |arcs: std::ops::Range<usize>| {
        Ok(ArcWindow {
            first: arcs.start,
            neighbors: pool.upload(&csr.neighbors[arcs.clone()])?,
            weights: csr.weights.as_ref().map(|weights| pool.upload(&weights[arcs])).transpose()?,
        })
    };
    let windows = ArcWindow::ranges(pool.gpu(), csr.neighbors.len()).map(window).collect::<Result<_>>()?;
    let offsets = pool.upload(&csr.offsets)?;
    let mut rows = SparseRows::new(csr.offsets, offsets, windows);
    rows.out_degrees = csr.out_degrees.map(|degrees| pool.upload(&degrees)).transpose()?;
    Ok(rows)
}

/// Refuses a graph that cannot fit the device, before anything is built or uploaded for it. It counts only what is sure
/// to be needed, against all of the device's memory, so it refuses nothing that would run.
fn check_fit(gpu: &Gpu, graph: &Graph, views: &HashSet<View>, algorithm: &dyn DynAlgorithm) -> Result<()> {
    let (nodes, edges, adapter) = (graph.node_count() as u64, graph.edge_count() as u64, &gpu.info().name);
    let binding = gpu.limits().max_storage_buffer_binding_size.min(gpu.limits().max_buffer_size);
    if 4 * (nodes + 1) > binding {
        let what = format!("the graph's number of nodes, for one storage binding of {adapter},");
        return Err(Error::too_large(what, nodes, (binding / 4).saturating_sub(1)));
    }
    let arc_bytes = if graph.weights().is_some() { 8 } else { 4 };
    let bytes_with = |loops: u64| {
        let arcs = |view: &View| if *view == View::Symmetric { 2 * edges - loops } else { edges };
        let node_bytes = |view: &View| if *view == View::Symmetric { 8 } else { 4 };
        let resident: u64 = views.iter().map(|view| nodes * node_bytes(view) + arcs(view) * arc_bytes).sum();
        resident.saturating_add(algorithm.least_memory(nodes, views.iter().map(arcs).max().unwrap_or(0)))
    };
    // Counting the loops takes a pass, so it is left to the graphs for which they decide.
    let Some(available) = gpu.memory_size().filter(|&size| bytes_with(0) > size) else { return Ok(()) };
    let needed = bytes_with(graph.self_loop_count() as u64);
    if needed <= available {
        return Ok(());
    }
    let [least, all] = [needed, available].map(readable_size);
    let what = format!("the graph, in bytes for {} (at least {least}; {adapter} offers {all}),", algorithm.name());
    Err(Error::too_large(what, needed, available))
}
