//! The approximate search, in which a query is only compared with the members of its nearest cells.
//!
//! A sample of the rows is searched exactly. One half of it says how many cells to visit for the recall that is asked
//! for, and the other half measures what was reached.

use std::sync::Arc;

use rayon::prelude::*;

use super::cells::{Partition, partition};
use super::found::Found;
use super::result::Neighbors;
use super::search::{Query, Then};
use super::selection::{Arithmetic, Entry};
use super::space::squared_distance;
use crate::Result;
use crate::schedule::{Plan, Planner};

const SAMPLE_ROWS: usize = 2048;
/// It aims this many standard errors above the recall, so that a second search is rare.
const MARGIN: f64 = 3.0;
/// Visiting more than this share of the points saves too little.
const MOST_VISITED: f64 = 0.5;
/// Two ways to sum the square of one distance differ by less than this share of it.
const TIE: f32 = 1e-5;

/// A search among the queries themselves.
#[derive(Clone)]
pub(super) struct Approximate {
    pub query: Query,
    pub recall: f64,
    /// It is exact after all, if that would take little longer.
    pub may_be_exact: bool,
    /// Gets the lists, and their recall unless they are exact.
    pub then: Then<(Found, Option<f64>)>,
}

/// Rows with their exact lists.
struct Sample {
    rows: Vec<u32>,
    lists: Vec<Vec<Entry>>,
}

impl Approximate {
    /// `shuffled` has every row.
    pub(super) fn plan(self, planner: &Planner, shuffled: Arc<Vec<u32>>) -> Result<Plan<Neighbors>> {
        let rows = self.with_direction(&shuffled).take(SAMPLE_ROWS).collect::<Vec<_>>();
        let exact = Query { arithmetic: Arithmetic::Differences, ..self.query.clone() };
        let sampled = rows.clone();
        let with_sample: Then<Found> = Arc::new(move |found, planner| {
            let by_row = found.by_row(shuffled.len());
            let lists = sampled.iter().map(|&row| by_row(row).to_vec()).collect();
            let (sample, this) = (Arc::new(Sample { rows: sampled.clone(), lists }), self.clone());
            let with_cells: Then<Partition> = Arc::new(move |partition, planner| {
                let (visits, share) = this.visits_needed(planner, &partition, &sample);
                let is_exact = this.may_be_exact && share > MOST_VISITED;
                this.search(planner, partition, if is_exact { usize::MAX } else { visits }, sample.clone())
            });
            partition(&self.query, planner, shuffled.clone(), with_cells)
        });
        exact.search(planner, &rows, with_sample)
    }

    fn with_direction(&self, rows: &[u32]) -> impl Iterator<Item = u32> {
        rows.iter().copied().filter(|&row| self.query.queries.has_direction(row))
    }

    /// How many cells a query must visit, and the share of an exact search's work that this takes.
    fn visits_needed(&self, planner: &Planner, (cells, cell_of): &Partition, sample: &Sample) -> (usize, f64) {
        let (points, centroids) = (&self.query.among, &cells.centroids.array);
        // For each row, its cells from the nearest on, and the place among those of each of its neighbours.
        let rank = |(&row, list): (&u32, &Vec<Entry>)| {
            let point: Vec<_> = points.scaled(row).collect();
            let squares = centroids.values().chunks(centroids.columns());
            let mut order: Vec<_> = squares.map(|it| squared_distance(&point, 1.0, it)).zip(0..).collect();
            order.sort_unstable_by_key(|&(square, cell): &(f64, u32)| (square.to_bits(), cell));
            let place = |entry: &Entry| order.iter().position(|&(_, cell)| cell == cell_of[entry.row as usize]);
            let places: Vec<_> = list.iter().filter(|entry| entry.row != row).filter_map(place).collect();
            (order.into_iter().map(|(_, cell)| cell).collect::<Vec<_>>(), places)
        };
        let ranked: Vec<_> = sample.rows.par_iter().zip(&sample.lists).step_by(2).map(rank).collect();
        let rows = ranked.len() as f64;
        let is_enough = |&visits: &usize| {
            let recall =
                |places: &[usize]| places.iter().filter(|&&it| it < visits).count() as f64 / places.len() as f64;
            let mean = ranked.iter().map(|(_, places)| recall(places)).sum::<f64>() / rows;
            let variance = ranked.iter().map(|(_, places)| (recall(places) - mean).powi(2)).sum::<f64>() / rows;
            mean - MARGIN * (variance / rows).sqrt() >= self.recall
        };
        let visits = (1..centroids.rows()).find(is_enough).unwrap_or(centroids.rows());

        // A cell's last tile of members and its last of visitors are half empty.
        let mut costs = vec![self.query.tile(planner.gpu()).shape[0] * points.windows.len(); centroids.rows()];
        cell_of.iter().for_each(|&cell| costs[cell as usize] += 1);
        let visited: usize = ranked.iter().flat_map(|(order, _)| &order[..visits]).map(|&it| costs[it as usize]).sum();
        (visits, visited as f64 / rows / points.len() as f64)
    }

    /// It searches again with more visits, until the recall is reached. To visit every cell is to be exact.
    fn search(&self, planner: &Planner, of: Partition, visits: usize, sample: Arc<Sample>) -> Result<Plan<Neighbors>> {
        let (this, rows) = (self.clone(), self.with_direction(&of.0.members.rows).collect::<Vec<_>>());
        if visits >= of.0.centroids.len() {
            return self.query.search(
                planner,
                &rows,
                Arc::new(move |found, planner| (this.then)((found, None), planner)),
            );
        }
        let query = Query { visits: Some((of.0.clone(), visits)), ..self.query.clone() };
        let check: Then<Found> = Arc::new(move |found, planner| match sample.recall(&found, of.1.len()) {
            recall if recall < this.recall => {
                this.search(planner, of.clone(), visits + visits.div_ceil(2), sample.clone())
            }
            recall => (this.then)((found, Some(recall)), planner),
        });
        query.search(planner, &rows, check)
    }
}

impl Sample {
    /// Of the second half. A neighbour that is as near as the true last one is as good, and the row itself is none.
    fn recall(&self, found: &Found, rows: usize) -> f64 {
        let (found, mut right, mut all) = (found.by_row(rows), 0, 0);
        for (&row, exact) in self.rows.iter().zip(&self.lists).skip(1).step_by(2) {
            let last = exact.last().map_or(0.0, |last| last.score * (1.0 + TIE));
            right += found(row).iter().take(exact.len()).skip(1).filter(|entry| entry.score <= last).count();
            all += exact.len() - 1;
        }
        if all == 0 { 0.0 } else { right as f64 / all as f64 }
    }
}
