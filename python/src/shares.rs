//! What the client of a cluster needs to share a search for neighbours among the workers.

use std::sync::Arc;

use pyo3::prelude::*;
use springfield::neighbors::{Metric, Neighbors};

use crate::arrays::Array;
use crate::graph::Graph;
use crate::numbers::{Exported, Lent};
use crate::worker::briefly;

/// A copy of the values of `array`, with its number of columns.
#[pyfunction]
pub fn array_values(array: &Array) -> (Exported, usize) {
    (array.0.values().to_vec().into(), array.0.columns())
}

/// The neighbours of `vectors` as a job's outcome has them, from the lists of searches that had them as queries.
#[pyfunction]
pub fn join_neighbors(
    py: Python,
    nodes: &Graph,
    vectors: &Array,
    is_cosine: bool,
    indices: Lent,
    distances: Lent,
) -> PyResult<(usize, Exported, Exported, Option<Graph>)> {
    let (indices, distances) = (indices.numbers(), distances.numbers());
    briefly(py, || {
        let indices: Vec<_> = (0..indices.len()).map(|at| indices.index(at) as u32).collect();
        let distances: Vec<_> = (0..distances.len()).map(|at| distances.float(at) as f32).collect();
        let metric = if is_cosine { Metric::Cosine } else { Metric::Euclidean };
        let Neighbors { count, indices, distances, graph, .. } =
            Neighbors::from_shares(&nodes.0, &vectors.0, metric, &indices, &distances)?;
        Ok((count, Arc::unwrap_or_clone(indices).into(), Arc::unwrap_or_clone(distances).into(), graph.map(Graph)))
    })
}
