//! What a picture marks without being asked: two modes, and the route of a search or else the middle of a
//! neighbourhood.

use super::columns::{job_columns, node_column};
use super::document::Document;
use super::graph::Origin;
use crate::analytics::ROUTE;
use crate::describe::ColumnInfo;
use crate::graph::{AROUND, MODE};
use crate::message::{message, option};
use crate::picture::Picture;
use crate::{Column, Error, Graph, Result};

/// The column in which the middle is a route of one node.
const MIDDLE: &str = "middle";

/// Sets the picture's colour and its route, unless it has them, and gives the graph what that needs.
pub(super) fn with_marks(scene: &Document, index: usize, graph: &Graph, picture: &mut Picture) -> Result<Graph> {
    let source = &scene.graphs[index].1;
    let is_two_mode = matches!(&source.origin, Origin::File { options, .. } if options.two_mode);
    // A file's own colours come first.
    if is_two_mode && picture.color.is_none() && graph.column(MODE).is_some() && graph.column("color").is_none() {
        picture.color = Some(MODE.into());
    }
    // A search's name stands for its route.
    if let Some(job) = node_column(&scene.jobs, index, picture.route.as_deref().unwrap_or(ROUTE)).map(|it| it.job) {
        let is_route = |info: &ColumnInfo| info.name == Some(ROUTE);
        match job_columns(&scene.jobs, index).into_iter().find(|column| column.job == job && is_route(&column.info)) {
            Some(column) => picture.route = Some(column.name),
            None if picture.route.is_some() && scene.jobs[job].spec.kind.columns.iter().any(is_route) => {
                return Err(Error::invalid_option("route", message!("the search needs a {}", option("target"))));
            }
            None => {}
        }
    }
    let has_middle = source.filters.iter().any(|filter| filter.middle().is_some());
    let hops = graph.column(AROUND).filter(|_| has_middle && picture.route.is_none());
    let Some(middle) = hops.and_then(|hops| (0..hops.len()).find(|&node| hops.number(node) == Some(0.0))) else {
        return Ok(graph.clone());
    };
    let mut name = MIDDLE.to_owned();
    while graph.column(&name).is_some() || node_column(&scene.jobs, index, &name).is_some() {
        name.push('_');
    }
    let steps = Column::from_integers((0..graph.node_count()).map(|node| (node == middle).then_some(0)));
    graph.clone().with_column(&*picture.route.insert(name), steps)
}
