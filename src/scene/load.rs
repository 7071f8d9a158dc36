//! Reading a scene's graphs and arrays, and adding the jobs that its pictures ask for without listing them.

use std::sync::Arc;

use super::columns::{columns_in_use, computed_anew, input_column, node_column};
use super::compute::Work;
use super::document::Document;
use super::filters::BEFORE;
use super::graph::Origin;
use super::job::Job;
use super::loader::{Loader, made_graph};
use super::maps::with_maps;
use super::output::Content;
use super::positions::given_positions;
use super::report::{Event, Observer};
use crate::WeightKind::{Lengths, Strengths};
use crate::analytics::Summarize;
use crate::catalog::{JobResult, JobSpec, JobType};
use crate::error::unknown;
use crate::gpu::block_on;
use crate::io::Summary;
use crate::message::{message, option};
use crate::picture::Picture;
use crate::schedule::{Algorithm, Array};
use crate::{Error, Graph, Result};

/// A scene with its inputs in memory, and with the jobs that its outputs imply.
pub(super) struct Loaded {
    pub scene: Document,
    pub graphs: Vec<Graph>,
    pub unfiltered: Vec<Unfiltered>,
    pub arrays: Vec<Array>,
    /// For each array of positions, those in double precision. For any other it is empty.
    pub exact_positions: Vec<Vec<[f64; 3]>>,
    /// The results of the jobs up to the last that gives a graph.
    pub done: Vec<Option<JobResult>>,
}

/// A graph before its filters.
pub(super) struct Unfiltered {
    pub nodes: usize,
    pub edges: usize,
    pub summary: Option<Summary>,
}

impl Loaded {
    pub(super) fn new(scene: &Document, observer: Observer) -> Result<Self> {
        block_on(Self::with(scene, &mut Loader::default(), observer))
    }

    pub(super) async fn with(scene: &Document, loader: &mut Loader<'_>, observer: Observer<'_>) -> Result<Self> {
        let mut unfiltered = Vec::new();
        let mut watch = |event: Event| {
            if let Event::Loaded { graph, summary, .. } = event {
                let (nodes, edges) = (graph.node_count(), graph.edge_count());
                unfiltered.push(Unfiltered { nodes, edges, summary: summary.cloned() });
            }
            observer(event);
        };
        let job_of = |graph: usize| if let Origin::Job(job) = scene.graphs[graph].1.origin { Some(job) } else { None };
        let mut graphs = Vec::new();
        for listed in (0..scene.graphs.len()).filter(|&graph| job_of(graph).is_none()) {
            graphs.push(loader.load(scene, listed, &mut watch).await?);
        }
        let arrays =
            scene.arrays.iter().map(|(_, source)| source.load(&scene.graphs, &scene.inputs, &graphs, observer));
        let (arrays, exact_positions): (Vec<_>, _) = arrays.collect::<Result<_>>()?;
        // The checks of the outputs need every graph, so these jobs run before the others.
        let mut done = Vec::new();
        for job in (0..scene.graphs.len()).filter_map(job_of) {
            let work = Work { scene, graphs: &graphs, arrays: &arrays, done: &done, end: job + 1 };
            done = loader.compute(work, observer).await?;
            let graph = made_graph(done[job].as_ref(), &scene.jobs[job].spec)?;
            unfiltered.push(Unfiltered { nodes: graph.node_count(), edges: graph.edge_count(), summary: None });
            graphs.push(graph);
        }
        let scene = with_implied_jobs(scene, &graphs, observer)?;
        Ok(Self { scene, graphs, unfiltered, arrays, exact_positions, done })
    }

    pub(super) fn work(&self) -> Work<'_> {
        Work {
            scene: &self.scene,
            graphs: &self.graphs,
            arrays: &self.arrays,
            done: &self.done,
            end: self.scene.jobs.len(),
        }
    }

    /// Tells where the jobs rest on a direction that was assumed, repeat a filter's measure, or leave the weights out.
    pub(super) fn tell_assumptions(&self, observer: Observer) {
        for (index, (graph, unfiltered)) in self.graphs.iter().zip(&self.unfiltered).enumerate() {
            let jobs = || self.scene.jobs.iter().filter(|job| job.graph == Some(index));
            if unfiltered.summary.as_ref().is_some_and(|summary| summary.direction_assumed)
                && let Some(job) = jobs().find(|job| !job.spec.kind.ignores_direction)
            {
                observer(Event::DirectionAssumed { job: &job.name });
            }
            let is_filtered = !self.scene.graphs[index].1.filters.is_empty();
            for name in columns_in_use(&self.scene.jobs, index).map(|column| column.name) {
                if is_filtered && graph.column(&format!("{name}{BEFORE}")).is_some() {
                    let note = message!(
                        "{name} is computed on what the filters keep; the values that they went by are in {name}{BEFORE}"
                    );
                    observer(Event::Note(&note));
                }
            }
            let Some(kind) = graph.weight_kind() else { continue };
            let (other, variant) = if kind == Strengths { (Lengths, "Lengths") } else { (Strengths, "Strengths") };
            let names: Vec<_> =
                jobs().filter(|job| job.spec.kind.weights == Some(other)).map(|job| &*job.name).collect();
            if !names.is_empty() {
                observer(Event::Note(&message!(
                    "the weights are {kind}, so each edge counts as 1 in {}; {} changes that",
                    names.join(", "),
                    option("weights_are").set_to(variant)
                )));
            }
        }
    }
}

