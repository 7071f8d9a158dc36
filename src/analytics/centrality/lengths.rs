//! The arcs that the searches follow, with their lengths in one word or in two.

use rayon::prelude::*;

use crate::analytics::weights::Unit;
use crate::analytics::weights::double::{NO_PATH, to_words};
use crate::gpu::{Buffer, Recording};
use crate::graph::{Csr, split_by_lengths};
use crate::memory::zeros;
use crate::ops::SparseRows;
use crate::schedule::Planner;
use crate::{Result, View};

/// No row is split between two of their windows.
pub(super) struct Arcs {
    pub rows: SparseRows,
    /// For each window, the length of each arc in units, in place of the rows' weights.
    pub doubles: Vec<Buffer<[u32; 2]>>,
    /// Fills the windows.
    pub setup: Recording,
}

impl Arcs {
    pub(super) fn in_singles(planner: &Planner, rows: &SparseRows) -> Result<Self> {
        let (rows, setup) = rows.in_whole_rows(planner, 1)?;
        Ok(Self { rows, doubles: Vec::new(), setup })
    }

    pub(super) fn is_double(&self) -> bool {
        !self.doubles.is_empty()
    }

    /// The arcs of `view`. Loops, and all but the shortest of parallel arcs, are too long for any path.
    pub(super) fn in_doubles(planner: &Planner, view: View, unit: Unit) -> Result<Self> {
        let (graph, mut rows) = (planner.graph()?, planner.view(view)?.clone());
        rows.drop_weights();
        let (rows, setup) = rows.in_whole_rows(planner, 2)?;
        // The view is made again, with each edge's index in the bits of its weight.
        let indices = (0..graph.edge_count() as u32).into_par_iter().map(f32::from_bits).collect();
        let Csr { offsets, neighbors, weights, .. } = Csr::build(&graph.clone().with_weights(indices)?, view)?;
        let (edges, mut doubles) = (weights.unwrap_or_default(), zeros(neighbors.len()));
        let degrees = offsets.windows(2).map(|row| (row[1] - row[0]) as usize);
        let fill_row = |sorted: &mut Vec<(u32, [u32; 2], usize)>, (node, row): (usize, &mut [[u32; 2]])| {
            let length = |arc: usize| to_words(unit.count(graph.exact_weight(edges[arc].to_bits() as usize)));
            let first = offsets[node] as usize;
            sorted.clear();
            sorted.extend((0..row.len()).map(|place| (neighbors[first + place], length(first + place), place)));
            sorted.sort_unstable();
            row.fill([NO_PATH.to_bits(), 0]);
            for &(other, length, place) in sorted.chunk_by(|a, b| a.0 == b.0).map(|parallel| &parallel[0]) {
                if other as usize != node {
                    row[place] = length;
                }
            }
        };
        split_by_lengths(&mut doubles, degrees).into_par_iter().enumerate().for_each_init(Vec::new, fill_row);
        let doubles = rows.windows().iter().map(|window| planner.upload(&doubles[window.arcs()]));
        Ok(Self { doubles: doubles.collect::<Result<_>>()?, rows, setup })
    }
}
