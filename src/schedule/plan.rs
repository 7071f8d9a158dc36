//! What an algorithm tells the schedule to run, and what it gets back.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bytemuck::Pod;
use parking_lot::Mutex;

use super::components::status::DynBundle;
use super::{DeviceArray, Planner, Stop};
use crate::Result;
use crate::gpu::{Buffer, Downloaded, Recording};
use crate::memory::tabulate;

/// How many steps a plan runs. A kernel can end it sooner by setting `control.stop`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Steps {
    /// Running them all is [`Stop::Completed`].
    Exactly(u32),
    /// Running them all is [`Stop::IterationCap`].
    AtMost(u32),
}

impl Steps {
    pub(crate) fn count(self) -> u32 {
        let (Self::Exactly(count) | Self::AtMost(count)) = self;
        count
    }
}

/// One phase of a job: a setup that runs once, and a step that is repeated, by default once.
#[must_use]
pub struct Plan<S> {
    pub(super) work: Work,
    pub(super) state: Option<S>,
    pub(super) next: Option<Next<S>>,
    pub(super) amend: Amend<S>,
}

pub(crate) type Next<S> = Box<dyn Fn(&Readback, &Planner) -> Result<Option<Plan<S>>> + Send + Sync>;
pub(crate) type Amend<S> = fn(&S, &Readback) -> Result<Option<Recording>>;

/// The part of a plan that is the same for every algorithm.
pub(crate) struct Work {
    pub setup: Recording,
    pub step: Recording,
    pub publish: Recording,
    pub steps: Steps,
    pub largest_batch: u32,
    pub reads: Vec<Buffer<u32>>,
    pub provides: Option<DeviceArray>,
    pub checkpoints: bool,
    pub preparatory: bool,
    pub keeps_on_device: bool,
    pub components: Vec<Arc<dyn DynBundle>>,
    pub exposed: BTreeMap<&'static str, Buffer<u32>>,
    pub notes: Vec<(&'static str, String)>,
    /// Plans the next phase while this one runs.
    pub plan_ahead: Option<Arc<dyn Fn(&Planner) + Send + Sync>>,
}

impl Default for Work {
    fn default() -> Self {
        Self {
            setup: Recording::default(),
            step: Recording::default(),
            publish: Recording::default(),
            steps: Steps::Exactly(1),
            largest_batch: u32::MAX,
            reads: Vec::new(),
            provides: None,
            checkpoints: false,
            preparatory: false,
            keeps_on_device: false,
            components: Vec::new(),
            exposed: BTreeMap::new(),
            notes: Vec::new(),
            plan_ahead: None,
        }
    }
}

impl<S: Send + Sync + 'static> Plan<S> {
    /// An empty plan that keeps `state`.
    pub fn new(state: S) -> Self {
        Self { state: Some(state), ..Self::intermediate() }
    }

    /// An empty plan without a state, for a phase that is [followed](Self::then) by another.
    pub fn intermediate() -> Self {
        Self { work: Work::default(), state: None, next: None, amend: |_, _| Ok(None) }
    }

    /// Has the job go on with the plan that `next` makes, once this one has run to its end.
    pub fn then(self, next: impl Fn(&Readback, &Planner) -> Result<Self> + Send + Sync + 'static) -> Self {
        self.then_maybe(move |readback, planner| next(readback, planner).map(Some))
    }

    /// As [`then`](Self::then), but this plan is the last if `next` makes none.
    pub fn then_maybe(
        self,
        next: impl Fn(&Readback, &Planner) -> Result<Option<Self>> + Send + Sync + 'static,
    ) -> Self {
        Self { next: Some(Box::new(next)), ..self }
    }

    /// As [`then`](Self::then), for a plan that needs no readback, and so can be made while this one runs. It must write
    /// to no buffer of this one but through its recordings.
    pub(crate) fn then_ahead(mut self, next: impl Fn(&Planner) -> Result<Self> + Send + Sync + 'static) -> Self {
        // The slot is empty until either has come to it. An early failure is left for the second try to report.
        let late = Arc::new((next, Mutex::new(None)));
        let early = late.clone();
        self.work.plan_ahead = Some(Arc::new(move |planner| {
            early.1.lock().get_or_insert_with(|| early.0(planner).ok().filter(|_| planner.compile().is_ok()));
        }));
        self.then(move |_, planner| {
            let made = late.1.lock().replace(None).flatten();
            made.map_or_else(|| late.0(planner), Ok)
        })
    }

