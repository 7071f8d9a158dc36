//! G7: adds the repulsion that G6 has left: of near nodes pair by pair and, in the tree, of near cells and of the
//! samples.

use bevy_ecs::prelude::*;

use super::components::ComponentBuffers;
use super::grid::Grid;
use super::small_components::SmallComponents;
use super::stage::LayoutStage::Near;
use super::tree::{CLUSTER_LEVELS, Tree};
use crate::Result;
use crate::gpu::{Kernel, Recording, kernel, shader};
use crate::ops::for_each;
use crate::schedule::Step;

#[derive(Component, Clone)]
pub(crate) struct NearField {
    add_near_nodes: Recording,
}

pub(crate) fn record_near_field(mut jobs: Query<(&NearField, &mut Step)>) {
    for (field, mut step) in &mut jobs {
        Near.record(&field.add_near_nodes, &mut step);
    }
}

impl NearField {
    /// `outside` are the components whose nodes are not in the tree.
    pub(super) fn of_tree(tree: &Tree, outside: Option<(&ComponentBuffers, &SmallComponents)>) -> Result<Self> {
        let buffers = tree.inputs.buffers;
        let walk = |kernel: Kernel| {
            let kernel = kernel.with(shader!("layout/stages/tree/near_rules"));
            tree.walk(kernel.constant("CLUSTER", 1u32 << (2 * CLUSTER_LEVELS)), tree.accuracy.near)
        };
        let by_threads = buffers.context.gpu().takes_software_kernels() && buffers.radius.is_none();
        let mut add_near_nodes = Recording::from(if by_threads {
            walk(kernel!("layout/stages/tree/near_field_software")).threads(tree.shape.leaves)?
        } else {
            walk(kernel!("layout/stages/tree/near_field", "layout/stages/tree/teams")).groups(tree.shape.leaves)?
        });
        if let Some(pushes) = &tree.pushes {
            let kernel = buffers.spatial(kernel!("layout/stages/tree/add_pushes"));
            add_near_nodes.push(for_each(&buffers.context, kernel, tree.bodies.count(), |binder| {
                tree.bodies.bind(buffers.bind(binder)).bind("pushes", pushes)
            })?);
        }
        if let Some((components, &SmallComponents { first, first_lone })) = outside {
            let kernel = tree.inputs.repulsive(kernel!("layout/stages/small_components", "layout/lib/add_push"));
            add_near_nodes.push(for_each(&buffers.context, kernel, first_lone - first, |binder| {
                components
                    .bind(buffers.bind(binder))
                    .adjustable(&buffers.parameters)
                    .param("first_member", first as u32)
            })?);
        }
        Ok(Self { add_near_nodes })
    }

    pub(super) fn of_grid(grid: &Grid) -> Result<Self> {
        Ok(Self { add_near_nodes: grid.repel(kernel!("layout/stages/grid/near_cells"))?.into() })
    }
}
