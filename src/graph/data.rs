//! What a graph holds. The files beside this one add what can be done with it.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

use bevy_ecs::entity::Entity;
use hashbrown::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::edge_list::EdgeList;
use super::lineage::Lineage;
use super::node_id::Key;
use super::{Column, FileType, Ids, Interner, NodeId, Table, check_length};
use crate::error::nearest;
use crate::{Error, Result};

/// Nodes and arcs are indexed by `u32` on the device, where the largest value means "none".
pub(crate) const MAX_COUNT: u64 = u32::MAX as u64;
/// Where two modes shared an id, and so got prefixes, the column of the ids as the file had them.
pub(crate) const MODE_ID: &str = "mode_id";
/// networkx's GML keeps a node's name in the first, and igraph's files in the second.
pub(crate) const LABEL_COLUMNS: [&str; 2] = ["label", "name"];

/// What a greater weight means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum WeightKind {
    /// More is closer, as with counts, scores and similarities.
    #[default]
    Strengths,
    /// More is farther, as with distances, costs and times.
    Lengths,
}

impl fmt::Display for WeightKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Strengths => "strengths",
            Self::Lengths => "lengths",
        })
    }
}

/// A list of edges over the nodes `0..node_count`, with optional weights, ids and columns.
///
/// A graph never changes, and a clone shares its data. [`edited`](Self::edited) gives its next version. Loops and
/// parallel edges are kept.
///
/// ```
/// use springfield::Graph;
///
/// let graph = Graph::directed(3, [(0, 1), (1, 2)])?.with_ids(["a", "b", "c"])?;
/// assert_eq!(graph.index_of("c"), Some(2));
/// assert_eq!(graph.degrees(), [1, 2, 1]);
/// # Ok::<(), springfield::Error>(())
/// ```
#[derive(Clone)]
pub struct Graph {
    pub(super) node_count: usize,
    pub(super) directed: bool,
    pub(super) edges: Arc<EdgeList>,
    pub(super) weights: Option<Arc<Vec<f32>>>,
    /// The weights as given in double precision, unless all are whole and single precision holds them.
    pub(super) exact_weights: Option<Arc<Vec<f64>>>,
    pub(super) weight_kind: WeightKind,
    /// The ids of the first version's nodes.
    pub(super) ids: Arc<Ids>,
    pub(super) node_lineage: Arc<Lineage>,
    pub(super) edge_lineage: Arc<Lineage>,
    /// The node of each label, or `None` if several have it. It is made when first needed.
    pub(super) labels: Arc<OnceLock<HashMap<String, Option<u32>>>>,
    pub(super) columns: Table,
    pub(super) edge_columns: Table,
    /// The types that the ids and the weights had in a table.
    pub(crate) id_type: Option<FileType>,
    #[cfg_attr(not(feature = "arrow"), allow(dead_code))]
    pub(crate) weight_type: Option<FileType>,
}

impl Graph {
    /// A directed graph of `(source, target)` pairs. Fails if an edge names a node past `node_count`.
    pub fn directed(node_count: usize, edges: impl IntoIterator<Item = (u32, u32)>) -> Result<Self> {
        Self::new(node_count, edges.into_iter().map(Into::into).collect(), true)
    }

    /// An undirected graph, with each edge listed once. Fails if an edge names a node past `node_count`.
    pub fn undirected(node_count: usize, edges: impl IntoIterator<Item = (u32, u32)>) -> Result<Self> {
        Self::new(node_count, edges.into_iter().map(Into::into).collect(), false)
    }

    /// A directed graph with nothing in it yet, for entities to join or edits to fill.
    pub fn empty_directed() -> Self {
        Self::unchecked(0, Arc::default(), true)
    }

    /// As [`empty_directed`](Self::empty_directed), but undirected.
    pub fn empty_undirected() -> Self {
        Self::unchecked(0, Arc::default(), false)
    }

    pub(crate) fn new(node_count: usize, edges: Vec<[u32; 2]>, directed: bool) -> Result<Self> {
        check_edges(node_count, &edges, edges.as_flattened())?;
        Ok(Self::unchecked(node_count, EdgeList::new(edges), directed))
    }

    pub(super) fn unchecked(node_count: usize, edges: Arc<EdgeList>, directed: bool) -> Self {
        Self {
            node_count,
            directed,
            node_lineage: Lineage::first(node_count),
            edge_lineage: Lineage::first(edges.len()),
            edges,
            weights: None,
            exact_weights: None,
            weight_kind: WeightKind::default(),
            ids: Arc::new(Ids::Counted { first: 0 }),
            labels: Arc::default(),
            columns: Table::default(),
            edge_columns: Table::default(),
            id_type: None,
            weight_type: None,
        }
    }

