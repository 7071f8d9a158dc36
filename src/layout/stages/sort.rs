//! G2: sorts the nodes by their keys, in every iteration. An order that is a few iterations old makes the tree's leaves
//! wide, and its walk many times slower.

use bevy_ecs::prelude::*;

use super::grid::Grid;
use super::stage::LayoutStage;
use crate::Result;
use crate::gpu::{Recording, kernel};
use crate::ops::copy;
use crate::schedule::Step;

#[derive(Component, Clone)]
pub(crate) struct Sort {
    pub(super) sort_by_key: Recording,
}

pub(crate) fn record_sort(mut jobs: Query<(&Sort, &mut Step)>) {
    for (sort, mut step) in &mut jobs {
        LayoutStage::Sort.record(&sort.sort_by_key, &mut step);
    }
}

impl Sort {
    pub(super) fn of_grid(grid: &Grid) -> Result<Self> {
        let context = &grid.inputs.buffers.context;
        if grid.inputs.model.settings.deterministic {
            return Ok(Self { sort_by_key: grid.sort.sort_indices(context)? });
        }
        // A counting sort is faster, but the order within a cell differs from run to run.
        let cursors = context.zeroed(grid.cell_start.len())?;
        let scatter = grid.dispatch(kernel!("layout/stages/grid/scatter")).bind("cursors", &cursors);
        let mut sort_by_key = grid.find_ranges(grid.sort.keys())?;
        sort_by_key.append(&copy(context, &grid.cell_start, &cursors)?);
        sort_by_key.push(scatter.threads(grid.node_count())?);
        Ok(Self { sort_by_key })
    }
}
