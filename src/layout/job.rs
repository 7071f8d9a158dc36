//! What the phases of one layout job share, and the last of them.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use heck::ToKebabCase;
use parking_lot::Mutex;

use super::buffers::{LayoutBuffers, LayoutPositions};
use super::finish::Finish;
use super::level::{LayoutLevel, Level};
use super::models::{Loops, Model};
use super::output::{Layout, Origin};
use super::pivots::Pivots;
use super::stages::packing::Packing;
use super::stages::stress::PivotStress;
use super::stages::{Arcs, ComponentBuffers, Iteration, StageInputs, slots};
use super::steering::anchoring::Anchoring;
use super::steering::{LastPlaces, Steerable};
use super::tuning::Tuning;
use crate::gpu::Recording;
use crate::schedule::{DeviceArray, Plan, Planner, Readback, Steps};
use crate::{Error, Graph, Result};

/// The [`State`](crate::schedule::Algorithm::State) of every layout job.
pub struct LayoutPlan {
    pub(super) finish: Option<Finish>,
    /// The nodes that the graph has gained lately, while the layout had no rest.
    pub(super) growth: f32,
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
    options: Arc<dyn Any + Send + Sync>,
    graph: Graph,
    /// If the job had a layout and starts afresh.
    pub last_places: Option<LastPlaces>,
    /// The job's own graph.
    pub finest: Arc<Level>,
    /// The layout keeps its components apart, and packs them at the end.
    pub packs: bool,
    /// It is a number of the model's iterations, with no pass on the host to end it.
    is_plain: bool,
    pub origin: Origin,
    /// Those of the stress, once their hops have been found or carried over.
    pub pivots: OnceLock<Pivots>,
}

/// Where the model's own iteration gets its positions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum StartedFrom {
    Random,
    Given,
    Predecessor,
    Checkpoint,
    PivotMds,
    Multilevel,
}

impl LayoutJob {
    pub(super) fn new(planner: &Planner, model: Model, options: Arc<dyn Any + Send + Sync>) -> Result<Self> {
        let (finest, is_plain) = (Arc::new(Level::finest(planner, &model)?), model.settings.is_plain(planner));
        let (graph, packs) = (planner.graph()?.clone(), !is_plain && model.settings.pack);
        Ok(Self {
            packs,
            origin: Origin::new(&model),
            model,
            options,
            graph,
            last_places: None,
            finest,
            is_plain,
            pivots: OnceLock::new(),
        })
    }

    /// An empty phase of the start.
    pub(super) fn start_phase(&self) -> Plan<LayoutPlan> {
        self.phase(LayoutPlan { finish: None, growth: 0.0 }).preparatory()
    }

    fn phase(&self, state: LayoutPlan) -> Plan<LayoutPlan> {
        let positions =
            LayoutPositions { buffer: self.finest.positions.clone(), dim: self.model.dim(), graph: self.graph.clone() };
        Plan::new(state).expose("layout", &positions.buffer).insert(positions)
    }

    /// What lets a phase follow the options and the anchors. `of_phase` makes its model from the job's.
    pub(super) fn tuning(&self, of_phase: impl Fn(&Model) -> Model + Send + Sync + 'static) -> (Tuning, Anchoring) {
        let (options, model) = (self.options.clone(), Arc::new(Mutex::new(self.model.clone())));
        (Tuning { options, model, of_phase: Arc::new(of_phase), heat: None }, Anchoring::default())
    }

    /// The model's own iteration, which can be steered. `placing` leaves the start in the finest level's positions.
    pub(super) fn last_phase(
        &self,
        planner: &Planner,
        placing: Recording,
        start: StartedFrom,
    ) -> Result<Plan<LayoutPlan>> {
        let components = self.finest.components().filter(|_| self.packs);
        let components = components.map(|components| ComponentBuffers::upload(planner, components)).transpose()?;
        self.iterate(planner, start, components, 0.0, |_, _| Ok(placing))
    }

    /// The same, going on from an earlier layout. `carry` gives the work that fills the state and the published
    /// positions from that, and `force` with `previous` in node order. `carry_pivots` follows the search for components.
    pub(super) fn resumed_phase(
        &self,
        planner: &Planner,
        start: StartedFrom,
        growth: f32,
        carry: impl FnOnce(&LayoutBuffers) -> Result<Recording>,
        carry_pivots: impl FnOnce(&LayoutBuffers, Option<&ComponentBuffers>) -> Result<Recording>,
    ) -> Result<Plan<LayoutPlan>> {
        let (components, finding) =
            self.packs.then(|| ComponentBuffers::find(planner, &self.finest.rows)).transpose()?.unzip();
        self.iterate(planner, start, components, growth, |buffers, components| {
            let mut work = carry(buffers)?;
            work.append(&finding.unwrap_or_default());
            work.append(&carry_pivots(buffers, components)?);
            Ok(work)
        })
    }

