//! Hands each job whose graph and inputs are resident to a worker, and installs the plan that comes back.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use super::algorithm::Request;
use super::chain::{KeepOnDevice, is_unfinished, keep_on_device};
use super::job::{Checkpoint, Job, Serial, Stage, current, fail};
use super::mailbox::Mailbox;
use super::memory::fail_or_queue;
use super::planner::Sources;
use super::residency::{Resident, Tiers};
use super::resources::{Pool, Staging};
use super::run::Run;
use super::{
    Array, DeviceArray, GraphView, Input, Inputs, Planned, Planner, Profile, Progress, Status, Step, Stop, Timings,
    WarmUp,
};
use crate::gpu::{BufferPool, Context};
use crate::{Error, Graph, Result};

#[derive(SystemParam)]
pub(super) struct Residents<'w, 's> {
    graphs: Query<'w, 's, (&'static Graph, &'static Resident, &'static Tiers)>,
    arrays: Query<'w, 's, (Option<&'static DeviceArray>, Option<&'static Array>, Option<&'static Status>)>,
}

impl Residents<'_, '_> {
    /// Everything that the job reads, once all of it is there.
    fn gather(&self, job: &Job, inputs: Option<&Inputs>, checkpoint: Option<&Checkpoint>) -> Result<Option<Sources>> {
        let mut sources = Sources { checkpoint: checkpoint.cloned(), ..Sources::default() };
        for (name, &entity) in inputs.into_iter().flat_map(|inputs| &inputs.0) {
            let Some(input) = self.input(job, name, entity, checkpoint)? else { return Ok(None) };
            sources.inputs.insert(name.clone(), input);
        }
        if let Some(entity) = job.graph {
            let Ok((graph, resident, tiers)) = self.graphs.get(entity) else { return Ok(None) };
            sources.graph = Some(graph.clone());
            for view in job.request.views() {
                let Some(rows) = resident.view(tiers, view) else { return Ok(None) };
                sources.views.insert(view, rows);
            }
            if job.request.weights().is_some_and(|kind| graph.weight_kind() != Some(kind)) {
                sources.graph = Some(graph.without_weights());
                sources.views.values_mut().for_each(GraphView::drop_weights);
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
            (Some(device), host, status) if job.request.chains() || !is_unfinished(status) => {
                let before = checkpoint.and_then(|checkpoint| checkpoint.inputs.get(name));
                let same = |(old_entity, old_host): &(Entity, Option<Array>)| {
                    *old_entity == entity && old_host.as_ref().zip(host).is_none_or(|(old, new)| old.is_same(new))
                };
                Ok(Some(Input {
                    entity,
                    device: device.clone(),
                    host: host.cloned(),
                    is_new: !before.is_some_and(same),
                }))
            }
            _ => Ok(None),
        }
    }
}

pub(super) fn plan_jobs(
    mut jobs: Query<(
        Entity,
        &mut Job,
        Option<&Inputs>,
        Option<&Checkpoint>,
        (Has<Profile>, Has<WarmUp>, Has<KeepOnDevice>),
    )>,
    residents: Residents,
    device: (Option<Res<Pool>>, Option<Res<Staging>>),
    mailbox: Res<Mailbox>,
    mut serial: ResMut<Serial>,
    mut commands: Commands,
) {
    let (Some(pool), Some(staging)) = device else { return };
    for (entity, mut job, inputs, checkpoint, (profiled, warming, kept)) in &mut jobs {
        if job.stage != Stage::Admitted {
            continue;
        }
        let sources = match residents.gather(&job, inputs, checkpoint) {
            Ok(Some(sources)) => sources,
            Ok(None) => continue,
            Err(error) => {
                commands.entity(entity).queue(fail(error));
                continue;
            }
        };
        job.stage = Stage::Started;
        let unfinished = |&input: &Entity| residents.arrays.get(input).is_ok_and(|(.., status)| is_unfinished(status));
        job.feeders = sources.inputs.values().map(|input| input.entity).filter(unfinished).collect();
        if !job.feeders.is_empty() {
            // This puts it behind them, whichever was spawned first.
            job.order = serial.next();
        }
        let (request, epoch) = (job.request.clone(), job.epoch);
        let (pool, staging) = (pool.0.clone(), staging.0.clone());
        let plan = move || {
            let context = Context::new(&pool)?;
            if warming {
                return warm_up(&request, &context, &pool).map(|()| None);
            }
            let planner = Planner { context, sources: sources.clone() };
            let mut outline = request.plan(&planner)?;
            if kept {
                keep_on_device(&*request, &mut outline)?;
            }
            Run::new(Planned::new(request.clone(), planner, outline, true)?, &staging, profiled).map(Some)
        };
        mailbox.spawn_allocating(plan, move |world, planned| {
            let Some(mut entity) = current(world, entity, epoch) else { return };
            match planned {
                Ok(Some(run)) => begin_run(entity.remove::<Timings>(), run),
                Ok(None) => drop(entity.insert(Status::Finished(Stop::Completed))),
                Err(error) => fail_or_queue(error).apply(entity),
            }
        });
    }
}

pub(super) fn begin_run(entity: &mut EntityWorldMut, run: Run) {
    if let Some(mut progress) = entity.get_mut::<Progress>() {
        (progress.iteration, progress.limit) = (0, run.limit());
    }
    let ready = &run.planned().0;
    if let Some(array) = ready.outline.provides.clone().filter(|_| ready.request.chains()) {
        entity.insert(array);
    }
    entity.remove::<super::plan::PlanComponents>();
    ready.outline.components.iter().for_each(|(insert, _)| insert(entity));
    entity.insert(super::plan::PlanComponents(ready.outline.components.iter().map(|&(_, remove)| remove).collect()));
    entity.insert((run.planned().clone(), run, Step::default()));
}

/// Plans on one graph of each kind that kernels are specialised for.
fn warm_up(request: &Arc<dyn Request>, context: &Context, pool: &BufferPool) -> Result<()> {
    for leaves in [1, 1024] {
        let star = Graph::undirected(leaves as usize + 1, (1..=leaves).map(|leaf| (0, leaf)))?;
        for graph in [star.clone(), star.with_weights(vec![2.0; leaves as usize])?] {
            let upload = |view| Ok((view, GraphView::upload(pool, &graph, view)?));
            let views = request.views().into_iter().map(upload).collect::<Result<_>>()?;
            let sources = Sources { graph: Some(graph), views, warming: true, ..Sources::default() };
            let planner = Planner { context: context.clone(), sources };
            let outline = request.plan(&planner)?;
            Planned::new(request.clone(), planner, outline, true)?;
        }
    }
    Ok(())
}

pub(super) fn begin_steps(mut jobs: Query<(&Planned, &mut Step)>) {
    for (planned, mut step) in &mut jobs {
        step.clear();
        step.append(&planned.0.outline.step);
    }
}
