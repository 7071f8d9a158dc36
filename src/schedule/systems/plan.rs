//! [`Plan`](crate::schedule::EngineSet::Plan): hands views, and then each job whose sources are resident, to a worker.

use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::failure::{fail, fail_to_start};
use super::sources::ResidentSources;
use super::upload::upload_rows;
use crate::gpu::{BufferPool, Context};
use crate::graph::Csr;
use crate::ops::RowsFromEdges;
use crate::schedule::components::batch_state::BatchState;
use crate::schedule::components::job::{Job, Lifecycle, NextOrder};
use crate::schedule::components::resident::{ResidentViews, ViewState};
use crate::schedule::components::task::{Planning, Wanted};
use crate::schedule::erased::DynAlgorithm;
use crate::schedule::planner::{Checkpoint, Sources};
use crate::schedule::resources::device::ActiveDevice;
use crate::schedule::resources::replies::Reply;
use crate::schedule::resources::tasks::Tasks;
use crate::schedule::{KeepOnDevice, Planned, Planner, Profile, Step, WarmUp};
use crate::{Error, Graph, Result};

/// A cancelled plan ends only at its next call of the device. One more may overtake it, and further ones wait, so
/// that a job leaves workers for the others.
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
    mut jobs: Query<(
        Entity,
        &mut Job,
        &mut Lifecycle,
        (Option<&Checkpoint>, Option<&Planned>),
        (Has<Profile>, Has<WarmUp>, Has<KeepOnDevice>),
    )>,
    resident: ResidentSources,
    device: If<Res<ActiveDevice>>,
    tasks: Res<Tasks>,
    mut next_order: ResMut<NextOrder>,
    mut commands: Commands,
) {
    let chains = |input| jobs.get(input).is_ok_and(|(_, job, ..)| job.algorithm.chains());
    let due: Vec<_> = (jobs.iter())
        .filter(|(_, job, lifecycle, ..)| lifecycle.is_admitted() && job.planners.tokens() < MOST_PLANNERS)
        .map(|(entity, job, _, (checkpoint, running), _)| (entity, resident.gather(job, checkpoint, running, chains)))
        .collect();
    for (entity, gathered) in due {
        let Ok((_, mut job, mut lifecycle, _, (is_profiled, is_warming_up, keeps_on_device))) = jobs.get_mut(entity)
        else {
            continue;
        };
        let mut gathered = match gathered {
            Ok(Some(gathered)) => gathered,
            Ok(None) => continue,
            Err(error) => {
                commands.entity(entity).queue_silenced(fail_to_start(fail(error)));
                continue;
            }
        };
        job.version = gathered.sources.of.as_ref().map_or(job.version, |&(_, version)| version);
        if gathered.is_stale {
            job.changes.outdate();
        }
        job.feeders = std::mem::take(&mut gathered.feeders);
        if !job.feeders.is_empty() {
            // This puts it behind them, whichever was spawned first.
            job.order = next_order.take();
        }
        let wanted = Wanted::default();
        let (algorithm, cancel_token, planner_token) = (job.algorithm.clone(), wanted.0.token(), job.planners.token());
        let (pool, staging) = (device.pool.clone(), device.staging.clone());
        let plan = move || {
            let _counted = &planner_token;
            let context = Context::new(&pool)?.until(cancel_token.clone());
            if is_warming_up {
                return warm_up(&algorithm, &context, &pool).map(|()| None);
            }
            let planned = first_phase(&algorithm, &gathered.planner(context)?, keeps_on_device)?;
            Ok(Some(Box::new(BatchState::new(planned, &staging, is_profiled)?)))
        };
        *lifecycle = Lifecycle::Started;
        commands.entity(entity).try_insert(Planning { _task: tasks.spawn(entity, Reply::Plan, plan), wanted });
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
    if !algorithm.views().is_empty() && RowsFromEdges::may_suit(context.gpu()) {
        RowsFromEdges::warm_up(context)?;
    }
    for leaves in [1, 1024] {
        let star = Graph::undirected(leaves as usize + 1, (1..=leaves).map(|leaf| (0, leaf)))?;
        for graph in [star.clone(), star.with_weights(vec![2.0; leaves as usize])?] {
            let upload = |view| {
                Ok((view, upload_rows(pool, Csr::build(&graph, view)?)?.with_tiers(|order| pool.upload(order))?))
            };
            let views = algorithm.views().into_iter().map(upload).collect::<Result<_>>()?;
            let sources = Sources { graph: Some(graph), views, warming: true, ..Sources::default() };
            first_phase(algorithm, &Planner { context: context.clone(), sources }, false)?;
        }
    }
    Ok(())
}

/// [`Record`](crate::schedule::EngineSet::Record) belongs to algorithms and apps. This is what comes before it.
pub(crate) fn begin_steps(jobs: Query<(&Planned, &mut Step)>) {
    for (planned, mut step) in jobs {
        step.clear();
        step.append(&planned.0.work.step);
    }
}
