//! K3: repulsion between all pairs.

use crate::gpu::{Gpu, kernel};
use crate::layout::LayoutStage;
use crate::layout::nodes::Nodes;
use crate::layout::stages::stage::Stages;
use crate::{Error, Result};

/// This keeps a thread's loops far below the cap of software drivers.
const PARTNERS_PER_DISPATCH: usize = 1 << 16;
const NODES_PER_GROUP: usize = 32;
/// `TILE` of `layout/exact.wgsl`.
const TILE: u64 = 512;
const FLOPS_PER_PAIR: u64 = 32;

pub(crate) fn check_size(gpu: &Gpu, count: usize) -> Result<()> {
    let most_nodes = (Gpu::MOST_SUBMITS * gpu.flops_per_submit() / FLOPS_PER_PAIR).isqrt();
    if count as u64 <= most_nodes {
        return Ok(());
    }
    let what = format!("the number of nodes for exact repulsion on {} (the tree has no limit)", gpu.info().name);
    Err(Error::too_large(what, count as u64, most_nodes))
}

pub(crate) fn plan(nodes: &Nodes, stages: &mut Stages) -> Result<()> {
    let (count, pairs_per_submit) = (nodes.count as u64, nodes.context.gpu().flops_per_submit() / FLOPS_PER_PAIR);
    let partners = PARTNERS_PER_DISPATCH.min((pairs_per_submit / count.max(1) / TILE * TILE) as usize);
    let kernel = nodes.repulsive(kernel!("layout/exact"));
    for first in (0..nodes.count).step_by(partners) {
        let end = nodes.count.min(first + partners);
        let binder = nodes.dispatch(&kernel).param("first_partner", first as u32).param("end_partner", end as u32);
        let binder = binder.flops(FLOPS_PER_PAIR * count * (end - first) as u64);
        stages.add(LayoutStage::Exact, binder.groups(nodes.count.div_ceil(NODES_PER_GROUP))?);
    }
    Ok(())
}
