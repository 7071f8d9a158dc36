//! All of a running layout's positions, on the host.

use std::fmt;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use glam::Vec3;

use super::reading::Reading;
use crate::Graph;
use crate::graph::NodeId;

/// Put the default of this on a layout job, and it holds all the job's positions as of the last batch that has come
/// back. They are in the layout's own space, and z is 0 in 2D. A clone shares them.
#[derive(Component, Clone, Default)]
pub struct LivePositions(pub(super) Option<Arc<Reading>>);

impl LivePositions {
    /// The graph that they are of, once there are any. It can be some edits older than that of the graph's entity.
    pub fn graph(&self) -> Option<&Graph> {
        self.0.as_ref().map(|reading| &reading.subject.graph)
    }

    /// Where the node with this index in [`graph`](Self::graph) is.
    pub fn position(&self, node: u32) -> Option<Vec3> {
        self.0.as_ref()?.row(node)
    }

    /// Where the node with this id is, or that of this entity.
    pub fn of(&self, id: impl Into<NodeId>) -> Option<Vec3> {
        self.position(self.graph()?.node_of(id)?)
    }

    /// The [`position`](Self::position) of each node in turn.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.0.iter().flat_map(|reading| reading.points())
    }
}

impl fmt::Debug for LivePositions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("LivePositions").field("graph", &self.graph()).finish_non_exhaustive()
    }
}
