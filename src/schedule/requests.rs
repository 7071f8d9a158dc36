//! Components that an app adds to a job to hold it, look into it or time it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bytemuck::Pod;

use super::run::Run;
use crate::gpu::{Buffer, Downloaded, Recording};
use crate::{Error, Result};

/// Holds a job. Inserting another one moves it on to a new hold, and removing it lets the job run.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct Paused(pub(super) Hold);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Hold {
    AfterSteps(u32),
    AfterStage(String),
}

impl Paused {
    /// Holds the job as soon as the work already submitted has run. A new job is planned and set up, and runs no step.
    pub fn now() -> Self {
        Self::after_steps(0)
    }

    /// Holds the job after `steps` more steps. The rest of a step that was cut short counts as one.
    pub fn after_steps(steps: u32) -> Self {
        Self(Hold::AfterSteps(steps))
    }

    /// Holds the job inside a step, when the stage of this name has next run. A job that has no such stage fails.
    pub fn after_stage(stage: impl Into<String>) -> Self {
        Self(Hold::AfterStage(stage.into()))
    }
}

/// Work that runs once ahead of a job's next step, even if the job is paused, and sets a finished job going again
/// with a fresh allowance of steps. The schedule takes it off the entity. Only a job that
/// [keeps checkpoints](super::Plan::keep_checkpoints) can be interrupted.
#[derive(Component, Clone, Debug)]
pub struct Interrupt(Recording);

impl Interrupt {
    /// An interruption that runs `work`, which may be empty.
    pub fn new(work: impl Into<Recording>) -> Self {
        Self(work.into())
    }
}

/// Asks for buffers that the job's plan [exposes](super::Plan::expose). They are read after the next batch or, if
/// the job is [`Paused`], once it has come to rest. An [`Inspection`] then takes this component's place.
#[derive(Component, Clone, Debug)]
pub struct Inspect(pub(super) Vec<String>);

impl Inspect {
    /// Asks for the buffers of these names.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(names.into_iter().map(Into::into).collect())
    }
}

/// The answer to an [`Inspect`].
#[derive(Component, Clone, Debug)]
pub struct Inspection {
    pub(super) buffers: BTreeMap<String, Result<Buffer<u32>>>,
    pub(super) downloaded: Arc<Downloaded>,
}

impl Inspection {
    /// The contents of the buffer `name`, as elements of `T`.
    pub fn get<T: Pod>(&self, name: &str) -> Result<Vec<T>> {
        let buffer = self.buffers.get(name).ok_or_else(|| Error::NotLoaded(format!("\"{name}\" was not asked for")))?;
        self.downloaded.get(&buffer.clone()?.cast())
    }
}

/// Times a job in detail, into its [`Timings`]. Spawn it with the job. It needs a device with timestamp queries.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// One lap for each step.
    Steps,
    /// One lap for each stage of each step. The extra passes make a step a little slower.
    Stages,
}

/// What a [`Profile`] has measured since the job last started.
#[derive(Component, Clone, Debug, Default)]
#[non_exhaustive]
pub struct Timings {
    /// The laps in the order that they ran.
    pub laps: Vec<Lap>,
}

/// The GPU time of one step, or of one stage of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lap {
    /// The step, counted from 0.
    pub iteration: u32,
    /// The stage, under [`Profile::Stages`].
    pub stage: Option<String>,
    /// The time from the end of the lap before.
    pub time: Duration,
}

/// Makes a job compile the kernels for its options and then finish, with no graph and no output. Later jobs with
/// those options start without waiting for the compiler.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct WarmUp;

pub(super) fn take_requests(
    mut jobs: Query<(Entity, &mut Run, Option<Ref<Paused>>, Option<&Interrupt>)>,
    mut commands: Commands,
) {
    for (entity, mut run, paused, interrupt) in &mut jobs {
        if run.planned().is_preparatory() {
            continue;
        }
        match paused {
            Some(paused) if paused.is_changed() => run.hold(Some(paused.0.clone())),
            // A job that started again while it was held stays held.
            Some(paused) if !run.is_held() => run.hold(Some(paused.0.clone())),
            Some(_) => {}
            None => run.hold(None),
        }
        if let Some(Interrupt(work)) = interrupt {
            commands.entity(entity).remove::<Interrupt>();
            if let Err(error) = run.interrupt(work) {
                commands.entity(entity).queue(super::job::fail(error));
            }
        }
    }
}