    /// The same nodes with their ids and columns, and these edges between them in place of any others.
    pub(crate) fn with_undirected_edges(&self, edges: Vec<[u32; 2]>) -> Result<Self> {
        let Self { ids, id_type, node_lineage, labels, columns, .. } = self.clone();
        Ok(Self { ids, id_type, node_lineage, labels, columns, ..Self::new(self.node_count, edges, false)? })
    }

    /// Names the nodes, in order. No two ids may be equal.
    pub fn with_ids(self, ids: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let mut interner = Interner::default();
        for (node, id) in ids.into_iter().enumerate() {
            let id = id.as_ref();
            let first = interner.intern(id) as usize;
            if first != node {
                return Err(Error::invalid("ids", format!("nodes {first} and {node} are both called {id:?}")));
            }
        }
        check_length("ids", interner.len(), self.node_count, "nodes")?;
        Ok(self.with_id_store(Ids::Text(interner)))
    }

    /// The caller has made one id for each node.
    pub(crate) fn with_id_store(mut self, ids: Ids) -> Self {
        (self.ids, self.node_lineage) = (Arc::new(ids), Lineage::first(self.node_count));
        self
    }

    /// Adds a column with a cell for each node, replacing any of the same name.
    pub fn with_column(mut self, name: impl Into<String>, column: Column) -> Result<Self> {
        self.columns.set(name.into(), column, self.node_count, "nodes")?;
        self.labels = Arc::default();
        Ok(self)
    }

    /// Adds a column with a cell for each edge, replacing any of the same name.
    pub fn with_edge_column(mut self, name: impl Into<String>, column: Column) -> Result<Self> {
        self.edge_columns.set(name.into(), column, self.edges.len(), "edges")?;
        Ok(self)
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.node_count
    }

    /// The number of edges. An undirected edge counts once.
    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// Whether an edge leads only from its source to its target.
    pub fn is_directed(&self) -> bool {
        self.directed
    }

    /// Each edge as `[source, target]`, in the order given.
    pub fn edges(&self) -> &[[u32; 2]] {
        &self.edges
    }

    /// What the weights mean, if the graph is weighted.
    pub fn weight_kind(&self) -> Option<WeightKind> {
        self.weights.is_some().then_some(self.weight_kind)
    }

