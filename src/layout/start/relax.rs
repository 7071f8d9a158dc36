//! Brings a level close to rest in a few dozen iterations. Each node steps by its force over its stiffness, with
//! momentum, and the one change that would still take thousands, that of the overall size, is solved for directly.

use std::sync::Arc;

use super::search;
use crate::Result;
use crate::gpu::{Context, Recording, kernel};
use crate::layout::buffers::LayoutBuffers;
use crate::layout::job::{LayoutJob, LayoutPlan, StartedFrom};
use crate::layout::level::{Finer, LayoutLevel, Level};
use crate::layout::models::Model;
use crate::layout::stages::resize::Resize;
use crate::layout::stages::stress::PivotStress;
use crate::layout::stages::{Arcs, ComponentBuffers, Iteration, StageInputs, slots};
use crate::ops::for_each;
use crate::schedule::{Plan, Planner, Steps};

const EVEN_ITERATIONS: u32 = 50;
/// The most iterations under the model's own forces. Past `FULL_EFFORT` nodes there are fewer, down to a third:
/// a large level mostly adds detail to what the coarse ones have found.
const MOST_ITERATIONS: f32 = 300.0;
const FULL_EFFORT: f32 = 20_000.0;
/// Under a soft push, the clusters of a dense level take long to slide past each other. The graph itself only needs its
/// size, since the model's own iteration is as fast as the start's.
const SOFT_DENSE_ITERATIONS: f32 = 240.0;
const SOFT_SPARSE_ITERATIONS: f32 = 50.0;
const SOFT_LAST_ITERATIONS: f32 = 34.0;
const MOST_CLUSTERS_TO_REPACK: usize = 20_000;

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
    pub(super) fn first(job: &LayoutJob, level: Arc<Level>) -> Self {
        // In a mesh, a cluster's edges stand badly for the many short ones within it. In a small world they stand well.
        let is_mesh = level.finer.is_some() && !level.is_dense();
        // Springs that start shorter than their length buckle, so their last level is spread out first too, unless it
        // is to scale already.
        let is_even = is_mesh || (job.model.has_springs() && !job.model.edges.are_to_scale());
        // A soft push spreads a mesh evenly by itself.
        Self { level, kind: if is_even && !job.model.laws.has_soft_push() { Kind::Even } else { Kind::Own } }
    }

    pub(super) fn resize(job: &LayoutJob) -> Self {
        Self { level: job.finest.clone(), kind: Kind::Resize }
    }

    fn next(&self, job: &LayoutJob) -> Option<Self> {
        match (&self.level.finer, self.kind) {
            (Some(finer), _) => Some(Self::first(job, finer.level.clone())),
            (None, Kind::Even) => Some(Self { level: self.level.clone(), kind: Kind::Own }),
            (None, _) => None,
        }
    }

    /// From the job's `model`.
    pub(super) fn model(&self, model: &Model) -> Model {
        let level = &self.level;
        let effort = (FULL_EFFORT / level.count() as f32).sqrt().clamp(1.0 / 3.0, 1.0);
        let most = match (model.laws.has_soft_push(), level.finer.is_some()) {
            (false, false) => effort * MOST_ITERATIONS,
            (false, true) => 0.5 * effort * MOST_ITERATIONS,
            (true, false) => SOFT_LAST_ITERATIONS,
            (true, true) => effort * if level.is_dense() { SOFT_DENSE_ITERATIONS } else { SOFT_SPARSE_ITERATIONS },
        };
        let (forces, steps) = match self.kind {
            Kind::Even => (model.evened(), Steps::Exactly(EVEN_ITERATIONS)),
            Kind::Own => (model.clone(), Steps::AtMost(most as u32)),
            Kind::Resize => (model.clone(), Steps::Exactly(0)),
        };
        if level.finer.is_none() {
            return forces.relaxing(steps);
        }
        let width = cluster_width(level, model);
        forces.between_clusters(level.masses.clone(), width, edges_in_series(level, width)).relaxing(steps)
    }
}

/// How many nodes wide the clusters are that have an edge.
fn cluster_width(level: &Level, model: &Model) -> f32 {
    let rows = level.rows.host_offsets().windows(2).zip(&*level.masses);
    let mass: f64 = rows.filter(|(row, _)| row[1] > row[0]).map(|(_, &mass)| f64::from(mass)).sum();
    let nodes = mass / model.total_mass * model.masses.len() as f64 / level.linked_count.max(1) as f64;
    nodes.max(1.0).powf(1.0 / model.dim() as f64) as f32
}

/// Between the middles of two clusters of a mesh lie as many edges as they are wide. In a tree one edge spans the
/// distance, and a dense level is between the two.
fn edges_in_series(level: &Level, width: f32) -> f32 {
    let degree = level.rows.arc_count() as f32 / level.linked_count.max(1) as f32;
    width.powf(if level.is_dense() { 0.4 } else { (0.5 * degree - 1.0).clamp(0.0, 1.0) })
}

