//! Sends each frame's changes of graph, styles and highlights to a layout's [`StyleTables`], before it is drawn.

use std::sync::{Arc, OnceLock};

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use parking_lot::Mutex;

use super::drawn::Drawn;
use super::overrides::{Differences, Overrides, StyleSources};
use super::remaining::Remaining;
use super::resources::{DrawResources, Styling, is_same_style};
use super::tables::{Lights, StyleTables, StyleUpdate};
use crate::Graph;
use crate::entities::{EdgeFrom, NodeOf};
use crate::gpu::Downloaded;
use crate::picture::style::Proportions;
use crate::render::style::{
    ChangedEntities, EdgeStyle, GraphStyles, Highlight, HighlightNodes, HighlightPath, HighlightedId, NodeStyle,
    StyledEntities,
};
use crate::schedule::external::{ExternalWork, Pending};
use crate::schedule::{Failed, OnGraph};

/// Sizes and the ink of edges take this many frames to reach those of new styles.
const EASING_FRAMES: u32 = 12;

#[derive(Component, Default)]
pub(crate) struct StyleUpdates {
    pub(super) tables: Arc<Mutex<StyleTables>>,
    pub(super) sent: Option<SentStyles>,
    had_graph_styles: bool,
    in_flight: Vec<Pending<Downloaded>>,
    /// An update for these has failed, so they are not tried again.
    failed_for: Option<Arc<DrawResources>>,
}

/// What the tables hold once this frame's update has run.
pub(super) struct SentStyles {
    pub resources: Arc<DrawResources>,
    pub remaining: Remaining,
    pub proportions: Proportions,
    pub highlighted: Option<u32>,
    pub fades: bool,
    /// Counts the updates.
    pub number: u64,
    /// The frames of easing that are left.
    pub easing: u32,
    lights: Lights,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct StyledLayout {
    graph: Option<&'static OnGraph>,
    styling: &'static Styling,
    updates: &'static mut StyleUpdates,
    drawn: &'static mut Drawn,
    by_id: Option<&'static mut GraphStyles>,
    highlight: Option<(&'static Highlight, &'static HighlightedId)>,
    set: Option<&'static HighlightNodes>,
    path: Option<&'static HighlightPath>,
}

pub(super) fn update_styles(
    mut layouts: Query<StyledLayout>,
    mut changed: (ChangedEntities<NodeStyle, NodeOf>, ChangedEntities<EdgeStyle, EdgeFrom>),
    entities: StyledEntities,
    graphs: Query<Ref<Graph>>,
    mut external: If<ExternalWork>,
) {
    let (changed_nodes, changed_edges, no_styles) = (&changed.0.take(), &changed.1.take(), GraphStyles::default());
    for mut layout in &mut layouts {
        let updates = &mut *layout.updates;
        let Some(resources) = &layout.styling.resources else { continue };
        updates.failed_for.take_if(|failed| !Arc::ptr_eq(failed, resources));
        if updates.failed_for.is_some() {
            continue;
        }
        let changes = match &mut layout.by_id {
            Some(by_id) => by_id.bypass_change_detection().take_changes().filter(|_| updates.had_graph_styles),
            None => (!updates.had_graph_styles).then(default),
        };
        updates.had_graph_styles = layout.by_id.is_some();
        let (graph, by_id) = (&resources.positions.graph, layout.by_id.as_deref().unwrap_or(&no_styles));
        let sources = StyleSources { graph, by_id, entities: &entities, changed_nodes, changed_edges };
        let overrides = &mut layout.drawn.bypass_change_detection().overrides;
        let last = updates.sent.as_ref().map(|sent| &sent.resources.positions.graph);
        let differences = overrides.update(&sources, last.zip(changes));
        let lights = Lights {
            node: layout.highlight.and_then(|(_, highlighted)| highlighted.id.clone()),
            set: layout.set.map(|set| set.0.clone()),
            path: layout.path.map(|path| path.0.clone()),
        };
        let remaining = updates.remaining(resources, layout.graph.and_then(|on| graphs.get(on.0).ok()));
        if let Some(update) = updates.next((resources, remaining), differences, lights, overrides) {
            updates.submit(update, &mut external);
        }
    }
}

pub(super) fn receive_updates(mut layouts: Query<(Entity, &mut StyleUpdates)>, mut commands: Commands) {
    for (entity, mut updates) in &mut layouts {
        let mut fault = None;
        updates
            .in_flight
            .retain_mut(|reply| reply.take().map(|outcome| fault = outcome.err().or(fault.take())).is_none());
        if let Some(error) = fault {
            *updates = StyleUpdates { failed_for: updates.sent.take().map(|sent| sent.resources), ..default() };
            commands.trigger(Failed { entity, error });
        }
    }
}

impl StyleUpdates {
    /// It is worked out only when one of the two graphs has changed.
    fn remaining(&self, resources: &DrawResources, newest: Option<Ref<Graph>>) -> Remaining {
        let last = self.sent.as_ref().filter(|last| Arc::ptr_eq(&last.resources.positions, &resources.positions));
        (newest.filter(|newest| last.is_none() || newest.is_changed()))
            .and_then(|newest| Remaining::of(&resources.positions.graph, &newest))
            .or_else(|| last.map(|last| last.remaining.clone()))
            .unwrap_or_default()
    }

