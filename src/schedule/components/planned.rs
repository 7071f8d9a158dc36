//! The plan that a job runs now, and the step that it records from it.

use std::any::Any;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bytemuck::Pod;
use tracing::Span;

use super::status::DynBundle;
use crate::gpu::{Buffer, Context, Dispatch, Recording, kernel};
use crate::schedule::erased::{DynAlgorithm, DynPhase, ErasedPlan};
use crate::schedule::plan::Work;
use crate::schedule::planner::{Planner, Sources};
use crate::{Error, Graph, Result};

/// The plan that a job runs. It is inserted anew whenever the job starts again or enters a new phase, and the plan's
/// [own components](crate::schedule::Plan::insert) come and go with it. Once a job that cannot be steered has
/// finished, only the notes and the exposed buffers are left.
#[derive(Component, Clone)]
#[component(immutable, on_insert = insert_components, on_discard = remove_components)]
#[require(Step)]
pub struct Planned(pub(crate) Arc<CompiledPlan>);

pub(crate) struct CompiledPlan {
    pub algorithm: Arc<dyn DynAlgorithm>,
    pub planner: Planner,
    pub work: Work,
    /// A plan that has been released has none.
    pub phase: Option<Box<dyn DynPhase>>,
    /// Counted from 0.
    pub index: u32,
    /// The parent of the spans that plan, compile, encode and decode it.
    pub span: Span,
    pub end_step: Dispatch,
    /// It only adds to the tally of the control block, as `end_step` does too.
    pub tally: Dispatch,
    pub wake: Option<Dispatch>,
}

/// The actions of `schedule/control.wgsl`.
#[derive(Clone, Copy)]
enum Action {
    EndStep,
    Wake,
    NextPhase,
    Tally,
}

impl Planned {
    /// The span of the phase `index`.
    pub(crate) fn span(algorithm: &dyn DynAlgorithm, index: u32) -> Span {
        tracing::info_span!(parent: None, "phase", job = algorithm.name(), index)
    }

    pub(crate) fn compile(
        algorithm: &Arc<dyn DynAlgorithm>,
        planner: &Planner,
        ErasedPlan { mut work, phase }: ErasedPlan,
        index: u32,
        span: Span,
    ) -> Result<Self> {
        let control = |action: Action| {
            let binder = planner.dispatch(&kernel!("schedule/control").writes_control());
            binder.bind("done_copy", planner.control_done()).param("action", action as u32).groups(1)
        };
        if index > 0 {
            let setup = std::mem::replace(&mut work.setup, control(Action::NextPhase)?.into());
            work.setup.append(&setup);
        }
        let (end_step, tally) = (control(Action::EndStep)?, control(Action::Tally)?);
        let wake = work.checkpoints.then(|| control(Action::Wake)).transpose()?;
        tracing::info_span!(parent: &span, "compile").in_scope(|| planner.compile())?;
        let (algorithm, planner, phase) = (algorithm.clone(), planner.without_predecessor(), Some(phase));
        Ok(Self(Arc::new(CompiledPlan { algorithm, planner, work, phase, index, span, end_step, tally, wake })))
    }

    /// What is left of a plan that has ended: its notes, and the buffers that it exposes.
    pub(crate) fn released(&self) -> Self {
        let CompiledPlan { algorithm, planner, work, index, end_step, tally, .. } = &*self.0;
        let sources = Sources { graph: planner.sources.graph.clone(), ..Sources::default() };
        Self(Arc::new(CompiledPlan {
            algorithm: algorithm.clone(),
            planner: Planner { context: planner.context.clone(), sources },
            work: Work {
                steps: work.steps,
                exposed: work.exposed.clone(),
                notes: work.notes.clone(),
                ..Work::default()
            },
            phase: None,
            index: *index,
            span: Span::none(),
            end_step: end_step.clone(),
            tally: tally.clone(),
            wake: None,
        }))
    }

    pub(crate) fn is_released(&self) -> bool {
        self.0.phase.is_none()
    }

    pub(crate) fn is_last_handle(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn planner(&self) -> &Planner {
        &self.0.planner
    }

    /// The algorithm's name.
    pub(crate) fn name(&self) -> &'static str {
        self.0.algorithm.name()
    }

    pub(crate) fn is_preparatory(&self) -> bool {
        self.0.work.preparatory
    }

    /// The algorithm's state, if it is an `S`.
    pub fn state<S: 'static>(&self) -> Option<&S> {
        <dyn Any>::downcast_ref(self.0.phase.as_ref()?.state()?)
    }

    /// The job's context, for dispatches that a system adds to its [`Step`].
    pub fn context(&self) -> &Context {
        &self.0.planner
    }

    /// A buffer that the plan exposes.
    pub fn buffer<T: Pod>(&self, name: &str) -> Result<Buffer<T>> {
        self.0.work.exposed.get(name).map(Buffer::cast).ok_or_else(|| {
            let names = self.0.work.exposed.keys().copied().collect::<Vec<_>>().join(", ");
            Error::invalid("buffer", format!("this {} job has none named \"{name}\"; it has: {names}", self.name()))
        })
    }

    /// What the plan chose, by topic.
    pub fn notes(&self) -> &[(&'static str, String)] {
        &self.0.work.notes
    }

    /// Whether a pause in this phase gives an output.
    pub(crate) fn keeps_checkpoints(&self) -> bool {
        self.0.work.checkpoints
    }
}

impl Planner {
    /// The job's plan that goes on running while this one is made, if its first phase is being planned. This plan's
    /// setup runs after that one's last batch. Keep its buffers and never the plan, which would keep all before it.
    pub(crate) fn predecessor(&self) -> Option<&Planned> {
        self.sources.predecessor.as_ref()?.downcast_ref()
    }

    /// What the [predecessor](Self::predecessor) gave [`Plan::insert`](crate::schedule::Plan::insert), and its graph.
    pub(crate) fn inherited<B: Bundle>(&self) -> Option<(&B, &Graph)> {
        let CompiledPlan { work, planner, .. } = &*self.predecessor()?.0;
        work.components.iter().find_map(|bundle| <dyn Any>::downcast_ref(&**bundle)).zip(planner.graph().ok())
    }
}

fn insert_components(world: DeferredWorld, context: HookContext) {
    for_components(world, context.entity, <dyn DynBundle>::insert_into);
}

fn remove_components(world: DeferredWorld, context: HookContext) {
    for_components(world, context.entity, <dyn DynBundle>::remove_from);
}

fn for_components(mut world: DeferredWorld, job: Entity, act: fn(&dyn DynBundle, &mut EntityWorldMut)) {
    let bundles = world.get::<Planned>(job).map(|planned| planned.0.work.components.clone()).unwrap_or_default();
    for bundle in bundles {
        world.commands().entity(job).queue_silenced(move |mut job: EntityWorldMut| act(&*bundle, &mut job));
    }
}

/// One iteration of a job, written anew in each frame. It starts as the [`Plan::step`](crate::schedule::Plan::step), and
/// systems in [`EngineSet::Record`](crate::schedule::EngineSet::Record) add to it.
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
