//! Brings a level close to rest in a few dozen iterations. Each node steps by its force over its stiffness, with
//! momentum, and the one change that would still take thousands, that of the overall size, is solved for directly.

use std::sync::Arc;

use crate::Result;
use crate::gpu::{Buffer, Recording, kernel};
use crate::layout::level::{Finer, Level};
use crate::layout::models::model::{Model, Pull};
use crate::layout::nodes::Nodes;
use crate::layout::plan::{LayoutPhase, Task};
use crate::layout::stages::attraction::Arcs;
use crate::layout::stages::forces::Forces;
use crate::layout::stages::renumber;
use crate::ops::for_each;
use crate::schedule::{Planner, Steps};

const EVEN_ITERATIONS: u32 = 50;
/// The most iterations under the model's own forces. Past `FULL_EFFORT` nodes there are fewer, down to a third:
/// a large level mostly adds detail to what the coarse ones have found.
const MOST_ITERATIONS: f32 = 300.0;
const FULL_EFFORT: f32 = 20_000.0;
/// The workgroups that sum the virial. One workgroup can add up their sums at once.
const MOST_GROUPS: usize = 256;

/// One phase of relaxation.
#[derive(Clone)]
pub(super) struct Pass {
    level: Arc<Level>,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// With edges that pull much harder when they are long. That spreads a mesh evenly, for every model.
    Even,
    /// With the model's own forces.
    Own,
    /// Only the size is set.
    Resize,
}

impl Pass {
    pub(super) fn first(task: &Task, level: Arc<Level>) -> Self {
        // In a mesh, a cluster's edges stand badly for the many short ones within it. In a small world they stand well.
        let is_mesh = level.finer.is_some() && !level.is_dense();
        // Springs that start shorter than their length buckle, so their last level is spread out first too, unless it is
        // to scale already.
        let is_even = is_mesh || (task.model.has_springs() && !task.model.edges.are_to_scale());
        Self { level, kind: if is_even { Kind::Even } else { Kind::Own } }
    }

    pub(super) fn resize(task: &Task) -> Self {
        Self { level: task.finest.clone(), kind: Kind::Resize }
    }

    fn next(&self, task: &Task) -> Option<Self> {
        match (&self.level.finer, self.kind) {
            (Some(finer), _) => Some(Self::first(task, finer.level.clone())),
            (None, Kind::Even) => Some(Self { level: self.level.clone(), kind: Kind::Own }),
            (None, _) => None,
        }
    }

    fn model(&self, task: &Task) -> Model {
        let (model, level) = (&task.model, &self.level);
        let effort = (FULL_EFFORT / level.count() as f32).sqrt().clamp(1.0 / 3.0, 1.0);
        let effort = if level.finer.is_some() { 0.5 * effort } else { effort };
        let (forces, steps) = match self.kind {
            Kind::Even => (model.evened(), Steps::Exactly(EVEN_ITERATIONS)),
            Kind::Own => (model.clone(), Steps::AtMost((effort * MOST_ITERATIONS) as u32)),
            Kind::Resize => (model.clone(), Steps::Exactly(0)),
        };
        let forces = if level.finer.is_some() { forces.between_clusters(level.masses.clone()) } else { forces };
        forces.relaxing(steps)
    }
}

/// Runs `pass` and those that follow it, and then the model's own iteration. Without `positions`, the level has them.
pub(super) fn pass(
    planner: &Planner,
    task: &Arc<Task>,
    pass: Pass,
    positions: Option<Vec<f32>>,
    start: &'static str,
) -> LayoutPhase {
    let (level, model) = (&pass.level, pass.model(task));
    let nodes = Nodes::new(planner, &model, level.positions.clone(), true)?;
    let mut setup = Recording::default();
    if let Some(mut positions) = positions {
        level.spread(&mut positions, &model);
        setup = level.write(planner, &positions)?;
    }
    if pass.kind != Kind::Even && level.finer.is_none() {
        setup.append(&nodes.share_mass(planner)?);
    }
    let Forces { stages, gauges, load, arcs, .. } =
        Forces::new(planner, &nodes, &model, level, level.parts(), model.spacing())?;
    setup.append(&load);
    let resizing = Resizing::new(&nodes, &model, level, &arcs)?;
    // The size follows the logarithm only roughly, and may be far off.
    for _ in 0..if matches!(model.pull, Pull::Logarithmic) { 3 } else { 0 } {
        setup.append(&resizing.record(0.0)?);
    }
    // The nodes of one cluster start on one point. Among landmarks only twins do.
    setup.append(&resizing.record(model.spacing() * if model.edges.are_to_scale() { 0.05 } else { 1.0 })?);
    setup.push(gauges.measure.clone());
    let mut step = Recording::default();
    if !model.has_springs() {
        step = resizing.record(0.0)?;
        step.push(gauges.measure.clone());
    }
    let step = step.stage("resize").only_when(|iteration| matches!(iteration, 4 | 8 | 16) || iteration % 32 == 31);

    let next = pass.next(task);
    // Components are packed anew for each pass, since they grow at different rates.
    let read = next.as_ref().filter(|next| next.level.parts().is_some()).map(|next| next.level.positions.clone());
    let (shared, buffer) = (task.clone(), read.clone());
    let plan = task.starting(move |readback, planner| match next.clone() {
        Some(next) => {
            self::pass(planner, &shared, next, buffer.as_ref().map(|buffer| readback.get(buffer)).transpose()?, start)
        }
        None => shared.iterate(planner, Recording::default(), start, true),
    });
    let plan = read.iter().fold(plan, |plan, buffer| plan.read(buffer));
    let plan = plan.setup(setup).step(step).step(stages.in_order()).steps(model.settings.steps());
    Ok(plan.publish(renumber::publish(&nodes)?).publish(hand_down(&nodes, level)?))
}

