//! [`Plan`](crate::schedule::EngineSet::Plan): hands views, and then each job whose sources are resident, to a worker.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use super::failure::fail;
use super::upload::upload_rows;
use crate::gpu::{BufferPool, CancelGuard, Context};
use crate::ops::SparseRows;
use crate::schedule::components::batch_state::BatchState;
use crate::schedule::components::job::{Job, Lifecycle, NextOrder};
use crate::schedule::components::resident::{ResidentViews, ViewState};
use crate::schedule::components::task::Planning;
use crate::schedule::erased::DynAlgorithm;
use crate::schedule::planner::{Checkpoint, Sources};
use crate::schedule::resources::device::ActiveDevice;
use crate::schedule::resources::replies::Reply;
use crate::schedule::resources::tasks::Tasks;
use crate::schedule::{Array, DeviceArray, Input, KeepOnDevice, Planned, Planner, Profile, Status, Step, WarmUp};
use crate::{Error, Graph, Result};

/// A cancelled plan ends only at its next call of the device. One more may overtake it, and further changes wait, so
/// that a job which changes in every frame leaves workers for the others.
const MOST_PLANNERS: usize = 2;

pub(crate) fn plan_tiers(
    jobs: Query<(&Job, &Lifecycle)>,
    mut graphs: Query<&mut ResidentViews>,
    device: If<Res<ActiveDevice>>,
    tasks: Res<Tasks>,
) {
    for graph in jobs.iter().filter(|(_, lifecycle)| lifecycle.is_admitted()).filter_map(|(job, _)| job.graph) {
        let Ok(mut resident) = graphs.get_mut(graph) else { continue };
        for (&view, state) in &mut resident.views {
            if let ViewState::Uploaded(rows, task @ None) = state {
                let (pool, rows) = (device.pool.clone(), rows.clone());
                let plan = move || {
                    tracing::info_span!("plan tiers", ?view).in_scope(|| rows.with_tiers(|order| pool.upload(order)))
                };
                *task = Some(tasks.spawn((graph, view), Reply::View, move || plan().map(ViewState::Ready)));
            }
        }
    }
}

pub(crate) fn plan_jobs(
    jobs: Query<(
        Entity,
        &mut Job,
        &mut Lifecycle,
        Option<&Checkpoint>,
        (Has<Profile>, Has<WarmUp>, Has<KeepOnDevice>),
    )>,
    resident: ResidentSources,
    device: If<Res<ActiveDevice>>,
    tasks: Res<Tasks>,
    mut next_order: ResMut<NextOrder>,
    mut commands: Commands,
) {
    for (entity, mut job, mut lifecycle, checkpoint, (is_profiled, is_warming_up, keeps_on_device)) in jobs {
        if !lifecycle.is_admitted() || job.planners.tokens() >= MOST_PLANNERS {
            continue;
        }
        let sources = match resident.gather(&job, checkpoint) {
            Ok(Some(sources)) => sources,
            Ok(None) => continue,
            Err(error) => {
                commands.entity(entity).queue_silenced(fail(error));
                continue;
            }
        };
        job.feeders = job.inputs.entities().filter(|&input| resident.is_unfinished(input)).collect();
        if !job.feeders.is_empty() {
            // This puts it behind them, whichever was spawned first.
            job.order = next_order.take();
        }
        let guard = CancelGuard::default();
        let (algorithm, cancel_token, planner_token) = (job.algorithm.clone(), guard.token(), job.planners.token());
        let (pool, staging) = (device.pool.clone(), device.staging.clone());
        let plan = move || {
            let _counted = &planner_token;
            let context = Context::new(&pool)?.until(cancel_token.clone());
            if is_warming_up {
                return warm_up(&algorithm, &context, &pool).map(|()| None);
            }
            let planned = first_phase(&algorithm, &Planner { context, sources: sources.clone() }, keeps_on_device)?;
            Ok(Some(Box::new(BatchState::new(planned, &staging, is_profiled)?)))
        };
        *lifecycle = Lifecycle::Started(guard);
        commands.entity(entity).try_insert(Planning(tasks.spawn(entity, Reply::Plan, plan)));
    }
}

