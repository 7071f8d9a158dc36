//! The node values behind an option such as `color` or `size`.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::graph::{Column, Graph};
use crate::{Error, Result};

const DEGREE: &str = "degree";

pub(super) struct Values<'a> {
    /// The option that asked for them.
    option: &'static str,
    pub(super) name: &'a str,
    /// Absent for the degree, which every graph has.
    column: Option<&'a Column>,
    /// Absent for text. A missing value is NaN.
    numbers: Option<Vec<f64>>,
}

impl<'a> Values<'a> {
    pub(super) fn of(graph: &'a Graph, option: &'static str, name: &'a Option<String>) -> Result<Self> {
        let Some(name) = name.as_deref().filter(|&name| name != DEGREE || graph.column(name).is_some()) else {
            let degrees = graph.degrees().iter().map(|&degree| f64::from(degree)).collect();
            return Ok(Self { option, name: DEGREE, column: None, numbers: Some(degrees) });
        };
        let column = find_column(graph, option, name)?;
        let number = |row| column.number(row).unwrap_or(f64::NAN);
        let numbers = column.is_numeric().then(|| (0..graph.node_count()).into_par_iter().map(number).collect());
        Ok(Self { option, name, column: Some(column), numbers })
    }

    pub(super) fn numbers(&self) -> Result<&[f64]> {
        let reason = || format!("the column `{}` holds text, and this needs numbers", self.name);
        self.numbers.as_deref().ok_or_else(|| Error::invalid(self.option, reason()))
    }

    pub(super) fn text(&self, row: usize) -> Option<Cow<'a, str>> {
        match self.column {
            Some(column) => column.text(row),
            None => self.numbers.as_ref().map(|numbers| numbers[row].to_string().into()),
        }
    }
}

pub(super) fn find_column<'a>(graph: &'a Graph, option: &str, name: &str) -> Result<&'a Column> {
    graph.column(name).ok_or_else(|| {
        let names: Vec<_> = graph.columns().map(|(name, _)| format!("`{name}`")).collect();
        let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        Error::invalid(option, format!("there is no node column `{name}`; the graph has {known}"))
    })
}

/// The least and greatest of the values that are present.
pub(super) fn range(numbers: &[f64]) -> Option<[f64; 2]> {
    let widen = |[low, high]: [f64; 2], &value: &f64| [low.min(value), high.max(value)];
    Some(numbers.iter().fold([f64::INFINITY, f64::NEG_INFINITY], widen)).filter(|[low, high]| low <= high)
}

pub(super) fn all_whole(numbers: &[f64]) -> bool {
    numbers.par_iter().all(|value| value.is_nan() || value.fract() == 0.0)
}

/// A number for a legend: whole numbers in full, others to about three digits.
pub(super) fn short(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        size if !(1e-3..1e7).contains(&size) => format!("{value:.1e}"),
        size => {
            let step = 10f64.powi((2 - size.log10().floor() as i32).max(0));
            ((value * step).round() / step).to_string()
        }
    }
}
