//! A layout job's phases: those that compute its start, and then the model's own iteration.

use std::sync::Arc;

use crate::gpu::Recording;
use crate::layout::finish::last_pass::Finish;
use crate::layout::level::Level;
use crate::layout::models::model::{Model, Scale};
use crate::layout::nodes::Nodes;
use crate::layout::stages::forces::Forces;
use crate::layout::stages::motion::Gauges;
use crate::layout::stages::stage::Stages;
use crate::layout::start::{self, Beginning};
use crate::layout::{Layout, Repulsion, stages::exact, stages::renumber, steering};
use crate::schedule::{DeviceArray, Plan, Planner, Readback, Steps};
use crate::{Error, Graph, Result};

/// The [`State`](crate::schedule::Algorithm::State) of every layout job.
pub struct LayoutPlan {
    node_count: usize,
    dim: usize,
    phase: Phase,
}

pub(crate) type LayoutPhase = Result<Plan<LayoutPlan>>;

enum Phase {
    /// A part of the start, and what follows it.
    Starting(Box<dyn Fn(&Readback, &Planner) -> LayoutPhase + Send + Sync>),
    Iterating(Box<Iteration>),
}

/// The last phase, which runs the model's stages and can be steered.
pub(crate) struct Iteration {
    pub graph: Graph,
    pub nodes: Nodes,
    pub stages: Stages,
    pub gauges: Gauges,
    pub repulsion: Repulsion,
    pub scale: Scale,
    finish: Finish,
}

impl LayoutPlan {
    /// The number of nodes, and so of slots.
    pub fn node_count(&self) -> usize {
        self.node_count
    }

    /// 2 or 3. The exposed vectors are arrays of `vec2f` or of `vec3f`.
    pub fn dim(&self) -> usize {
        self.dim
    }

    /// Whether the job is still computing its start. It then runs no stages, and exposes only the buffer `layout`.
    pub fn is_starting(&self) -> bool {
        self.iteration().is_none()
    }

    pub(crate) fn iteration(&self) -> Option<&Iteration> {
        if let Phase::Iterating(iteration) = &self.phase { Some(iteration) } else { None }
    }

    pub(crate) fn next(&self, readback: &Readback, planner: &Planner) -> Result<Option<Plan<Self>>> {
        if let Phase::Starting(next) = &self.phase { next(readback, planner).map(Some) } else { Ok(None) }
    }

    pub(crate) fn amend(&self, readback: &Readback) -> Result<Option<Recording>> {
        self.iteration().map_or(Ok(None), |last| last.finish.plan(&last.nodes, &last.gauges, readback))
    }

    pub(crate) fn output(&self, readback: &Readback) -> Result<Layout> {
        let iteration = self.iteration().ok_or_else(|| Error::NotLoaded("the layout is still starting".into()))?;
        Layout::read(iteration, readback)
    }
}

/// What all phases of one job share.
pub(crate) struct Task {
    pub model: Model,
    /// The job's own graph.
    pub finest: Arc<Level>,
    /// The side of a random start.
    side: f32,
    /// The layout keeps its components apart, and packs them at the end.
    packs: bool,
    /// It ends with the host's pass, and is more than a number of the model's iterations.
    finishes: bool,
}

pub(crate) fn plan(planner: &Planner, model: Model) -> LayoutPhase {
    let graph = planner.graph()?;
    if model.settings.repulsion == Repulsion::Exact {
        exact::check_size(planner.gpu(), graph.node_count())?;
    }
    let side = model.balanced_side();
    let beginning = start::choose(planner, &model, side)?;
    let settings = model.settings;
    let finishes = !settings.is_plain(planner);
    let packs = finishes && settings.pack;
    let finest = Arc::new(Level::finest(planner, &model)?);
    if packs && !matches!(beginning, Beginning::Computed(_)) {
        finest.find_parts(graph, &model);
    }
    let task = Arc::new(Task { model, finest, side, packs, finishes });
    match beginning {
        Beginning::Computed(method) => start::compute(planner, &task, method),
        Beginning::Random(mut positions) => {
            task.finest.spread(&mut positions, &task.model);
            task.iterate(planner, task.finest.write(planner, &positions)?, "random", false)
        }
        Beginning::Given(positions) => task.iterate(planner, task.finest.write(planner, &positions)?, "given", false),
        Beginning::Resumed(positions) => {
            task.iterate(planner, task.finest.write(planner, &positions)?, "checkpoint", true)
        }
    }
}

impl Task {
    /// An empty phase of the start, which `next` follows.
    pub(crate) fn starting(
        &self,
        next: impl Fn(&Readback, &Planner) -> LayoutPhase + Send + Sync + 'static,
    ) -> Plan<LayoutPlan> {
        self.phase(Phase::Starting(Box::new(next))).preparatory()
    }

    fn phase(&self, phase: Phase) -> Plan<LayoutPlan> {
        let plan = LayoutPlan { node_count: self.finest.count(), dim: self.model.dim(), phase };
        Plan::new(plan).expose("layout", &self.finest.positions)
    }

    /// The last phase. `placing` leaves the start in the finest level's positions, which are `warm` if they are a
    /// layout already.
    pub(crate) fn iterate(&self, planner: &Planner, placing: Recording, start: &str, warm: bool) -> LayoutPhase {
        let (model, level) = (&self.model, &self.finest);
        let parts = level.parts.get().cloned().filter(|_| self.packs);
        let nodes = Nodes::new(planner, model, level.positions.clone(), warm)?;
        let weighing = nodes.share_mass(planner)?;
        let Forces { mut stages, gauges, repulsion, load, .. } =
            Forces::new(planner, &nodes, model, level, parts.as_deref(), self.side)?;
        planner.prepare(&steering::kernel(&nodes))?;
        for (name, buffer) in [("position", &nodes.position), ("force", &nodes.force), ("previous", &nodes.previous)] {
            stages.expose(name, buffer);
        }
        stages.expose("mass", &nodes.mass.by_slot);
        stages.expose("node", &nodes.node);

        let (steps, publish) = match nodes.count {
            0 => (Steps::Exactly(0), Recording::default()),
            _ => (model.settings.steps(), [renumber::publish(&nodes)?, gauges.report.clone()].into_iter().collect()),
        };
        let (exposed, trace, measure) =
            (std::mem::take(&mut stages.exposed), gauges.trace.clone(), gauges.measure.clone());
        let radii = model.radii.clone().filter(|_| self.finishes);
        let finish = Finish { radii, parts, unit: model.unit, to_scale: model.edges.are_to_scale() };
        let (graph, scale) = (planner.graph()?.clone(), Scale::new(model, self.side));
        let iteration = Iteration { graph, nodes: nodes.clone(), stages, gauges, repulsion, scale, finish };
        let plan = (self.phase(Phase::Iterating(Box::new(iteration))))
            .setup(placing)
            .setup(weighing)
            .setup(load)
            .setup(measure)
            .steps(steps)
            .publish(publish)
            .read(&nodes.published)
            .read(&nodes.state)
            .read(&nodes.pins)
            .read(&trace)
            .provide(DeviceArray::new(nodes.published.clone(), nodes.dim)?)
            .keep_checkpoints()
            .note("start", start)
            .note("repulsion", format!("{repulsion:?}").to_lowercase())
            .note("rows of 256, 32, 8 and 1 lanes", format!("{:?}", level.tier_sizes()));
        Ok(exposed.iter().fold(plan, |plan, (name, buffer)| plan.expose(name, buffer)))
    }
}
