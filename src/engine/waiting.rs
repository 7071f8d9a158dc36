//! The one loop that runs frames and waits, and jobs that are run to their end or until they are told to stop.

use std::ops::ControlFlow;
use std::time::Duration;

use bevy_app::SubApp;
use bevy_ecs::prelude::*;

use super::kept;
use crate::catalog::JobSpec;
use crate::schedule::{Activity, Paused, Planned, Progress, Status, drop_plan, wait_for_activity};
use crate::{Error, Graph, Result};

/// The longest that a caller goes without a chance to say stop.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// How far a job has come, for a caller that may tell it to stop.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct JobProgress {
    /// Its phase and its iteration. The limit is 0 until it runs.
    pub progress: Progress,
    /// How much of its work is done, from 0 to 1, for a job made by name whose iterations do not tell.
    pub share_done: Option<f32>,
    /// Whether it would give what it has reached if it were stopped now, as a layout does once it has its start.
    pub has_checkpoint: bool,
}

impl JobProgress {
    pub(crate) fn of(world: &World, job: Entity, spec: Option<&JobSpec>) -> Self {
        let progress: Progress = world.get(job).copied().unwrap_or_default();
        let counts_down = spec.is_some_and(|spec| spec.kind.can_sample) && progress.residual > 0.0;
        let share_done = counts_down.then_some(1.0 - progress.residual);
        Self { progress, share_done, has_checkpoint: has_checkpoint(world, job) }
    }
}

fn has_checkpoint(world: &World, job: Entity) -> bool {
    matches!(world.get(job), Some(Status::Running)) && world.get(job).is_some_and(Planned::keeps_checkpoints)
}

/// Waits until there is reason for another frame. Returns false once no job can get any further.
pub(super) async fn wait_for_work(world: &World) -> bool {
    wait_for_activity(world, LONGEST_WAIT).await == Activity::Busy
}

/// Runs frames until `check` finds what it looks for. `None` says that it never will.
pub(super) async fn run_frames<T>(
    app: &mut SubApp,
    mut check: impl FnMut(&mut World) -> Result<Option<T>>,
) -> Result<Option<T>> {
    loop {
        app.update();
        let found = check(app.world_mut())?;
        if found.is_some() || !wait_for_work(app.world()).await {
            return Ok(found);
        }
    }
}

/// A job's status, with a failure as the error.
pub(super) fn status(world: &World, job: Entity) -> Result<&Status> {
    match world.get_entity(job).map_err(|_| Error::Disposed("the job was despawned".into()))?.get() {
        Some(Status::Failed(error)) => Err(error.clone()),
        Some(status) => Ok(status),
        None => Err(Error::invalid("job", "this entity is none; call `add_algorithm` before spawning one of its jobs")),
    }
}

pub(super) fn is_at_rest(status: &Status) -> bool {
    matches!(status, Status::Finished(_) | Status::Paused)
}

/// Jobs that run together, with their graphs and arrays. All are despawned with it.
pub(crate) struct JobSet<'a> {
    app: &'a mut SubApp,
    jobs: Vec<(String, Entity)>,
    inputs: Vec<Entity>,
    /// The graphs that use the engine's own entities, which stay.
    kept: Vec<Graph>,
}

impl<'a> JobSet<'a> {
    pub(crate) fn new(app: &'a mut SubApp) -> Self {
        Self { app, jobs: Vec::new(), inputs: Vec::new(), kept: Vec::new() }
    }

    pub(crate) fn world(&self) -> &World {
        self.app.world()
    }

    /// Spawns a graph or an array.
    pub(crate) fn spawn_input(&mut self, input: impl Bundle) -> Entity {
        let entity = self.app.world_mut().spawn(input).id();
        self.inputs.push(entity);
        entity
    }

    /// Spawns `graph`, unless the engine keeps it and no other graph of these jobs has taken that entity.
    pub(crate) fn spawn_graph(&mut self, graph: &Graph) -> Entity {
        let is_free = !self.kept.iter().any(|other| other.is_same(graph));
        match is_free.then(|| kept::entity_for(self.app.world_mut(), graph)).flatten() {
            Some(entity) => {
                self.kept.push(graph.clone());
                entity
            }
            None => self.spawn_input(graph.clone()),
        }
    }

    pub(crate) fn spawn_job(&mut self, name: &str, bundle: impl Bundle) -> EntityWorldMut<'_> {
        let job = self.app.world_mut().spawn(bundle);
        self.jobs.push((name.to_owned(), job.id()));
        job
    }

    pub(crate) fn spawn_spec(&mut self, name: &str, spec: &JobSpec) -> EntityWorldMut<'_> {
        (spec.kind.install)(self.app);
        let mut job = self.spawn_job(name, ());
        spec.insert(&mut job);
        job
    }

    /// Runs frames until every job is at rest, or one fails, or `after_frame` says to stop. In that last case, the
    /// jobs that keep checkpoints have their latest as their output.
    pub(crate) async fn wait(&mut self, mut after_frame: impl FnMut(&World) -> ControlFlow<()>) -> Result<()> {
        let (mut unfinished, has_several): (Vec<_>, _) = (self.jobs.iter().collect(), self.jobs.len() > 1);
        let stopped = run_frames(self.app, |world| {
            let mut at_rest = true;
            for (name, job) in &unfinished {
                at_rest &= is_at_rest(status(world, *job).map_err(|error| match error {
                    Error::InvalidArgument { name: option, reason } if has_several => {
                        Error::invalid(format!("{option} of the job {name}"), reason)
                    }
                    error => error,
                })?);
            }
            let flow = after_frame(world);
            // Nothing will steer these jobs, and others may be waiting for their memory.
            unfinished.retain(|(_, job)| {
                let is_finished = matches!(world.get(*job), Some(Status::Finished(_)));
                if is_finished {
                    drop_plan(&mut world.entity_mut(*job));
                }
                !is_finished
            });
            Ok((at_rest || flow.is_break()).then_some(!at_rest))
        })
        .await?;
        let Some(stopped) = stopped else {
            let waiting = unfinished.iter().find(|(_, job)| !self.app.world().get(*job).is_some_and(is_at_rest));
            let name = waiting.map_or("", |(name, _)| name);
            return Err(Error::NotLoaded(format!("the job {name} waits for an input that no job gives")));
        };
        let unfinished: Vec<_> = unfinished.into_iter().map(|(_, job)| *job).collect();
        if stopped { self.pause(unfinished).await } else { Ok(()) }
    }

    /// Holds `jobs`, and waits for those that have something to give.
    async fn pause(&mut self, mut jobs: Vec<Entity>) -> Result<()> {
        let world = self.app.world_mut();
        jobs.iter().for_each(|&job| _ = world.entity_mut(job).insert(Paused::now()));
        jobs.retain(|&job| has_checkpoint(world, job));
        for job in jobs {
            run_frames(self.app, |world| Ok(is_at_rest(status(world, job)?).then_some(()))).await?;
        }
        Ok(())
    }
}

impl Drop for JobSet<'_> {
    fn drop(&mut self) {
        for &entity in self.jobs.iter().map(|(_, job)| job).chain(&self.inputs) {
            self.app.world_mut().despawn(entity);
        }
    }
}
