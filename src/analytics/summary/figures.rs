//! The result of a summary.

use serde::Serialize;

/// The result of [`Summarize`](super::Summarize). Its ratios are networkx's for the graph without weights, in which
/// repeated edges count once. One that is not defined is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GraphSummary {
    /// The number of nodes.
    pub nodes: usize,
    /// The number of edges, with loops and repeats.
    pub edges: usize,
    /// Whether the edges have a direction.
    pub directed: bool,
    /// The edges from a node to itself.
    pub self_loops: usize,
    /// The edges that repeat an earlier one.
    pub duplicate_edges: usize,
    /// The nodes without an edge.
    pub isolated_nodes: usize,
    /// The mean number of edge ends at a node, with repeats.
    pub mean_degree: Option<f64>,
    /// The most edge ends at a node, with repeats.
    pub max_degree: u32,
    /// The edges over the number of pairs of nodes.
    pub density: f64,
    /// The number of connected components, ignoring direction.
    pub components: usize,
    /// The nodes in the largest of them.
    pub largest_component: usize,
    /// In a directed graph, the number of strong components.
    pub strong_components: Option<usize>,
    /// The nodes in the largest of them.
    pub largest_strong_component: Option<usize>,
    /// The share of the ordered pairs of nodes in which a path leads from the first to the second.
    pub connected_pairs: Option<f64>,
    /// The most hops of a shortest path, among those pairs. An estimate is never too high.
    pub diameter: Option<u32>,
    /// The mean hops of a shortest path, among those pairs.
    pub mean_distance: Option<f64>,
    /// The number of triangles, ignoring direction.
    pub triangles: u64,
    /// How often an edge joins two nodes that one node has edges to.
    pub transitivity: f64,
    /// In a directed graph, the same with direction ignored.
    pub undirected_transitivity: Option<f64>,
    /// The mean of the nodes' clustering coefficients, ignoring direction.
    pub mean_clustering: Option<f64>,
    /// The correlation of the degrees at an edge's ends. In a directed graph, those are the source's out-degree and the
    /// target's in-degree.
    pub assortativity: Option<f64>,
    /// In a directed graph, the share of the edges that have a reverse.
    pub reciprocity: Option<f64>,
    /// The names of the figures that are estimates. The others are exact.
    pub estimates: Vec<&'static str>,
    /// The number of nodes from which distances were measured.
    pub sources: usize,
}

pub(super) fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}
