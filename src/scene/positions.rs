//! Positions that a file or a graph gives, as arrays and as columns.

use crate::describe::AXES;
use crate::io::Positions;
use crate::layout::place_missing;
use crate::schedule::Array;
use crate::{Column, Graph, Result};

pub(crate) fn packed(positions: &Positions) -> Result<Array> {
    let rows = positions.points.iter().flat_map(|point| &point[..positions.dimensions]);
    Array::matrix(rows.copied().collect(), positions.dimensions)
}

/// A layout's positions as named columns.
pub(crate) fn axes(positions: &Array) -> impl Iterator<Item = (String, Column)> {
    let column = |axis| Column::from_numbers(positions.values().chunks(positions.columns()).map(|row| row[axis]));
    (0..positions.columns()).zip(AXES).map(move |(axis, name)| (name.to_owned(), column(axis)))
}

/// The graph's own positions, if it has any, with the nodes that have none beside their neighbours.
pub(super) fn completed_positions(graph: &Graph) -> Result<Option<Array>> {
    let Some(given) = given_positions(graph) else { return Ok(None) };
    let mut values = packed(&given)?.values().to_vec();
    place_missing(graph, &mut values, given.dimensions);
    Array::matrix(values, given.dimensions).map(Some)
}

pub(super) fn given_positions(graph: &Graph) -> Option<Positions> {
    Positions::from_columns(graph).filter(|given| given.missing < graph.node_count().max(1))
}

/// The graph with the middle of its own positions at the origin, where single precision is finest, and that middle.
pub(super) fn centered(graph: &Graph) -> Result<(Graph, [f64; 2])> {
    let (mut moved, mut middle) = (graph.clone(), [0.0; 2]);
    for (name, axis) in graph.columns().filter(|(name, _)| ["x", "y", "X", "Y"].contains(name)) {
        let mut values: Vec<f64> = (0..axis.len()).filter_map(|node| axis.number(node)).collect();
        if let Some(last) = values.len().checked_sub(1) {
            let median = *values.select_nth_unstable_by(last / 2, f64::total_cmp).1;
            let offsets = (0..axis.len()).map(|node| axis.number(node).map_or(f64::NAN, |value| value - median));
            // Capitals count only where there is no other.
            if name == name.to_lowercase() || graph.column(&name.to_lowercase()).is_none_or(|it| !it.is_numeric()) {
                middle[usize::from(name.eq_ignore_ascii_case("y"))] = median;
            }
            moved = moved.with_column(name, Column::from_numbers(offsets))?;
        }
    }
    Ok((moved, middle))
}
