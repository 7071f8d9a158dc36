//! G3: copies the nodes into sorted order, and finds where each cell of the grid starts among them.

use bevy_ecs::prelude::*;

use super::grid::Grid;
use super::stage::LayoutStage;
use super::tree::Tree;
use crate::Result;
use crate::gpu::Recording;
use crate::schedule::Step;

#[derive(Component, Clone)]
pub(crate) struct Ranges {
    /// The tree's leaves are runs of a fixed length, and a counting sort has found the ranges already.
    find_ranges: Option<Recording>,
    gather_bodies: Recording,
}

pub(crate) fn record_ranges(mut jobs: Query<(&Ranges, &mut Step)>) {
    for (ranges, mut step) in &mut jobs {
        if let Some(find_ranges) = &ranges.find_ranges {
            LayoutStage::Ranges.record(find_ranges, &mut step);
        }
        LayoutStage::Ranges.record(&ranges.gather_bodies, &mut step);
    }
}

impl Ranges {
    pub(super) fn of_tree(tree: &Tree) -> Result<Self> {
        Ok(Self { find_ranges: None, gather_bodies: tree.bodies.gather(tree.inputs)? })
    }

    pub(super) fn of_grid(grid: &Grid) -> Result<Self> {
        let find_ranges = grid.inputs.model.settings.deterministic.then(|| grid.find_ranges(grid.sort.sorted_keys()));
        Ok(Self { find_ranges: find_ranges.transpose()?, gather_bodies: grid.bodies.gather(grid.inputs)? })
    }
}
