//! Graphs on the host: edges, ids, columns and generators.

mod column;
mod components;
mod convert;
mod csr;
mod filter;
pub mod generate;
mod ids;
mod labels;
mod merge;
mod named_columns;
mod random;
mod rebuild;
mod tally;
mod text;
mod tiers;
mod weights;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use rayon::prelude::*;

pub use column::Column;
pub(crate) use column::{CellType, parse_number, round_to_digits, spell};
pub(crate) use components::ComponentLabels;
pub use convert::CsrArrays;
pub use csr::View;
pub(crate) use csr::{Csr, counts_to_starts, group_by_label, order_by_label, split_by_lengths};
pub use filter::Filter;
pub(crate) use ids::{Ids, Interner, plain_integer};
use labels::Labels;
pub(crate) use merge::Merged;
use named_columns::NamedColumns;
pub(crate) use random::Random;
pub(crate) use text::TextList;
pub(crate) use tiers::{TIER_MIN_DEGREE, tier_order};
pub use weights::WeightKind;

use crate::{Error, Result};

/// Nodes and arcs are indexed by `u32` on the device, where the largest value means "none".
pub(crate) const MAX_COUNT: u64 = u32::MAX as u64;

/// A list of edges over the nodes `0..node_count`, with optional weights, ids and columns.
///
/// A graph never changes, and a clone shares its data. Loops and parallel edges are kept.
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
    node_count: usize,
    directed: bool,
    edges: Arc<Vec<[u32; 2]>>,
    weights: Option<Arc<Vec<f32>>>,
    /// The weights as given in double precision, unless all are whole and single precision holds them.
    exact_weights: Option<Arc<Vec<f64>>>,
    weight_kind: WeightKind,
    ids: Arc<Ids>,
    labels: Labels,
    columns: NamedColumns,
    edge_columns: NamedColumns,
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

    pub(crate) fn new(node_count: usize, edges: Vec<[u32; 2]>, directed: bool) -> Result<Self> {
        check_count("the number of nodes", node_count as u64)?;
        check_count("the number of edges", edges.len() as u64)?;
        let is_stray = |&[source, target]: &[u32; 2]| source.max(target) as usize >= node_count;
        // The largest end is far quicker to find than the first stray one.
        let largest = edges.as_flattened().par_chunks(1 << 16).map(|ends| ends.iter().copied().fold(0, u32::max)).max();
        if largest.is_some_and(|node| node as usize >= node_count)
            && let Some(edge) = edges.iter().position(is_stray)
        {
            let [source, target] = edges[edge];
            let reason = format!("edge {edge} is ({source}, {target}), but the nodes are 0..{node_count}");
            return Err(Error::invalid("edges", reason));
        }
        Ok(Self {
            node_count,
            directed,
            edges: Arc::new(edges),
            weights: None,
            exact_weights: None,
            weight_kind: WeightKind::default(),
            ids: Arc::new(Ids::Counted { first: 0 }),
            labels: Labels::default(),
            columns: NamedColumns::default(),
            edge_columns: NamedColumns::default(),
        })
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
        self.ids = Arc::new(ids);
        self
    }

    /// Adds a column with a cell for each node, replacing any of the same name.
    pub fn with_column(mut self, name: impl Into<String>, column: Column) -> Result<Self> {
        self.columns.set(name.into(), column, self.node_count, "nodes")?;
        self.labels = Labels::default();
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

    /// A node's id, or its index when the graph has no ids.
    ///
    /// # Panics
    /// If `node` is not under [`node_count`](Self::node_count), as an index past the end of a slice does.
    pub fn id(&self, node: u32) -> Cow<'_, str> {
        assert!((node as usize) < self.node_count, "node {node} is not in 0..{}", self.node_count);
        self.ids.get(node)
    }

    /// The node that has this id.
    pub fn index_of(&self, id: &str) -> Option<u32> {
        self.ids.find(id).filter(|&node| (node as usize) < self.node_count)
    }

    /// The node column of this name.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.get(name)
    }

    /// The node columns with their names, in the order added.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = (&str, &Column)> {
        self.columns.iter()
    }

    /// The edge column of this name.
    pub fn edge_column(&self, name: &str) -> Option<&Column> {
        self.edge_columns.get(name)
    }

    /// The edge columns with their names, in the order added. The weights are not among them.
    pub fn edge_columns(&self) -> impl ExactSizeIterator<Item = (&str, &Column)> {
        self.edge_columns.iter()
    }

    /// The number of edge ends at each node: in plus out, so a loop counts twice.
    pub fn degrees(&self) -> Vec<u32> {
        let count = |degrees: &mut [u32], _, ends: [usize; 2]| {
            ends.into_iter().for_each(|node| degrees[node] = degrees[node].saturating_add(1));
        };
        self.tally(count, u32::saturating_add)
    }

    /// The number of edges from a node to itself.
    pub fn self_loop_count(&self) -> usize {
        self.edges.par_iter().filter(|[source, target]| source == target).count()
    }

    /// The number of edges that repeat an earlier one. In an undirected graph the order of the ends does not matter.
    pub fn duplicate_edge_count(&self) -> usize {
        let mut rows = Csr::of_pairs(self.node_count, &self.edges, self.directed);
        self.edge_count() - rows.deduplicate_rows().iter().map(|&distinct| distinct as usize).sum::<usize>()
    }

    /// Whether the two share their edges and weights, so that one upload serves both.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.edges, &other.edges)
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

pub(crate) fn check_count(what: &str, count: u64) -> Result<()> {
    if count > MAX_COUNT { Err(Error::too_large(what, count, MAX_COUNT)) } else { Ok(()) }
}

pub(crate) fn check_length(name: &str, length: usize, expected: usize, unit: &str) -> Result<()> {
    if length == expected {
        return Ok(());
    }
    Err(Error::invalid(name, format!("there are {length} values for {expected} {unit}")))
}
