//! From a [`Scene`] to text that reads back as the same scene.

use std::fmt;

use ron::ser::PrettyConfig;
use serde::Serialize;

use super::record::{self, Record};
use super::{Input, Job, Scene, VERSION};

/// A value on one line. Only a path that is not Unicode has no RON, and becomes a comment that says so.
pub(crate) fn ron_of(value: &impl Serialize) -> String {
    let one_line = PrettyConfig::new().depth_limit(0);
    record::options().to_string_pretty(value, one_line).unwrap_or_else(|error| format!("/* {error} */"))
}

/// Each field of a struct, in RON.
pub(super) fn fields(value: &impl Serialize) -> Vec<(String, String)> {
    let text = ron_of(value);
    let fields = Record::parse(&text).map(|record| record.fields).unwrap_or_default();
    fields.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

/// The fields that do not have their defaults.
pub(super) fn changed_fields<T: Serialize + Default>(value: &T) -> Vec<(String, String)> {
    let defaults = fields(&T::default());
    fields(value).into_iter().filter(|field| !defaults.contains(field)).collect()
}

/// `Name(field: value, ...)`.
pub(super) struct Call {
    name: &'static str,
    fields: Vec<String>,
}

impl Call {
    pub fn new(name: &'static str) -> Self {
        Self { name, fields: Vec::new() }
    }

    pub fn raw(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.fields.push(format!("{name}: {value}"));
        self
    }

    pub fn field(self, name: &str, value: &impl Serialize) -> Self {
        self.raw(name, ron_of(value))
    }

    pub fn some(self, name: &str, value: &Option<impl Serialize>) -> Self {
        value.iter().fold(self, |call, value| call.field(name, value))
    }

    pub fn list(self, name: &str, items: &[impl Serialize]) -> Self {
        if items.is_empty() { self } else { self.field(name, &items) }
    }

    pub fn fields(self, fields: Vec<(String, String)>) -> Self {
        fields.iter().fold(self, |call, (name, value)| call.raw(name, value))
    }

    /// Names the graph, unless it is the only one.
    pub fn graph(self, scene: &Scene, graph: usize) -> Self {
        if scene.graphs.len() > 1 { self.field("graph", &scene.graphs[graph].0) } else { self }
    }
}

impl fmt::Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}({})", self.name, self.fields.join(", "))
    }
}

impl Job {
    pub(super) fn print_run(&self) -> Call {
        Call::new(self.run.kind.name).fields(self.run.fields.clone())
    }

    fn print(&self, scene: &Scene) -> Call {
        let graph = self.graph.map(|graph| &scene.graphs[graph].0);
        let call = Call::new("").field("name", &self.name).some("graph", &graph).raw("run", self.print_run());
        let inputs = self.inputs.iter().map(|(name, input)| (name, scene.name_of(*input)));
        let inputs: std::collections::BTreeMap<_, _> = inputs.collect();
        if inputs.is_empty() { call } else { call.field("inputs", &inputs) }
    }
}

impl Scene {
    pub(super) fn name_of(&self, input: Input) -> &str {
        match input {
            Input::Array(array) => &self.arrays[array].0,
            Input::Job(job) => &self.jobs[job].name,
        }
    }
}

impl fmt::Display for Scene {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = |name: &String, call: Call| format!("{}: {call}", ron_of(name));
        let sections: [(_, _, Vec<String>); 4] = [
            ("graphs", ['{', '}'], self.graphs.iter().map(|(name, graph)| named(name, graph.print())).collect()),
            ("arrays", ['{', '}'], self.arrays.iter().map(|(name, array)| named(name, array.print(self))).collect()),
            ("jobs", ['[', ']'], self.jobs.iter().map(|job| job.print(self).to_string()).collect()),
            ("outputs", ['[', ']'], self.outputs.iter().map(|output| output.print(self).to_string()).collect()),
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
