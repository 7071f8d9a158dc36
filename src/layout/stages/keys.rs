//! G1: the key that each node is sorted by, which is its place along a Hilbert curve or its cell of the grid.

use bevy_ecs::prelude::*;

use super::grid::Grid;
use super::slots::curve_key;
use super::stage::LayoutStage::Key;
use super::tree::Tree;
use crate::Result;
use crate::gpu::{Dispatch, kernel};
use crate::schedule::Step;

#[derive(Component, Clone)]
pub(crate) struct Keys {
    write_keys: Dispatch,
}

pub(crate) fn record_keys(mut jobs: Query<(&Keys, &mut Step)>) {
    for (keys, mut step) in &mut jobs {
        Key.record(&keys.write_keys, &mut step);
    }
}

impl Keys {
    pub(super) fn of_tree(tree: &Tree) -> Result<Self> {
        let buffers = tree.inputs.buffers;
        let binder = tree.inputs.dispatch(&curve_key(buffers, false)).bind("keys", tree.sort.keys());
        Ok(Self { write_keys: binder.threads(buffers.count)? })
    }

    pub(super) fn of_grid(grid: &Grid) -> Result<Self> {
        Ok(Self { write_keys: grid.dispatch(kernel!("layout/stages/grid/cell_key")).threads(grid.node_count())? })
    }
}
