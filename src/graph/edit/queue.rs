//! The edits that wait to be applied.

use bevy_ecs::entity::Entity;

use crate::graph::{Cell, NodeId};

/// A queue of changes to a graph, which name nodes by [id](NodeId) and apply in order.
///
/// [`Graph::edited`](crate::Graph::edited) gives the changed graph. In an app, each graph's entity has this component,
/// and the schedule applies it. Removal keeps the order of the other nodes and edges, and additions go last.
///
/// Two ids name the edge from the first to the second, or in an undirected graph between them. Of parallel edges,
/// they name the last.
///
/// ```
/// use springfield::{Graph, GraphEdits};
///
/// let graph = Graph::undirected(3, [(0, 1), (1, 2)])?;
/// let mut edits = GraphEdits::default();
/// edits.remove_node(0).add_node("cache").add_edge("cache", 2);
/// let graph = graph.edited(&edits)?;
/// assert_eq!((graph.id(0).as_ref(), graph.index_of("cache")), ("1", Some(2)));
/// assert_eq!(graph.edges(), [[0, 1], [2, 1]]);
/// # Ok::<(), springfield::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct GraphEdits(pub(super) Vec<Edit>);

#[derive(Clone, Debug)]
pub(super) enum Edit {
    AddNode(NodeId),
    RemoveNode(NodeId),
    SetCell(NodeId, String, Cell),
    AddEdge { ends: [NodeId; 2], weight: Option<f64>, entity: Option<Entity> },
    Edge(EdgeName, EdgeEdit),
}

#[derive(Clone, Debug)]
pub(super) enum EdgeName {
    Ends([NodeId; 2]),
    Entity(Entity),
}

#[derive(Clone, Debug)]
pub(super) enum EdgeEdit {
    Remove,
    SetWeight(f64),
    SetCell(String, Cell),
}

impl GraphEdits {
    /// Whether nothing is queued.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it has more than edits of cells.
    pub(crate) fn changes_structure(&self) -> bool {
        self.0.iter().any(|edit| !matches!(edit, Edit::SetCell(..) | Edit::Edge(_, EdgeEdit::SetCell(..))))
    }

    /// Adds a node, unless the graph has it. Its cells are missing.
    pub fn add_node(&mut self, id: impl Into<NodeId>) -> &mut Self {
        self.push(Edit::AddNode(id.into()))
    }

    /// Removes a node and its edges. In a graph without ids, the others keep their old numbers as ids.
    pub fn remove_node(&mut self, id: impl Into<NodeId>) -> &mut Self {
        self.push(Edit::RemoveNode(id.into()))
    }

    /// Adds an edge, even beside an equal one. Both ends must be nodes by then. In a weighted graph its weight is 1.
    pub fn add_edge(&mut self, source: impl Into<NodeId>, target: impl Into<NodeId>) -> &mut Self {
        self.push(Edit::AddEdge { ends: [source.into(), target.into()], weight: None, entity: None })
    }

    /// As [`add_edge`](Self::add_edge), with a finite weight. If the graph had no weights, the other edges get 1.
    pub fn add_weighted_edge(
        &mut self,
        source: impl Into<NodeId>,
        target: impl Into<NodeId>,
        weight: impl Into<f64>,
    ) -> &mut Self {
        self.push(Edit::AddEdge { ends: [source.into(), target.into()], weight: Some(weight.into()), entity: None })
    }

    /// Removes an edge, and leaves its ends.
    pub fn remove_edge(&mut self, source: impl Into<NodeId>, target: impl Into<NodeId>) -> &mut Self {
        self.push_for_ends([source.into(), target.into()], EdgeEdit::Remove)
    }

    /// Gives an edge a finite weight. If the graph had no weights, the other edges get 1.
    pub fn set_weight(
        &mut self,
        source: impl Into<NodeId>,
        target: impl Into<NodeId>,
        weight: impl Into<f64>,
    ) -> &mut Self {
        self.push_for_ends([source.into(), target.into()], EdgeEdit::SetWeight(weight.into()))
    }

    /// Sets a node's cell, which restarts no job. A new column takes the type of its first value, and a column of
    /// numbers refuses text.
    pub fn set_cell(&mut self, id: impl Into<NodeId>, column: impl Into<String>, value: impl Into<Cell>) -> &mut Self {
        self.push(Edit::SetCell(id.into(), column.into(), value.into()))
    }

    /// As [`set_cell`](Self::set_cell), for an edge.
    pub fn set_edge_cell(
        &mut self,
        source: impl Into<NodeId>,
        target: impl Into<NodeId>,
        column: impl Into<String>,
        value: impl Into<Cell>,
    ) -> &mut Self {
        self.push_for_ends([source.into(), target.into()], EdgeEdit::SetCell(column.into(), value.into()))
    }

    /// Adds an edge that stands for `entity`, in place of any that did.
    pub(crate) fn add_entity_edge(
        &mut self,
        entity: Entity,
        source: impl Into<NodeId>,
        target: impl Into<NodeId>,
        weight: Option<f64>,
    ) -> &mut Self {
        self.push(Edit::AddEdge { ends: [source.into(), target.into()], weight, entity: Some(entity) })
    }

    /// Removes the edge that stands for `entity`. That there is none is no error: it may have gone with an end.
    pub(crate) fn remove_entity_edge(&mut self, entity: Entity) -> &mut Self {
        self.push(Edit::Edge(EdgeName::Entity(entity), EdgeEdit::Remove))
    }

    /// Gives a weight to the edge that stands for `entity`, if there is one.
    pub(crate) fn set_entity_edge_weight(&mut self, entity: Entity, weight: f64) -> &mut Self {
        self.push(Edit::Edge(EdgeName::Entity(entity), EdgeEdit::SetWeight(weight)))
    }

    /// Adds the node of each entity that is `wanted` just before any edit that needs it.
    pub(crate) fn add_entities_before_use(&mut self, wanted: impl Fn(Entity) -> bool) {
        for edit in std::mem::take(&mut self.0) {
            let needed = match &edit {
                Edit::AddEdge { ends, .. } => &ends[..],
                Edit::SetCell(id, ..) => std::slice::from_ref(id),
                _ => &[],
            };
            self.0.extend(needed.iter().filter(|id| id.0.entity().is_some_and(&wanted)).cloned().map(Edit::AddNode));
            self.0.push(edit);
        }
    }

    /// Moves the edits of `later` to the end of this queue.
    pub fn append(&mut self, later: &mut Self) -> &mut Self {
        self.0.append(&mut later.0);
        self
    }

    fn push_for_ends(&mut self, ends: [NodeId; 2], edit: EdgeEdit) -> &mut Self {
        self.push(Edit::Edge(EdgeName::Ends(ends), edit))
    }

    fn push(&mut self, edit: Edit) -> &mut Self {
        self.0.push(edit);
        self
    }
}
