//! Running a scene's jobs on an engine, and telling how they get on.

use std::ops::ControlFlow;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_platform::time::Instant;

use super::cache::{Cache, CachedJob};
use super::document::Document;
use super::job::Job;
use super::output::Content;
use super::report::{Event, JobReport, Observer, Report};
use crate::catalog::JobResult;
use crate::engine::{JobProgress, JobSet};
use crate::gpu::Gpu;
use crate::message::{Message, message, option};
use crate::schedule::{Array, Device, KeepOnDevice, OnGraph, Paused, Progress, Status};
use crate::{Engine, Graph, OptionValue, Result};

/// Says whether to stop. It is asked once the inputs are in memory: between frames, and before each output.
pub(super) type IsInterrupted<'i> = &'i dyn Fn() -> bool;

/// A scene's jobs, with the graphs and the arrays that they refer to.
#[derive(Clone, Copy)]
pub(super) struct Work<'w> {
    pub scene: &'w Document,
    pub graphs: &'w [Graph],
    pub arrays: &'w [Array],
    /// The results of the first jobs, if those have run already to give a graph.
    pub done: &'w [Option<JobResult>],
    /// The jobs from this one on are for later.
    pub end: usize,
}

/// Spawns the scene, with the jobs for which `is_held` paused. Returns the entity of each job too, which has only its
/// array if it is done or cached.
pub(super) fn spawn<'e>(
    work: Work,
    engine: &'e mut Engine,
    is_held: impl Fn(usize) -> bool,
) -> (JobSet<'e>, Vec<Entity>) {
    let (mut set, mut jobs) = (JobSet::new(engine.app_mut()), Vec::new());
    let graphs: Vec<_> = work.graphs.iter().map(|graph| set.spawn_graph(graph)).collect();
    let arrays: Vec<_> = work.arrays.iter().map(|array| set.spawn_input(array.clone())).collect();
    let array_of = |result: Option<&JobResult>| result.and_then(JobResult::array).unwrap_or(Array::vector(Vec::new()));
    jobs.extend(work.done.iter().map(|result| set.spawn_input(array_of(result.as_ref()))));
    for (index, job) in work.scene.jobs.iter().enumerate().take(work.end).skip(work.done.len()) {
        if let Some(cached) = set.world().get_resource().and_then(|cache: &Cache| cache.job(work.scene, job)) {
            jobs.push(set.spawn_input((array_of(Some(&cached.result)), cached)));
            continue;
        }
        let mut entity = set.spawn_spec(&job.name, &job.spec);
        entity.insert(job.inputs_among(&arrays, &jobs));
        if let Some(graph) = job.graph {
            entity.insert(OnGraph(graphs[graph]));
        }
        if only_feeds_a_chain(work, index) {
            entity.insert(KeepOnDevice);
        }
        if is_held(index) {
            entity.insert(Paused::now());
        }
        jobs.push(entity.id());
    }
    (set, jobs)
}

/// Whether nothing on the host needs the job's result.
fn only_feeds_a_chain(Work { scene, end, .. }: Work, job: usize) -> bool {
    let kind = &scene.jobs[job].spec.kind;
    let is_shown = !kind.columns.is_empty() || kind.remark.is_some();
    let is_written =
        scene.outputs.iter().any(|output| matches!(output.content, Content::Array { job: it } if it == job));
    let mut readers = scene.jobs.iter().enumerate().filter(|(_, other)| other.reads_job(job));
    kind.chains && !is_shown && !is_written && readers.all(|(index, reader)| index < end && reader.spec.kind.chains)
}

