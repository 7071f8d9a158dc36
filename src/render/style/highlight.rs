//! Nodes, sets and paths that stand out.

use std::sync::Arc;

use bevy::ecs::change_detection::Tick;
use bevy::prelude::*;

use super::ids::{id_for, id_of};
use crate::Graph;
use crate::graph::NodeId;
use crate::layout::NodeRef;

/// On a drawn layout, lights up this node, its edges and its neighbours, and fades the rest. A number that is no node's
/// lights nothing.
///
/// When the graph is renumbered, the number is changed to stay on its node. It is `u32::MAX` while that node is gone.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[require(HighlightedId)]
pub struct Highlight(pub u32);

/// On a drawn layout, lights up these nodes and the edges among them, and fades the rest.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct HighlightNodes(pub(in crate::render) NodeList);

/// On a drawn layout, lights up these nodes and the edges between each and the next, and fades the rest.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct HighlightPath(pub(in crate::render) NodeList);

/// The node that a [`Highlight`] is on.
#[derive(Component, Default)]
pub(in crate::render) struct HighlightedId {
    pub id: Option<NodeId>,
    /// When the app last wrote the highlight, and the number that it has had since.
    written: Option<(Tick, u32)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::render) struct NodeList {
    nodes: Arc<Vec<NodeRef>>,
    /// The least of the indices that have yet to be replaced by ids.
    least_index: Option<u32>,
}

impl HighlightNodes {
    /// Each node is an index, an id or an entity. One that the graph lacks is passed over until it has it.
    pub fn new(nodes: impl IntoIterator<Item = impl Into<NodeRef>>) -> Self {
        Self(NodeList::new(nodes.into_iter().map(Into::into).collect()))
    }
}

impl HighlightPath {
    /// Each node is an index, an id or an entity. One that the graph lacks leaves a gap until it has it.
    pub fn new(nodes: impl IntoIterator<Item = impl Into<NodeRef>>) -> Self {
        Self(NodeList::new(nodes.into_iter().map(Into::into).collect()))
    }
}

impl HighlightedId {
    pub(super) fn follow(&mut self, mut highlight: Mut<Highlight>, graph: &Graph) {
        let tick = highlight.last_changed();
        let Highlight(number) = highlight.bypass_change_detection();
        match self.id.as_ref().filter(|_| self.written == Some((tick, *number))) {
            Some(id) => *number = graph.node_of(id).unwrap_or(u32::MAX),
            None => self.id = id_of(graph, *number),
        }
        self.written = Some((tick, *number));
    }
}

impl NodeList {
    fn new(nodes: Vec<NodeRef>) -> Self {
        let indices =
            nodes.iter().filter_map(|node| if let NodeRef::Index(index) = node { Some(*index) } else { None });
        Self { least_index: indices.min(), nodes: Arc::new(nodes) }
    }

    pub(super) fn name_indices(&mut self, graph: &Graph) {
        if self.least_index.is_some_and(|index| (index as usize) < graph.node_count()) {
            let named = |node: &NodeRef| id_for(node, graph).map_or_else(|| node.clone(), NodeRef::Id);
            *self = Self::new(self.nodes.iter().map(named).collect());
        }
    }

    /// Each one's index in `graph`.
    pub(in crate::render) fn nodes_in<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = Option<u32>> + 'a {
        self.nodes.iter().map(|node| if let NodeRef::Id(id) = node { graph.node_of(id) } else { None })
    }
}
