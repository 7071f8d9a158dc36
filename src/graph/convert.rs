//! Graphs from and to the forms that other code keeps them in.

use rayon::prelude::*;

use super::data::check_edges;
use super::edge_list::EdgeList;
use super::{Graph, check_length};
use crate::memory::{tabulate, zeros};
use crate::{Error, Result};

const EDGES_PER_TASK: usize = 1 << 19;

/// A directed graph of the nodes up to the largest one named.
impl TryFrom<Vec<[u32; 2]>> for Graph {
    type Error = Error;

    fn try_from(edges: Vec<[u32; 2]>) -> Result<Self> {
        let node_count = edges.as_flattened().iter().max().map_or(0, |&last| (last as usize).saturating_add(1));
        Self::new(node_count, edges, true)
    }
}

/// A directed graph of `(source, target, weight)` edges, over the nodes up to the largest one named.
impl TryFrom<&[(u32, u32, f32)]> for Graph {
    type Error = Error;

    fn try_from(edges: &[(u32, u32, f32)]) -> Result<Self> {
        let (ends, weights): (Vec<_>, _) =
            edges.iter().map(|&(source, target, weight)| ([source, target], weight)).unzip();
        Self::try_from(ends)?.with_weights(weights)
    }
}

/// A square sparse matrix in compressed rows, as SciPy's `indptr`, `indices` and `data`. It converts to a directed
/// [`Graph`] with an edge from each row to each of its columns.
///
/// ```
/// use springfield::Graph;
/// use springfield::graph::CsrArrays;
///
/// let graph = Graph::try_from(CsrArrays::new(&[0, 2, 2, 3], &[1, 2, 0]).weights(&[1.0, 0.5, 2.0]))?;
/// assert_eq!(graph.edges(), [[0, 1], [0, 2], [2, 0]]);
/// # Ok::<(), springfield::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct CsrArrays<'a> {
    offsets: &'a [u32],
    neighbors: &'a [u32],
    weights: Option<&'a [f32]>,
}

impl<'a> CsrArrays<'a> {
    /// Row `i` has the columns `neighbors[offsets[i]..offsets[i + 1]]`.
    pub fn new(offsets: &'a [u32], neighbors: &'a [u32]) -> Self {
        Self { offsets, neighbors, weights: None }
    }

    /// A weight for each of the neighbours.
    pub fn weights(self, weights: &'a [f32]) -> Self {
        Self { weights: Some(weights), ..self }
    }
}

impl TryFrom<CsrArrays<'_>> for Graph {
    type Error = Error;

    fn try_from(CsrArrays { offsets, neighbors, weights }: CsrArrays<'_>) -> Result<Self> {
        if offsets.first() != Some(&0) || !offsets.is_sorted() {
            return Err(Error::invalid("offsets", "they must start at 0 and never fall"));
        }
        let rows = offsets.len() - 1;
        check_length("neighbors", neighbors.len(), offsets[rows] as usize, "entries in the offsets")?;
        let mut edges = zeros(neighbors.len());
        edges.par_chunks_mut(EDGES_PER_TASK).enumerate().for_each(|(task, edges)| {
            let first = task * EDGES_PER_TASK;
            let mut row = offsets.partition_point(|&offset| offset as usize <= first) - 1;
            let (mut arc, end) = (first, first + edges.len());
            while arc < end {
                let row_end = end.min(offsets[row + 1] as usize);
                for (edge, &neighbor) in edges[arc - first..].iter_mut().zip(&neighbors[arc..row_end]) {
                    *edge = [row as u32, neighbor];
                }
                (arc, row) = (row_end, row + 1);
            }
        });
        check_edges(rows, &edges, neighbors)?;
        let graph = Self::unchecked(rows, EdgeList::of_rows(edges, offsets), true);
        match weights {
            Some(weights) => graph.with_weights(tabulate(weights.len(), |edge| weights[edge])),
            None => Ok(graph),
        }
    }
}

#[cfg(feature = "petgraph")]
mod with_petgraph {
    use petgraph::EdgeType;
    use petgraph::graph::NodeIndex;

    use super::Graph;

    /// The structure alone, with the same node and edge order. Add the payloads with [`Graph::with_weights`] and
    /// [`Graph::with_ids`].
    impl<N, E, Direction: EdgeType> From<&petgraph::Graph<N, E, Direction>> for Graph {
        fn from(graph: &petgraph::Graph<N, E, Direction>) -> Self {
            let ends =
                graph.raw_edges().iter().map(|edge| [edge.source(), edge.target()].map(|node| node.index() as u32));
            Self::new(graph.node_count(), ends.collect(), graph.is_directed())
                .expect("petgraph has the same 32-bit limits")
        }
    }

    /// Nodes carry their ids, and edges their weights or 1. An undirected edge in a directed result leads both ways.
    impl<Direction: EdgeType> From<&Graph> for petgraph::Graph<String, f32, Direction> {
        fn from(graph: &Graph) -> Self {
            let mut result = Self::with_capacity(graph.node_count(), graph.edge_count());
            for node in 0..graph.node_count() as u32 {
                result.add_node(graph.id(node).into_owned());
            }
            for (edge, ends) in graph.edges().iter().enumerate() {
                let [source, target] = ends.map(|node| NodeIndex::new(node as usize));
                let weight = graph.weight(edge);
                result.add_edge(source, target, weight);
                if Direction::is_directed() && !graph.is_directed() && source != target {
                    result.add_edge(target, source, weight);
                }
            }
            result
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_that_are_empty_or_span_tasks_keep_their_edges() {
        let task = EDGES_PER_TASK as u32;
        let offsets = [0, 0, 3, task, task, 2 * task + 5, 2 * task + 6, 2 * task + 6];
        let mut neighbors: Vec<u32> = (0..2 * task + 6).map(|arc| arc % 7).collect();
        let expected: Vec<_> =
            (0..7).flat_map(|row| (offsets[row]..offsets[row + 1]).map(move |arc| [row as u32, arc % 7])).collect();
        assert!(Graph::try_from(CsrArrays::new(&offsets, &neighbors)).unwrap().edges() == expected);

        neighbors[EDGES_PER_TASK] = 7;
        let error = Graph::try_from(CsrArrays::new(&offsets, &neighbors)).unwrap_err().to_string();
        assert!(error.contains("edge 524288 is (4, 7)"), "{error}");
    }
}
