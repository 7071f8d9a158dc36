//! From text to a [`Scene`] whose names all resolve and whose options are all valid.

use std::path::Path;

use super::record::{self, Fault, Parsed, Record};
use super::{ArraySource, GraphSource, Input, Job, Output, Registry, Run, Scene, VERSION};
use crate::{Error, Result};

const MAX_NAMES: usize = 10_000;

pub(super) fn scene(text: &str, path: &Path, registry: &Registry) -> Result<Scene> {
    document(text, path.parent().unwrap_or(Path::new("")), registry).map_err(|fault| fault.locate(text, path))
}

fn document<'a>(text: &'a str, folder: &Path, registry: &Registry) -> Parsed<'a, Scene> {
    let mut record = Record::document(text, "Scene")?;
    if let Some(version) = record.optional::<u32>("version")?.filter(|&version| version != VERSION) {
        let reason = format!("this program reads scenes of version {VERSION}, not {version}");
        return Err(record.blame(Error::invalid("version", reason)));
    }
    let [graphs, arrays] = ["graphs", "arrays"].map(|key| record.text(key).unwrap_or("{}"));
    let [jobs, outputs] = ["jobs", "outputs"].map(|key| record.text(key).unwrap_or("[]"));
    record.finish()?;

    let mut scene = Scene::empty(registry);
    for (key, text) in record::entries(graphs)? {
        let name = new_name(record::value(key)?, key, scene.graphs.iter().map(|(name, _)| name))?;
        scene.graphs.push((name, GraphSource::parse(text, folder)?));
    }
    for (key, text) in record::entries(arrays)? {
        let name = new_name(record::value(key)?, key, input_names(&scene))?;
        scene.arrays.push((name, ArraySource::parse(text, folder, &scene)?));
    }
    for text in record::items(jobs)? {
        scene.jobs.push(job(text, &scene)?);
    }
    for text in record::items(outputs)? {
        scene.outputs.push(Output::parse(text, folder, &scene)?);
    }
    Ok(scene)
}

fn job<'a>(text: &'a str, scene: &Scene) -> Parsed<'a, Job> {
    let mut record = Record::parse(text)?;
    if !matches!(record.name, "" | "Job") {
        return Err(Fault::new(record.name, format!("a job is written `(name: \"…\", run: {}(…))`", record.name)));
    }
    let (name, graph, inputs) = (record.text("name"), record.text("graph"), record.text("inputs"));
    let options = Record::parse(record.required_text("run")?)?;
    record.finish()?;

    let names = || scene.registry.kinds().map(|kind| kind.name);
    let kind = scene.registry.kinds().find(|kind| kind.name == options.name);
    let kind = kind.ok_or_else(|| Fault::unknown(options.name, "kind of job", options.name, names()))?;
    let run = Run::parse(kind, &options)?;
    run.options.validate().map_err(|error| options.blame(error))?;

    let on_graph =
        graph.is_some() || run.options.needs_graph() || kind.reads_edges || kind.is_layout || !kind.columns.is_empty();
    let input = |(key, text): (&'a str, &'a str)| {
        let input = kind.inputs[index_of(key, "input", kind.inputs.iter())?].to_owned();
        let index = index_of(text, "array or earlier job", input_names(scene))?;
        Ok((input, index.checked_sub(scene.arrays.len()).map_or(Input::Array(index), Input::Job)))
    };
    let given = name.map_or(Ok(kind.job_name()), record::value)?;
    Ok(Job {
        name: new_name(given, name.unwrap_or(options.name), input_names(scene))?,
        graph: on_graph.then(|| graph_of(&mut record, scene)).transpose()?,
        inputs: record::entries(inputs.unwrap_or("{}"))?.into_iter().map(input).collect::<Parsed<_>>()?,
        run,
    })
}

/// Arrays and jobs share their names, since an input can be either.
fn input_names(scene: &Scene) -> impl Iterator<Item = &String> + Clone {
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

/// The place among `known` of the name that `text` quotes.
pub(super) fn index_of<'a, N: AsRef<str>>(
    text: &'a str,
    noun: &str,
    known: impl Iterator<Item = N> + Clone,
) -> Parsed<'a, usize> {
    let name: String = record::value(text)?;
    let index = known.clone().position(|known| known.as_ref() == name);
    index.ok_or_else(|| Fault::unknown(text, noun, &name, known.map(|known| known.as_ref().to_owned())))
}

/// The graph that a record's `graph` names. A scene with one graph may leave it out.
pub(super) fn graph_of<'a>(record: &mut Record<'a>, scene: &Scene) -> Parsed<'a, usize> {
    match (record.text("graph"), scene.graphs.len()) {
        (Some(text), _) => index_of(text, "graph", scene.graphs.iter().map(|(name, _)| name)),
        (None, 1) => Ok(0),
        (None, 0) => Err(Fault::new(record.name, "this needs a graph, and the scene has no `graphs`")),
        (None, _) => Err(Fault::new(record.name, "the scene has several graphs; say which with `graph: \"name\"`")),
    }
}
