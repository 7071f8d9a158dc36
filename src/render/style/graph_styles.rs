//! The styles of nodes and edges that have no entities.

use bevy::prelude::*;
use hashbrown::{HashMap, HashSet};

use super::components::{EdgeStyle, NodeStyle};
use super::ids::id_for;
use crate::graph::NodeId;
use crate::layout::NodeRef;
use crate::{Error, Graph};

/// Changes that nothing takes are forgotten once they outnumber the styles by this many.
const MOST_UNTAKEN: usize = 4096;

/// On a drawn layout, styles single nodes and edges. A node is given by its index, its id or its entity.
///
/// A style stays with the id, whatever happens to the graph, and waits for a node or an edge that is not there yet. The
/// [`NodeStyle`] of a node's own entity goes over it. A frame costs only as much as was changed in it.
///
/// ```
/// use bevy::prelude::*;
/// use springfield::prelude::*;
///
/// fn mark_outage(mut styles: Single<&mut GraphStyles>) {
///     styles.set_node("billing", NodeStyle::default().color(Color::srgb(1.0, 0.2, 0.2)).size(2.0));
///     styles.set_edge("billing", "ledger", EdgeStyle::default().hidden(true));
/// }
/// ```
#[derive(Component, Debug, Default)]
pub struct GraphStyles {
    pub(in crate::render) nodes: HashMap<NodeId, NodeStyle>,
    pub(in crate::render) edges: HashMap<[NodeId; 2], EdgeStyle>,
    /// They wait for the graph that their indices are of.
    queued_nodes: Vec<(NodeRef, NodeStyle)>,
    queued_edges: Vec<([NodeRef; 2], EdgeStyle)>,
    /// Since they were last taken. None stands for everything.
    changes: Option<StyleChanges>,
}

#[derive(Debug, Default)]
pub(in crate::render) struct StyleChanges {
    pub nodes: HashSet<NodeId>,
    pub edges: HashSet<[NodeId; 2]>,
}

impl GraphStyles {
    /// Replaces the style of a node. The default style takes it away.
    pub fn set_node(&mut self, node: impl Into<NodeRef>, style: NodeStyle) {
        self.queued_nodes.push((node.into(), style));
    }

    /// Replaces the style of all edges from one node to another, or in an undirected graph between them. The default
    /// style takes it away.
    pub fn set_edge(&mut self, from: impl Into<NodeRef>, to: impl Into<NodeRef>, style: EdgeStyle) {
        self.queued_edges.push(([from.into(), to.into()], style));
    }

    /// Takes all styles away.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub(in crate::render) fn take_changes(&mut self) -> Option<StyleChanges> {
        self.changes.replace(StyleChanges::default())
    }

    /// Files what was set by id. A change with a fault is left out, and the first such is returned.
    pub(super) fn name_indices(&mut self, graph: &Graph) -> crate::Result<()> {
        let id_of = |node: &NodeRef| {
            let count = graph.node_count();
            id_for(node, graph).ok_or_else(|| Error::invalid("node", format!("{node:?} is not in 0..{count}")))
        };
        let mut outcome = Ok(());
        for (node, style) in self.queued_nodes.drain(..) {
            outcome = outcome.and(style.validate().and(id_of(&node)).map(|id| {
                self.changes.iter_mut().for_each(|changes| _ = changes.nodes.insert(id.clone()));
                _ = if style == default() { self.nodes.remove(&id) } else { self.nodes.insert(id, style) };
            }));
        }
        for ([from, to], style) in self.queued_edges.drain(..) {
            let ends = style.validate().and_then(|()| Ok([id_of(&to)?, id_of(&from)?]));
            outcome = outcome.and(ends.map(|mut ends| {
                if graph.is_directed() || !self.edges.contains_key(&ends) {
                    ends.reverse();
                }
                self.changes.iter_mut().for_each(|changes| _ = changes.edges.insert(ends.clone()));
                _ = if style == default() { self.edges.remove(&ends) } else { self.edges.insert(ends, style) };
            }));
        }
        let most = self.nodes.len() + self.edges.len() + MOST_UNTAKEN;
        self.changes.take_if(|changes| changes.nodes.len() + changes.edges.len() > most);
        outcome
    }
}

impl Clone for GraphStyles {
    /// All of it is new to the layout that gets it.
    fn clone(&self) -> Self {
        let (queued_nodes, queued_edges) = (self.queued_nodes.clone(), self.queued_edges.clone());
        Self { nodes: self.nodes.clone(), edges: self.edges.clone(), queued_nodes, queued_edges, changes: None }
    }
}
