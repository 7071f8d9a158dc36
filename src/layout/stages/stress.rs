//! K6: adds the stress to the pivots, for a model that has it.

use bevy_ecs::prelude::*;

use super::inputs::StageInputs;
use super::stage::LayoutStage::Stress;
use crate::Result;
use crate::gpu::{Kernel, Recording, kernel, shader};
use crate::layout::level::Level;
use crate::layout::pivots::{MOST_PIVOTS, Pivots};
use crate::schedule::{Plan, Step};

/// Enough workgroups to fill a large GPU, and few enough for one to add up their sums.
const MOST_GROUPS: usize = 1024;
/// The first round finds the length of a hop, and the others the force and the torque that it leaves.
const FITTING_ROUNDS: usize = 3;
const PATIENCE: f32 = 0.008;

#[derive(Component, Clone)]
pub(crate) struct PivotStress {
    add_springs: Recording,
    /// Fits the stress to positions that were set by other means than a move.
    pub measure: Recording,
}

pub(crate) fn record_stress(mut jobs: Query<(&PivotStress, &mut Step)>) {
    for (stress, mut step) in &mut jobs {
        Stress.record(&stress.add_springs, &mut step);
    }
}

impl PivotStress {
    /// None if the model has no stress.
    pub(in crate::layout) fn new(inputs: StageInputs, pivots: Option<&Pivots>) -> Result<Option<Self>> {
        let StageInputs { buffers, model, level } = inputs;
        let Some(pivots) = model.laws.stress.and(pivots) else { return Ok(None) };
        let (context, groups) = (&buffers.context, buffers.count.div_ceil(256).min(MOST_GROUPS));
        let (fit, sums) = (context.zeroed::<[f32; 4]>(3 + MOST_PIVOTS)?, context.zeroed::<[f32; 12]>(groups)?);
        let dispatch = |kernel: Kernel| {
            let kernel = kernel.with(shader!("layout/stages/stress/fit")).with(shader!("lib/workgroup_reduce"));
            (inputs.dispatch(&buffers.spatial(kernel)).bind("fit", &fit).bind("sums", &sums))
                .param("groups", groups as u32)
        };
        let clusters = context.upload(&clusters_of(level, &pivots.nodes))?;
        let members = level.finer.is_some().then(|| context.upload(&members_of(level))).transpose()?;
        let round = |applies: bool| {
            let refit = dispatch(kernel!("layout/stages/stress/refit").writes_control())
                .bind("pivots", &clusters)
                .param("pivot_count", pivots.nodes.len() as u32)
                .param("watches", applies)
                .param("patience", PATIENCE)
                .groups(1)?;
            let springs = kernel!("layout/stages/stress/springs").constant("OF_CLUSTERS", members.is_some());
            let springs = (dispatch(springs).param("pivot_share", 1.0 / pivots.nodes.len().max(1) as f32))
                .bind("hops", &pivots.hops)
                .bind_some("members", members.as_ref())
                .param("octets", pivots.octets as u32)
                .param("applies", applies);
            springs.groups(groups).map(|springs| [refit, springs])
        };
        let measure = std::iter::repeat_n(round(false)?, FITTING_ROUNDS).flatten().collect();
        Ok(Some(Self { add_springs: round(true)?.into_iter().collect(), measure }))
    }

    /// It belongs after the setup that places the nodes.
    pub(in crate::layout) fn insert_into<S: Send + Sync + 'static>(stress: Option<Self>, plan: Plan<S>) -> Plan<S> {
        stress.into_iter().fold(plan, |plan, stress| plan.setup(stress.measure.clone()).insert(stress))
    }
}

/// The node of `level` that stands for each of the graph's `nodes`.
fn clusters_of(level: &Level, nodes: &[u32]) -> Vec<u32> {
    let steps: Vec<_> = level.finer_levels().collect();
    let cluster = |&node: &u32| steps.iter().rev().fold(node, |node, finer| finer.host_parents[node as usize]);
    nodes.iter().map(cluster).collect()
}

/// A node of the graph for each node of `level`.
fn members_of(level: &Level) -> Vec<u32> {
    let own = (0..level.count() as u32).collect();
    level.finer_levels().fold(own, |members: Vec<u32>, finer| {
        members.into_iter().map(|member| finer.heaviest[member as usize]).collect()
    })
}
