//! The three ways to name a node.

use bevy::prelude::*;

use crate::Graph;
use crate::graph::NodeId;

/// A node by its index, its id or its entity. Callers pass one of those, and never name this type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodeRef {
    Index(u32),
    Id(NodeId),
}

/// What a node of `graph` is called in all its versions.
pub(in crate::render) fn id_of(graph: &Graph, node: u32) -> Option<NodeId> {
    let spelled = || graph.id(node).into();
    ((node as usize) < graph.node_count()).then(|| graph.entity(node).map_or_else(spelled, NodeId::from))
}

impl NodeRef {
    pub(super) fn id_in(&self, graph: &Graph) -> Option<NodeId> {
        match self {
            Self::Index(node) => id_of(graph, *node),
            Self::Id(id) => Some(id.clone()),
        }
    }
}

impl From<u32> for NodeRef {
    fn from(index: u32) -> Self {
        Self::Index(index)
    }
}

macro_rules! from_id {
    ($($source:ty),*) => {$(
        impl From<$source> for NodeRef {
            fn from(id: $source) -> Self {
                Self::Id(id.into())
            }
        }
    )*};
}

from_id!(&str, &String, String, std::borrow::Cow<'_, str>, Entity, NodeId);
