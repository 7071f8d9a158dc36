//! G2: sorts the nodes by their keys, in every iteration. An order that is a few iterations old makes the tree's leaves
//! wide, and its walk many times slower.

use bevy_ecs::prelude::*;

use super::grid::Grid;
use super::stage::LayoutStage;
use crate::Result;
use crate::gpu::{Dispatch, Recording, kernel};
use crate::ops::copy;
use crate::schedule::Step;

#[derive(Component, Clone)]
pub(crate) enum Sort {
    Stable(Recording),
    /// Faster, but the order within a cell differs from run to run.
    Counting {
        find_ranges: Recording,
        reset_cursors: Recording,
        scatter: Dispatch,
    },
}

pub(crate) fn record_sort(mut jobs: Query<(&Sort, &mut Step)>) {
    for (sort, mut step) in &mut jobs {
        match sort {
            Sort::Stable(sort) => step.append(&LayoutStage::Sort.of(sort)),
            Sort::Counting { find_ranges, reset_cursors, scatter } => {
                step.append(&LayoutStage::Sort.of(find_ranges));
                step.append(&LayoutStage::Sort.of(reset_cursors));
                step.append(&LayoutStage::Sort.of(scatter));
            }
        }
    }
}

impl Sort {
    pub(super) fn of_grid(grid: &Grid) -> Result<Self> {
        let context = &grid.inputs.buffers.context;
        if grid.inputs.model.settings.deterministic {
            return grid.sort.sort_indices(context).map(Self::Stable);
        }
        let cursors = context.zeroed(grid.cell_start.len())?;
        let scatter = grid.dispatch(kernel!("layout/stages/grid/scatter")).bind("cursors", &cursors);
        Ok(Self::Counting {
            find_ranges: grid.find_ranges(grid.sort.keys())?,
            reset_cursors: copy(context, &grid.cell_start, &cursors)?,
            scatter: scatter.threads(grid.node_count())?,
        })
    }
}
