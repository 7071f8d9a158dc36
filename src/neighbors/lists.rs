//! The result for a set of vectors, from searches that several engines have made for shares of them.

use rayon::prelude::*;

use super::graph::{join, require_node_for_each};
use super::result::Neighbors;
use super::space::Metric;
use crate::schedule::Array;
use crate::{Error, Graph, Result};

impl Neighbors {
    /// What one search among `vectors` gives, from searches that had shares of them as `queries`.
    ///
    /// `indices` and `distances` are those of all shares in turn. Each search must have asked for one more neighbour,
    /// since a vector finds itself. The graph has the ids and the columns of `nodes`.
    ///
    /// ```
    /// use springfield::neighbors::{Metric, Neighbors};
    /// use springfield::prelude::*;
    ///
    /// let vectors = Array::vector(vec![0.0, 1.0, 5.0]);
    /// let (indices, distances) = ([0, 1, 1, 0, 2, 1], [0.0, 1.0, 0.0, 1.0, 0.0, 4.0]);
    /// let found = Neighbors::from_shares(&Graph::undirected(3, [])?, &vectors, Metric::Euclidean, &indices, &distances)?;
    /// assert_eq!(*found.indices, [1, 0, 1]);
    /// # Ok::<(), springfield::Error>(())
    /// ```
    pub fn from_shares(
        nodes: &Graph,
        vectors: &Array,
        metric: Metric,
        indices: &[u32],
        distances: &[f32],
    ) -> Result<Self> {
        let rows = vectors.rows();
        let listed = indices.len().checked_div(rows).unwrap_or(0);
        require_node_for_each(rows, nodes)?;
        if [indices.len(), distances.len()] != [listed * rows; 2] || indices.iter().any(|&it| it as usize >= rows) {
            return Err(Error::invalid("indices", format!("each of the {rows} vectors needs as many, with distances")));
        }
        let list = |row: usize| (row * listed..(row + 1) * listed).map(|at| (indices[at], distances[at]));
        if (0..rows).into_par_iter().any(|row| list(row).filter(|&(other, _)| other as usize == row).count() > 1) {
            return Err(Error::invalid("indices", "a vector is in its own list more than once"));
        }
        join(nodes, Self::of_lists([rows, listed.saturating_sub(1)], true, list), metric.has_direction(vectors))
    }
}