    /// A node's id, or its index when the graph has no ids.
    ///
    /// # Panics
    /// If `node` is not under [`node_count`](Self::node_count), as an index past the end of a slice does.
    pub fn id(&self, node: u32) -> Cow<'_, str> {
        let Some(serial) = self.node_lineage.serial(node) else {
            panic!("node {node} is not in 0..{}", self.node_count)
        };
        self.node_lineage.added_id(node).map_or_else(|| self.ids.get(serial as u32), Key::into_text)
    }

    /// Whether a typed table gave the ids as text, so that one such as `7` is no number.
    pub fn has_text_ids(&self) -> bool {
        self.id_type.as_ref().is_some_and(|name| name.contains("Utf8"))
    }

    /// Whether the ids are known to be integers in rising order, without a look at them.
    pub(crate) fn has_rising_integer_ids(&self) -> bool {
        !matches!(*self.ids, Ids::Text(_)) && self.node_lineage.is_first()
    }

    /// Every node's id, in order.
    pub(crate) fn ids(&self) -> impl Iterator<Item = Cow<'_, str>> + Clone {
        (0..self.node_count as u32).map(|node| self.id(node))
    }

    /// The node that has this id.
    pub fn index_of(&self, id: &str) -> Option<u32> {
        self.find(&Key::of_text(id))
    }

    /// The node that stands for this entity, or that has this integer or text as its id.
    pub fn node_of(&self, id: impl Into<NodeId>) -> Option<u32> {
        self.find(&id.into().0)
    }

    /// The entity that a node stands for.
    pub fn entity(&self, node: u32) -> Option<Entity> {
        self.node_lineage.added_id(node)?.entity()
    }

    /// The edge that stands for this entity.
    pub fn edge_of(&self, entity: Entity) -> Option<u32> {
        self.edge_lineage.find_added(&Key::Entity(entity))
    }

    /// The entity that an edge stands for.
    pub fn edge_entity(&self, edge: u32) -> Option<Entity> {
        self.edge_lineage.added_id(edge)?.entity()
    }

    /// The entities that nodes stand for.
    pub(crate) fn node_entities(&self) -> impl Iterator<Item = Entity> {
        self.node_lineage.entities()
    }

    /// The entities that edges stand for.
    pub(crate) fn edge_entities(&self) -> impl Iterator<Item = Entity> {
        self.edge_lineage.entities()
    }

    pub(super) fn find(&self, key: &Key) -> Option<u32> {
        let first = match key {
            Key::Integer(id) => self.ids.find_integer(*id),
            Key::Text(id) => self.ids.find(id),
            Key::Entity(_) => None,
        };
        (first.and_then(|node| self.node_lineage.index_of_first(node)))
            .or_else(|| self.node_lineage.find_added(key))
            .or_else(|| self.node_lineage.find_added(&key.spelled_entity()?))
    }

    /// The node that has this id, or else the only one that has it in the column `label` or `name`.
    pub(crate) fn find_node(&self, name: &str) -> Option<u32> {
        self.index_of(name).or_else(|| self.labelled(name))
    }

    /// The only node that has this label.
    pub(crate) fn labelled(&self, name: &str) -> Option<u32> {
        *self.labels().get(name)?
    }

    /// As [`find_node`](Self::find_node), with an error about `option`.
    pub(crate) fn require_node(&self, option: &'static str, name: &str) -> Result<u32> {
        self.find_node(name).ok_or_else(|| Error::invalid_option(option, self.why_no_node(name)))
    }

    pub(crate) fn why_no_node(&self, name: &str) -> String {
        if self.labels().contains_key(name) {
            return format!("several nodes have the label {name:?}; give the id of one");
        }
        let guess = self.nearest_node(name).map(|name| format!("; did you mean {name:?}?"));
        format!("the graph has no node with the id {name:?}{}", guess.unwrap_or_default())
    }

    /// The id or the label that `name` most likely stands for. One number is no more like another than any third.
    fn nearest_node(&self, name: &str) -> Option<Cow<'_, str>> {
        const MOST_NODES: usize = 100_000;
        let unprefixed = self.column(MODE_ID).and_then(|ids| ids.cells().position(|id| id == name));
        let names = self.ids().chain(self.label_columns().flat_map(Column::cells));
        let is_word = name.contains(char::is_alphabetic) && self.node_count <= MOST_NODES;
        unprefixed.map(|node| self.id(node as u32)).or_else(|| is_word.then(|| nearest(name, names))?)
    }

    fn label_columns(&self) -> impl Iterator<Item = &Column> {
        let named = |known: &'static str| self.columns().filter(move |(name, _)| known.eq_ignore_ascii_case(name));
        LABEL_COLUMNS.into_iter().flat_map(named).map(|(_, column)| column)
    }

    /// What a reader knows a node by: its label, or else its id.
    pub(crate) fn name_of(&self, node: u32) -> Cow<'_, str> {
        self.label_columns().find_map(|labels| labels.text(node as usize)).unwrap_or_else(|| self.id(node))
    }

    fn labels(&self) -> &HashMap<String, Option<u32>> {
        self.labels.get_or_init(|| {
            let mut nodes = HashMap::new();
            for column in self.label_columns() {
                for (node, label) in (0..).zip(column.cells()).filter(|(_, label)| !label.is_empty()) {
                    let known = nodes.entry(label.into_owned()).or_insert(Some(node));
                    *known = known.filter(|&known| known == node);
                }
            }
            nodes
        })
    }

    /// The node column of this name.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.column(name)
    }

    /// The node columns with their names, in the order added.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = (&str, &Column)> {
        self.columns.columns()
    }

    /// The edge column of this name.
    pub fn edge_column(&self, name: &str) -> Option<&Column> {
        self.edge_columns.column(name)
    }

    /// The edge columns with their names, in the order added. The weights are not among them.
    pub fn edge_columns(&self) -> impl ExactSizeIterator<Item = (&str, &Column)> {
        self.edge_columns.columns()
    }

    /// Whether the two share their edges and weights, so that one upload serves both.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.edges, &other.edges)
            && self.directed == other.directed
            && self.weights.as_ref().map(Arc::as_ptr) == other.weights.as_ref().map(Arc::as_ptr)
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Graph")
            .field("nodes", &self.node_count)
            .field("edges", &self.edges.len())
            .field("directed", &self.directed)
            .field("weights", &self.weight_kind())
            .finish_non_exhaustive()
    }
}

/// `ends` are those of the `edges` that could be past the last node.
pub(super) fn check_edges(node_count: usize, edges: &[[u32; 2]], ends: &[u32]) -> Result<()> {
    check_count("the number of nodes", node_count as u64)?;
    check_count("the number of edges", edges.len() as u64)?;
    let is_stray = |&[source, target]: &[u32; 2]| source.max(target) as usize >= node_count;
    // The largest end is far quicker to find than the first stray one.
    let largest = ends.par_chunks(1 << 16).map(|ends| ends.iter().copied().fold(0, u32::max)).max();
    if largest.is_some_and(|node| node as usize >= node_count)
        && let Some(edge) = edges.iter().position(is_stray)
    {
        let [source, target] = edges[edge];
        let reason = format!("edge {edge} is ({source}, {target}), but the nodes are 0..{node_count}");
        return Err(Error::invalid("edges", reason));
    }
    Ok(())
}

pub(crate) fn check_count(what: &str, count: u64) -> Result<()> {
    if count > MAX_COUNT { Err(Error::too_large(what, count, MAX_COUNT)) } else { Ok(()) }
}
