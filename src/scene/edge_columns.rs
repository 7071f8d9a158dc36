//! The edge columns that a picture may name: the input's, its weights, and those of jobs.

use super::columns::{JobColumn, job_columns};
use super::load::Loaded;
use crate::describe::Meaning;
use crate::error::unknown;
use crate::picture::{ColorScale, Picture};
use crate::{Column, Error, Graph, Result};

/// The name that the weights have in the input, if they have one.
fn weight_name(loaded: &Loaded, graph: usize) -> Option<&str> {
    let name = loaded.unfiltered[graph].summary.as_ref()?.weight_column.as_deref();
    name.filter(|_| loaded.graphs[graph].weights().is_some())
}

/// Refuses a name that will stand for nothing, and text for widths.
pub(super) fn check_edge_columns(loaded: &Loaded, index: usize, picture: &Picture) -> Result<()> {
    let (graph, computed) = (&loaded.graphs[index], job_columns(&loaded.scene.jobs, index));
    let mut known: Vec<_> = graph.edge_columns().map(|(name, _)| name).chain(weight_name(loaded, index)).collect();
    known.extend(graph.weights().map(|_| "weight").filter(|name| !known.contains(name)));
    known.extend(computed.iter().filter(|it| it.info.meaning == Meaning::EdgeValues).map(|it| it.name.as_str()));
    for (option, name) in [("edge_color", &picture.edge_color), ("edge_size", &picture.edge_size)] {
        let Some(name) = name.as_deref() else { continue };
        if known.is_empty() {
            return Err(Error::invalid_option(option, format!("there is no edge column `{name}`; the graph has none")));
        } else if !known.contains(&name) {
            return Err(Error::invalid_option(option, unknown("edge column", name, known)));
        } else if option == "edge_size" && graph.edge_column(name).is_some_and(|column| !column.is_numeric()) {
            return Err(Error::invalid_option(option, format!("the column `{name}` holds text, not numbers")));
        }
    }
    Ok(())
}

/// `graph` with those that `picture` names as columns of its own.
pub(super) fn with_edge_columns(
    loaded: &Loaded,
    index: usize,
    mut graph: Graph,
    picture: &mut Picture,
    computed: &[(JobColumn, Column)],
) -> Result<Graph> {
    for name in [&picture.edge_color, &picture.edge_size].into_iter().flatten() {
        let is_it = |(it, _): &&(JobColumn, Column)| it.info.meaning == Meaning::EdgeValues && it.name == *name;
        if let Some((_, column)) = computed.iter().find(is_it) {
            graph = graph.with_edge_column(name, column.clone())?;
        } else if graph.edge_column(name).is_none() && weight_name(loaded, index) == Some(name) {
            let weights = Column::from_numbers((0..graph.edge_count()).map(|edge| graph.exact_weight(edge)));
            if picture.edge_color.as_ref() == Some(name) && picture.edge_color_scale == ColorScale::Auto {
                picture.edge_color_scale = ColorScale::for_quantity(&weights);
            }
            graph = graph.with_edge_column(name, weights)?;
        }
    }
    Ok(graph)
}
