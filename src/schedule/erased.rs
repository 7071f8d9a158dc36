//! An algorithm and its plans behind traits without type parameters, so that one set of systems serves them all.

use std::any::{Any, TypeId};
use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::components::status::DynBundle;
use super::plan::{Amend, Next, Work};
use super::{Algorithm, Array, Output, Plan, Planner, Readback, Steps};
use crate::gpu::Recording;
use crate::{Error, Graph, Result, View, WeightKind};

/// An [`Algorithm`] with its options set.
pub(crate) trait DynAlgorithm: Any + Send + Sync {
    fn name(&self) -> &'static str;
    fn input_names(&self) -> &'static [&'static str];
    fn chains(&self) -> bool;
    fn weights(&self) -> Option<WeightKind>;
    fn output_type(&self) -> OutputType;
    fn validate(&self) -> Result<()>;
    fn adjusts(&self, old: &dyn DynAlgorithm) -> bool;
    fn reads_columns(&self) -> bool;
    fn views(&self) -> Vec<View>;
    fn least_memory(&self, nodes: u64, arcs: u64) -> u64;
    fn plan(self: Arc<Self>, planner: &Planner) -> Result<ErasedPlan>;
}

pub(crate) struct ErasedPlan {
    pub work: Work,
    pub phase: Box<dyn DynPhase>,
}

/// What the host does with a plan's readback.
pub(crate) trait DynPhase: Send + Sync {
    fn state(&self) -> Option<&dyn Any>;
    fn has_next(&self) -> bool;
    fn next(&self, readback: &Readback, planner: &Planner) -> Result<Option<ErasedPlan>>;
    fn amend(&self, readback: &Readback) -> Result<Option<Recording>>;
    fn output(&self, readback: &Readback, planner: &Planner) -> Result<ErasedOutput>;
}

pub(crate) struct ErasedOutput {
    /// The [`Output`].
    pub component: Arc<dyn DynBundle>,
    pub array: Option<Array>,
    pub graph: Option<Graph>,
}

/// The type of [`Output`] that an entity's last job gave, or would have.
#[derive(Component, Clone, Copy)]
pub(crate) struct OutputType {
    pub id: TypeId,
    pub remove: fn(&mut EntityWorldMut),
}

impl<A: Algorithm> DynAlgorithm for A {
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

    fn output_type(&self) -> OutputType {
        OutputType { id: TypeId::of::<A::Output>(), remove: |job| _ = job.remove::<Output<A::Output>>() }
    }

    fn validate(&self) -> Result<()> {
        Algorithm::validate(self)
    }

    fn adjusts(&self, old: &dyn DynAlgorithm) -> bool {
        <dyn Any>::downcast_ref(old).is_some_and(|old| Algorithm::adjusts(self, old))
    }

    fn reads_columns(&self) -> bool {
        Algorithm::reads_columns(self)
    }

    fn views(&self) -> Vec<View> {
        Algorithm::views(self)
    }

    fn least_memory(&self, nodes: u64, arcs: u64) -> u64 {
        Algorithm::least_memory(self, nodes, arcs)
    }

    fn plan(self: Arc<Self>, planner: &Planner) -> Result<ErasedPlan> {
        let plan = Algorithm::plan(&*self, planner)?;
        if A::CHAINS && (plan.work.steps != Steps::Exactly(1) || plan.next.is_some()) {
            return Err(Error::invalid("steps", format!("{} chains, so it must have exactly one", A::NAME)));
        }
        Ok(Phase::erase(self, plan))
    }
}

struct Phase<A: Algorithm> {
    algorithm: Arc<A>,
    state: Option<A::State>,
    next: Option<Next<A::State>>,
    amend: Amend<A::State>,
}

impl<A: Algorithm> Phase<A> {
    fn erase(algorithm: Arc<A>, Plan { work, state, next, amend }: Plan<A::State>) -> ErasedPlan {
        ErasedPlan { work, phase: Box::new(Self { algorithm, state, next, amend }) }
    }

    fn last_state(&self) -> Result<&A::State> {
        let missing = || Error::Compute(format!("the last plan of {} has no state; make it with `Plan::new`", A::NAME));
        self.state.as_ref().ok_or_else(missing)
    }
}

impl<A: Algorithm> DynPhase for Phase<A> {
    fn state(&self) -> Option<&dyn Any> {
        Some(self.state.as_ref()?)
    }

    fn has_next(&self) -> bool {
        self.next.is_some()
    }

    fn next(&self, readback: &Readback, planner: &Planner) -> Result<Option<ErasedPlan>> {
        let Some(next) = &self.next else { return Ok(None) };
        Ok(next(readback, planner)?.map(|plan| Self::erase(self.algorithm.clone(), plan)))
    }

    fn amend(&self, readback: &Readback) -> Result<Option<Recording>> {
        (self.amend)(self.last_state()?, readback)
    }

    fn output(&self, readback: &Readback, planner: &Planner) -> Result<ErasedOutput> {
        let value = self.algorithm.output(self.last_state()?, readback)?;
        let (array, graph, of) = (A::host_array(&value), A::host_graph(&value), planner.sources.of.clone());
        Ok(ErasedOutput { array, graph, component: Arc::new(Output { value: Arc::new(value), of }) })
    }
}
