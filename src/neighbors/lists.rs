//! The result for a set of vectors, from searches that several engines have made for shares of them.

use std::sync::Arc;

use rayon::prelude::*;

use super::graph::join;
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
        if nodes.node_count() != rows {
            return Err(Error::invalid("vectors", format!("there are {rows}, for {} nodes", nodes.node_count())));
        } else if [indices.len(), distances.len()] != [listed * rows; 2]
            || indices.iter().any(|&it| it as usize >= rows)
        {
            return Err(Error::invalid("indices", format!("each of the {rows} vectors needs as many, with distances")));
        }
        // A vector with many duplicates may be missing from its own list, whose last one is then left out.
        let count = listed.saturating_sub(1);
        let of_others =
            |row: usize| (row * listed..(row + 1) * listed).filter(move |&at| indices[at] as usize != row).take(count);
        let (indices, distances): (Vec<_>, Vec<_>) =
            (0..rows).into_par_iter().flat_map_iter(of_others).map(|at| (indices[at], distances[at])).unzip();
        if indices.len() != count * rows {
            return Err(Error::invalid("indices", "a vector is in its own list more than once"));
        }
        let has_direction = |row: &[f32]| metric.scale(row) != 0.0;
        let has_direction: Vec<_> = vectors.values().par_chunks(vectors.columns()).map(has_direction).collect();
        let found =
            Self { count, indices: Arc::new(indices), distances: Arc::new(distances), recall: None, graph: None };
        let graph = join(nodes, &found, |a, b| has_direction[a as usize] == has_direction[b as usize])?;
        Ok(Self { graph: Some(graph), ..found })
    }
}
