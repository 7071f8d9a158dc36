//! What an algorithm tells the schedule to run, and what it gets back.

use std::any::Any;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bytemuck::Pod;

use super::algorithm::Request;
use super::planner::Sources;
use super::{DeviceArray, Planner, Stop};
use crate::gpu::{Buffer, Context, Dispatch, Downloaded, Recording, kernel};
use crate::{Error, Result};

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

/// A job's work: a setup that runs once, and a step that is repeated, by default once.
#[must_use]
pub struct Plan<S> {
    outline: Outline,
    state: PhantomData<S>,
}

/// A [`Plan`] with its state's type erased.
pub(super) struct Outline {
    pub state: Box<dyn Any + Send + Sync>,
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
    pub next: Option<Box<dyn Fn(&Readback, &Planner) -> Result<Option<Outline>> + Send + Sync>>,
    pub components: Vec<(Box<dyn Fn(&mut EntityWorldMut) + Send + Sync>, fn(&mut EntityWorldMut))>,
    exposed: BTreeMap<&'static str, Buffer<u32>>,
    notes: Vec<(&'static str, String)>,
}

impl<S: Send + Sync + 'static> Plan<S> {
    /// An empty plan that keeps `state`.
    pub fn new(state: S) -> Self {
        let mut plan = Self::intermediate();
        plan.outline.state = Box::new(state);
        plan
    }

    /// An empty plan without a state, for a phase that is [followed](Self::then) by another.
    pub fn intermediate() -> Self {
        let outline = Outline {
            state: Box::new(Released),
            next: None,
            components: Vec::new(),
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
            exposed: BTreeMap::new(),
            notes: Vec::new(),
        };
        Self { outline, state: PhantomData }
    }

    /// Has the job go on with the plan that `next` makes, once this one has run to its end.
    pub fn then(self, next: impl Fn(&Readback, &Planner) -> Result<Self> + Send + Sync + 'static) -> Self {
        self.then_maybe(move |readback, planner| next(readback, planner).map(Some))
    }

    /// As [`then`](Self::then), but this plan is the last if `next` makes none.
    pub fn then_maybe(
        mut self,
        next: impl Fn(&Readback, &Planner) -> Result<Option<Self>> + Send + Sync + 'static,
    ) -> Self {
        self.outline.next =
            Some(Box::new(move |readback, planner| Ok(next(readback, planner)?.map(Self::into_outline))));
        self
    }

    /// Gives the job's entity `components` for as long as this is its plan.
    pub fn insert<B: Bundle<Effect: bevy_ecs::bundle::NoBundleEffect> + Clone>(mut self, components: B) -> Self {
        self.outline
            .components
            .push((Box::new(move |job| _ = job.insert(components.clone())), |job| _ = job.remove::<B>()));
        self
    }

    /// Adds work that runs once, before the first step.
    pub fn setup(mut self, work: impl Into<Recording>) -> Self {
        self.outline.setup.append(&work.into());
        self
    }

    /// Adds work to the step.
    pub fn step(mut self, work: impl Into<Recording>) -> Self {
        self.outline.step.append(&work.into());
        self
    }

    /// Adds work that runs after each batch of steps, to bring results into the form that others read. It must not
    /// affect later steps, and its dispatches need [`even_when_done`](crate::gpu::Binder::even_when_done).
    pub fn publish(mut self, work: impl Into<Recording>) -> Self {
        self.outline.publish.append(&work.into());
        self
    }

    /// Sets how many steps run.
    pub fn steps(mut self, steps: Steps) -> Self {
        self.outline.steps = steps;
        self
    }

    /// Keeps batches to `steps`. Where a step is so brief that an idle one costs much the same, the batches that
    /// follow the end would otherwise take longer than the work.
    pub(crate) fn largest_batch(mut self, steps: u32) -> Self {
        self.outline.largest_batch = steps;
        self
    }

    /// Has `buffer` read back for the output.
    pub fn read<T: Pod>(mut self, buffer: &Buffer<T>) -> Self {
        self.outline.reads.push(buffer.cast());
        self
    }

    /// Lets other jobs take the finished job as an input, without a readback.
    pub fn provide(mut self, array: DeviceArray) -> Self {
        self.outline.provides = Some(array);
        self
    }

    /// Has the output made every few seconds, on pausing and before each new start as well as at the end. The next
    /// plan finds it in [`Planner::checkpoint`]. Such a job can also be [interrupted](super::Interrupt).
    pub fn keep_checkpoints(mut self) -> Self {
        self.outline.checkpoints = true;
        self
    }

    /// Marks a phase that only prepares the next. A pause, an interruption or an inspection waits for a later phase,
    /// and a profile leaves this one out.
    pub(crate) fn preparatory(mut self) -> Self {
        self.outline.preparatory = true;
        self
    }

