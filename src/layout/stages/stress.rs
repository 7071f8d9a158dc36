//! K6: adds the stress to the pivots, for a model that has it.

use bevy_ecs::prelude::*;

use super::inputs::StageInputs;
use super::stage::LayoutStage::Stress;
use crate::Result;
use crate::gpu::{Kernel, Recording, kernel, shader};
use crate::layout::level::Level;
use crate::layout::pivots::{MOST_PIVOTS, Pivots};
use crate::memory::tabulate;
use crate::schedule::{Plan, Step};

/// The first round finds the length of a hop, and the others the force, the torque and the virial that it leaves.
const FITTING_ROUNDS: usize = 3;
/// The hops that a search advances in each iteration of a layout that goes on from another.
const SEARCH_ROUNDS: usize = 2;
/// As in `layout/stages/stress/springs.wgsl`.
const NO_MEMBER: u32 = u32::MAX;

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
        let (context, groups) = (&buffers.context, inputs.summing_groups());
        let (fit, sums) = (context.zeroed::<[f32; 4]>(4 + MOST_PIVOTS)?, context.zeroed::<[f32; 12]>(groups)?);
        let dispatch = |kernel: Kernel| {
            let kernel = inputs.summing(kernel.with(shader!("layout/stages/stress/fit")));
            (pivots.bind(inputs.dispatch(&kernel)).bind("fit", &fit).bind("sums", &sums)).param("groups", groups as u32)
        };
        let drawn = pivots.drawn.as_deref().filter(|_| level.finer.is_some() || has_many_outside(level));
        let clusters = drawn.map(|drawn| context.upload(&clusters_of(level, drawn))).transpose()?;
        let members = drawn.map(|_| context.upload(&members_of(level))).transpose()?;
        let round = |applies: bool| {
            let refit = dispatch(kernel!("layout/stages/stress/refit").writes_control());
            let refit = refit.bind_some("pivots", clusters.as_ref()).param("watches", applies);
            let refit = refit.param("hastens", !model.laws.integrator.relaxes());
            let springs = dispatch(kernel!("layout/stages/stress/springs").constant("HAS_MEMBERS", members.is_some()));
            let springs = springs.bind_some("members", members.as_ref()).param("applies", applies);
            [refit.groups(1), springs.groups(groups)].into_iter().collect::<Result<Recording>>()
        };
        let (mut add_springs, mut measure, fitting) = (round(true)?, Recording::default(), round(false)?);
        (0..FITTING_ROUNDS).for_each(|_| measure.append(&fitting));
        if pivots.drawn.is_none() {
            let search = pivots.round(context, &level.rows, false)?;
            (0..SEARCH_ROUNDS).for_each(|_| add_springs.append(&search));
        }
        Ok(Some(Self { add_springs, measure }))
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

/// Whether it pays to tell the kernel which nodes are outside the largest component, and so have no hops.
fn has_many_outside(level: &Level) -> bool {
    level.components().is_some_and(|components| 8 * (level.count() - components.sizes[0] as usize) >= level.count())
}

/// A node of the graph for each node of `level` that is in the largest component, and `NO_MEMBER` for the others.
fn members_of(level: &Level) -> Vec<u32> {
    tabulate(level.count(), |node| match level.components().is_some_and(|all| all.labels[node] > 0) {
        true => NO_MEMBER,
        false => level.finer_levels().fold(node as u32, |member, finer| finer.heaviest[member as usize]),
    })
}