/// Plans `first` and all that follows it, without running any.
pub(super) fn warm_up(planner: &Planner, task: &Arc<Task>, first: Pass) -> LayoutPhase {
    for next in std::iter::successors(Some(first), |pass| pass.next(task)) {
        for kind in [Kind::Even, Kind::Own] {
            drop(pass(planner, task, Pass { kind, ..next.clone() }, None, "")?);
        }
    }
    task.iterate(planner, task.finest.write(planner, &[0.0])?, "", true)
}

/// Puts the nodes of all finer levels on their clusters. That starts the next level, and lets an app watch.
fn hand_down(nodes: &Nodes, level: &Level) -> Result<Recording> {
    let coarse_levels = std::iter::successors(Some(level), |level| level.finer.as_ref().map(|finer| &*finer.level));
    let pairs = coarse_levels.filter_map(|coarse| Some((coarse, coarse.finer.as_ref()?)));
    let place = |(coarse, Finer { level: finer, parents, .. }): (&Level, &Finer)| {
        for_each(&nodes.context, kernel!("layout/start/hand_down"), finer.positions.len(), |binder| {
            let binder = binder.bind("parents", parents).bind("coarse", &coarse.positions);
            binder.bind("fine", &finer.positions).param("dim", nodes.dim as u32).even_when_done()
        })
    };
    pairs.map(place).collect()
}

/// Scales the layout to the size at which the largest component's pull and push balance, unless it is to scale.
struct Resizing<'a> {
    nodes: &'a Nodes,
    model: &'a Model,
    measuring: Recording,
    sums: Buffer<[f32; 8]>,
}

impl<'a> Resizing<'a> {
    fn new(nodes: &'a Nodes, model: &'a Model, level: &Level, arcs: &Arcs) -> Result<Self> {
        let context = &nodes.context;
        let sums = context.zeroed(nodes.count.div_ceil(256).min(MOST_GROUPS))?;
        let labels = level.parts().map(|parts| context.upload(&parts.labels)).transpose()?;
        let kernel = kernel!("layout/start/virial", "lib/workgroup_reduce").constant("IN_PARTS", labels.is_some());
        let sum = nodes.dispatch(&nodes.spatial(kernel)).bind_some("labels", labels.as_ref()).bind("sums", &sums);
        // Springs are sized by their mean square length, which is the virial of a linear pull.
        let mut measuring = arcs.attract(if model.has_springs() { Pull::Linear } else { model.pull })?;
        measuring.push(sum.param("groups", sums.len() as u32).groups(sums.len())?);
        Ok(Self { nodes, model, measuring, sums })
    }

    /// With a `scatter`, it also centres the layout and moves each node by up to that much on each axis.
    fn record(&self, scatter: f32) -> Result<Recording> {
        let Self { nodes, model, .. } = self;
        let per_edge_end = match model.pull {
            Pull::Spring { rest_length } => model.pull_strength * rest_length * rest_length,
            _ => 0.0,
        };
        let kernel = nodes.spatial(kernel!("layout/start/resize", "lib/workgroup_reduce", "lib/hash"));
        let resize = (nodes.dispatch(&kernel).bind("sums", &self.sums))
            .param("groups", self.sums.len() as u32)
            .param("exponent", if model.edges.are_to_scale() { 0.0 } else { 1.0 / (model.pull.exponent() + 1.0) })
            .param("spring_virial", per_edge_end * (model.total_strength / model.total_mass) as f32)
            .param("scatter", scatter);
        let mut work = self.measuring.clone();
        work.push(resize.threads(nodes.count)?);
        Ok(work)
    }
}