/// Runs `pass` and those that follow it, and then the model's own iteration. Without `positions`, the level has them.
pub(super) fn pass(
    planner: &Planner,
    job: &Arc<LayoutJob>,
    pass: Pass,
    positions: Option<Vec<f32>>,
    start: StartedFrom,
) -> Result<Plan<LayoutPlan>> {
    if search::is_due(job) {
        let again = move |planner: &Planner, job: &Arc<LayoutJob>| {
            self::pass(planner, job, pass.clone(), positions.clone(), start)
        };
        return search::find_hops(planner, job, again);
    }
    let (level, model) = (&pass.level, &pass.model(&job.model));
    let buffers = &LayoutBuffers::new(planner, model, level.positions.clone(), true)?;
    let arcs = Arcs::new(StageInputs { buffers, model, level })?;
    let components = level.components().map(|components| ComponentBuffers::upload(planner, components)).transpose()?;
    let iteration = Iteration::new(planner, &arcs, components.as_ref())?;
    let resize = Resize::new(&arcs)?;
    let push_at_spacing = |model: &Model| model.laws.push.at(1.0, job.model.spacing().into());
    let is_even = pass.kind == Kind::Even;
    let force_scale = if is_even { (push_at_spacing(model) / push_at_spacing(&job.model)) as f32 } else { 1.0 };

    let tuned = pass.clone();
    let mut plan = job.start_phase().insert(job.tuning(move |model| tuned.model(model)));
    if let Some(mut positions) = positions {
        level.spread(&mut positions, if model.laws.has_soft_push() { &job.model } else { model });
        plan = plan.setup(level.write(planner, &positions)?);
    }
    if !is_even && level.finer.is_none() {
        plan = plan.setup(buffers.share_mass(planner)?);
    }
    let plan = (plan.setup(slots::load(&arcs, level.rows.tier_order())?))
        .setup(resize.setup(model))
        .setup(iteration.stats.measure.clone())
        .insert((LayoutLevel { level: level.clone(), is_starting: true, force_scale }, resize))
        .steps(model.settings.steps())
        .publish(slots::publish(buffers)?)
        .publish(prolong(planner, level, model.dim())?);
    let plan = PivotStress::insert_into(PivotStress::new(arcs.inputs, job.pivots.get())?, plan);

    let (job, next) = (job.clone(), pass.next(job));
    // Components are packed anew for each pass, since they grow at different rates. Under a soft push they have their
    // sizes once each is made of many clusters.
    let is_rough = |next: &Pass| next.level.finer.is_some() && next.level.count() <= MOST_CLUSTERS_TO_REPACK;
    let parts_lone_nodes = level.finer.as_ref().is_some_and(|finer| finer.joins_lone_nodes);
    let repacks = |next: &&Pass| {
        parts_lone_nodes || level.components().is_some() && (!model.laws.has_soft_push() || is_rough(next))
    };
    let read = next.as_ref().filter(repacks).map(|next| next.level.positions.clone());
    let go_on = move |planner: &Planner, positions| match next.clone() {
        Some(next) => self::pass(planner, &job, next, positions, start),
        None => job.last_phase(planner, Recording::default(), start),
    };
    let plan = iteration.insert_into(plan);
    Ok(match read {
        Some(read) => plan.read(&read).then(move |readback, planner| go_on(planner, Some(readback.get(&read)?))),
        None => plan.then_ahead(move |planner| go_on(planner, None)),
    })
}

/// Plans `first` and all that follows it, without running any.
pub(super) fn warm_up(planner: &Planner, job: &Arc<LayoutJob>, first: Pass) -> Result<Plan<LayoutPlan>> {
    for next in std::iter::successors(Some(first), |pass| pass.next(job)) {
        for kind in [Kind::Even, Kind::Own] {
            drop(pass(planner, job, Pass { kind, ..next.clone() }, None, StartedFrom::Multilevel)?);
        }
    }
    job.last_phase(planner, job.finest.write(planner, &[0.0])?, StartedFrom::Multilevel)
}

/// Puts the nodes of all finer levels on their clusters. That starts the next level, and lets an app watch.
fn prolong(context: &Context, level: &Level, dim: usize) -> Result<Recording> {
    let coarse_levels = std::iter::once(level).chain(level.finer_levels().map(|finer| &*finer.level));
    let place = |(coarse, Finer { level: finer, parents, .. }): (&Level, &Finer)| {
        for_each(context, kernel!("layout/start/prolong"), finer.positions.len(), |binder| {
            let binder = binder.bind("parents", parents).bind("coarse", &coarse.positions);
            binder.bind("fine", &finer.positions).param("dim", dim as u32).even_when_done()
        })
    };
    coarse_levels.zip(level.finer_levels()).map(place).collect()
}
