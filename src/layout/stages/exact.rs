//! K3: adds the repulsion between all pairs.

use bevy_ecs::prelude::*;

use super::components::ComponentBuffers;
use super::inputs::StageInputs;
use super::stage::LayoutStage::Exact;
use crate::gpu::{Gpu, Recording, kernel, shader};
use crate::schedule::Step;
use crate::{Error, Result};

/// This keeps a thread's loops far below the cap of software drivers.
const PARTNERS_PER_DISPATCH: usize = 1 << 16;
/// The same where a thread may loop over all of its nodes for each partner.
const PARTNERS_IN_SOFTWARE: usize = 1 << 9;
/// Those of a workgroup, or in software of a thread.
const NODES_TOGETHER: usize = 32;
/// `TILE` of `layout/stages/exact/tiles.wgsl`.
const TILE: u64 = 512;
const FLOPS_PER_PAIR: u64 = 32;

#[derive(Component, Clone)]
pub(crate) struct ExactRepulsion {
    /// A dispatch for each range of partners.
    add_pairs: Recording,
}

pub(crate) fn record_exact_repulsion(mut jobs: Query<(&ExactRepulsion, &mut Step)>) {
    for (repulsion, mut step) in &mut jobs {
        Exact.record(&repulsion.add_pairs, &mut step);
    }
}

impl ExactRepulsion {
    pub(super) fn new(inputs: StageInputs, components: Option<&ComponentBuffers>) -> Result<Self> {
        let (count, gpu) = (inputs.buffers.count, inputs.buffers.context.gpu());
        let pairs_per_submit = gpu.flops_per_submit() / FLOPS_PER_PAIR;
        let (kernel, most_partners, runs_per_group) = match gpu.takes_software_kernels() {
            true => (kernel!("layout/stages/exact/software"), PARTNERS_IN_SOFTWARE, 8),
            false => (kernel!("layout/stages/exact/tiles"), PARTNERS_PER_DISPATCH, 1),
        };
        let partners = most_partners.min((pairs_per_submit / count.max(1) as u64 / TILE * TILE) as usize);
        // Discs must go on pushing, or they would overlap.
        let labels = components.filter(|_| inputs.buffers.radius.is_none()).map(|components| &components.labels);
        let kernel = kernel.with(shader!("layout/stages/exact/pairs")).with(shader!("layout/lib/add_push"));
        let kernel = inputs.repulsive(kernel).constant("SPARES", labels.is_some());
        let add_range = |first: usize| {
            let end = count.min(first + partners);
            (inputs.dispatch(&kernel).bind_some("labels", labels))
                .param("first_partner", first as u32)
                .param("end_partner", end as u32)
                .flops(FLOPS_PER_PAIR * count as u64 * (end - first) as u64)
                .groups(count.div_ceil(NODES_TOGETHER * runs_per_group))
        };
        Ok(Self { add_pairs: (0..count).step_by(partners).map(add_range).collect::<Result<_>>()? })
    }
}

pub(crate) fn check_size(gpu: &Gpu, count: usize) -> Result<()> {
    let most_nodes = (Gpu::MOST_SUBMITS * gpu.flops_per_submit() / FLOPS_PER_PAIR).isqrt();
    if count as u64 <= most_nodes {
        return Ok(());
    }
    let what = format!("the number of nodes for exact repulsion on {} (the tree has no limit)", gpu.info().name);
    Err(Error::too_large(what, count as u64, most_nodes))
}
