//! Named columns of one length.

use std::sync::Arc;

use rayon::prelude::*;

use super::Column;
use crate::{Error, Result};

/// Named, typed [`Column`]s of one length, as a data frame has them. A clone shares the cells.
///
/// [`Graph::from_tables`](crate::Graph::from_tables) makes a graph of a table of edges and a table of nodes.
#[derive(Clone, Debug, Default)]
pub struct Table(pub(super) Arc<Vec<(String, Column)>>);

impl Table {
    /// A table of these columns, in order. Fails if they differ in length.
    pub fn new(columns: impl IntoIterator<Item = (impl Into<String>, Column)>) -> Result<Self> {
        let table = Self(Arc::new(columns.into_iter().map(|(name, column)| (name.into(), column)).collect()));
        for (name, column) in table.columns() {
            check_length(&format!("column {name:?}"), column.len(), table.row_count(), "rows")?;
        }
        Ok(table)
    }

    /// The columns with their names, in order.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = (&str, &Column)> {
        self.0.iter().map(|(name, column)| (name.as_str(), column))
    }

    pub(crate) fn row_count(&self) -> usize {
        self.0.first().map_or(0, |(_, column)| column.len())
    }

    pub(crate) fn column_at(&self, index: usize) -> &Column {
        &self.0[index].1
    }

    pub(super) fn column(&self, name: &str) -> Option<&Column> {
        self.columns().find_map(|(known, column)| (known == name).then_some(column))
    }

    /// Adds a column that has a cell for each of `rows` `unit`, replacing any of the same name.
    pub(super) fn set(&mut self, name: String, column: Column, rows: usize, unit: &str) -> Result<()> {
        check_length(&format!("column {name:?}"), column.len(), rows, unit)?;
        let columns = Arc::make_mut(&mut self.0);
        match columns.iter_mut().find(|(known, _)| *known == name) {
            Some((_, known)) => *known = column,
            None => columns.push((name, column)),
        }
        Ok(())
    }

    pub(super) fn select(&self, rows: &[u32]) -> Self {
        Self(Arc::new(self.0.par_iter().map(|(name, column)| (name.clone(), column.part(rows))).collect()))
    }
}

pub(crate) fn check_length(name: &str, length: usize, expected: usize, unit: &str) -> Result<()> {
    if length == expected {
        return Ok(());
    }
    Err(Error::invalid(name, format!("there are {length} values for {expected} {unit}")))
}
