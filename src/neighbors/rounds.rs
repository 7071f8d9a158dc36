//! A step of the approximate search, in which each query visits one of its nearest cells.
//!
//! The queries are sorted by that cell, so that its visitors fill tiles. No two workgroups then share a list.

use super::points::{Point, Points};
use super::selection::{Arithmetic, Entry, Members, Selection, Task};
use crate::Result;
use crate::gpu::{Buffer, Recording, kernel};
use crate::ops::{RadixSort, exclusive_scan, for_each};

/// The points, each in the cell of the centroid that is nearest to it.
pub(super) struct Cells {
    pub centroids: Points,
    /// The centroids as the members of a single cell.
    pub all_centroids: Members,
    pub members: Members,
}

/// Fills `nearest_cells`, which has as many entries for each query as it will make visits.
pub(super) fn find_cells(selection: Selection, cells: &Cells, nearest_cells: &Buffer<Entry>) -> Result<Recording> {
    let selection = Selection {
        arithmetic: Arithmetic::Differences,
        lists: nearest_cells,
        keep: nearest_cells.len() / selection.queries.len(),
        among: &cells.centroids,
        ..selection
    };
    let mut work = selection.clear()?;
    for members in cells.centroids.windows.iter().zip(&cells.all_centroids.windows) {
        let (tasks, longest) = selection.tasks_for_all(members.1)?;
        work.append(&selection.compare_all(members, &tasks, longest)?);
    }
    Ok(work)
}

pub(super) fn visit_cells(selection: Selection, cells: &Cells, nearest_cells: &Buffer<Entry>) -> Result<Recording> {
    let (context, queries, side) = (selection.context, selection.queries.len(), selection.tile.shape[0]);
    let count = cells.centroids.len();
    let sort = RadixSort::new(context, queries, count.ilog2() + 1)?;
    let visitors = context.zeroed::<Point>(queries)?;
    let (first_visitors, first_tasks) = (context.zeroed::<u32>(count + 1)?, context.zeroed(count + 1)?);
    let tasks = context.zeroed::<Task>(queries / side + count.min(queries))?;

    let kernel = kernel!("neighbors/rounds/choose_cell", "neighbors/types");
    let mut work = Recording::from(for_each(context, kernel, queries, |binder| {
        (binder.bind("nearest_cells", nearest_cells).bind("cells", sort.keys()))
            .param("visits", (nearest_cells.len() / queries) as u32)
    })?);
    work.append(&sort.sort_indices(context)?);
    work.push(for_each(context, kernel!("neighbors/rounds/order_queries", "neighbors/types"), queries, |binder| {
        binder.bind("queries", selection.queries).bind("order", sort.sorted_values()).bind("visitors", &visitors)
    })?);
    work.push(for_each(context, kernel!("neighbors/rounds/count_tasks"), count + 1, |binder| {
        (binder.bind("sorted_cells", sort.sorted_keys()))
            .bind("first_visitors", &first_visitors)
            .bind("first_tasks", &first_tasks)
            .param("queries", queries as u32)
            .param("tile", side as u32)
    })?);
    work.append(&exclusive_scan(context, &first_tasks)?);
    for (window, members) in selection.among.windows.iter().zip(&cells.members.windows) {
        let kernel = kernel!("neighbors/rounds/make_tasks", "neighbors/types");
        work.push(for_each(context, kernel, tasks.len(), |binder| {
            (binder.bind("first_visitors", &first_visitors).bind("first_tasks", &first_tasks))
                .bind("first_members", &members.starts)
                .bind("tasks", &tasks)
                .param("cells", count as u32)
                .param("tile", side as u32)
        })?);
        let visiting = Selection { queries: &visitors, ..selection };
        work.append(&visiting.compare_all((window, members), &tasks, members.largest_cell)?);
    }
    Ok(work)
}
