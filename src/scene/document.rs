//! What a scene holds, and the text that reads back as the same scene.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use super::array::ArraySource;
use super::graph::GraphSource;
use super::job::{Input, Job};
use super::output::Output;
use crate::catalog::Registry;
use crate::io::Files;
use crate::ron_text::{Call, ron_of};

/// The version of the scene format.
pub(super) const VERSION: u32 = 1;

/// The sections of a scene. Its entries refer to one another by index.
#[derive(Clone)]
pub(crate) struct Document {
    pub registry: Registry,
    /// The file that it was loaded from.
    pub path: Option<PathBuf>,
    pub graphs: Vec<(String, GraphSource)>,
    pub arrays: Vec<(String, ArraySource)>,
    pub jobs: Vec<Job>,
    pub outputs: Vec<Output>,
    /// Where the positions of a graph that is no file come from.
    pub inputs: Files,
    /// Where the outputs go.
    pub files: Files,
}

impl Document {
    pub(crate) fn empty(registry: &Registry) -> Self {
        let (path, graphs, arrays, jobs, outputs, inputs, files) = Default::default();
        Self { registry: registry.clone(), path, graphs, arrays, jobs, outputs, inputs, files }
    }

    pub(super) fn last_layout(&self, graph: usize) -> Option<usize> {
        self.jobs.iter().rposition(|job| job.is_layout_of(graph))
    }

    pub(super) fn name_of(&self, input: Input) -> &str {
        match input {
            Input::Array(array) => &self.arrays[array].0,
            Input::Job(job) => &self.jobs[job].name,
        }
    }

    pub(super) fn print_output(&self, output: &Output) -> String {
        output.print(&self.graphs, &self.jobs).to_string()
    }

    pub(super) fn print_job(&self, job: &Job) -> String {
        let graph = job.graph.map(|graph| &self.graphs[graph].0);
        let call = Call::new("").field("name", &job.name).some("graph", &graph).raw("run", &job.spec);
        let inputs: BTreeMap<_, _> = job.inputs.iter().map(|(name, input)| (name, self.name_of(*input))).collect();
        if inputs.is_empty() { call } else { call.field("inputs", &inputs) }.to_string()
    }
}

impl fmt::Display for Document {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = |name: &String, text: String| format!("{}: {text}", ron_of(name));
        let listed = self.graphs.iter().filter_map(|(name, graph)| Some(named(name, graph.print()?)));
        let sections: [(_, _, Vec<String>); 4] = [
            ("graphs", ['{', '}'], listed.collect()),
            (
                "arrays",
                ['{', '}'],
                self.arrays.iter().map(|(name, array)| named(name, array.print(&self.graphs).to_string())).collect(),
            ),
            ("jobs", ['[', ']'], self.jobs.iter().map(|job| self.print_job(job)).collect()),
            ("outputs", ['[', ']'], self.outputs.iter().map(|output| self.print_output(output)).collect()),
        ];
        writeln!(out, "Scene(\n    version: {VERSION},")?;
        for (name, [open, close], lines) in sections.iter().filter(|(.., lines)| !lines.is_empty()) {
            writeln!(out, "    {name}: {open}")?;
            lines.iter().try_for_each(|line| writeln!(out, "        {line},"))?;
            writeln!(out, "    {close},")?;
        }
        out.write_str(")")
    }
}
