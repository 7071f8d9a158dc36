//! The lists that have come back from the device, and whether rounding may have cost them a neighbour.

use std::sync::Arc;

use rayon::prelude::*;

use super::points::Points;
use super::selection::Entry;
use crate::memory::zeros;

/// The lists of some rows, nearest first, with squares of distances as their scores.
pub(super) struct Lists {
    rows: Vec<u32>,
    entries: Vec<Entry>,
    keep: usize,
}

impl Lists {
    pub(super) fn new(rows: &[u32], mut entries: Vec<Entry>) -> Self {
        let keep = entries.len() / rows.len();
        // No square is negative, so its bits are in its order.
        let key = |entry: &Entry| u64::from(entry.score.to_bits()) << 32 | u64::from(entry.row);
        entries.par_chunks_mut(keep).for_each(|list| list.sort_unstable_by_key(key));
        Self { rows: rows.to_vec(), entries, keep }
    }

    /// The rows whose first `wanted` entries may not be the nearest of those that they were compared with, or are not
    /// all there. A search by products has a bound for each, under which no other member scored.
    pub(super) fn unsure_rows(&self, queries: &Points, wanted: usize, bounds: Option<&[f32]>) -> Vec<u32> {
        let rounding = (queries.dimensions() + 8) as f64 * f64::from(f32::EPSILON) / 2.0;
        let is_sure = |list: usize, row: u32| {
            let last = self.entries[list * self.keep + wanted - 1];
            let (square, norm) = (f64::from(last.score), f64::from(queries.norms[row as usize]));
            // A nearer member would lie within the query's distance from the centre and the last one's from the query.
            let error = rounding * (2.0 * norm.sqrt() + square.sqrt()).powi(2);
            let is_beyond_doubt =
                |bounds: &[f32]| square == 0.0 || square < 2.0 * f64::from(bounds[list]) + norm - error;
            !last.is_empty() && bounds.is_none_or(is_beyond_doubt)
        };
        self.rows.par_iter().enumerate().filter(|&(list, &row)| !is_sure(list, row)).map(|(_, &row)| row).collect()
    }
}

/// The batches of a search so far. A row's later list takes the place of an earlier one.
#[derive(Clone, Default)]
pub(super) struct Found(Vec<Arc<Lists>>);

impl Found {
    pub(super) fn with(&self, lists: Lists) -> Self {
        Self(self.0.iter().cloned().chain([Arc::new(lists)]).collect())
    }

    /// Each row with its list.
    pub(super) fn lists(&self) -> impl Iterator<Item = (u32, &[Entry])> {
        self.0.iter().flat_map(|lists| lists.rows.iter().copied().zip(lists.entries.chunks(lists.keep)))
    }

    /// What finds the list of any of `rows` rows. It is empty for one that was not searched for.
    pub(super) fn by_row<'a>(&'a self, rows: usize) -> impl Fn(u32) -> &'a [Entry] + Sync {
        let mut places: Vec<[u32; 2]> = zeros(rows);
        for (batch, lists) in (1..).zip(&self.0) {
            (0..).zip(&lists.rows).for_each(|(list, &row)| places[row as usize] = [batch, list]);
        }
        move |row| {
            let [batch, list] = places[row as usize].map(|index| index as usize);
            let lists = batch.checked_sub(1).map(|batch| &self.0[batch]);
            lists.map_or(&[][..], |lists| &lists.entries[list * lists.keep..][..lists.keep])
        }
    }
}
