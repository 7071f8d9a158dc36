//! A scene's jobs.

use bevy_ecs::entity::Entity;

use crate::catalog::JobSpec;
use crate::schedule::Inputs;

/// One entry of a scene's `jobs`.
#[derive(Clone)]
pub(crate) struct Job {
    pub name: String,
    /// An index into the scene's graphs.
    pub graph: Option<usize>,
    pub spec: JobSpec,
    pub inputs: Vec<(String, Input)>,
}

/// An index into the scene's arrays, or that of an earlier job.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Input {
    Array(usize),
    Job(usize),
}

impl Job {
    /// A job with the name of its kind, and no inputs.
    pub(crate) fn on_graph(graph: usize, spec: JobSpec) -> Self {
        Self { name: spec.kind.job_name(), graph: Some(graph), spec, inputs: Vec::new() }
    }

    pub(super) fn is_layout_of(&self, graph: usize) -> bool {
        self.graph == Some(graph) && self.spec.kind.is_layout
    }

    pub(super) fn reads_job(&self, job: usize) -> bool {
        self.inputs.iter().any(|(_, input)| *input == Input::Job(job))
    }

    /// The scene's array that is its input `start`.
    pub(super) fn start(&self) -> Option<usize> {
        match self.inputs.iter().find(|(name, _)| name == "start")? {
            (_, Input::Array(array)) => Some(*array),
            (_, Input::Job(_)) => None,
        }
    }

    /// Its inputs, given the entities of the scene's arrays and of its earlier jobs.
    pub(super) fn inputs_among(&self, arrays: &[Entity], jobs: &[Entity]) -> Inputs {
        self.inputs.iter().fold(Inputs::default(), |inputs, (name, input)| match *input {
            Input::Array(array) => inputs.with(name, arrays[array]),
            Input::Job(earlier) => inputs.with(name, jobs[earlier]),
        })
    }
}
