//! The columns of a graph's nodes, or of its edges, in the order added.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Column, check_length};
use crate::Result;

#[derive(Clone, Default)]
pub(super) struct NamedColumns(Arc<Vec<(String, Column)>>);

impl NamedColumns {
    pub(super) fn set(&mut self, name: String, column: Column, rows: usize, unit: &str) -> Result<()> {
        check_length(&format!("column {name:?}"), column.len(), rows, unit)?;
        let columns = Arc::make_mut(&mut self.0);
        match columns.iter_mut().find(|(known, _)| *known == name) {
            Some((_, known)) => *known = column,
            None => columns.push((name, column)),
        }
        Ok(())
    }

    pub(super) fn get(&self, name: &str) -> Option<&Column> {
        self.iter().find_map(|(known, column)| (known == name).then_some(column))
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Column)> {
        self.0.iter().map(|(name, column)| (name.as_str(), column))
    }

    pub(super) fn select(&self, rows: &[u32]) -> Self {
        Self(Arc::new(self.0.par_iter().map(|(name, column)| (name.clone(), column.select(rows))).collect()))
    }
}
