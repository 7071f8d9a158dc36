//! What an algorithm may look at while it plans.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::ops::Deref;
use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::components::derived::Derived;
use super::components::status::DynBundle;
use super::components::versions::GraphVersion;
use super::{Array, DeviceArray, Output};
use crate::gpu::{Buffer, Context, IN_BROWSER};
use crate::ops::SparseRows;
use crate::{Error, Graph, Result, View};

/// A job's graph, inputs and checkpoint. It dereferences to the job's [`Context`].
#[derive(Clone)]
pub struct Planner {
    pub(super) context: Context,
    pub(super) sources: Sources,
}

#[derive(Clone, Default)]
pub(crate) struct Sources {
    /// The graph as the algorithm sees it, which may be without its weights.
    pub graph: Option<Graph>,
    pub of: Option<(Graph, GraphVersion)>,
    pub views: HashMap<View, SparseRows>,
    pub derived: Derived,
    pub inputs: BTreeMap<String, Input>,
    pub checkpoint: Option<Checkpoint>,
    /// The [`Planned`](super::Planned) that still runs. Only the planning of the first phase has it, so that plans do
    /// not keep each other alive.
    pub predecessor: Option<Arc<dyn Any + Send + Sync>>,
    pub warming: bool,
}

/// The last output of a job, and what it was computed from.
#[derive(Component, Clone)]
pub(crate) struct Checkpoint {
    pub output: Arc<dyn DynBundle>,
    /// What other jobs take as an input.
    pub array: Option<Array>,
    pub options: Arc<dyn Any + Send + Sync>,
    pub graph: Option<Graph>,
    pub inputs: InputArrays,
}

/// Each input's entity, and its values if the host had them.
pub(crate) type InputArrays = BTreeMap<String, (Entity, Option<Array>)>;

impl Sources {
    pub(super) fn input_arrays(&self) -> InputArrays {
        self.inputs.iter().map(|(name, input)| (name.clone(), (input.entity, input.host.clone()))).collect()
    }
}

/// One of a job's [`Inputs`](super::Inputs).
#[derive(Clone, Debug)]
pub struct Input {
    pub(super) entity: Entity,
    pub(super) device: DeviceArray,
    pub(super) host: Option<Array>,
    pub(super) is_new: bool,
}

impl Input {
    /// The array on the device.
    pub fn device(&self) -> &DeviceArray {
        &self.device
    }

    /// The array on the host, unless it exists on the device only.
    pub fn host(&self) -> Option<&Array> {
        self.host.as_ref()
    }

    /// The array on the device, or an error about the input `name` if it is not one value for each of `nodes`.
    pub fn require_vector(&self, name: &str, nodes: usize) -> Result<&Buffer<f32>> {
        match (self.device.rows(), self.device.columns()) {
            shape if shape == (nodes, 1) => Ok(self.device.buffer()),
            (rows, columns) => Err(Error::invalid(name, format!("it is {rows} x {columns}, for {nodes} nodes"))),
        }
    }

    /// Whether it differs from the input of the plan that still runs, or else of the [checkpoint](Planner::checkpoint).
    pub(crate) fn is_new(&self) -> bool {
        self.is_new
    }
}

impl Planner {
    /// The job's graph.
    pub fn graph(&self) -> Result<&Graph> {
        self.sources.graph.as_ref().ok_or_else(|| Error::NotLoaded("the job has no `OnGraph`".into()))
    }

    /// One of the views that the algorithm asked for.
    pub fn view(&self, view: View) -> Result<&SparseRows> {
        let missing = || Error::NotLoaded(format!("the {view:?} view is not resident; name it in `Algorithm::views`"));
        self.sources.views.get(&view).ok_or_else(missing)
    }

    /// What `make` uploads from the graph alone. It stays on the device until the graph changes or memory is short.
    /// Values go by their type, so each algorithm needs one of its own.
    pub(crate) fn derived<T: Send + Sync + 'static>(&self, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        // A browser tells too late that an upload has failed.
        if IN_BROWSER { make().map(Arc::new) } else { self.sources.derived.get_or_make(make) }
    }

    /// The input `name`, if the job has it.
    pub fn input(&self, name: &str) -> Option<&Input> {
        self.sources.inputs.get(name)
    }

    /// The job's last output and the graph that it had then, if it has run before. A plan may start from that.
    pub fn checkpoint<O: Send + Sync + 'static>(&self) -> Option<(&O, Option<&Graph>)> {
        let checkpoint = self.sources.checkpoint.as_ref()?;
        Some((<dyn Any>::downcast_ref::<Output<O>>(&*checkpoint.output)?, checkpoint.graph.as_ref()))
    }

    /// The options that the [`checkpoint`](Self::checkpoint) was computed with.
    pub(crate) fn previous_options<A: 'static>(&self) -> Option<&A> {
        self.sources.checkpoint.as_ref()?.options.downcast_ref()
    }

    /// Whether the graph is a small stand-in and the plan will not run: see [`WarmUp`](super::WarmUp). An algorithm
    /// that picks kernels by size should then touch those of every size.
    pub(crate) fn is_warming_up(&self) -> bool {
        self.sources.warming
    }

    /// The one that a plan keeps for its later phases.
    pub(crate) fn without_predecessor(&self) -> Self {
        Self { context: self.context.clone(), sources: Sources { predecessor: None, ..self.sources.clone() } }
    }
}

impl Deref for Planner {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.context
    }
}
