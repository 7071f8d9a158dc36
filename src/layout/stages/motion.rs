//! K1, K4 and K5: the statistics, the speed and the move, which hand sums round from one iteration to the next.

use crate::Result;
use crate::gpu::{Binder, Buffer, Dispatch, Kernel, kernel};
use crate::graph::ComponentLabels;
use crate::layout::models::model::{Model, Motion, Pull};
use crate::layout::nodes::{Nodes, stride};
use crate::layout::stages::stage::Stages;
use crate::layout::{LayoutStage, SpeedRecord};
use crate::schedule::Steps;

/// Enough workgroups to fill a large GPU, and few enough for one to add up their sums.
const MOST_GROUPS: usize = 1024;
/// `WATCHED` of `layout/lib/settle.wgsl`.
const WATCHED: usize = 1024;
/// With fewer nodes, the eye follows single ones, and iterations cost little.
const CROWD: usize = 2_000;
const LONGEST_TRACE: usize = 1 << 14;

/// The dispatches that run outside an iteration.
pub(crate) struct Gauges {
    /// Sums the positions as they are, after they were set from outside.
    pub measure: Dispatch,
    /// Brings the statistics up to date with the last move.
    pub report: Dispatch,
    pub trace: Buffer<SpeedRecord>,
}

struct Mover<'a> {
    nodes: &'a Nodes,
    model: &'a Model,
    groups: usize,
    summaries: Buffer<[f32; 12]>,
    watched: Buffer<u32>,
}

pub(crate) fn plan(
    nodes: &Nodes,
    model: &Model,
    parts: Option<&ComponentLabels>,
    start_side: f32,
    stages: &mut Stages,
) -> Result<Gauges> {
    let groups = nodes.count.div_ceil(256).min(MOST_GROUPS);
    let watched = nodes.context.upload(&watched(nodes.count, parts))?;
    let mover = Mover { nodes, model, groups, watched, summaries: nodes.context.zeroed(groups + 1)? };
    let (code, drag, time_step) = match model.motion {
        Motion::Swing { .. } => (0, 0.0, 0.0),
        Motion::AdaptiveCooling => (1, 0.0, 0.0),
        Motion::LinearCooling => (2, 0.0, 0.0),
        Motion::Inertia { drag, time_step } => (3, drag, time_step),
        Motion::Relax => (4, 0.0, 0.0),
    };
    let moving = |code: u32| {
        let kernel = kernel!("layout/move", "layout/lib/summary", "layout/lib/pins", "lib/hash");
        mover
            .dispatch(kernel.constant("MOTION", code))
            .param("drag", drag)
            .param("time_step", time_step)
            .param("spacing", model.spacing())
    };
    stages.add(LayoutStage::Stats, mover.statistics(true, start_side)?.groups(1)?);
    let trace = mover.plan_speed(stages)?;
    stages.add(LayoutStage::Move, moving(code).groups(groups)?);
    let report = mover.statistics(false, start_side)?.even_when_done().groups(1)?;
    Ok(Gauges { measure: moving(u32::MAX).even_when_done().groups(groups)?, report, trace })
}

/// The nodes whose drift tells whether the layout has settled. Lone nodes that are held in place would tell nothing,
/// so they are all of the largest component.
fn watched(count: usize, parts: Option<&ComponentLabels>) -> Vec<u32> {
    let Some(parts) = parts else { return (0..WATCHED).map(|sample| (sample * count / WATCHED) as u32).collect() };
    let members: Vec<u32> = (0..count as u32).filter(|&node| parts.labels[node as usize] == 0).collect();
    (0..WATCHED).map(|sample| members.get(sample * members.len() / WATCHED).copied().unwrap_or(0)).collect()
}

impl Mover<'_> {
    fn dispatch(&self, kernel: Kernel) -> Binder<'_> {
        (self.nodes.dispatch(&self.nodes.spatial(kernel.with(crate::gpu::shader!("lib/workgroup_reduce")))))
            .bind("summaries", &self.summaries)
            .param("groups", self.groups as u32)
            .param("networkx", matches!(self.model.motion, Motion::Swing { networkx: true, .. }))
            .param("prevent_overlap", self.nodes.radius.is_some())
    }

    fn statistics(&self, begin: bool, start_side: f32) -> Result<Binder<'_>> {
        let kernel = kernel!("layout/statistics", "layout/lib/summary", "layout/lib/core", "layout/lib/settle");
        let (steps, [settled_drift, wandering_drift]) = (self.model.settings.steps(), self.drifts());
        let cooling_steps = if matches!(self.model.motion, Motion::LinearCooling) { steps.count() } else { 0 };
        Ok((self.dispatch(kernel.constant("BEGIN", begin).writes_control()))
            .bind("watched", &self.watched)
            .bind("anchors", &self.nodes.context.zeroed::<f32>(WATCHED * stride(self.nodes.dim))?)
            .param("may_settle", matches!(steps, Steps::AtMost(_)))
            .param("settled_drift", settled_drift)
            .param("wandering_drift", wandering_drift)
            .param("start_side", start_side)
            .param("warm_temperature", self.model.unit)
            .param("cooling_steps", cooling_steps))
    }

    /// How far nodes may move within a window of iterations, on average and as a share of the layout's size: in a
    /// layout that is still, and in one that only wanders. See `layout/lib/settle.wgsl`.
    fn drifts(&self) -> [f32; 2] {
        match (self.model.motion, self.model.pull) {
            // What is left after that bends a mesh at its rim, and gains the picture nothing.
            (Motion::Relax, Pull::Quadratic) => [0.04, 0.0],
            (Motion::Relax, _) => [0.008, 0.0],
            _ => [0.003, if self.nodes.count >= CROWD { 0.025 } else { 0.0 }],
        }
    }

    /// Returns the trace, which is empty for a model with no speed.
    fn plan_speed(&self, stages: &mut Stages) -> Result<Buffer<SpeedRecord>> {
        let context = &self.nodes.context;
        let Motion::Swing { tolerance, .. } = self.model.motion else { return context.zeroed(0) };
        let (swings, trace) = (context.zeroed::<[f32; 2]>(self.groups)?, context.zeroed(LONGEST_TRACE)?);
        let swing = self.dispatch(kernel!("layout/swing", "layout/lib/pins")).bind("swings", &swings);
        let speed = self.dispatch(kernel!("layout/speed")).bind("swings", &swings).bind("trace", &trace);
        stages.add(LayoutStage::Speed, swing.groups(self.groups)?);
        stages.add(
            LayoutStage::Speed,
            speed.param("tolerance", tolerance).param("trace_length", LONGEST_TRACE as u32).groups(1)?,
        );
        stages.expose("trace", &trace);
        Ok(trace)
    }
}
