//! The schedule's own record of a job.

use std::any::{Any, TypeId};
use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::array::{Array, DeviceArray, Inputs, Uploaded};
use super::batch_state::BatchState;
use super::changes::Changes;
use super::planned::{Planned, Step};
use super::status::{Progress, Status};
use super::task::{Decoding, Planning, Uploading, Wanted};
use super::versions::GraphVersion;
use crate::gpu::CancelGuard;
use crate::schedule::erased::DynAlgorithm;

/// The entity with the [`Graph`](crate::Graph) that this job works on.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[relationship(relationship_target = Jobs)]
pub struct OnGraph(pub Entity);

/// The jobs on this graph.
#[derive(Component, Debug)]
#[relationship_target(relationship = OnGraph)]
pub struct Jobs(Vec<Entity>);

/// What a job was last told to do, and its place among the others.
#[derive(Component)]
#[require(Lifecycle, Status::Waiting, Progress)]
pub(crate) struct Job {
    pub algorithm: Arc<dyn DynAlgorithm>,
    /// Further algorithms on the same entity. It fails while it has any.
    pub surplus: Vec<Arc<dyn DynAlgorithm>>,
    pub graph: Option<Entity>,
    pub inputs: Inputs,
    pub changes: Changes,
    /// The version of its graph that it was planned on, or the oldest that will do while it waits.
    pub version: GraphVersion,
    /// The newest version of its graph that it has heard of.
    pub promised: GraphVersion,
    /// Its last try failed too, on what was outdated by then.
    pub failed_before: bool,
    /// The steps that it may still take in this frame of a lockstep.
    pub steps_left: u32,
    /// Its place in a frame's submit.
    pub order: u64,
    /// The jobs of its chain whose arrays it was planned on before they had finished.
    pub feeders: Vec<Entity>,
    /// It waits for the rest of its chain.
    pub is_held: bool,
    /// It was started from the queue for memory, when no other job was at work.
    pub has_turn: bool,
    /// Each of its planning tasks holds a token of this until it has ended, even if it was cancelled.
    pub planners: CancelGuard,
}

impl Job {
    pub(crate) fn new(algorithm: Arc<dyn DynAlgorithm>, order: u64) -> Self {
        Self {
            algorithm,
            surplus: Vec::new(),
            graph: None,
            inputs: Inputs::default(),
            changes: Changes::default(),
            version: GraphVersion::default(),
            promised: GraphVersion::default(),
            failed_before: false,
            steps_left: 0,
            order,
            feeders: Vec::new(),
            is_held: false,
            has_turn: false,
            planners: CancelGuard::default(),
        }
    }

    /// Whether its output is an `O`.
    pub(crate) fn gives<O: 'static>(&self) -> bool {
        self.algorithm.output_type().id == TypeId::of::<O>()
    }

    pub(crate) fn algorithms(&self) -> impl Iterator<Item = &dyn DynAlgorithm> {
        [&self.algorithm].into_iter().chain(&self.surplus).map(|algorithm| &**algorithm)
    }

    /// Whether a job that waits can be planned on this version of its graph.
    pub(crate) fn accepts(&self, version: GraphVersion) -> bool {
        version >= self.version.min(self.promised)
    }

    /// Takes new options for one of its algorithms, or a further algorithm.
    pub(crate) fn set_options(&mut self, new: Arc<dyn DynAlgorithm>) {
        let type_of = |algorithm: &Arc<dyn DynAlgorithm>| <dyn Any>::type_id(&**algorithm);
        let known =
            [&mut self.algorithm].into_iter().chain(&mut self.surplus).find(|old| type_of(old) == type_of(&new));
        let Some(old) = known else {
            self.surplus.push(new);
            return self.changes.restart();
        };
        match new.adjusts(&**old) {
            true => self.changes.is_adjusted = true,
            false => self.changes.outdate(),
        }
        *old = new;
    }
}

/// Which systems have a job in hand. Once it is planned, its [`BatchState`] says the rest.
#[derive(Component, Debug, Default)]
pub(crate) enum Lifecycle {
    /// New, failed, or finished and without its graph. Only a change moves it on.
    #[default]
    Idle,
    /// Its own components are invalid, so a change of anything else would only fail it again.
    Refused,
    /// Valid, and waiting for what it needs to be resident. Its last plan may still run.
    Admitted,
    /// It found no memory, and waits for the other jobs to end.
    Queued,
    /// Being planned, running or finished.
    Started,
}

impl Lifecycle {
    pub(crate) fn is_admitted(&self) -> bool {
        matches!(self, Self::Admitted)
    }
}

/// What a job needs to take steps.
pub(crate) type Stepping = (Planned, BatchState, Step, Decoding, Wanted);

/// The result that other jobs take as an input.
pub(crate) type Provided = (DeviceArray, Array, Uploading, Uploaded);

/// All that a job gains after it is admitted, but its output.
pub(crate) type Running = (Planning, Stepping, Provided);

#[derive(Resource, Default)]
pub(crate) struct NextOrder(u64);

impl NextOrder {
    pub(crate) fn take(&mut self) -> u64 {
        self.0 += 1;
        self.0
    }
}