/// Adds a layout for a picture that has no positions, and a job for a colour, a size or a label that names a measure.
/// A summary gets its jobs likewise.
fn with_implied_jobs(given: &Document, graphs: &[Graph], observer: Observer) -> Result<Document> {
    let given = &with_maps(given, graphs, observer);
    let mut scene = given.clone();
    for (output, (index, picture)) in given.outputs.iter().filter_map(|output| Some((output, output.picture()?))) {
        let graph = &graphs[index];
        let is_placed = picture.is_map() || matches!(output.content, Content::Picture { layout: Some(_), .. });
        if !is_placed && scene.last_layout(index).is_none() {
            match given_positions(graph).map(|given| given.missing) {
                None => _ = add_job(&mut scene.jobs, index, given.registry.layout())?,
                Some(0) => {}
                Some(missing) => observer(Event::Note(&message!(
                    "nodes without a position are drawn beside their neighbours: {missing}"
                ))),
            }
        }
        let Picture { color, size, label, route, .. } = picture;
        for (option, name) in [("color", color), ("size", size), ("label", label), ("route", route)] {
            if let Some(name) = name.as_deref().filter(|name| node_column(&scene.jobs, index, name).is_none()) {
                provide_column(&mut scene, (index, graph), option, name, observer)?;
            }
        }
    }
    for output in &given.outputs {
        let Content::Summary { graph: index, ref options } = output.content else { continue };
        if let Some(name) = options.by.as_deref().filter(|name| node_column(&scene.jobs, index, name).is_none()) {
            provide_column(&mut scene, (index, &graphs[index]), "by", name, observer)?;
        }
        let is_summary = |job: &Job| job.graph == Some(index) && job.spec.kind.label == Summarize::NAME;
        if options.has_figures(&output.path) && !scene.jobs.iter().any(is_summary) {
            scene.jobs.push(Job::on_graph(index, scene.registry.job(Summarize::NAME, [])?));
        }
    }
    Ok(scene)
}

/// Makes sure that a picture will have the column `name`. A measure comes before a column of the input.
fn provide_column(
    scene: &mut Document,
    (index, graph): (usize, &Graph),
    option: &'static str,
    name: &str,
    observer: Observer,
) -> Result<()> {
    let column = graph.column(input_column(name).unwrap_or(name));
    match (add_job(&mut scene.jobs, index, scene.registry.measure(name)), column) {
        (Ok(true), None) => Ok(()),
        (Ok(true), Some(_)) => {
            observer(Event::Note(&computed_anew(name)));
            Ok(())
        }
        (_, Some(column)) if option == "size" && !column.is_numeric() => {
            Err(Error::invalid_option(option, format!("the column `{name}` holds text, not numbers")))
        }
        // This includes a measure that cannot run on its defaults, such as a search without a source.
        (_, Some(_)) => Ok(()),
        (Err(error), None) => Err(error),
        (Ok(false), None) => {
            let mut known: Vec<_> = graph.columns().map(|(name, _)| name.to_owned()).collect();
            known.extend(columns_in_use(&scene.jobs, index).map(|column| column.name));
            known.extend(scene.registry.measure_names());
            known.dedup();
            Err(Error::invalid_option(option, unknown("column or measure", name, known)))
        }
    }
}

/// Adds a job with the defaults of its kind. Returns whether there is a kind.
fn add_job(jobs: &mut Vec<Job>, graph: usize, kind: Option<&Arc<JobType>>) -> Result<bool> {
    let Some(kind) = kind else { return Ok(false) };
    jobs.push(Job::on_graph(graph, JobSpec::new(kind, &[])?));
    Ok(true)
}
