//! What an app reads of a job: where it stands, how far it has come, and its result.

use std::any::Any;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;

use super::versions::GraphVersion;
use crate::{Error, Graph};

/// Where a job stands.
#[derive(Component, Clone, Debug)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum Status {
    /// It waits for the device, its graph or edits to that, its inputs, its plan, or the memory that other jobs use.
    Waiting,
    /// It is on the device, perhaps with work that a change has outdated.
    Running,
    /// It has come to rest as its [`Paused`](crate::schedule::Paused) says.
    Paused,
    /// Its [`Output`] is final, and of its newest options, graph and inputs.
    Finished(Stop),
    /// It has ended without a result. An [`Output`] that it still has is from an earlier time.
    Failed(Error),
}

impl Status {
    pub(crate) fn is_unfinished(&self) -> bool {
        matches!(self, Self::Waiting | Self::Running | Self::Paused)
    }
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
    /// Time on the device in all phases. Without sound timestamps, it is how long the host has waited for it.
    pub gpu_time: Duration,
    /// The iterations of all the plans that the job has had, but for those of a layout's start. It never falls.
    pub steps: u64,
}

impl Progress {
    /// That of the job's next start.
    pub(crate) fn restarted(&self) -> Self {
        Self { steps: self.steps, ..Self::default() }
    }
}

/// A job's result. It stays until there is a newer one, and a layout has one while it runs too, so [`Status`] says
/// whether it is final.
#[derive(Component, Clone, Debug)]
pub struct Output<T: Send + Sync + 'static> {
    pub(crate) value: Arc<T>,
    pub(crate) of: Option<(Graph, GraphVersion)>,
}

impl<T: Send + Sync> Output<T> {
    /// The graph that it was computed from, and whose indices it has. The entity's own may have changed since.
    pub fn graph(&self) -> Option<&Graph> {
        self.of.as_ref().map(|(graph, _)| graph)
    }

    /// The version of that graph.
    pub fn graph_version(&self) -> Option<GraphVersion> {
        self.of.as_ref().map(|&(_, version)| version)
    }
}

impl<T: Send + Sync> Deref for Output<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// A job has finished, and its [`Output`] is final. For a layout that has come to rest, `stop` is
/// [`Stop::Settled`]. A job that is set going again finishes again.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Finished {
    /// The job.
    pub entity: Entity,
    /// Why it finished.
    pub stop: Stop,
}

/// A job has failed, or an entity's appearance or scene cannot be used. Everything else goes on.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Failed {
    /// The job, or the entity with the appearance or the scene.
    pub entity: Entity,
    /// The cause.
    pub error: Error,
}

/// Components whose types only an algorithm knows: its output, and those of its plans.
pub(crate) trait DynBundle: Any + Send + Sync {
    fn insert_into(&self, job: &mut EntityWorldMut);
    fn remove_from(&self, job: &mut EntityWorldMut);
}

impl<B: Bundle + Clone> DynBundle for B {
    fn insert_into(&self, job: &mut EntityWorldMut) {
        job.insert(self.clone());
    }

    fn remove_from(&self, job: &mut EntityWorldMut) {
        job.remove::<B>();
    }
}
