//! From text to a scene whose names all resolve and whose options are all valid.

use std::path::Path;

use super::array::ArraySource;
use super::document::{Document, VERSION};
use super::graph::{GraphSource, Origin, graph_of};
use super::job::{Input, Job};
use super::output::Output;
use crate::catalog::Registry;
use crate::ron_text::{self, Fault, Parsed, Record, index_of};
use crate::{Error, Result};

const MAX_NAMES: usize = 10_000;

pub(super) fn parse(text: &str, path: &Path, registry: &Registry) -> Result<Document> {
    document(text, path.parent().unwrap_or(Path::new("")), registry).map_err(|fault| fault.locate(text, path))
}

fn document<'a>(text: &'a str, folder: &Path, registry: &Registry) -> Parsed<'a, Document> {
    let mut record = Record::document(text, "Scene")?;
    if let Some(version) = record.optional::<u32>("version")?.filter(|&version| version != VERSION) {
        let reason = format!("this program reads scenes of version {VERSION}, not {version}");
        return Err(record.blame(Error::invalid("version", reason)));
    }
    let [graphs, arrays] = ["graphs", "arrays"].map(|key| record.text(key).unwrap_or("{}"));
    let [jobs, outputs] = ["jobs", "outputs"].map(|key| record.text(key).unwrap_or("[]"));
    record.finish()?;

    let mut scene = Document::empty(registry);
    for (key, text) in ron_text::entries(graphs)? {
        let name = new_name(ron_text::value(key)?, key, scene.graphs.iter().map(|(name, _)| name))?;
        scene.graphs.push((name, GraphSource::parse(text, folder, registry)?));
    }
    for (key, text) in ron_text::entries(arrays)? {
        let name = new_name(ron_text::value(key)?, key, input_names(&scene))?;
        scene.arrays.push((name, ArraySource::parse(text, folder, &scene.graphs)?));
    }
    for text in ron_text::items(jobs)? {
        let job = job(text, &scene)?;
        if (job.spec.kind.gives_graph)(&Vec::from_iter(job.inputs.iter().map(|(name, _)| name.as_str()))) {
            let name = new_name(job.name.clone(), text, scene.graphs.iter().map(|(name, _)| name))?;
            let origin = Origin::Job(scene.jobs.len());
            scene.graphs.push((name, GraphSource { origin, filters: Vec::new(), measures: Vec::new() }));
        }
        scene.jobs.push(job);
    }
    for text in ron_text::items(outputs)? {
        scene.outputs.push(Output::parse(text, folder, &scene.graphs, &scene.jobs)?);
    }
    Ok(scene)
}

fn job<'a>(text: &'a str, scene: &Document) -> Parsed<'a, Job> {
    let mut record = Record::parse(text)?;
    if !matches!(record.name, "" | "Job") {
        return Err(Fault::new(record.name, format!("a job is written `(name: \"…\", run: {}(…))`", record.name)));
    }
    let (name, graph, inputs) = (record.text("name"), record.text("graph"), record.text("inputs"));
    let run = record.required_text("run")?;
    record.finish()?;

    let spec = scene.registry.parse_job(run)?;
    let kind = spec.kind.clone();

    let on_graph = graph.is_some() || spec.needs_graph();
    let input = |(key, text): (&'a str, &'a str)| {
        let input = kind.inputs[index_of(key, "input", kind.inputs.iter())?].to_owned();
        let index = index_of(text, "array or earlier job", input_names(scene))?;
        Ok((input, index.checked_sub(scene.arrays.len()).map_or(Input::Array(index), Input::Job)))
    };
    let given = name.map_or(Ok(kind.job_name()), ron_text::value)?;
    Ok(Job {
        name: new_name(given, name.unwrap_or(&run[..kind.name.len()]), input_names(scene))?,
        graph: on_graph.then(|| graph_of(&mut record, &scene.graphs)).transpose()?,
        inputs: ron_text::entries(inputs.unwrap_or("{}"))?.into_iter().map(input).collect::<Parsed<_>>()?,
        spec,
    })
}

/// Arrays and jobs share their names, since an input can be either.
fn input_names(scene: &Document) -> impl Iterator<Item = &String> + Clone {
    scene.arrays.iter().map(|(name, _)| name).chain(scene.jobs.iter().map(|job| &job.name))
}

fn new_name<'a, 'n>(name: String, at: &'a str, mut taken: impl Iterator<Item = &'n String>) -> Parsed<'a, String> {
    if taken.size_hint().0 >= MAX_NAMES {
        return Err(Fault::new(at, format!("the limit is {MAX_NAMES} graphs, and as many arrays and jobs")));
    }
    match taken.any(|known| *known == name) {
        true => Err(Fault::new(at, format!("the name `{name}` is taken; give this one another"))),
        false => Ok(name),
    }
}
