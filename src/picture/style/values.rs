//! The values behind an option such as `color` or `size`.

use rayon::prelude::*;

use crate::graph::{Column, Graph};
use crate::memory::{ITEMS_PER_TASK, tabulate};
use crate::{Error, Result};

const DEGREE: &str = "degree";
const WEIGHT: &str = "weight";

pub(super) struct Values<'a> {
    /// The option that asked for them.
    option: &'static str,
    pub(super) name: &'a str,
    /// Absent for the degree and the weight, which are no columns.
    column: Option<&'a Column>,
    /// Absent for text. A missing value is NaN.
    numbers: Option<Vec<f64>>,
}

impl<'a> Values<'a> {
    pub(super) fn of(graph: &'a Graph, option: &'static str, name: &'a Option<String>) -> Result<Self> {
        let Some(name) = name.as_deref().filter(|&name| name != DEGREE || graph.column(name).is_some()) else {
            let degrees = graph.kept_degrees();
            let degrees = tabulate(degrees.len(), |node| f64::from(degrees[node]));
            return Ok(Self { option, name: DEGREE, column: None, numbers: Some(degrees) });
        };
        Ok(Self::in_column(find_column(graph, option, name)?, option, name))
    }

    pub(super) fn of_edges(graph: &'a Graph, option: &'static str, name: &'a str) -> Result<Self> {
        let weight = graph.weights().map(|_| WEIGHT);
        match graph.edge_column(name) {
            Some(column) => Ok(Self::in_column(column, option, name)),
            None if weight == Some(name) => {
                let weights = (0..graph.edge_count()).into_par_iter().map(|edge| graph.exact_weight(edge)).collect();
                Ok(Self { option, name, column: None, numbers: Some(weights) })
            }
            None => Err(no_column(option, "edge", name, graph.edge_columns().map(|(name, _)| name).chain(weight))),
        }
    }

    fn in_column(column: &'a Column, option: &'static str, name: &'a str) -> Self {
        let number = |row| column.number(row).unwrap_or(f64::NAN);
        let numbers = column.is_numeric().then(|| tabulate(column.len(), number));
        Self { option, name, column: Some(column), numbers }
    }

    pub(super) fn numbers(&self) -> Result<&[f64]> {
        let reason = || format!("the column `{}` holds text, and this needs numbers", self.name);
        self.numbers.as_deref().ok_or_else(|| Error::invalid_option(self.option, reason()))
    }

    pub(super) fn column(&self) -> Column {
        self.column.cloned().unwrap_or_else(|| Column::from_numbers(self.numbers.iter().flatten().copied()))
    }
}

pub(super) fn find_column<'a>(graph: &'a Graph, option: &'static str, name: &str) -> Result<&'a Column> {
    graph.column(name).ok_or_else(|| no_column(option, "node", name, graph.columns().map(|(name, _)| name)))
}

fn no_column<'a>(option: &'static str, kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let names: Vec<_> = known.map(|name| format!("`{name}`")).collect();
    let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    Error::invalid_option(option, format!("there is no {kind} column `{name}`; the graph has {known}"))
}

/// The least and greatest of the values that are present.
pub(super) fn range(numbers: &[f64]) -> Option<[f64; 2]> {
    const EMPTY: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];
    let join = |[low, high]: [f64; 2], [least, most]: [f64; 2]| [low.min(least), high.max(most)];
    let ranges = numbers.par_chunks(ITEMS_PER_TASK).map(|some| some.iter().map(|&value| [value; 2]).fold(EMPTY, join));
    Some(ranges.reduce(|| EMPTY, join)).filter(|[low, high]| low <= high)
}

pub(super) fn all_whole(numbers: &[f64]) -> bool {
    numbers.par_iter().all(|value| value.is_nan() || value.fract() == 0.0)
}
