//! A graph's views on the device: each is uploaded once, shared by the graph's jobs, and freed with its entity.

use std::collections::{HashMap, HashSet};

use bevy_ecs::prelude::*;

use super::derived::Derived;
use super::task::{Pending, Task};
use super::versions::GraphVersion;
use crate::gpu::{Context, Downloaded, Recording};
use crate::ops::{RowsFromEdges, SparseRows};
use crate::{Graph, View};

/// The views that jobs have asked for, of the version of this entity's graph that they are planned on. That is the
/// newest, unless a job still waits for the views of an older one.
#[derive(Component)]
pub(crate) struct ResidentViews {
    pub graph: Graph,
    pub version: GraphVersion,
    /// By their canonical names.
    pub views: HashMap<View, ViewState>,
    pub derived: Derived,
    /// A view has arrived in this frame.
    pub has_news: bool,
}

pub(crate) enum ViewState {
    Uploading(#[expect(dead_code, reason = "it acts by being dropped")] Task),
    /// The edges are on the device, and this is the work that sorts them.
    Listed(Box<(Context, RowsFromEdges)>, Recording),
    Sorting(Box<(Context, RowsFromEdges)>, Pending<Downloaded>),
    /// With the task that plans its tiers, once there is one.
    Uploaded(SparseRows, Option<Task>),
    Ready(SparseRows),
}

impl ResidentViews {
    pub(crate) fn new(graph: Graph, version: GraphVersion, views: HashMap<View, SparseRows>) -> Self {
        let views = views.into_iter().map(|(view, rows)| (view, ViewState::Ready(rows))).collect();
        Self { graph, version, views, derived: Derived::default(), has_news: false }
    }

    pub(crate) fn is_uploading(&self) -> bool {
        self.views.values().any(|state| !matches!(state, ViewState::Ready(_)))
    }

    pub(crate) fn get(&self, view: View) -> Option<&SparseRows> {
        if let ViewState::Ready(rows) = self.views.get(&view.canonical(&self.graph))? { Some(rows) } else { None }
    }

    /// Drops the views that are not `needed`, and all that is derived.
    pub(crate) fn retain(&mut self, needed: impl Iterator<Item = View>) {
        let needed: HashSet<View> = needed.map(|view| view.canonical(&self.graph)).collect();
        self.derived = Derived::default();
        self.views.retain(|view, _| needed.contains(view));
    }
}

/// An entity that has this view of `graph` on the device.
pub(crate) fn resident_graph(world: &mut World, graph: &Graph, view: View) -> Option<Entity> {
    let has_it = |now: &Graph, resident: &ResidentViews| {
        now.is_same(graph) && resident.graph.is_same(graph) && resident.get(view).is_some()
    };
    let mut graphs = world.query::<(Entity, &Graph, &ResidentViews)>();
    graphs.iter(world).find(|(_, now, resident)| has_it(now, resident)).map(|(entity, ..)| entity)
}
