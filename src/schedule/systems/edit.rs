//! Each graph's versions: those that the app inserts, and those that a worker makes from its queue of edits.

use std::collections::{HashMap, HashSet};

use bevy_ecs::prelude::*;

use super::upload::upload_rows;
use crate::gpu::{BufferPool, Context, Recording};
use crate::graph::{Csr, GraphEdits};
use crate::ops::{SparseRows, patch_rows};
use crate::schedule::components::job::{Job, Lifecycle};
use crate::schedule::components::resident::ResidentViews;
use crate::schedule::components::versions::{Editing, KnownGraph};
use crate::schedule::external::ExternalWork;
use crate::schedule::resources::device::ActiveDevice;
use crate::schedule::resources::replies::{Edited, EditedViews, Inbox, Reply, wanted};
use crate::schedule::resources::tasks::Tasks;
use crate::schedule::{Failed, GraphVersion};
use crate::{Graph, Result, View};

/// A graph that the app inserts takes the place of the edits that are under way.
pub(crate) fn notice_new_graphs(
    graphs: Query<(Entity, Ref<Graph>, &mut GraphVersion, Option<&KnownGraph>), Changed<Graph>>,
    emptied: Query<Entity, (With<KnownGraph>, Without<Graph>)>,
    mut commands: Commands,
) {
    for (entity, graph, mut version, known) in graphs {
        if known.is_none_or(|known| known.written != graph.last_changed()) {
            version.0 = known.map_or(*version, |known| known.promised).0 + 1;
            let (written, version) = (graph.last_changed(), *version);
            let known = KnownGraph {
                graph: Graph::clone(&graph),
                written,
                version,
                promised: version,
                will_change: false,
                editing: None,
            };
            commands.entity(entity).try_insert(known);
        }
    }
    for entity in emptied {
        commands.entity(entity).try_remove::<(KnownGraph, ResidentViews)>();
    }
}

pub(crate) fn receive_edits(
    mut inbox: ResMut<Inbox>,
    mut graphs: Query<(&mut Graph, &mut GraphVersion, &mut KnownGraph)>,
    mut jobs: Query<&mut Job>,
    mut external: Option<ExternalWork>,
    mut commands: Commands,
) {
    for (entity, edited) in wanted(&mut inbox.edits) {
        let Ok((mut graph, mut version, mut known)) = graphs.get_mut(entity) else { continue };
        let Some(editing) = known.editing.take() else { continue };
        let Edited { graph: new, refusals, views } =
            edited.unwrap_or_else(|error| Edited { graph: known.graph.clone(), refusals: vec![error], views: None });
        let reads_cells = |job: &Mut<Job>| job.graph == Some(entity) && job.algorithm.reads_columns();
        jobs.iter_mut().filter(reads_cells).for_each(|mut job| job.changes.outdate());
        *graph = new.clone();
        version.set_if_neq(editing.version);
        (known.graph, known.written, known.version) = (new.clone(), graph.last_changed(), editing.version);
        if let Some((EditedViews { rows, work, context }, external)) = views.zip(external.as_mut())
            && context.gpu().is_same(external.gpu())
        {
            external.run(&context, work);
            commands.entity(entity).try_insert(ResidentViews::new(new, editing.version, rows));
        }
        refusals.into_iter().for_each(|error| commands.trigger(Failed { entity, error }));
    }
}

pub(crate) fn promise_versions(graphs: Query<(&mut KnownGraph, &GraphEdits)>) {
    for (mut known, edits) in graphs {
        (known.promised, known.will_change) =
            (known.version_after(edits), known.editing.is_some() || !edits.is_empty());
    }
}

/// One worker at a time edits a graph, and the edits that come meanwhile go to the next together. It makes the views as
/// well, which saves the frames that asking for them would take.
pub(crate) fn start_edits(
    graphs: Query<(Entity, &mut KnownGraph, &mut GraphEdits, Option<&ResidentViews>)>,
    jobs: Query<(&Job, &Lifecycle)>,
    device: Option<Res<ActiveDevice>>,
    tasks: Res<Tasks>,
) {
    for (entity, mut known, mut queue, resident) in graphs {
        if known.editing.is_some() || queue.is_empty() {
            continue;
        }
        let (version, edits, graph) = (known.version_after(&queue), std::mem::take(&mut *queue), known.graph.clone());
        // A graph's first views are made on request, after a check that they fit.
        let resident = resident.filter(|resident| version != known.version && !resident.views.is_empty());
        let old = resident.zip(device.as_deref()).map(|(resident, device)| {
            let is_user = |(job, lifecycle): &(&Job, &Lifecycle)| {
                job.graph == Some(entity) && matches!(lifecycle, Lifecycle::Admitted | Lifecycle::Started)
            };
            let needed = jobs.iter().filter(is_user).flat_map(|(job, _)| job.algorithm.views());
            let needed: HashSet<_> = needed.map(|view| view.canonical(&graph)).collect();
            let rows = needed.into_iter().map(|view| (view, resident.get(view).cloned())).collect();
            OldViews { pool: device.pool.clone(), graph: resident.graph.clone(), rows }
        });
        let edit = move || {
            let (graph, refusals) = tracing::info_span!("edit").in_scope(|| graph.edited_leniently(&edits));
            // If this fails, the jobs ask for the views and hear why.
            let views = old.as_ref().and_then(|old| old.follow(&graph).ok());
            Ok(Edited { graph, refusals, views })
        };
        known.editing = Some(Editing { _task: tasks.spawn(entity, Reply::Edit, edit), version });
    }
}

/// The views that a graph's jobs need, with their rows in an earlier version if those are resident.
struct OldViews {
    pool: BufferPool,
    graph: Graph,
    rows: Vec<(View, Option<SparseRows>)>,
}

impl OldViews {
    fn follow(&self, new: &Graph) -> Result<EditedViews> {
        let (context, mut rows, mut work) = (Context::new(&self.pool)?, HashMap::new(), Recording::default());
        for (view, old) in &self.rows {
            let _span = tracing::info_span!("patch", ?view).entered();
            let patched = old.as_ref().map(|old| patch_rows(&context, old, &self.graph, new, *view)).transpose()?;
            let (new_rows, filling) = match patched.flatten() {
                Some(patched) => patched,
                None => (
                    upload_rows(&self.pool, Csr::build(new, *view)?)?.with_tiers(|order| self.pool.upload(order))?,
                    Recording::default(),
                ),
            };
            rows.insert(*view, new_rows);
            work.append(&filling);
        }
        context.compile()?;
        Ok(EditedViews { rows, work, context })
    }
}
