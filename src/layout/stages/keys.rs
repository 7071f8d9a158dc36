//! G1: the key that each node is sorted by, which is its place along a Hilbert curve or its cell of the grid.

use bevy_ecs::prelude::*;

use super::grid::Grid;
use super::slots::curve_key;
use super::stage::LayoutStage::Key;
use super::tree::Tree;
use crate::Result;
use crate::gpu::{Recording, kernel};
use crate::schedule::Step;

#[derive(Component, Clone)]
pub(crate) struct Keys {
    write_keys: Recording,
}

pub(crate) fn record_keys(mut jobs: Query<(&Keys, &mut Step)>) {
    for (keys, mut step) in &mut jobs {
        Key.record(&keys.write_keys, &mut step);
    }
}

impl Keys {
    pub(super) fn of_tree(tree: &Tree) -> Result<Self> {
        let (bodies, chosen) = (&tree.bodies, tree.bodies.chosen.as_ref());
        let kernel = curve_key(tree.inputs.buffers, false).constant("CHOSEN", chosen.is_some());
        let binder = bodies.bind(tree.inputs.dispatch(&kernel)).bind("keys", tree.sort.keys());
        let keys = binder.bind_some("slots", chosen.map(|chosen| &chosen.slots)).threads(bodies.count())?;
        Ok(Self { write_keys: chosen.iter().map(|chosen| chosen.find_slots.clone()).chain([keys]).collect() })
    }

    pub(super) fn of_grid(grid: &Grid) -> Result<Self> {
        Ok(Self {
            write_keys: grid.dispatch(kernel!("layout/stages/grid/cell_key")).threads(grid.node_count())?.into(),
        })
    }
}
