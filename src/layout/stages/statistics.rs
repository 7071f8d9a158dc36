//! K1: the layout's centroid, extent and temperature, and whether it has settled.

use bevy_ecs::prelude::*;

use super::components::{ComponentBuffers, evenly};
use super::inputs::StageInputs;
use super::stage::LayoutStage::Stats;
use super::summaries::Summaries;
use crate::Result;
use crate::gpu::{Dispatch, kernel};
use crate::layout::buffers::stride;
use crate::layout::models::Model;
use crate::schedule::{Step, Steps};

/// With fewer nodes, the eye follows single ones, and iterations cost little.
const CROWD: usize = 2_000;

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
        Stats.record(&stats.begin_iteration, &mut step);
    }
}

impl LayoutStats {
    pub(super) fn new(summaries: &Summaries, components: Option<&ComponentBuffers>) -> Result<Self> {
        let StageInputs { buffers, model, .. } = summaries.inputs;
        let watched = match components {
            Some(components) => components.watched.clone(),
            None => buffers.context.upload(&evenly(buffers.count))?,
        };
        let anchors = buffers.context.zeroed::<f32>(watched.len() * stride(buffers.dim))?;
        let (steps, [settled_drift, wandering_drift]) = (model.settings.steps(), drifts(model));
        let statistics = |begins: bool| {
            let kernel =
                kernel!("layout/stages/statistics", "layout/lib/summary", "layout/lib/core", "layout/lib/settle");
            (summaries.dispatch(kernel.constant("BEGIN", begins).writes_control()))
                .bind("watched", &watched)
                .bind("anchors", &anchors)
                .param("may_settle", matches!(steps, Steps::AtMost(_)))
                .param("settled_drift", settled_drift)
                .param("wandering_drift", wandering_drift)
        };
        Ok(Self {
            begin_iteration: statistics(true).groups(1)?,
            measure: summaries.sum()?,
            report: statistics(false).even_when_done().groups(1)?,
        })
    }
}

/// How far nodes may move within a window of iterations, on average and as a share of the layout's size: in a layout
/// that is still, and in one that only wanders. See `layout/lib/settle.wgsl`.
fn drifts(model: &Model) -> [f32; 2] {
    if model.laws.integrator.relaxes() {
        return [model.laws.pull.law.relaxed_drift(), 0.0];
    }
    [0.003, if model.masses.len() >= CROWD { 0.025 } else { 0.0 }]
}
