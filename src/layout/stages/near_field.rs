//! G7: adds the repulsion that G6 has left: of near nodes pair by pair and, in the tree, of near cells and of the
//! samples.

use bevy_ecs::prelude::*;

use super::grid::Grid;
use super::stage::LayoutStage::Near;
use super::tree::{CLUSTER_LEVELS, Tree};
use crate::Result;
use crate::gpu::{Dispatch, kernel};
use crate::schedule::Step;

#[derive(Component, Clone)]
pub(crate) struct NearField {
    add_near_nodes: Dispatch,
}

pub(crate) fn record_near_field(mut jobs: Query<(&NearField, &mut Step)>) {
    for (field, mut step) in &mut jobs {
        step.append(&Near.of(&field.add_near_nodes));
    }
}

impl NearField {
    pub(super) fn of_tree(tree: &Tree) -> Result<Self> {
        let kernel = kernel!("layout/stages/tree/near_field").constant("CLUSTER", 1u32 << (2 * CLUSTER_LEVELS));
        Ok(Self { add_near_nodes: tree.walk(kernel, tree.accuracy.near).groups(tree.shape.leaves)? })
    }

    pub(super) fn of_grid(grid: &Grid) -> Result<Self> {
        Ok(Self { add_near_nodes: grid.repel(kernel!("layout/stages/grid/near_cells"))? })
    }
}