/// The result of each job that has one. After an interruption, that of a layout is what it had reached.
pub(super) async fn compute(
    work: Work<'_>,
    engine: &mut Engine,
    report: &mut Report,
    is_interrupted: IsInterrupted<'_>,
    observer: Observer<'_>,
) -> Result<Vec<Option<JobResult>>> {
    let (mut set, entities) = spawn(work, engine, |_| false);
    let jobs: Vec<_> = work.scene.jobs.iter().zip(entities).skip(work.done.len()).collect();
    let mut finished: Vec<Option<JobReport>> = vec![None; jobs.len()];
    let (start, mut first_step, mut advised) = (Instant::now(), None, None);
    set.wait(|world| {
        if let Some(gpu) = world.get_resource().map(Device::gpu).filter(|_| report.adapter.is_none()) {
            report.adapter = Some(gpu.info().name.clone());
            report.unusable_gpu = gpu.is_software().then(Gpu::unusable).flatten();
            observer(Event::Adapter(gpu.info()));
        }
        if first_step.is_none() && jobs.iter().any(|(_, entity)| !matches!(world.get(*entity), Some(Status::Waiting))) {
            first_step = Some(start.elapsed());
        }
        for (&(job, entity), slot) in jobs.iter().zip(&mut finished).filter(|(_, slot)| slot.is_none()) {
            let Some((report, note)) = job_report(world, job, entity) else { continue };
            // At once, since another job may yet fail or be cancelled.
            if let Some(cache) = world.get_resource::<Cache>()
                && let Some(result) = result_of(world, job, entity)
            {
                cache.keep_job(work.scene, job, CachedJob { result, report: report.clone() });
            }
            observer(Event::Finished(slot.insert(report)));
            note.inspect(|note| observer(Event::Note(note)));
        }
        if let Some((job, entity)) = finished.iter().position(Option::is_none).map(|shown| jobs[shown]) {
            let JobProgress { progress, share_done, .. } = JobProgress::of(world, entity, Some(&job.spec));
            observer(Event::Progress { job: &job.name, progress, share_done });
            let is_due = |_: &f32| advised != Some(entity) && job.spec.get("samples") == Some(OptionValue::None);
            if let Some(advice) =
                share_done.filter(is_due).and_then(|it| advice_to_sample(&job.name, it, progress.gpu_time))
            {
                observer(Event::Note(&advice));
                advised = Some(entity);
            }
        }
        if is_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
    .await?;
    let upload = first_step.unwrap_or_default();
    report.seconds.upload += upload.as_secs_f64();
    report.seconds.compute += (start.elapsed() - upload).as_secs_f64();
    let results: Vec<_> = jobs.iter().map(|&(job, entity)| result_of(set.world(), job, entity)).collect();
    report.jobs.extend(finished.into_iter().flatten());
    Ok(work.done.iter().cloned().chain(results).collect())
}

fn result_of(world: &World, job: &Job, entity: Entity) -> Option<JobResult> {
    let cached = world.get::<CachedJob>(entity).map(|cached| cached.result.clone());
    cached.or_else(|| JobResult::read(&job.spec.kind, world, entity))
}

/// How the job ended, if it has, and what must be said of its result.
fn job_report(world: &World, job: &Job, entity: Entity) -> Option<(JobReport, Option<Message>)> {
    if let Some(CachedJob { result, report }) = world.get(entity) {
        return Some((JobReport { name: job.name.clone(), ..report.clone() }, result.note()));
    }
    let (&Status::Finished(stop), progress) = (world.get(entity)?, world.get::<Progress>(entity)?) else { return None };
    let result = JobResult::read(&job.spec.kind, world, entity);
    let report = JobReport {
        name: job.name.clone(),
        iterations: progress.iteration,
        stop,
        gpu_ms: progress.gpu_time.as_secs_f64() * 1e3,
        remark: result.as_ref().and_then(JobResult::remark),
        figures: result.as_ref().map(JobResult::figures).unwrap_or_default(),
    };
    Some((report, result.and_then(|result| result.note())))
}

/// What to say of an exact centrality, once it is clear that it will take long.
fn advice_to_sample(job: &str, share_done: f32, so_far: Duration) -> Option<Message> {
    let seconds = so_far.as_secs_f32() / share_done;
    if so_far < Duration::from_secs(2) || seconds < 20.0 {
        return None;
    }
    let time = match seconds {
        ..100.0 => format!("about {seconds:.0} seconds"),
        ..6000.0 => format!("about {:.0} minutes", seconds / 60.0),
        ..f32::INFINITY => format!("about {:.0} hours", seconds / 3600.0),
        _ => "long".to_owned(),
    };
    Some(message!(
        "{job} searches from every node and will take {time}; for an estimate, pass {}",
        option("samples").is(256)
    ))
}
