//! A graph as a component: which version it is, and which are on their way.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::{ComponentId, Mutable, RequiredComponentsRegistrator, StorageType};
use bevy_ecs::prelude::*;

use super::task::Task;
use crate::Graph;
use crate::graph::GraphEdits;

impl Component for Graph {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;

    fn register_required_components(_: ComponentId, required: &mut RequiredComponentsRegistrator) {
        required.register_required(GraphEdits::default);
        required.register_required(GraphVersion::default);
    }
}

impl Component for GraphEdits {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;
}

/// On a graph's entity. It is 1 after the graph's first frame, and rises whenever the [`Graph`] is replaced or
/// [edits](GraphEdits) change its nodes, edges or weights. Each [`Output`](crate::schedule::Output) has the version that
/// it is of.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct GraphVersion(pub(crate) u64);

impl GraphVersion {
    /// The number.
    pub fn get(self) -> u64 {
        self.0
    }
}

/// The schedule's own record of a graph.
#[derive(Component)]
pub(crate) struct KnownGraph {
    /// The entity's [`Graph`] when it was last looked at, and when that was written.
    pub graph: Graph,
    pub written: Tick,
    pub version: GraphVersion,
    /// The version that it will be once all edits so far are made.
    pub promised: GraphVersion,
    /// Edits are queued or under way, if only of cells.
    pub will_change: bool,
    pub editing: Option<Editing>,
}

/// Edits on a worker.
pub(crate) struct Editing {
    pub _task: Task,
    /// That of their result.
    pub version: GraphVersion,
}

impl KnownGraph {
    /// The version that these edits will give, after those that are under way.
    pub(crate) fn version_after(&self, edits: &GraphEdits) -> GraphVersion {
        let before = self.editing.as_ref().map_or(self.version, |editing| editing.version);
        GraphVersion(before.0 + u64::from(edits.changes_structure()))
    }
}
