//! Running a scene: load, spawn, wait, write.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use bevy_ecs::entity::Entity;

use super::interrupt::{IsInterrupted, Reached};
use super::output::Content;
use super::registry::{AnyOutput, Kind};
use super::{Event, Input, Job, JobReport, Report, Scene};
use crate::gpu::Gpu;
use crate::io::Summary;
use crate::message::{Message, message, option};
use crate::schedule::{Array, Inputs, KeepOnDevice, OnGraph, Progress, Status, drop_plan};
use crate::{Engine, Error, Graph, Result};

pub(super) type Observer<'o> = &'o mut dyn FnMut(Event<'_>);

/// A scene with its inputs in memory, and with the jobs that its outputs imply.
pub(super) struct Loaded {
    pub scene: Scene,
    pub graphs: Vec<Graph>,
    pub wholes: Vec<Whole>,
    pub arrays: Vec<Array>,
    /// For each array of positions, those in double precision. For any other it is empty.
    pub exact_positions: Vec<Vec<[f64; 3]>>,
}

/// A graph before its filters.
pub(super) struct Whole {
    pub nodes: usize,
    pub edges: usize,
    pub summary: Option<Summary>,
}

/// A scene's entities in an engine. They are despawned with it.
pub(super) struct Spawned<'e> {
    pub engine: &'e mut Engine,
    pub jobs: Vec<Entity>,
    others: Vec<Entity>,
}

/// How a run ended.
pub(crate) struct Outcome {
    pub report: Report,
    /// If it was interrupted, what its layouts had reached.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub interrupted: Option<Vec<Reached>>,
}

impl Scene {
    /// Runs the jobs and writes the outputs. If it needs a device, it opens the fastest one while it reads.
    pub fn run(&self, mut observer: impl FnMut(Event<'_>)) -> Result<Report> {
        Ok(self.run_until(&|| false, &mut observer)?.report)
    }

    pub(crate) fn run_until(&self, is_interrupted: IsInterrupted, observer: Observer) -> Result<Outcome> {
        self.check_outputs(None)?;
        let may_need_device = !self.jobs.is_empty() || self.outputs.iter().any(|output| output.picture().is_some());
        let ((loaded, read), opened) = std::thread::scope(|scope| {
            let opening = may_need_device.then(|| scope.spawn(|| timed(Gpu::open)));
            (timed(|| self.load_inputs(observer)), opening.map(|thread| thread.join()))
        });
        let (loaded, opened) = (loaded?, opened.transpose().map_err(|panic| Error::from_panic(&*panic))?);
        let (mut engine, device) = match opened {
            Some((Ok(gpu), seconds)) => (Some(Engine::with_gpu(gpu)), seconds),
            Some((Err(error), _)) if !loaded.scene.jobs.is_empty() => return Err(error),
            _ => (None, 0.0),
        };
        let mut outcome = loaded.run(engine.as_mut(), is_interrupted, observer)?;
        (outcome.report.seconds.read, outcome.report.seconds.device) = (read, device);
        Ok(outcome)
    }

    /// As [`run`](Self::run), on an engine of yours. The scene leaves nothing behind in it.
    pub fn run_on(&self, engine: &mut Engine, mut observer: impl FnMut(Event<'_>)) -> Result<Report> {
        self.check_outputs(None)?;
        let (loaded, read) = timed(|| self.load_inputs(&mut observer));
        let mut report = loaded?.run(Some(engine), &|| false, &mut observer)?.report;
        report.seconds.read = read;
        Ok(report)
    }

    /// Whether nothing on the host needs the job's result.
    fn only_feeds_a_chain(&self, job: usize) -> bool {
        let kind = &self.jobs[job].run.kind;
        let is_shown = kind.is_layout || !kind.columns.is_empty() || kind.remark.is_some();
        let is_written =
            self.outputs.iter().any(|output| matches!(output.content, Content::Array { job: it } if it == job));
        let mut readers = self.jobs.iter().filter(|other| other.inputs.iter().any(|(_, it)| *it == Input::Job(job)));
        kind.chains && !is_shown && !is_written && readers.all(|reader| reader.run.kind.chains)
    }

    pub(super) fn load_inputs(&self, observer: Observer) -> Result<Loaded> {
        let mut wholes = Vec::new();
        let mut watch = |event: Event| {
            if let Event::Loaded { graph, summary, .. } = event {
                wholes.push(Whole { nodes: graph.node_count(), edges: graph.edge_count(), summary: summary.cloned() });
            }
            observer(event);
        };
        let graphs = self.graphs.iter().map(|(name, source)| source.load(name, &mut watch));
        let graphs = graphs.collect::<Result<Vec<_>>>()?;
        let arrays = self.arrays.iter().map(|(_, source)| source.load(self, &graphs, observer));
        let (arrays, exact_positions) = arrays.collect::<Result<_>>()?;
        Ok(Loaded { scene: self.with_implied_jobs(&graphs, observer)?, graphs, wholes, arrays, exact_positions })
    }
}

impl Loaded {
    fn run(&self, engine: Option<&mut Engine>, is_interrupted: IsInterrupted, observer: Observer) -> Result<Outcome> {
        self.check_outputs()?;
        self.tell_assumptions(observer);
        let mut report = Report::default();
        let mut spawned = engine.map(|engine| self.spawn(engine));
        if let Some(spawned) = spawned.as_mut().filter(|spawned| !spawned.jobs.is_empty()) {
            self.wait(spawned, &mut report, is_interrupted, observer)?;
        }
        let (written, seconds) = timed(|| self.write_outputs(spawned.as_mut(), is_interrupted, observer));
        report.seconds.write = seconds;
        let interrupted = match written? {
            ControlFlow::Continue(()) => None,
            ControlFlow::Break(()) => Some(spawned.as_mut().map_or(Ok(Vec::new()), |spawned| self.reached(spawned))?),
        };
        Ok(Outcome { report, interrupted })
    }

    pub(super) fn spawn<'e>(&self, engine: &'e mut Engine) -> Spawned<'e> {
        let graphs: Vec<_> = self.graphs.iter().map(|graph| engine.spawn(graph.clone())).collect();
        let arrays: Vec<_> = self.arrays.iter().map(|array| engine.spawn(array.clone())).collect();
        let mut jobs = Vec::new();
        for job in &self.scene.jobs {
            (job.run.kind.install)(engine.app_mut());
            let mut entity = engine.world_mut().spawn(job.inputs_among(&arrays, &jobs));
            job.run.options.insert(&mut entity);
            if let Some(graph) = job.graph {
                entity.insert(OnGraph(graphs[graph]));
            }
            if self.scene.only_feeds_a_chain(jobs.len()) {
                entity.insert(KeepOnDevice);
            }
            jobs.push(entity.id());
        }
        Spawned { engine, jobs, others: [graphs, arrays].concat() }
    }

