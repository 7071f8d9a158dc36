//! What the page asks for, as a scene.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use springfield::io::ReadOptions;
use springfield::picture::Picture;
use springfield::scene::{Registry, Scene};
use springfield::{Error, Result};

use crate::catalog::from_json;

#[derive(Deserialize)]
pub(crate) struct Request {
    graph: Source,
    read: ReadOptions,
    jobs: Vec<Job>,
    picture: Picture,
    /// The name of the one file to write, whose extension says what it holds.
    pub output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Source {
    File(String),
    /// As a scene has it.
    Generator(String),
}

#[derive(Deserialize)]
struct Job {
    kind: String,
    options: BTreeMap<String, Value>,
}

impl Request {
    pub(crate) fn parse(json: &str) -> Result<Self> {
        serde_json::from_str(json).map_err(|error| Error::invalid("settings", error.to_string()))
    }

    pub(crate) fn scene(&self) -> Result<Scene> {
        let (registry, path, picture) = (Registry::default(), ron_of(&self.output)?, ron_of(&self.picture)?);
        let graph = match &self.graph {
            Source::File(name) => format!("File(path: {}, {})", ron_of(name)?, fields(&ron_of(&self.read)?)),
            Source::Generator(generator) => generator.clone(),
        };
        let job = |Job { kind, options }: &Job| {
            let spec = registry.job(kind, options.iter().map(|(name, value)| (name.as_str(), from_json(value))))?;
            Ok(format!("(run: {spec}),"))
        };
        let jobs: String = self.jobs.iter().map(job).collect::<Result<_>>()?;
        let output = match self.output.rsplit('.').next() {
            Some("csv") => format!("Table(path: {path})"),
            Some("gexf") => format!("Graph(path: {path}, style: {picture})"),
            _ => format!("Picture(path: {path}, {})", fields(&picture)),
        };
        Scene::parse(
            &format!(r#"Scene(graphs: {{ "graph": {graph} }}, jobs: [{jobs}], outputs: [{output}])"#),
            &registry,
        )
    }
}

fn ron_of(value: &impl Serialize) -> Result<String> {
    ron::to_string(value).map_err(|error| Error::invalid("settings", error.to_string()))
}

/// What is between the brackets of a struct.
fn fields(text: &str) -> &str {
    &text[1..text.len() - 1]
}
