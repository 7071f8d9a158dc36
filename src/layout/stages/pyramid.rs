//! G5: sums each level of cells into the next coarser one.

use bevy_ecs::prelude::*;

use super::grid::{Grid, sides};
use super::stage::LayoutStage;
use super::tree::{Shape, Tree};
use crate::Result;
use crate::gpu::{Recording, kernel};
use crate::schedule::Step;

const LEVELS_PER_MERGE: u32 = 4;
const PARENTS_PER_GROUP: usize = 64;

#[derive(Component, Clone)]
pub(crate) struct Pyramid {
    /// From the finest level up.
    sum_levels: Recording,
}

pub(crate) fn record_pyramid(mut jobs: Query<(&Pyramid, &mut Step)>) {
    for (pyramid, mut step) in &mut jobs {
        LayoutStage::Pyramid.record(&pyramid.sum_levels, &mut step);
    }
}

impl Pyramid {
    pub(super) fn of_tree(tree: &Tree) -> Result<Self> {
        let merge = |level: u32| {
            let parents = tree.shape.width(level);
            (tree.dispatch(kernel!("layout/stages/tree/merge")))
                .param("first_parent", Shape::first(level) as u32)
                .param("parents", parents as u32)
                .param("levels", LEVELS_PER_MERGE.min(level + 1))
                .groups(parents.div_ceil(PARENTS_PER_GROUP))
        };
        let levels = (0..tree.shape.depth).rev().step_by(LEVELS_PER_MERGE as usize);
        Ok(Self { sum_levels: levels.map(merge).collect::<Result<_>>()? })
    }

    pub(super) fn of_grid(grid: &Grid) -> Result<Self> {
        let mut sum_levels = Recording::default();
        let (mut first_child, mut first_parent) = (0, grid.cell_hist.len());
        for side in sides(grid.side).skip(1) {
            let binder = grid.dispatch(kernel!("layout/stages/grid/coarsen"));
            let binder = binder.param("first_child", first_child as u32).param("child_side", 2 * side as u32);
            sum_levels.push(binder.threads(grid.cells(side))?);
            (first_child, first_parent) = (first_parent, first_parent + grid.cells(side));
        }
        Ok(Self { sum_levels })
    }
}
