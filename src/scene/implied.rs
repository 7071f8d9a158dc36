//! The jobs that a picture asks for without listing them: a layout, and the measures that it names.

use std::sync::Arc;

use super::columns::{INPUT_PREFIX, input_column, job_columns, node_column};
use super::document::Document;
use super::job::Job;
use super::positions::given_positions;
use super::report::{Event, Observer};
use crate::catalog::{JobSpec, JobType};
use crate::error::unknown;
use crate::message::message;
use crate::picture::Picture;
use crate::{Error, Graph, Result};

/// Adds a layout for a picture that has no positions, and a job for a colour, a size or a label that names a measure.
pub(super) fn with_implied_jobs(given: &Document, graphs: &[Graph], observer: Observer) -> Result<Document> {
    let mut scene = given.clone();
    for (index, picture) in given.outputs.iter().filter_map(|output| output.picture()) {
        let graph = &graphs[index];
        if scene.last_layout(index).is_none() {
            match given_positions(graph).map(|given| given.missing) {
                None => _ = add_job(&mut scene.jobs, index, given.registry.layout())?,
                Some(0) => {}
                Some(missing) => observer(Event::Note(&message!(
                    "nodes without a position are drawn beside their neighbours: {missing}"
                ))),
            }
        }
        let Picture { color, size, label, .. } = picture;
        for (option, name) in [("color", color), ("size", size), ("label", label)] {
            if let Some(name) = name.as_deref().filter(|name| node_column(&scene.jobs, index, name).is_none()) {
                provide_column(&mut scene, (index, graph), option, name, observer)?;
            }
        }
    }
    Ok(scene)
}

/// Makes sure that a picture will have the column `name`. A measure comes before a column of the input.
fn provide_column(
    scene: &mut Document,
    (index, graph): (usize, &Graph),
    option: &str,
    name: &str,
    observer: Observer,
) -> Result<()> {
    let column = graph.column(input_column(name).unwrap_or(name));
    match (add_job(&mut scene.jobs, index, scene.registry.measure(name)), column) {
        (Ok(true), None) => Ok(()),
        (Ok(true), Some(_)) => {
            let note = message!("{name} is computed anew; the input's column of that name is {INPUT_PREFIX}{name}");
            observer(Event::Note(&note));
            Ok(())
        }
        (_, Some(column)) if option == "size" && !column.is_numeric() => {
            Err(Error::invalid(option, format!("the column `{name}` holds text, not numbers")))
        }
        // This includes a measure that cannot run on its defaults, such as a search without a source.
        (_, Some(_)) => Ok(()),
        (Err(error), None) => Err(error),
        (Ok(false), None) => {
            let mut known: Vec<_> = graph.columns().map(|(name, _)| name.to_owned()).collect();
            known.extend(job_columns(&scene.jobs, index).into_iter().map(|column| column.name));
            known.extend(scene.registry.measure_names());
            known.dedup();
            Err(Error::invalid(option, unknown("column or measure", name, known)))
        }
    }
}

/// Adds a job with the defaults of its kind. Returns whether there is a kind.
fn add_job(jobs: &mut Vec<Job>, graph: usize, kind: Option<&Arc<JobType>>) -> Result<bool> {
    let Some(kind) = kind else { return Ok(false) };
    jobs.push(Job::on_graph(graph, JobSpec::new(kind, &[])?));
    Ok(true)
}