    /// Names a buffer for [`Inspect`](super::Inspect) and [`Planned::buffer`].
    pub fn expose<T: Pod>(mut self, name: &'static str, buffer: &Buffer<T>) -> Self {
        self.outline.exposed.insert(name, buffer.cast());
        self
    }

    /// Records a choice, such as a tier, for [`Planned::notes`].
    pub fn note(mut self, topic: &'static str, choice: impl ToString) -> Self {
        self.outline.notes.push((topic, choice.to_string()));
        self
    }

    pub(super) fn into_outline(self) -> Outline {
        self.outline
    }
}

/// The plan that a job runs. It is inserted anew whenever the job starts again or enters a new phase. Once a job
/// that keeps no checkpoints has finished, only the notes and the exposed buffers are left.
#[derive(Component, Clone)]
pub struct Planned(pub(super) Arc<Ready>);

/// How to remove the components of a job's plan.
#[derive(Component)]
#[component(on_remove = remove_components)]
pub(super) struct PlanComponents(pub Vec<fn(&mut EntityWorldMut)>);

fn remove_components(mut world: bevy_ecs::world::DeferredWorld, context: bevy_ecs::lifecycle::HookContext) {
    let removers = world.get::<PlanComponents>(context.entity).map(|it| it.0.clone()).unwrap_or_default();
    let remove = move |mut job: EntityWorldMut| removers.iter().for_each(|remove| remove(&mut job));
    world.commands().entity(context.entity).queue_silenced(remove);
}

pub(super) struct Ready {
    pub request: Arc<dyn Request>,
    pub planner: Planner,
    pub outline: Outline,
    pub end_step: Dispatch,
    pub wake: Option<Dispatch>,
    pub is_released: bool,
}

/// The state of a plan that has let go of its own.
struct Released;

/// The actions of `schedule/control.wgsl`.
#[derive(Clone, Copy)]
enum Action {
    EndStep,
    Wake,
    NextPhase,
}

impl Planned {
    pub(super) fn new(request: Arc<dyn Request>, planner: Planner, mut outline: Outline, first: bool) -> Result<Self> {
        let control = |action: Action| {
            planner.dispatch(&kernel!("schedule/control").writes_control()).param("action", action as u32).groups(1)
        };
        if !first {
            let setup = std::mem::replace(&mut outline.setup, control(Action::NextPhase)?.into());
            outline.setup.append(&setup);
        }
        let end_step = control(Action::EndStep)?;
        let wake = outline.checkpoints.then(|| control(Action::Wake)).transpose()?;
        planner.compile()?;
        Ok(Self(Arc::new(Ready { request, planner, outline, end_step, wake, is_released: false })))
    }

    /// What is left of a plan that has ended: its notes, and the buffers that it exposes.
    pub(super) fn released(&self) -> Self {
        let Ready { request, planner, outline, end_step, .. } = &*self.0;
        let (exposed, notes) = (outline.exposed.clone(), outline.notes.clone());
        let outline = Outline { steps: outline.steps, exposed, notes, ..Plan::new(Released).into_outline() };
        let sources = Sources { graph: planner.sources.graph.clone(), ..Sources::default() };
        let planner = Planner { context: planner.context.clone(), sources };
        let (request, end_step) = (request.clone(), end_step.clone());
        Self(Arc::new(Ready { request, planner, outline, end_step, wake: None, is_released: true }))
    }

    /// The algorithm's name.
    pub fn name(&self) -> &'static str {
        self.0.request.name()
    }

    pub(crate) fn is_preparatory(&self) -> bool {
        self.0.outline.preparatory
    }

    /// The algorithm's state, if it is an `S`.
    pub fn state<S: 'static>(&self) -> Option<&S> {
        self.0.outline.state.downcast_ref()
    }

    /// The job's context, for dispatches that a system adds to its [`Step`](super::Step).
    pub fn context(&self) -> &Context {
        &self.0.planner
    }

    /// A buffer that the plan exposes.
    pub fn buffer<T: Pod>(&self, name: &str) -> Result<Buffer<T>> {
        self.0.outline.exposed.get(name).map(Buffer::cast).ok_or_else(|| {
            let names = self.buffer_names().collect::<Vec<_>>().join(", ");
            Error::invalid("buffer", format!("this {} job has none named \"{name}\"; it has: {names}", self.name()))
        })
    }

    /// The names that [`buffer`](Self::buffer) takes.
    pub fn buffer_names(&self) -> impl Iterator<Item = &'static str> {
        self.0.outline.exposed.keys().copied()
    }

    /// What the plan chose, by topic.
    pub fn notes(&self) -> &[(&'static str, String)] {
        &self.0.outline.notes
    }

    /// Whether a pause in this phase gives an output.
    pub(crate) fn keeps_checkpoints(&self) -> bool {
        self.0.outline.checkpoints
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

    /// The number of steps that the plan has run.
    pub fn iterations(&self) -> u32 {
        self.iterations
    }

    /// Why the plan ended. There is no reason at a checkpoint.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }
}