    fn wait(
        &self,
        spawned: &mut Spawned,
        report: &mut Report,
        is_interrupted: IsInterrupted,
        observer: Observer,
    ) -> Result<()> {
        let (start, mut first_step, mut advised) = (Instant::now(), None, None);
        let mut finished: Vec<Option<JobReport>> = vec![None; spawned.jobs.len()];
        while let Some(shown) = finished.iter().position(Option::is_none).filter(|_| !is_interrupted()) {
            if let Some(gpu) = spawned.engine.gpu().filter(|_| report.adapter.is_none()) {
                report.adapter = Some(gpu.info().name.clone());
                observer(Event::Adapter(gpu.info()));
            }
            let (Job { name, run, .. }, progress) = (&self.scene.jobs[shown], spawned.progress(shown));
            let share_done = (run.kind.can_sample && progress.residual > 0.0).then_some(1.0 - progress.residual);
            observer(Event::Progress { job: name, progress, share_done });
            let is_exact = run.field("samples").is_none_or(|samples| samples == "None");
            let share_done = share_done.filter(|_| is_exact && advised != Some(shown));
            if let Some(advice) = share_done.and_then(|share| advice_to_sample(name, share, progress.gpu_time)) {
                observer(Event::Note(&advice));
                advised = Some(shown);
            }
            let is_busy = spawned.engine.advance();
            for (job, slot) in finished.iter_mut().enumerate().filter(|(_, slot)| slot.is_none()) {
                match self.status(spawned, job, is_busy)? {
                    Status::Waiting => continue,
                    Status::Finished(stop) => {
                        let (progress, kind) = (spawned.progress(job), &self.scene.jobs[job].run.kind);
                        observer(Event::Finished(slot.insert(JobReport {
                            name: self.scene.jobs[job].name.clone(),
                            iterations: progress.iteration,
                            stop,
                            gpu_ms: progress.gpu_time.as_secs_f64() * 1e3,
                            remark: kind.remark.as_ref().map(|read| read(&spawned.output(kind, job)?)).transpose()?,
                        })));
                        // Nothing steers a scene's layout, and other jobs may be waiting for its memory.
                        drop_plan(&mut spawned.engine.world_mut().entity_mut(spawned.jobs[job]));
                    }
                    _ => {}
                }
                first_step.get_or_insert_with(|| start.elapsed());
            }
        }
        report.jobs = finished.into_iter().flatten().collect();
        report.seconds.upload = first_step.unwrap_or_default().as_secs_f64();
        report.seconds.compute = start.elapsed().as_secs_f64() - report.seconds.upload;
        Ok(())
    }

    /// A job's status, with a failure as the error.
    pub(super) fn status(&self, spawned: &Spawned, job: usize, is_busy: bool) -> Result<Status> {
        let name = &self.scene.jobs[job].name;
        match spawned.engine.world().get::<Status>(spawned.jobs[job]).cloned() {
            Some(Status::Failed(Error::InvalidArgument { name: option, reason })) if self.scene.jobs.len() > 1 => {
                Err(Error::invalid(format!("{option} of the job {name}"), reason))
            }
            Some(Status::Failed(error)) => Err(error),
            Some(Status::Waiting | Status::Running) if !is_busy => {
                Err(Error::NotLoaded(format!("the job {name} waits for an input that no job gives")))
            }
            Some(status) => Ok(status),
            None => Err(Error::Disposed(format!("the job {name} was despawned"))),
        }
    }
}

impl Job {
    /// Its inputs, given the entities of the scene's arrays and of its earlier jobs.
    pub(super) fn inputs_among(&self, arrays: &[Entity], jobs: &[Entity]) -> Inputs {
        self.inputs.iter().fold(Inputs::default(), |inputs, (name, input)| match *input {
            Input::Array(array) => inputs.with(name, arrays[array]),
            Input::Job(earlier) => inputs.with(name, jobs[earlier]),
        })
    }
}

impl Spawned<'_> {
    pub(super) fn output(&self, kind: &Kind, job: usize) -> Result<AnyOutput> {
        kind.output(self.engine.world(), self.jobs[job])
    }

    fn progress(&self, job: usize) -> Progress {
        self.engine.world().get(self.jobs[job]).copied().unwrap_or_default()
    }
}

impl Drop for Spawned<'_> {
    fn drop(&mut self) {
        for &entity in self.jobs.iter().chain(&self.others) {
            self.engine.world_mut().despawn(entity);
        }
    }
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

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}
