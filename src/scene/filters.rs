//! Taking a graph through its filters. One that names a measure runs that on the graph as it is by then.

use std::sync::Arc;

use super::columns::{computed_anew, input_column, node_column};
use super::document::Document;
use super::job::Job;
use super::loader::Loader;
use super::report::{Event, Observer};
use crate::catalog::{JobSpec, JobType};
use crate::error::{nearest, unknown};
use crate::graph::{Filter, WEIGHT_NAMES};
use crate::io::Summary;
use crate::message::{Message, message};
use crate::picture::style::labels::listed_nodes;
use crate::{Column, Error, Graph, OptionValue, Result};

/// After a measure's name, that of the column which has its values from before the filter that used them.
pub(super) const BEFORE: &str = "_before";

/// A graph between two filters.
struct Part {
    graph: Graph,
    /// What its file calls the weights.
    weight_name: Option<String>,
    /// The measures of the conditions just before, so that both bounds of a range see the same values.
    measured: Vec<String>,
    notes: Vec<Message>,
}

impl Document {
    /// The measures that the filters of a graph may name.
    pub(crate) fn measures_in_filters(&self, graph: usize) -> impl Iterator<Item = &Arc<JobType>> {
        self.graphs[graph].1.filters.iter().filter_map(|filter| self.registry.measure(filter.column()?))
    }
}

impl Loader<'_> {
    /// Reads one of the scene's graphs and filters it.
    pub(crate) async fn load(&mut self, scene: &Document, index: usize, observer: Observer<'_>) -> Result<Graph> {
        let (name, source) = &scene.graphs[index];
        let (whole, summary) = self.read(scene, source, observer).await?;
        observer(Event::Loaded { name, graph: &whole, summary: summary.as_ref() });
        if source.filters.is_empty() {
            return Ok(whole);
        }
        let weight_name = summary.and_then(|Summary { weight_column, .. }| weight_column);
        let mut part = Part { graph: whole.clone(), weight_name, measured: Vec::new(), notes: Vec::new() };
        for filter in &source.filters {
            if let Some(node) = filter.middle() {
                require_kept([&whole, &part.graph], "neighborhood filter", node)?;
            }
            let filter = self.resolve(filter.clone(), &mut part, (scene, index), observer).await?;
            part.graph = part.graph.filter_with_notes(&filter, &mut part.notes)?;
            part.weight_name.take_if(|_| matches!(filter, Filter::Project { .. }));
            part.notes.drain(..).for_each(|note| observer(Event::Note(&note)));
        }
        observer(Event::Filtered { name, graph: &part.graph });
        require_named_nodes(scene, index, [&whole, &part.graph])?;
        Ok(part.graph)
    }

    /// Gives the graph the column that `filter` asks for, and the filter that column's name.
    async fn resolve(
        &mut self,
        mut filter: Filter,
        part: &mut Part,
        (scene, index): (&Document, usize),
        observer: Observer<'_>,
    ) -> Result<Filter> {
        let is_top = matches!(filter, Filter::Top { .. });
        if is_top || filter.column().is_none() {
            part.measured.clear();
        }
        if let Filter::Top { by: None, .. } = filter {
            part.keep("degree", Column::from_numbers(part.graph.degrees()))?;
        }
        let Some(name) = filter.column_mut() else { return Ok(filter) };
        let is_column = |name: &str| part.graph.column(name).or(part.graph.edge_column(name)).is_some();
        let (is_known, measures) = (is_column(name), &scene.graphs[index].1.measures);
        let spec = scene.registry.measure(name).map(|kind| {
            let given = measures.iter().find(|spec| spec.kind.name == kind.name);
            given.map_or_else(|| JobSpec::new(kind, &[]), |spec| Ok(spec.clone()))
        });
        let is_weight = !is_known && part.weight_name.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(name));
        match (input_column(name).filter(|_| !is_known), spec) {
            (Some(column), _) => *name = column.to_owned(),
            _ if is_weight => name.replace_range(.., WEIGHT_NAMES.into_iter().find(|it| !is_column(it)).unwrap_or("")),
            // A ranking follows the rule of pictures, and a condition takes the input's column first.
            (_, Some(spec)) if !is_known || (is_top && spec.is_ok()) => {
                part.notes.extend(is_known.then(|| computed_anew(name)));
                let measure = name.replace('-', "_");
                if !part.measured.contains(&measure) {
                    let column = self.measure(scene, &part.graph, spec?, &measure, observer).await?;
                    part.keep(&measure, column)?;
                }
                *name = format!("{measure}{BEFORE}");
                part.measured.extend(Some(measure).filter(|_| !is_top));
            }
            _ if is_known || name == "id" || WEIGHT_NAMES.contains(&name.as_str()) => {}
            // The filter's own error knows only of columns.
            _ => {
                let columns = part.graph.columns().chain(part.graph.edge_columns()).map(|(name, _)| name.to_owned());
                let guess = nearest(name, scene.registry.measure_names().chain(columns));
                if let Some(measure) = guess.filter(|guess| !is_column(guess)) {
                    return Err(Error::invalid("filter", unknown("column or measure", name, [measure])));
                }
            }
        }
        Ok(filter)
    }

    async fn measure(
        &mut self,
        scene: &Document,
        graph: &Graph,
        spec: JobSpec,
        name: &str,
        observer: Observer<'_>,
    ) -> Result<Column> {
        let mut job = Job::on_graph(0, spec);
        let missing = || Error::invalid("filter", format!("{name} gives no values for the nodes"));
        let column = node_column(std::slice::from_ref(&job), 0, name).ok_or_else(missing)?;
        job.name += BEFORE;
        let result = self.compute_alone(scene, job, (graph, &[]), observer).await?;
        Ok(result.and_then(|result| result.values(&column.info, graph)).ok_or_else(missing)?.into_column(graph))
    }
}

impl Part {
    fn keep(&mut self, measure: &str, values: Column) -> Result<()> {
        let name = format!("{measure}{BEFORE}");
        self.notes.extend(self.graph.column(&name).map(|_| message!("the column {name:?} gets new values")));
        self.graph = self.graph.clone().with_column(name, values)?;
        Ok(())
    }
}

/// Fails if the filters have dropped a node that a job or a picture names.
fn require_named_nodes(scene: &Document, index: usize, [whole, part]: [&Graph; 2]) -> Result<()> {
    for job in scene.jobs.iter().filter(|job| job.graph == Some(index)) {
        for option in ["source", "target"] {
            if let Some(OptionValue::Text(node)) = job.spec.get(option) {
                require_kept([whole, part], option, &node)?;
            }
        }
    }
    let pictures = scene.outputs.iter().filter_map(|output| output.picture());
    for (_, picture) in pictures.filter(|(of, picture)| *of == index && listed_nodes(picture, part).is_err()) {
        for node in listed_nodes(picture, whole).unwrap_or_default() {
            require_kept([whole, part], "label_nodes", &whole.id(node as u32))?;
        }
    }
    Ok(())
}

fn require_kept([whole, part]: [&Graph; 2], option: &str, node: &str) -> Result<()> {
    match part.find_node(node).is_none() && whole.find_node(node).is_some() {
        true => Err(Error::invalid(option, format!("the graph has the node {node:?}, but a filter drops it"))),
        false => Ok(()),
    }
}
