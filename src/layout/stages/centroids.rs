//! G4: sums the finest cells: their mass, their centre of mass and, in the tree, their moments.

use bevy_ecs::prelude::*;

use super::grid::{Grid, HUB_SIZE};
use super::stage::LayoutStage;
use super::tree::Tree;
use crate::Result;
use crate::gpu::{Dispatch, kernel};
use crate::schedule::Step;

#[derive(Component, Clone)]
pub(crate) struct Centroids {
    /// A thread for each cell.
    sum_cells: Dispatch,
    /// A workgroup for each cell of the grid that `sum_cells` has listed as too crowded.
    sum_hubs: Option<Dispatch>,
}

pub(crate) fn record_centroids(mut jobs: Query<(&Centroids, &mut Step)>) {
    for (centroids, mut step) in &mut jobs {
        LayoutStage::Centroids.record(&centroids.sum_cells, &mut step);
        if let Some(sum_hubs) = &centroids.sum_hubs {
            LayoutStage::Centroids.record(sum_hubs, &mut step);
        }
    }
}

impl Centroids {
    pub(super) fn of_tree(tree: &Tree) -> Result<Self> {
        let sum_cells = tree.dispatch(kernel!("layout/stages/tree/leaves")).threads(tree.shape.leaves)?;
        Ok(Self { sum_cells, sum_hubs: None })
    }

    pub(super) fn of_grid(grid: &Grid) -> Result<Self> {
        let cells = grid.dispatch(kernel!("layout/stages/grid/centroids").constant("HUB_SIZE", HUB_SIZE as u32));
        let hubs = grid.dispatch(kernel!("layout/stages/grid/hub_centroids", "lib/workgroup_reduce"));
        Ok(Self { sum_cells: cells.threads(grid.cell_hist.len())?, sum_hubs: Some(hubs.indirect(&grid.hub_args)?) })
    }
}
