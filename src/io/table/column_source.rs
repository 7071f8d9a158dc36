//! Typed columns, of which a reader takes only what it needs.

use std::path::Path;

use crate::io::matrix::Matrix;
use crate::{Column, Error, Result, Table};

/// What the cells of a column are, as far as its type tells.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "arrow"), expect(dead_code))]
pub(crate) enum ColumnKind {
    Numbers,
    /// Anything else that a [`Column`] holds.
    Text,
    Vectors,
    Nested,
}

impl ColumnKind {
    /// What the cells are, if no [`Column`] holds them.
    pub(crate) fn nested(self) -> Option<&'static str> {
        match self {
            Self::Numbers | Self::Text => None,
            Self::Vectors => Some("lists of numbers"),
            Self::Nested => Some("nested values"),
        }
    }
}

/// A [`Table`], or a file of typed columns.
pub(crate) trait ColumnSource {
    fn names(&self) -> Vec<&str>;

    fn row_count(&self) -> usize;

    fn kind(&self, column: usize) -> ColumnKind;

    /// These columns, with at least their first `rows`.
    fn read(&self, columns: &[usize], rows: usize) -> Result<Vec<Column>>;

    /// Two columns side by side, if all their cells fit 32 bits. A file can give these without reading them as columns.
    fn read_pairs(&self, _columns: [usize; 2]) -> Result<Option<Vec<[u32; 2]>>> {
        Ok(None)
    }

    /// A column of [`ColumnKind::Vectors`], as [`read_vectors`](crate::io::read_vectors) gives it.
    fn read_lists(&self, _column: usize, _center: bool) -> Result<Matrix> {
        Err(Error::parse(Path::new("the table"), None, "it has no lists"))
    }

    /// The direction of the edges, if the file states it.
    fn is_directed(&self) -> Option<bool> {
        None
    }
}

impl ColumnSource for Table {
    fn names(&self) -> Vec<&str> {
        self.columns().map(|(name, _)| name).collect()
    }

    fn row_count(&self) -> usize {
        self.row_count()
    }

    fn kind(&self, column: usize) -> ColumnKind {
        if self.column_at(column).is_numeric() { ColumnKind::Numbers } else { ColumnKind::Text }
    }

    fn read(&self, columns: &[usize], _: usize) -> Result<Vec<Column>> {
        Ok(columns.iter().map(|&column| self.column_at(column).clone()).collect())
    }
}
