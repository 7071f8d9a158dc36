//! G6: the repulsion of distant cells. The grid adds it to each force. The tree samples it round each cluster of
//! leaves, and leaves the samples for G7.

use bevy_ecs::prelude::*;

use super::grid::Grid;
use super::stage::LayoutStage::Far;
use super::tree::Tree;
use crate::Result;
use crate::gpu::{Dispatch, kernel};
use crate::schedule::Step;

#[derive(Component, Clone)]
pub(crate) struct FarField {
    /// In the tree, discs share no far field.
    sum_far_cells: Option<Dispatch>,
}

pub(crate) fn record_far_field(mut jobs: Query<(&FarField, &mut Step)>) {
    for (field, mut step) in &mut jobs {
        if let Some(sum_far_cells) = &field.sum_far_cells {
            Far.record(sum_far_cells, &mut step);
        }
    }
}

impl FarField {
    pub(super) fn of_tree(tree: &Tree) -> Result<Self> {
        let kernel = kernel!("layout/stages/tree/far_field", "layout/stages/tree/teams");
        let walk = || tree.walk(kernel, tree.accuracy.far).groups(tree.clusters);
        Ok(Self { sum_far_cells: (tree.clusters > 0).then(walk).transpose()? })
    }

    pub(super) fn of_grid(grid: &Grid) -> Result<Self> {
        Ok(Self { sum_far_cells: Some(grid.repel(kernel!("layout/stages/grid/far_cells"))?) })
    }
}
