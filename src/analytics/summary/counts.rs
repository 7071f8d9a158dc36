//! The figures of a summary that take only a few passes over the edges, on the host.

use rayon::prelude::*;

use super::figures::{GraphSummary, ratio};
use crate::{Graph, Result};

/// What the triangles are set against.
pub(super) struct Neighbors {
    /// The other nodes that each node has an edge with.
    pub counts: Vec<u32>,
    /// The ordered pairs of other nodes that a node has edges to, over all nodes.
    pub onward_pairs: f64,
}

pub(super) fn ordered_pairs(count: u32) -> f64 {
    f64::from(count) * f64::from(count.saturating_sub(1))
}

pub(super) fn count(graph: &Graph) -> Result<(GraphSummary, Neighbors)> {
    let (nodes, edges, directed) = (graph.node_count(), graph.edge_count(), graph.is_directed());
    let distinct = Graph::new(nodes, graph.edges().to_vec(), directed)?.merge_edges()?;
    let (degrees, links, undirected) = (graph.degrees(), distinct.edge_count() as f64, distinct.to_undirected()?);
    let mutual = 2.0 * (links - undirected.edge_count() as f64);
    let summary = GraphSummary {
        nodes,
        edges,
        directed,
        self_loops: graph.self_loop_count(),
        duplicate_edges: edges - distinct.edge_count(),
        isolated_nodes: degrees.iter().filter(|&&degree| degree == 0).count(),
        mean_degree: ratio(2.0 * edges as f64, nodes as f64),
        max_degree: degrees.into_iter().max().unwrap_or(0),
        density: ratio(if directed { links } else { 2.0 * links }, ordered_pairs(nodes as u32)).unwrap_or(0.0),
        assortativity: assortativity(&distinct),
        reciprocity: ratio(mutual, links).filter(|_| directed),
        ..GraphSummary::default()
    };
    let counts = ends_at(&undirected, &[0, 1], false);
    let onward = if directed { &ends_at(&distinct, &[0], false) } else { &counts };
    let onward_pairs = onward.iter().map(|&count| ordered_pairs(count)).sum();
    Ok((summary, Neighbors { counts, onward_pairs }))
}

/// How often each node is one of these ends of an edge.
fn ends_at(graph: &Graph, which: &[usize], with_loops: bool) -> Vec<u32> {
    let count = |counts: &mut [u32], _, ends: [usize; 2]| {
        which.iter().filter(|_| with_loops || ends[0] != ends[1]).for_each(|&end| counts[ends[end]] += 1);
    };
    graph.tally(count, u32::saturating_add)
}

/// Pearson's r over the arcs. The sums are of integers, so that equal degrees give no variance and not a rounding error.
fn assortativity(graph: &Graph) -> Option<f64> {
    let from = if graph.is_directed() { ends_at(graph, &[0], true) } else { graph.degrees() };
    let to = if graph.is_directed() { &ends_at(graph, &[1], true) } else { &from };
    let terms = |[source, target]: [u32; 2]| {
        let [x, y] = [from[source as usize], to[target as usize]].map(i128::from);
        [1, x, y, x * x, y * y, x * y]
    };
    let add = |a: [i128; 6], b: [i128; 6]| std::array::from_fn(|term| a[term] + b[term]);
    let of_edge = |&[source, target]: &[u32; 2]| match graph.is_directed() || source == target {
        true => terms([source, target]),
        false => add(terms([source, target]), terms([target, source])),
    };
    let [arcs, x, y, xx, yy, xy] = graph.edges().par_iter().map(of_edge).reduce(|| [0; 6], add);
    let moment = |product: i128, a: i128, b: i128| Some((arcs.checked_mul(product)? - a.checked_mul(b)?) as f64);
    ratio(moment(xy, x, y)?, (moment(xx, x, x)? * moment(yy, y, y)?).sqrt())
}
