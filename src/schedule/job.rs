//! The components that every job has, and the ways that a job ends.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;

use super::algorithm::Request;
use super::array::Uploading;
use super::mailbox::Mailbox;
use super::run::Run;
use super::{Array, DeviceArray, Planned};
use crate::gpu::Recording;
use crate::{Error, Graph};

/// The entity with the [`Graph`] that this job works on.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[relationship(relationship_target = Jobs)]
pub struct OnGraph(pub Entity);

/// The jobs on this graph.
#[derive(Component, Debug)]
#[relationship_target(relationship = OnGraph)]
pub struct Jobs(Vec<Entity>);

/// Where a job stands.
#[derive(Component, Clone, Debug)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum Status {
    /// It waits for the device, its graph, its inputs, its plan, or the memory that other jobs use.
    Waiting,
    /// It is on the device.
    Running,
    /// It has come to rest as its [`Paused`](super::Paused) says.
    Paused,
    /// Its [`Output`] is final.
    Finished(Stop),
    /// It has ended without a result. An [`Output`] that it still has is from an earlier time.
    Failed(Error),
}

/// Why a job finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Stop {
    /// It ran the number of iterations that was asked for.
    Completed,
    /// Its result no longer changed by more than its tolerance.
    Converged,
    /// Its nodes came to rest.
    Settled,
    /// It reached its cap on iterations before it converged or settled.
    IterationCap,
}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Completed => "completed",
            Self::Converged => "converged",
            Self::Settled => "settled",
            Self::IterationCap => "reached the iteration cap",
        })
    }
}

/// How far a job has come, as of the last batch that returned.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub struct Progress {
    /// The phase, counted from 0. Most jobs have one.
    pub phase: u32,
    /// Iterations completed in this phase.
    pub iteration: u32,
    /// The iteration at which this phase ends at the latest.
    pub limit: u32,
    /// The algorithm's own measure of its distance from the end.
    pub residual: f32,
    /// Time on the device in all phases. Without timestamp queries it is the time from submit to reply.
    pub gpu_time: Duration,
}

/// A job's result. A job that keeps checkpoints has one while it runs too, so [`Status`] says whether it is final.
#[derive(Component, Clone, Debug)]
pub struct Output<T: Send + Sync + 'static>(pub(super) Arc<T>);

impl<T: Send + Sync> Deref for Output<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// One iteration of a job, written anew in each frame. It starts as the [`Plan::step`](super::Plan::step), and
/// systems in [`EngineSet::Record`](super::EngineSet::Record) add to it.
#[derive(Component, Debug, Default)]
pub struct Step(Recording);

impl Deref for Step {
    type Target = Recording;

    fn deref(&self) -> &Recording {
        &self.0
    }
}

impl DerefMut for Step {
    fn deref_mut(&mut self) -> &mut Recording {
        &mut self.0
    }
}

/// Numbers that are never handed out twice.
#[derive(Resource, Default)]
pub(super) struct Serial(u64);

impl Serial {
    pub(super) fn next(&mut self) -> u64 {
        self.0 += 1;
        self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// Valid, and waiting for what it needs to be resident.
    Admitted,
    /// It found no memory, and waits for the other jobs to end.
    Queued,
    /// Being planned, running or finished.
    Started,
    /// New or failed. Only a change moves it on.
    Inert,
}

/// The schedule's own record of a job.
#[derive(Component)]
pub(super) struct Job {
    pub request: Arc<dyn Request>,
    /// Its place in a frame's submit.
    pub order: u64,
    /// Changes with every new start, so that late replies to an old one are dropped.
    pub epoch: u64,
    pub stage: Stage,
    /// Something that it was started from has changed.
    pub outdated: bool,
    pub graph: Option<Entity>,
    /// The jobs of its chain whose arrays it was planned on before they had finished.
    pub feeders: Vec<Entity>,
    /// It waits for the rest of its chain.
    pub held: bool,
    /// It was started from the queue for memory, when no other job was at work.
    pub has_turn: bool,
}

impl Job {
    pub(super) fn new(request: Arc<dyn Request>, serial: u64) -> Self {
        let (order, epoch, stage) = (serial, serial, Stage::Inert);
        Self {
            request,
            order,
            epoch,
            stage,
            outdated: true,
            graph: None,
            feeders: Vec::new(),
            held: false,
            has_turn: false,
        }
    }
}

/// The last output of a job that keeps checkpoints, and what it was computed from.
#[derive(Component, Clone)]
pub(super) struct Checkpoint {
    pub output: Arc<dyn Any + Send + Sync>,
    pub graph: Option<Graph>,
    pub inputs: BTreeMap<String, (Entity, Option<Array>)>,
}

/// What a job holds on the device. It is dropped whenever the job starts again.
pub(super) type Derived = (super::plan::PlanComponents, Planned, Run, Step, DeviceArray, Array, Uploading);

/// The job's entity, unless it is gone or has started again since `epoch`.
pub(super) fn current(world: &mut World, entity: Entity, epoch: u64) -> Option<EntityWorldMut<'_>> {
    world.get_entity_mut(entity).ok().filter(|entity| entity.get::<Job>().is_some_and(|job| job.epoch == epoch))
}

/// Ends a job with `error`, and frees what it holds.
pub(super) fn fail(error: Error) -> impl EntityCommand<Out = ()> {
    move |mut entity: EntityWorldMut| {
        let epoch = entity.resource_mut::<Serial>().next();
        if let Some(mut job) = entity.get_mut::<Job>() {
            (job.stage, job.epoch) = (Stage::Inert, epoch);
            entity.remove::<Derived>().insert(Status::Failed(error));
            // Jobs that wait for this one need another frame to hear of it.
            drop(entity.resource::<Mailbox>().promise());
        }
    }
}
