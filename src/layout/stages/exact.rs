//! K3: adds the repulsion between all pairs.

use bevy_ecs::prelude::*;
use wgpu::DeviceType;

use super::components::ComponentBuffers;
use super::inputs::StageInputs;
use super::stage::LayoutStage::Exact;
use crate::gpu::{Gpu, Recording, kernel};
use crate::schedule::Step;
use crate::{Error, Result};

/// This keeps a thread's loops far below the cap of software drivers.
const PARTNERS_PER_DISPATCH: usize = 1 << 16;
/// The threads of a workgroup that have different nodes.
const SLICE_THREADS: usize = 32;
/// `TILE` of `layout/stages/exact.wgsl`.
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
        let partners = PARTNERS_PER_DISPATCH.min((pairs_per_submit / count.max(1) as u64 / TILE * TILE) as usize);
        // Discs must go on pushing, or they would overlap.
        let labels = components.filter(|_| inputs.buffers.radius.is_none()).map(|components| &components.labels);
        let kernel = inputs.repulsive(kernel!("layout/stages/exact")).constant("SPARES", labels.is_some());
        let held = nodes_per_thread(gpu, inputs.buffers.radius.is_some());
        let kernel = kernel.constant("HELD", held as u32);
        let add_range = |first: usize| {
            let end = count.min(first + partners);
            (inputs.dispatch(&kernel).bind_some("labels", labels))
                .param("first_partner", first as u32)
                .param("end_partner", end as u32)
                .flops(FLOPS_PER_PAIR * count as u64 * (end - first) as u64)
                .groups(count.div_ceil(SLICE_THREADS * held))
        };
        Ok(Self { add_pairs: (0..count).step_by(partners).map(add_range).collect::<Result<_>>()? })
    }
}

/// A software driver takes far longer to read a partner than to apply it. A GPU gains more from many workgroups.
fn nodes_per_thread(gpu: &Gpu, has_radii: bool) -> usize {
    match gpu.info().device_type {
        // The sums of a fourth would leave them no workgroup memory.
        DeviceType::Cpu if has_radii => 3,
        DeviceType::Cpu => 4,
        _ => 1,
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
