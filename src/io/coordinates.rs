//! The columns `x`, `y` and `z` of a graph that is being read.

use std::path::Path;

use super::builder::GraphBuilder;
use super::source::excerpt;
use super::table::cells::is_missing;
use crate::graph::{CellType, TextList};
use crate::{Column, Error, Graph, Result};

pub(super) const AXES: [[&str; 2]; 3] = [["x", "X"], ["y", "Y"], ["z", "Z"]];

/// Makes numbers of coordinates that are text, and refuses one that single precision cannot hold.
pub(super) fn make_numeric(mut graph: Graph, path: &Path) -> Result<Graph> {
    let axes = AXES.map(|names| names.into_iter().find_map(|name| Some((name, as_numbers(graph.column(name)?)?))));
    if axes[..2].iter().any(Option::is_none) {
        return Ok(graph);
    }
    for (name, column) in axes.into_iter().flatten() {
        // A number past double precision too has left its column text.
        let number = |node: usize| column.number(node).or_else(|| column.text(node)?.parse().ok());
        if let Some(node) = (0..column.len()).find(|&node| number(node).is_some_and(|it| (it as f32).is_infinite())) {
            let (id, cell) = (excerpt(&graph.id(node as u32)), column.text(node).unwrap_or_default());
            let reason = format!("the node {id} has {name} = {cell}, which is past the range of single precision");
            return Err(Error::parse(path, None, reason));
        }
        graph = graph.with_column(name, column)?;
    }
    Ok(graph)
}

/// The column with its cells as numbers, if each is one or is missing.
fn as_numbers(column: &Column) -> Option<Column> {
    if column.is_numeric() {
        return Some(column.clone());
    }
    let cell = |row: usize| match column.text(row).as_deref().map_or("", str::trim) {
        cell if is_missing(cell) => Some(String::new()),
        cell => cell.parse::<f64>().is_ok().then(|| cell.to_owned()),
    };
    let cells: TextList = (0..column.len()).map(cell).collect::<Option<_>>()?;
    let has_numbers = cells.iter().any(|cell| !cell.is_empty());
    has_numbers.then(|| Column::from_file(cells, Some(CellType::Real)))
}

/// A `y` from a program in which it grows downwards, negated digit for digit.
pub(super) fn flip_y(builder: &mut GraphBuilder, y: &str) -> String {
    builder.note("y points down in this file and up here, so its sign is changed");
    let y = y.trim();
    match y.strip_prefix('-') {
        _ if !y.parse::<f64>().is_ok_and(|y| y.abs() > 0.0) => y.to_owned(),
        Some(positive) => positive.to_owned(),
        None => format!("-{}", y.trim_start_matches('+')),
    }
}
