//! The styles of nodes and edges that have no entities.

use bevy::prelude::*;

use super::components::{EdgeStyle, NodeStyle};
use super::node_ref::NodeRef;

/// On a drawn layout, styles single nodes and edges. A node is given by its index, its id or its entity.
#[derive(Component, Clone, Debug, Default)]
pub struct GraphStyles {
    nodes: Vec<(NodeRef, NodeStyle)>,
    edges: Vec<([NodeRef; 2], EdgeStyle)>,
}

impl GraphStyles {
    /// Replaces the style of a node. The default style takes it away.
    pub fn set_node(&mut self, node: impl Into<NodeRef>, style: NodeStyle) {
        self.nodes.push((node.into(), style));
    }

    /// Replaces the style of the edges from one node to another. The default style takes it away.
    pub fn set_edge(&mut self, from: impl Into<NodeRef>, to: impl Into<NodeRef>, style: EdgeStyle) {
        self.edges.push(([from.into(), to.into()], style));
    }
}
