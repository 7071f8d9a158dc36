//! Components that an app adds to a job to hold it, look into it or time it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bytemuck::Pod;

use crate::gpu::{Buffer, Downloaded, Recording};
use crate::{Error, Result};

/// Holds a job. Inserting another one moves it on to a new hold, and removing it lets the job run.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct Paused(pub(crate) Hold);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Hold {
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
/// with a fresh allowance of `steps`. The schedule takes it off the entity. Only a job that
/// [keeps checkpoints](crate::schedule::Plan::keep_checkpoints) can be interrupted.
#[derive(Component, Clone, Debug)]
pub(crate) struct Interrupt {
    pub work: Recording,
    pub steps: u32,
}

/// Asks for buffers that the job's plan [exposes](crate::schedule::Plan::expose). They are read after the next batch or, if
/// the job is [`Paused`], once it has come to rest. An [`Inspection`] then takes this component's place.
#[derive(Component, Clone, Debug)]
pub struct Inspect(pub(crate) Vec<String>);

impl Inspect {
    /// Asks for the buffers of these names.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(names.into_iter().map(Into::into).collect())
    }
}

/// The answer to an [`Inspect`].
#[derive(Component, Clone, Debug)]
pub struct Inspection {
    pub(crate) buffers: BTreeMap<String, Result<Buffer<u32>>>,
    pub(crate) downloaded: Arc<Downloaded>,
}

impl Inspection {
    /// The contents of the buffer `name`, as elements of `T`.
    pub fn get<T: Pod>(&self, name: &str) -> Result<Vec<T>> {
        let buffer = self.buffers.get(name).ok_or_else(|| Error::NotLoaded(format!("\"{name}\" was not asked for")))?;
        self.downloaded.get(&buffer.clone()?.cast())
    }
}

/// Times a job in detail, into its [`Timings`]. Spawn it with the job. It needs a device whose timestamps work.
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
pub(crate) struct WarmUp;

/// Leaves the result of a job that [chains](crate::schedule::Algorithm::CHAINS) on the device. Other jobs can take it as an
/// input, but it is not read back and the job gets no [`Output`](crate::schedule::Output). Spawn it with the job.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct KeepOnDevice;
