//! The trait that every kind of job implements, the built-in ones included.

use bevy_app::SubApp;
use bevy_ecs::prelude::*;

use super::{Array, Plan, Planner, Readback};
use crate::{Graph, Result, View, WeightKind};

/// A kind of job. The implementing type holds its options, and is the component that makes an entity such a job.
///
/// `plan`, `output` and `host_array` run on worker threads, so they may take their time. The rest run inside a frame.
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

    /// The result, which the job's entity gets as an [`Output`](super::Output).
    type Output: Clone + Send + Sync + 'static;

    /// Checks the options before anything is uploaded. This runs inside a frame.
    fn validate(&self) -> Result<()> {
        Ok(())
    }

    /// Whether a plan that was made for the `old` options can go on under these. The job then gets no new plan, and a
    /// system of the algorithm's own applies them to the one that it has, or is about to have.
    fn adjusts(&self, _old: &Self) -> bool {
        false
    }

    /// Whether it reads the graph's columns. Only then does an [edit](crate::graph::GraphEdits) of cells start it again.
    fn reads_columns(&self) -> bool {
        false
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

    /// Allocates and binds everything that the job will run. A job that needs the host between parts gives the first,
    /// and the rest through [`Plan::then`].
    fn plan(&self, planner: &Planner) -> Result<Plan<Self::State>>;

    /// Turns the buffers named in [`Plan::read`] into the result.
    fn output(&self, state: &Self::State, readback: &Readback) -> Result<Self::Output>;

    /// The host's copy of the array named in [`Plan::provide`], for jobs that take this one as an input.
    fn host_array(_output: &Self::Output) -> Option<Array> {
        None
    }

    /// The graph that it has made, if any. The job's entity gains it, so that other jobs can be on that entity.
    fn host_graph(_output: &Self::Output) -> Option<Graph> {
        None
    }

    /// Adds the algorithm's own systems, if it has any, when it is added to an app.
    fn build(_app: &mut SubApp) {}
}
