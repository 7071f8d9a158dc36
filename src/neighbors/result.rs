//! What the job gives.

use std::sync::Arc;

use crate::Graph;

/// The result of [`NearestNeighbors`](super::NearestNeighbors). It is cheap to clone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Neighbors {
    /// How many each row has: as many as were asked for, or as there are.
    pub count: usize,
    /// Row after row, the rows of its neighbours, nearest first. A vector is not its own neighbour.
    pub indices: Arc<Vec<u32>>,
    /// Their distances.
    pub distances: Arc<Vec<f32>>,
    /// After an approximate search, the share of the true neighbours that it found for a sample of the rows.
    pub recall: Option<f64>,
    /// An undirected graph that joins each row to its neighbours, with strengths from 0 to 1 and the edge column
    /// `distance`. There is none for `queries`.
    pub graph: Option<Graph>,
}
