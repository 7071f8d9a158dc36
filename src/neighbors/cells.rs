//! Shares the points among cells by k-means. The device finds each one's nearest centroid, and the host takes the means.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;

use super::found::Found;
use super::points::{Points, group_by};
use super::result::Neighbors;
use super::rounds::Cells;
use super::search::{Query, Then};
use super::selection::{Arithmetic, Members};
use crate::Result;
use crate::gpu::Context;
use crate::memory::zeros;
use crate::schedule::{Array, Plan, Planner};

const ITERATIONS: u32 = 5;
/// The centroids are fitted to this many points for each.
const TRAINING_POINTS: usize = 48;

/// The cells, and the cell of each row.
pub(super) type Partition = (Arc<Cells>, Arc<Vec<u32>>);

/// `shuffled` has every row of the points that `query` searches among.
pub(super) fn partition(
    query: &Query,
    planner: &Planner,
    shuffled: Arc<Vec<u32>>,
    then: Then<Partition>,
) -> Result<Plan<Neighbors>> {
    let points = &query.among;
    // With about √n cells, finding the cells costs as much as one visit. Each must fill a few tiles in every window.
    let filled = points.len() / (3 * query.tile(planner.gpu()).shape[0] * points.windows.len());
    let first = shuffled.iter().take(points.len().isqrt().min(filled).max(1)).flat_map(|&row| points.scaled(row));
    let centroids = Array::matrix(first.collect(), points.dimensions())?;
    KMeans { query: query.clone(), shuffled, then }.improve(planner, centroids, ITERATIONS)
}

#[derive(Clone)]
struct KMeans {
    query: Query,
    shuffled: Arc<Vec<u32>>,
    then: Then<Partition>,
}

impl KMeans {
    /// Once no iterations are left, it gives every row a cell.
    fn improve(&self, planner: &Planner, centroids: Array, iterations: u32) -> Result<Plan<Neighbors>> {
        let count = centroids.rows();
        let used = if iterations == 0 { self.shuffled.len() } else { self.shuffled.len().min(count * TRAINING_POINTS) };
        let (among, all) = self.upload(planner, &centroids)?;
        let (among, all, arithmetic) = (Arc::new(among), Arc::new(all), Arithmetic::Differences);
        let (nearest, this) = (Query { among, all, wanted: 1, arithmetic, ..self.query.clone() }, self.clone());
        let go_on: Then<_> = Arc::new(move |found: Found, planner| {
            let mut cells = zeros(this.shuffled.len());
            found.lists().for_each(|(row, nearest)| cells[row as usize] = nearest[0].row);
            if iterations == 0 {
                return (this.then)(this.finish(planner, &centroids, cells)?, planner);
            }
            let (rows, starts) = group_by(&this.shuffled[..used], count, |row| cells[row as usize] as usize);
            this.improve(planner, means(&this.query.among, &rows, &starts)?, iterations - 1)
        });
        nearest.search(planner, &self.shuffled[..used], go_on)
    }

    fn upload(&self, context: &Context, centroids: &Array) -> Result<(Points, Members)> {
        let points = self.query.space.upload(context, centroids)?;
        let members = Members::new(context, &points, &(0..points.len() as u32).collect::<Vec<_>>(), 1, |_| 0)?;
        Ok((points, members))
    }

    /// Drops the empty cells and puts the largest first, so that a round does not end on its longest tasks.
    fn finish(&self, context: &Context, centroids: &Array, mut cell_of: Vec<u32>) -> Result<Partition> {
        let mut sizes = vec![0u32; centroids.rows()];
        cell_of.iter().for_each(|&cell| sizes[cell as usize] += 1);
        let mut order: Vec<_> = (0..sizes.len()).filter(|&cell| sizes[cell] > 0).collect();
        order.sort_by_key(|&cell| Reverse(sizes[cell]));
        let mut places = vec![0; sizes.len()];
        (0..).zip(&order).for_each(|(place, &cell)| places[cell] = place);
        cell_of.iter_mut().for_each(|cell| *cell = places[*cell as usize]);

        let values = order.iter().flat_map(|&cell| centroids.row(cell)).flatten().copied().collect();
        let (centroids, all_centroids) = self.upload(context, &Array::matrix(values, centroids.columns())?)?;
        let cell = |row: u32| cell_of[row as usize] as usize;
        let members = Members::new(context, &self.query.among, &self.shuffled, order.len(), cell)?;
        Ok((Arc::new(Cells { centroids, all_centroids, members }), Arc::new(cell_of)))
    }
}

/// The mean of each group of `rows` that is not empty.
fn means(points: &Points, rows: &[u32], starts: &[u32]) -> Result<Array> {
    let mean = |rows: &[u32]| {
        let mut sums = vec![0.0; points.dimensions()];
        for &row in rows {
            sums.iter_mut().zip(points.scaled(row)).for_each(|(sum, value)| *sum += f64::from(value));
        }
        let count = rows.len() as f64;
        sums.into_iter().map(move |sum| (sum / count) as f32)
    };
    let groups = starts.par_windows(2).map(|ends| &rows[ends[0] as usize..ends[1] as usize]);
    Array::matrix(groups.filter(|rows| !rows.is_empty()).flat_map_iter(mean).collect(), points.dimensions())
}
