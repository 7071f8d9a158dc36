//! The trait that every kind of job implements, the built-in ones included.

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_app::{App, SubApp};
use bevy_ecs::prelude::*;

use super::job::{self, Job, Serial};
use super::plan::Outline;
use super::{Array, EngineSchedule, EngineSet, Output, Plan, Planner, Progress, Readback, Status, Steps};
use crate::gpu::Recording;
use crate::{Error, Result, View, WeightKind};

/// A kind of job. The implementing type holds its options, and is the component that makes an entity such a job.
///
/// All but `validate`, `views`, `least_memory` and `build` run on worker threads, so they may take their time.
pub trait Algorithm: Component + Clone {
    /// The name in reports and messages.
    const NAME: &'static str;

    /// The names that it understands in [`Inputs`](super::Inputs). Any other is an error.
    const INPUTS: &'static [&'static str] = &[];

    /// Whether its plans are one step and one phase. Such jobs form chains: one that takes another as an input does not
    /// wait for it to finish, and follows it in the same submit.
    const CHAINS: bool = false;

    /// The only kind of weights that it uses, if it minds. A graph with the other kind looks unweighted to it.
    const WEIGHTS: Option<WeightKind> = None;

    /// What [`plan`](Self::plan) hands on to [`output`](Self::output) and to systems: mostly buffers.
    type State: Send + Sync + 'static;

    /// The result, which the job's entity gets as an [`Output`].
    type Output: Clone + Send + Sync + 'static;

    /// Checks the options before anything is uploaded. This runs inside a frame.
    fn validate(&self) -> Result<()> {
        Ok(())
    }

    /// The views of the graph that must be resident for planning. A job that names none needs no graph.
    fn views(&self) -> Vec<View> {
        Vec::new()
    }

    /// The bytes that the job is sure to allocate, given the nodes and the arcs of its largest view. A graph that does
    /// not leave this much of the device's memory is refused before it is uploaded.
    fn least_memory(&self, _nodes: u64, _arcs: u64) -> u64 {
        0
    }

    /// Allocates and binds everything that the job will run.
    fn plan(&self, planner: &Planner) -> Result<Plan<Self::State>>;

    /// Called when a plan has run to its end. Returning another plan makes the job go on with that one.
    fn next_phase(
        &self,
        _state: &Self::State,
        _readback: &Readback,
        _planner: &Planner,
    ) -> Result<Option<Plan<Self::State>>> {
        Ok(None)
    }

    /// Called each time that the last phase comes to its end. Work that it returns runs before the output is read
    /// again, and its dispatches need [`even_when_done`](crate::gpu::Binder::even_when_done). Unlike another phase, this
    /// keeps the plan, its count of steps and its reason to stop.
    fn amend(&self, _state: &Self::State, _readback: &Readback) -> Result<Option<Recording>> {
        Ok(None)
    }

    /// Turns the buffers named in [`Plan::read`] into the result.
    fn output(&self, state: &Self::State, readback: &Readback) -> Result<Self::Output>;

    /// The host's copy of the array named in [`Plan::provide`], for jobs that take this one as an input.
    fn host_array(_output: &Self::Output) -> Option<Array> {
        None
    }

    /// Adds the algorithm's own systems, if it has any, when it is added to an app.
    fn build(_app: &mut SubApp) {}
}

/// Adds [`add_algorithm`](Self::add_algorithm) to Bevy's apps.
pub trait AddAlgorithm {
    /// Makes the schedule run entities that are spawned with an `A` from now on. A second call does nothing.
    fn add_algorithm<A: Algorithm>(&mut self) -> &mut Self;

    /// Adds `A`, and has its jobs go on when their options are borrowed mutably and left as they were.
    fn compare_options<A: Algorithm + PartialEq>(&mut self) -> &mut Self {
        self.add_algorithm::<A>()
    }
}

impl AddAlgorithm for App {
    fn add_algorithm<A: Algorithm>(&mut self) -> &mut Self {
        self.main_mut().add_algorithm::<A>();
        self
    }
}

impl AddAlgorithm for SubApp {
    fn add_algorithm<A: Algorithm>(&mut self) -> &mut Self {
        if !self.world().contains_resource::<Registered<A>>() {
            self.insert_resource(Registered::<A>(PhantomData));
            self.world_mut().add_observer(open_job::<A>);
            self.world_mut().add_observer(close_job::<A>);
            self.add_systems(EngineSchedule, notice_options::<A>.after(EngineSet::Receive).before(EngineSet::Admit));
            A::build(self);
        }
        self
    }
}

#[derive(Resource)]
struct Registered<A: Algorithm>(PhantomData<A>);

/// An observer runs at the spawn itself, so jobs are numbered in the order that they were spawned.
fn open_job<A: Algorithm>(added: On<Add, A>, options: Query<&A>, mut serial: ResMut<Serial>, mut commands: Commands) {
    if let Ok(options) = options.get(added.entity) {
        let job = Job::new(Arc::new(options.clone()), serial.next());
        let mut entity = commands.entity(added.entity);
        entity.queue_silenced(drop_output_unless::<A::Output>).try_remove::<job::Derived>();
        let kind =
            OutputKind(TypeId::of::<A::Output>(), |entity| _ = entity.remove::<(Output<A::Output>, job::Checkpoint)>());
        entity.try_insert((job, Status::Waiting, Progress::default(), kind));
    }
}

