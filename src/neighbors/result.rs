//! What the job gives.

use std::sync::Arc;

use rayon::prelude::*;

use crate::Graph;
use crate::memory::zeros;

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

impl Neighbors {
    /// Each row gets the first `count` of its `list`, but for itself if the search `is_among_itself`.
    pub(super) fn of_lists<L: Iterator<Item = (u32, f32)>>(
        [rows, count]: [usize; 2],
        is_among_itself: bool,
        list: impl Fn(usize) -> L + Sync,
    ) -> Self {
        let (mut indices, mut distances) = (zeros(rows * count), zeros(rows * count));
        let outputs = indices.par_chunks_mut(count.max(1)).zip(distances.par_chunks_mut(count.max(1)));
        outputs.enumerate().for_each(|(row, (indices, distances))| {
            // A vector with many duplicates may be missing from its own list, whose last one is then left out.
            let others = list(row).filter(|&(other, _)| !is_among_itself || other as usize != row);
            others.take(count).enumerate().for_each(|(at, other)| (indices[at], distances[at]) = other);
        });
        Self { count, indices: Arc::new(indices), distances: Arc::new(distances), recall: None, graph: None }
    }
}