fn first_phase(algorithm: &Arc<dyn DynAlgorithm>, planner: &Planner, keeps_on_device: bool) -> Result<Planned> {
    if keeps_on_device && !algorithm.chains() {
        return Err(Error::invalid("KeepOnDevice", format!("a {} job always reads its result back", algorithm.name())));
    }
    let span = Planned::span(&**algorithm, 0);
    let mut plan = tracing::info_span!(parent: &span, "plan").in_scope(|| algorithm.clone().plan(planner))?;
    if keeps_on_device {
        (plan.work.reads, plan.work.keeps_on_device) = (Vec::new(), true);
    }
    Planned::compile(algorithm, planner, plan, 0, span)
}

/// Plans on one graph of each kind that kernels are specialised for.
fn warm_up(algorithm: &Arc<dyn DynAlgorithm>, context: &Context, pool: &BufferPool) -> Result<()> {
    for leaves in [1, 1024] {
        let star = Graph::undirected(leaves as usize + 1, (1..=leaves).map(|leaf| (0, leaf)))?;
        for graph in [star.clone(), star.with_weights(vec![2.0; leaves as usize])?] {
            let upload = |view| Ok((view, upload_rows(pool, &graph, view)?.with_tiers(|order| pool.upload(order))?));
            let views = algorithm.views().into_iter().map(upload).collect::<Result<_>>()?;
            let sources = Sources { graph: Some(graph), views, warming: true, ..Sources::default() };
            first_phase(algorithm, &Planner { context: context.clone(), sources }, false)?;
        }
    }
    Ok(())
}

#[derive(SystemParam)]
pub(crate) struct ResidentSources<'w, 's> {
    graphs: Query<'w, 's, (&'static Graph, &'static ResidentViews)>,
    arrays: Query<'w, 's, (Option<&'static DeviceArray>, Option<&'static Array>, Option<&'static Status>)>,
}

impl ResidentSources<'_, '_> {
    /// Everything that the job reads, once all of it is there.
    fn gather(&self, job: &Job, checkpoint: Option<&Checkpoint>) -> Result<Option<Sources>> {
        let mut sources = Sources { checkpoint: checkpoint.cloned(), ..Sources::default() };
        for (name, &entity) in &job.inputs.0 {
            let Some(input) = self.input(job, name, entity, checkpoint)? else { return Ok(None) };
            sources.inputs.insert(name.clone(), input);
        }
        if let Some(entity) = job.graph {
            let Ok((graph, resident)) = self.graphs.get(entity) else { return Ok(None) };
            sources.graph = Some(graph.clone());
            for view in job.algorithm.views() {
                let Some(rows) = resident.get(view) else { return Ok(None) };
                sources.views.insert(view, rows.clone());
            }
            if job.algorithm.weights().is_some_and(|kind| graph.weight_kind() != Some(kind)) {
                sources.graph = Some(graph.without_weights());
                sources.views.values_mut().for_each(SparseRows::drop_weights);
            }
        }
        Ok(Some(sources))
    }

    fn input(&self, job: &Job, name: &str, entity: Entity, checkpoint: Option<&Checkpoint>) -> Result<Option<Input>> {
        let despawned = |_| Error::Disposed(format!("the input \"{name}\" was despawned"));
        match self.arrays.get(entity).map_err(despawned)? {
            (_, _, Some(Status::Failed(error))) => {
                Err(Error::NotLoaded(format!("the input \"{name}\" failed: {error}")))
            }
            (None, None, Some(Status::Finished(_))) => Err(Error::invalid(name, "that job gives no array")),
            // A job has its array before it has finished only if it chains.
            (Some(device), host, _) if job.algorithm.chains() || !self.is_unfinished(entity) => {
                let before = checkpoint.and_then(|checkpoint| checkpoint.inputs.get(name));
                let is_same = |(old_entity, old_host): &(Entity, Option<Array>)| {
                    *old_entity == entity && old_host.as_ref().zip(host).is_none_or(|(old, new)| old.is_same(new))
                };
                let is_new = !before.is_some_and(is_same);
                Ok(Some(Input { entity, device: device.clone(), host: host.cloned(), is_new }))
            }
            _ => Ok(None),
        }
    }

    fn is_unfinished(&self, input: Entity) -> bool {
        self.arrays.get(input).is_ok_and(|(.., status)| status.is_some_and(Status::is_unfinished))
    }
}

/// [`Record`](crate::schedule::EngineSet::Record) belongs to algorithms and apps. This is what comes before it.
pub(crate) fn begin_steps(jobs: Query<(&Planned, &mut Step)>) {
    for (planned, mut step) in jobs {
        step.clear();
        step.append(&planned.0.work.step);
    }
}