    /// Makes this plan and those that follow it the first phases of another job. `then` gets the last one's state.
    pub(crate) fn followed_by<T: Send + Sync + 'static>(
        self,
        then: Arc<dyn Fn(&S, &Readback, &Planner) -> Result<Plan<T>> + Send + Sync>,
    ) -> Plan<T> {
        let Self { work, state, next, .. } = self;
        Plan { work: Work { provides: None, ..work }, ..Plan::intermediate() }.then_maybe(move |readback, planner| {
            match next.as_ref().map_or(Ok(None), |next| next(readback, planner))? {
                Some(plan) => Ok(Some(plan.followed_by(then.clone()))),
                None => state.as_ref().map(|state| then(state, readback, planner)).transpose(),
            }
        })
    }

    /// Has `amend` look at the readback each time that the last phase comes to its end. Work that it returns runs before
    /// the output is read again. Unlike another phase, this keeps the plan, its count of steps and its reason to stop.
    pub(crate) fn amend(self, amend: Amend<S>) -> Self {
        Self { amend, ..self }
    }

    /// Gives the job's entity `components` for as long as this is its plan.
    pub fn insert(mut self, components: impl Bundle + Clone) -> Self {
        self.work.components.push(Arc::new(components));
        self
    }

    /// Adds work that runs once, before the first step.
    pub fn setup(mut self, work: impl Into<Recording>) -> Self {
        self.work.setup.append(&work.into());
        self
    }

    /// Adds work to the step.
    pub fn step(mut self, work: impl Into<Recording>) -> Self {
        self.work.step.append(&work.into());
        self
    }

    /// Adds work that runs after each batch of steps, to bring results into the form that others read. It must not
    /// affect later steps, and its dispatches need [`even_when_done`](crate::gpu::Binder::even_when_done).
    pub fn publish(mut self, work: impl Into<Recording>) -> Self {
        self.work.publish.append(&work.into());
        self
    }

    /// Sets how many steps run.
    pub fn steps(mut self, steps: Steps) -> Self {
        self.work.steps = steps;
        self
    }

    /// Keeps batches to `steps`. Where a step is so brief that an idle one costs much the same, the batches that
    /// follow the end would otherwise take longer than the work.
    pub(crate) fn largest_batch(mut self, steps: u32) -> Self {
        self.work.largest_batch = steps;
        self
    }

    /// Has `buffer` read back for the output.
    pub fn read<T: Pod>(mut self, buffer: &Buffer<T>) -> Self {
        self.work.reads.push(buffer.cast());
        self
    }

    /// Lets other jobs take the finished job as an input, without a readback.
    pub fn provide(mut self, array: DeviceArray) -> Self {
        self.work.provides = Some(array);
        self
    }

    /// Has the output made every few seconds, on pausing and before each new start as well as at the end. The next
    /// plan finds it in [`Planner::checkpoint`]. Such a job can also be [interrupted](super::Interrupt).
    pub(crate) fn keep_checkpoints(mut self) -> Self {
        self.work.checkpoints = true;
        self
    }

    /// Marks a phase that only prepares the next. A pause, an interruption or an inspection waits for a later phase,
    /// and a profile leaves this one out.
    pub(crate) fn preparatory(mut self) -> Self {
        self.work.preparatory = true;
        self
    }

    /// Names a buffer for [`Inspect`](super::Inspect) and [`Planned::buffer`](super::Planned::buffer).
    pub fn expose<T: Pod>(mut self, name: &'static str, buffer: &Buffer<T>) -> Self {
        self.work.exposed.insert(name, buffer.cast());
        self
    }

    /// Records a choice, such as a tier, for [`Planned::notes`](super::Planned::notes).
    pub fn note(mut self, topic: &'static str, choice: impl ToString) -> Self {
        self.work.notes.push((topic, choice.to_string()));
        self
    }
}

/// The buffers named in [`Plan::read`], on the host.
pub struct Readback {
    pub(super) buffers: Arc<Downloaded>,
    pub(super) iterations: u32,
    pub(super) stop: Option<Stop>,
}

impl Readback {
    /// The contents of `buffer`.
    pub fn get<T: Pod>(&self, buffer: &Buffer<T>) -> Result<Vec<T>> {
        self.buffers.get(buffer)
    }

    /// The same with each word converted, which spares a large one a copy.
    pub(crate) fn get_as<T: Send>(&self, buffer: &Buffer<u32>, convert: impl Fn(u32) -> T + Sync) -> Result<Vec<T>> {
        self.buffers.with_bytes(buffer, |bytes| {
            let words = bytes.as_chunks().0;
            tabulate(words.len(), |index| convert(u32::from_ne_bytes(words[index])))
        })
    }

    /// The number of steps that the plan has run.
    pub fn iterations(&self) -> u32 {
        self.iterations
    }

    /// Why the plan ended. There is no reason at a checkpoint.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }
}
