//! K1: the layout's centroid, extent and temperature, and whether it has settled.

use bevy_ecs::prelude::*;

use super::inputs::StageInputs;
use super::stage::LayoutStage::Stats;
use super::summaries::Summaries;
use crate::Result;
use crate::gpu::{Dispatch, kernel};
use crate::graph::ComponentLabels;
use crate::layout::buffers::stride;
use crate::layout::laws::Integrator;
use crate::layout::models::Model;
use crate::schedule::{Step, Steps};

/// `WATCHED` of `layout/lib/settle.wgsl`.
const WATCHED: usize = 1024;
/// With fewer nodes, the eye follows single ones, and iterations cost little.
const CROWD: usize = 2_000;
const SETTLED_DRIFT: f32 = 0.012;

#[derive(Component, Clone)]
pub(crate) struct LayoutStats {
    begin_iteration: Dispatch,
    /// Outside an iteration, sums the positions after they were set by other means than a move.
    pub measure: Dispatch,
    /// Outside an iteration, brings the statistics up to date with the last sums.
    pub report: Dispatch,
}

pub(crate) fn record_statistics(mut jobs: Query<(&LayoutStats, &mut Step)>) {
    for (stats, mut step) in &mut jobs {
        step.append(&Stats.of(&stats.begin_iteration));
    }
}

impl LayoutStats {
    pub(super) fn new(summaries: &Summaries, components: Option<&ComponentLabels>, start_side: f32) -> Result<Self> {
        let StageInputs { buffers, model, .. } = summaries.inputs;
        let watched = buffers.context.upload(&watched(buffers.count, components))?;
        let anchors = buffers.context.zeroed::<f32>(WATCHED * stride(buffers.dim))?;
        let (steps, [settled_drift, wandering_drift]) = (model.settings.steps(), drifts(model));
        let cooling_steps = if matches!(model.laws.integrator, Integrator::LinearCooling) { steps.count() } else { 0 };
        let statistics = |begins: bool| {
            let kernel =
                kernel!("layout/stages/statistics", "layout/lib/summary", "layout/lib/core", "layout/lib/settle");
            (summaries.dispatch(kernel.constant("BEGIN", begins).writes_control()))
                .bind("watched", &watched)
                .bind("anchors", &anchors)
                .param("may_settle", matches!(steps, Steps::AtMost(_)))
                .param("settled_drift", settled_drift)
                .param("wandering_drift", wandering_drift)
                .param("start_side", start_side)
                .param("warm_temperature", model.laws.unit)
                .param("cooling_steps", cooling_steps)
        };
        Ok(Self {
            begin_iteration: statistics(true).groups(1)?,
            measure: summaries.sum()?,
            report: statistics(false).even_when_done().groups(1)?,
        })
    }
}

/// The nodes whose drift tells whether the layout has settled. Lone nodes that are held in place would tell nothing,
/// so they are all of the largest component.
fn watched(count: usize, components: Option<&ComponentLabels>) -> Vec<u32> {
    let Some(components) = components else {
        return (0..WATCHED).map(|sample| (sample * count / WATCHED) as u32).collect();
    };
    let members: Vec<u32> = (0..count as u32).filter(|&node| components.labels[node as usize] == 0).collect();
    (0..WATCHED).map(|sample| members.get(sample * members.len() / WATCHED).copied().unwrap_or(0)).collect()
}

/// How far nodes may move within a window of iterations, on average and as a share of the layout's size: in a layout
/// that is still, and in one that only wanders. See `layout/lib/settle.wgsl`.
fn drifts(model: &Model) -> [f32; 2] {
    if model.laws.integrator.relaxes() {
        return [model.laws.pull.law.relaxed_drift(), 0.0];
    }
    if model.laws.has_soft_push() {
        return [SETTLED_DRIFT, 0.0];
    }
    [0.003, if model.masses.len() >= CROWD { 0.025 } else { 0.0 }]
}
