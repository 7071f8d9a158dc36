//! Names for nodes that outlast renumbering.

use crate::Graph;
use crate::graph::NodeId;
use crate::layout::NodeRef;

/// What a node of `graph` is called in all its versions.
pub(in crate::render) fn id_of(graph: &Graph, node: u32) -> Option<NodeId> {
    let spelled = || graph.id(node).into();
    ((node as usize) < graph.node_count()).then(|| graph.entity(node).map_or_else(spelled, NodeId::from))
}

/// None for an index that `graph` lacks.
pub(super) fn id_for(node: &NodeRef, graph: &Graph) -> Option<NodeId> {
    match node {
        NodeRef::Index(node) => id_of(graph, *node),
        NodeRef::Id(id) => Some(id.clone()),
    }
}