    /// The update that this frame needs, which then counts as sent.
    fn next(
        &mut self,
        (resources, remaining): (&Arc<DrawResources>, Remaining),
        Differences { is_complete, nodes, edges }: Differences,
        lights: Lights,
        overrides: &Overrides,
    ) -> Option<StyleUpdate> {
        let last = self.sent.as_ref();
        let is_relit = last.is_none_or(|last| last.lights != lights);
        let is_steady = last.is_some_and(|last| {
            Arc::ptr_eq(&last.resources, resources) && last.remaining == remaining && last.easing == 0
        });
        if is_steady && !is_relit && !is_complete && nodes.is_empty() && edges.is_empty() {
            return None;
        }
        // A change that the app has made to the appearance shows at once.
        let frames = match last.map(|last| (&last.resources.styled, last.easing)) {
            Some((old, easing)) if Arc::ptr_eq(old, &resources.styled) => easing.max(1),
            Some((old, _))
                if old.made_for.1 == resources.made_for.1 && is_same_style(&old.made_for.0, &resources.made_for.0) =>
            {
                EASING_FRAMES
            }
            _ => 1,
        };
        let (share, graph, wanted) = (1.0 / frames as f32, &resources.positions.graph, resources.styles.proportions);
        let proportions = last.map_or(wanted, |last| wanted.eased_from(&last.proportions, share));
        let update = StyleUpdate {
            resources: resources.clone(),
            remaining: remaining.clone(),
            lights: is_relit.then(|| lights.clone()),
            has_translucent_nodes: overrides.has_translucent_nodes,
            proportions,
            share,
            is_complete,
            nodes,
            edges,
        };
        self.sent = Some(SentStyles {
            resources: resources.clone(),
            highlighted: lights.node_in(graph),
            fades: lights.has_any_in(graph),
            number: last.map_or(0, |last| last.number + 1),
            easing: frames - 1,
            remaining,
            proportions,
            lights,
        });
        Some(update)
    }

    fn submit(&mut self, update: StyleUpdate, external: &mut ExternalWork) {
        let (tables, read, keep) =
            (self.tables.clone(), update.resources.context.control().cast(), Arc::new(OnceLock::new()));
        let encoded = keep.clone();
        let encode = move |encoder: &mut wgpu::CommandEncoder| {
            tables.lock().update(encoder, update).map(|recording| _ = encoded.set(recording))
        };
        self.in_flight.push(external.submit(encode, read, keep));
    }
}
