//! What the phases of one layout job share, and the last of them.

use std::sync::{Arc, OnceLock};

use heck::ToKebabCase;

use super::buffers::{LayoutBuffers, LayoutPositions};
use super::finish::Finish;
use super::level::{LayoutLevel, Level};
use super::models::Model;
use super::output::{Layout, Origin};
use super::pivots::Pivots;
use super::stages::stress::PivotStress;
use super::stages::{Arcs, Iteration, StageInputs, slots};
use super::steering::Steerable;
use crate::gpu::Recording;
use crate::schedule::{DeviceArray, Plan, Planner, Readback, Steps};
use crate::{Error, Graph, Result};

/// The [`State`](crate::schedule::Algorithm::State) of every layout job.
pub struct LayoutPlan {
    finish: Option<Finish>,
}

impl LayoutPlan {
    /// Whether the job is still computing its start. It then exposes only the buffer `layout` by name.
    pub fn is_starting(&self) -> bool {
        self.finish.is_none()
    }

    fn amend(&self, readback: &Readback) -> Result<Option<Recording>> {
        self.finish.as_ref().map_or(Ok(None), |finish| finish.amend(readback))
    }

    pub(super) fn output(&self, readback: &Readback) -> Result<Layout> {
        self.finish.as_ref().ok_or_else(|| Error::NotLoaded("the layout is still starting".into()))?.output(readback)
    }
}

pub(super) struct LayoutJob {
    pub model: Model,
    graph: Graph,
    /// The job's own graph.
    pub finest: Arc<Level>,
    /// The layout keeps its components apart, and packs them at the end.
    pub packs: bool,
    /// It is a number of the model's iterations, with no pass on the host to end it.
    is_plain: bool,
    pub origin: Origin,
    /// Those of the stress, once their hops have been found.
    pub pivots: OnceLock<Pivots>,
}

/// Where the model's own iteration gets its positions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum StartedFrom {
    Random,
    Given,
    Checkpoint,
    PivotMds,
    Multilevel,
}

impl LayoutJob {
    pub(super) fn new(planner: &Planner, model: Model) -> Result<Self> {
        let (finest, is_plain) = (Arc::new(Level::finest(planner, &model)?), model.settings.is_plain(planner));
        let (graph, packs) = (planner.graph()?.clone(), !is_plain && model.settings.pack);
        Ok(Self { packs, origin: Origin::new(&model), model, graph, finest, is_plain, pivots: OnceLock::new() })
    }

    /// An empty phase of the start.
    pub(super) fn start_phase(&self) -> Plan<LayoutPlan> {
        self.phase(None).preparatory()
    }

    fn phase(&self, finish: Option<Finish>) -> Plan<LayoutPlan> {
        let positions =
            LayoutPositions { buffer: self.finest.positions.clone(), dim: self.model.dim(), graph: self.graph.clone() };
        Plan::new(LayoutPlan { finish }).expose("layout", &positions.buffer).insert(positions)
    }

    /// The model's own iteration, which can be steered. `placing` leaves the start in the finest level's positions.
    pub(super) fn last_phase(
        &self,
        planner: &Planner,
        placing: Recording,
        start: StartedFrom,
    ) -> Result<Plan<LayoutPlan>> {
        let (model, level) = (&self.model, &self.finest);
        let components = level.components.get().cloned().filter(|_| self.packs);
        let warm = !matches!(start, StartedFrom::Random | StartedFrom::Given);
        let buffers = &LayoutBuffers::new(planner, model, level.positions.clone(), warm)?;
        let arcs = Arcs::new(StageInputs { buffers, model, level })?;
        let iteration = Iteration::new(planner, &arcs, components.as_deref(), self.origin.side)?;
        let (stats, trace, repulsion) = (&iteration.stats, &iteration.speed.trace, iteration.repulsion);
        let (steps, publish) = match buffers.count {
            0 => (Steps::Exactly(0), Recording::default()),
            _ => (model.settings.steps(), [slots::publish(buffers)?, stats.report.clone()].into_iter().collect()),
        };
        let finish = Finish {
            model: model.clone(),
            buffers: buffers.clone(),
            measure: stats.measure.clone(),
            trace: trace.clone(),
            components,
            separates: !self.is_plain,
            repulsion,
            origin: self.origin,
        };
        let plan = (self.phase(Some(finish)))
            .insert(LayoutLevel { level: level.clone(), is_starting: false, force_scale: 1.0 })
            .insert(Steerable::new(planner, buffers, self.origin, start == StartedFrom::Checkpoint)?)
            .setup(placing)
            .setup(buffers.share_mass(planner)?)
            .setup(slots::load(&arcs, level.rows.tier_order())?)
            .setup(stats.measure.clone())
            .steps(steps)
            .publish(publish)
            .read(&buffers.published)
            .read(&buffers.state)
            .read(&buffers.pins)
            .read(trace)
            .provide(DeviceArray::new(buffers.published.clone(), buffers.dim)?)
            .amend(LayoutPlan::amend)
            .keep_checkpoints()
            .note("start", format!("{start:?}").to_kebab_case())
            .note("repulsion", format!("{repulsion:?}").to_lowercase())
            .note("rows of 256, 32, 8 and 1 lanes", format!("{:?}", level.tier_sizes()));
        let plan = PivotStress::insert_into(PivotStress::new(arcs.inputs, self.pivots.get())?, plan);
        let plan = iteration.exposed.iter().fold(plan, |plan, (name, buffer)| plan.expose(name, buffer));
        Ok(iteration.insert_into(plan))
    }
}
