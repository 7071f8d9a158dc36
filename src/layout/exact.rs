//! K3: repulsion between all pairs.

use super::LayoutStage;
use super::nodes::Nodes;
use super::stages::Stages;
use crate::Result;
use crate::gpu::kernel;

/// This keeps a thread's loops far below the cap of software drivers.
const PARTNERS_PER_DISPATCH: usize = 1 << 16;
const NODES_PER_GROUP: usize = 32;

pub(super) fn plan(nodes: &Nodes, stages: &mut Stages) -> Result<()> {
    let kernel = nodes.repulsive(kernel!("layout/exact"));
    for first in (0..nodes.count).step_by(PARTNERS_PER_DISPATCH) {
        let end = nodes.count.min(first + PARTNERS_PER_DISPATCH);
        let binder = nodes.dispatch(&kernel).param("first_partner", first as u32).param("end_partner", end as u32);
        stages.add(LayoutStage::Exact, binder.groups(nodes.count.div_ceil(NODES_PER_GROUP))?);
    }
    Ok(())
}
