//! Sets and paths that stand out.

use bevy::prelude::*;

use super::node_ref::NodeRef;

/// On a drawn layout, lights up these nodes and the edges among them, and fades the rest.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct HighlightNodes(pub(in crate::render) Vec<NodeRef>);

/// On a drawn layout, lights up these nodes and the edges between each and the next, and fades the rest.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct HighlightPath(pub(in crate::render) Vec<NodeRef>);

impl HighlightNodes {
    /// Each node is an index, an id or an entity. One that the graph lacks is passed over until it has it.
    pub fn new(nodes: impl IntoIterator<Item = impl Into<NodeRef>>) -> Self {
        Self(nodes.into_iter().map(Into::into).collect())
    }
}

impl HighlightPath {
    /// Each node is an index, an id or an entity. One that the graph lacks leaves a gap until it has it.
    pub fn new(nodes: impl IntoIterator<Item = impl Into<NodeRef>>) -> Self {
        Self(nodes.into_iter().map(Into::into).collect())
    }
}