/// The output type of the last algorithm that the entity had, and how to remove such an output.
#[derive(Component)]
struct OutputKind(TypeId, fn(&mut EntityWorldMut));

/// An output of another type would never be replaced, and would pass for a result of the new job.
fn drop_output_unless<O: 'static>(mut entity: EntityWorldMut) {
    if let Some(&OutputKind(_, remove)) = entity.get::<OutputKind>().filter(|kind| kind.0 != TypeId::of::<O>()) {
        remove(&mut entity);
    }
}

fn close_job<A: Algorithm>(removed: On<Remove, A>, mut commands: Commands) {
    commands.entity(removed.entity).queue_silenced(|mut entity: EntityWorldMut| {
        // Another algorithm may have taken this one's place already.
        if entity.get::<Job>().is_some_and(|job| (&*job.request as &dyn Any).is::<A>()) {
            entity.remove::<(Job, Status, Progress, job::Derived)>();
        }
    });
}

/// It writes through commands, so that the systems of different algorithms need no order among them.
fn notice_options<A: Algorithm>(changed: Query<(Entity, &A), Changed<A>>, mut commands: Commands) {
    for (entity, options) in &changed {
        let request: Arc<dyn Request> = Arc::new(options.clone());
        commands.entity(entity).queue_silenced(move |mut entity: EntityWorldMut| {
            if let Some(mut job) = entity.get_mut::<Job>() {
                job.request = request;
                job.outdated = true;
            }
        });
    }
}

/// An [`Algorithm`] with its types erased, so that one set of systems serves them all.
pub(super) trait Request: Any + Send + Sync {
    fn name(&self) -> &'static str;
    fn input_names(&self) -> &'static [&'static str];
    fn chains(&self) -> bool;
    fn weights(&self) -> Option<WeightKind>;
    fn validate(&self) -> Result<()>;
    fn views(&self) -> Vec<View>;
    fn least_memory(&self, nodes: u64, arcs: u64) -> u64;
    fn plan(&self, planner: &Planner) -> Result<Outline>;
    fn next_phase(&self, outline: &Outline, readback: &Readback, planner: &Planner) -> Result<Option<Outline>>;
    fn amend(&self, outline: &Outline, readback: &Readback) -> Result<Option<Recording>>;
    fn output(&self, outline: &Outline, readback: &Readback) -> Result<Decoded>;
}

/// An output on its way to its entity.
pub(super) struct Decoded {
    pub value: Arc<dyn Any + Send + Sync>,
    pub array: Option<Array>,
    pub insert: Box<dyn FnOnce(&mut EntityWorldMut) + Send>,
}

impl<A: Algorithm> Request for A {
    fn name(&self) -> &'static str {
        A::NAME
    }

    fn input_names(&self) -> &'static [&'static str] {
        A::INPUTS
    }

    fn chains(&self) -> bool {
        A::CHAINS
    }

    fn weights(&self) -> Option<WeightKind> {
        A::WEIGHTS
    }

    fn validate(&self) -> Result<()> {
        Algorithm::validate(self)
    }

    fn views(&self) -> Vec<View> {
        Algorithm::views(self)
    }

    fn least_memory(&self, nodes: u64, arcs: u64) -> u64 {
        Algorithm::least_memory(self, nodes, arcs)
    }

    fn plan(&self, planner: &Planner) -> Result<Outline> {
        let outline = Algorithm::plan(self, planner)?.into_outline();
        if A::CHAINS && outline.steps != Steps::Exactly(1) {
            return Err(Error::invalid("steps", format!("{} chains, so its plan must have exactly one", A::NAME)));
        }
        Ok(outline)
    }

    fn next_phase(&self, outline: &Outline, readback: &Readback, planner: &Planner) -> Result<Option<Outline>> {
        if A::CHAINS {
            return Ok(None);
        }
        if let Some(next) = &outline.next {
            return next(readback, planner);
        }
        Ok(Algorithm::next_phase(self, state_of::<A>(outline)?, readback, planner)?.map(Plan::into_outline))
    }

    fn amend(&self, outline: &Outline, readback: &Readback) -> Result<Option<Recording>> {
        if A::CHAINS { Ok(None) } else { Algorithm::amend(self, state_of::<A>(outline)?, readback) }
    }

    fn output(&self, outline: &Outline, readback: &Readback) -> Result<Decoded> {
        if outline.keeps_on_device {
            let insert = Box::new(|entity: &mut EntityWorldMut| {
                entity.remove::<Output<A::Output>>();
            });
            return Ok(Decoded { array: None, value: Arc::new(()), insert });
        }
        let value = Arc::new(Algorithm::output(self, state_of::<A>(outline)?, readback)?);
        let output = Output(value.clone());
        let insert = Box::new(|entity: &mut EntityWorldMut| {
            entity.insert(output);
        });
        Ok(Decoded { array: A::host_array(&value), value, insert })
    }
}

fn state_of<A: Algorithm>(outline: &Outline) -> Result<&A::State> {
    outline.state.downcast_ref().ok_or_else(|| Error::Compute(format!("{} was handed another job's plan", A::NAME)))
}