    fn iterate(
        &self,
        planner: &Planner,
        start: StartedFrom,
        components: Option<ComponentBuffers>,
        growth: f32,
        placing: impl FnOnce(&LayoutBuffers, Option<&ComponentBuffers>) -> Result<Recording>,
    ) -> Result<Plan<LayoutPlan>> {
        let (model, level) = (&self.model, &self.finest);
        let warm = !matches!(start, StartedFrom::Random | StartedFrom::Given);
        let is_resumed = matches!(start, StartedFrom::Predecessor | StartedFrom::Checkpoint);
        let buffers = &LayoutBuffers::new(planner, model, level.positions.clone(), warm)?;
        let arcs = Arcs::new(StageInputs { buffers, model, level })?;
        let iteration = Iteration::new(planner, &arcs, components.as_ref())?;
        let packing = components.as_ref().map(|components| Packing::new(arcs.inputs, components)).transpose()?;
        let (stats, trace, repulsion) = (&iteration.stats, &iteration.speed.trace, iteration.repulsion);
        let (steps, publish) = match buffers.count {
            0 => (Steps::Exactly(0), Recording::default()),
            _ => (model.settings.steps(), [slots::publish(buffers)?, stats.report.clone()].into_iter().collect()),
        };
        // A plan that is soon replaced never comes to its first renumbering.
        let load = iteration.load_by_place.clone().filter(|_| is_resumed);
        let placing = placing(buffers, components.as_ref())?;
        let (tuning, anchoring) = self.tuning(Model::clone);
        let finish = Finish {
            model: tuning.model.clone(),
            buffers: buffers.clone(),
            measure: stats.measure.clone(),
            trace: trace.clone(),
            labels: components.map(|components| components.labels),
            component_count: (self.packs && !is_resumed).then(|| level.components().map_or(1, |all| all.sizes.len())),
            has_own_force: iteration.balance.has_own_force.clone(),
            pivots: self.pivots.get().cloned(),
            separates: !self.is_plain,
            repulsion,
        };
        let labels = finish.labels.clone();
        let plan = (self.phase(LayoutPlan { finish: Some(finish), growth }))
            .insert((LayoutLevel { level: level.clone(), is_starting: false, force_scale: 1.0 }, tuning, anchoring))
            .insert(Steerable::new(buffers, self.last_places.clone(), is_resumed)?)
            .insert(Loops::find(planner)?)
            .setup(placing)
            .setup(buffers.share_mass(planner)?)
            .setup(load.map_or_else(|| slots::load(&arcs, level.rows.tier_order()), Ok)?)
            .setup(stats.measure.clone())
            .steps(steps)
            .publish(publish)
            .read(&buffers.published)
            .read(&buffers.state)
            .read(&buffers.pins)
            .read(&buffers.ties)
            .read(trace)
            .provide(DeviceArray::new(buffers.published.clone(), buffers.dim)?)
            .amend(LayoutPlan::amend)
            .keep_checkpoints()
            .note("start", format!("{start:?}").to_kebab_case())
            .note("repulsion", format!("{repulsion:?}").to_lowercase())
            .note("rows of 256, 32, 8 and 1 lanes", format!("{:?}", level.tier_sizes(planner.gpu())));
        let plan = PivotStress::insert_into(PivotStress::new(arcs.inputs, self.pivots.get())?, plan);
        let plan = self.pivots.get().into_iter().fold(plan, |plan, pivots| {
            pivots
                .reads()
                .into_iter()
                .fold(plan, Plan::read)
                .expose("pivots", &pivots.nodes)
                .expose("hops", &pivots.hops)
        });
        let plan = match labels.zip(packing) {
            Some((labels, packing)) => {
                plan.read(&labels).read(&buffers.packed_sizes).publish(packing.publish.clone()).insert(packing)
            }
            None => plan,
        };
        let plan = model.edges.rule().into_iter().fold(plan, Plan::insert);
        let plan = iteration.exposed.iter().fold(plan, |plan, (name, buffer)| plan.expose(name, buffer));
        Ok(iteration.insert_into(plan))
    }
}
