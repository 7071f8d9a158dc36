//! An entity node's own data, as cells of its graph's columns.

use bevy_ecs::prelude::*;

use crate::graph::Cell;

/// On an entity node, its cells in the graph's columns, by which it can be coloured and sized. Changing them restarts
/// no job.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Cells(Vec<(String, Cell)>);

impl Cells {
    /// As [`set`](Self::set), for a new component.
    #[must_use]
    pub fn with(mut self, column: &str, value: impl Into<Cell>) -> Self {
        self.set(column, value);
        self
    }

    /// Sets the cell of a column to a number, a boolean or text. `None` makes it missing.
    pub fn set(&mut self, column: &str, value: impl Into<Cell>) {
        match self.0.iter_mut().find(|(name, _)| name == column) {
            Some((_, cell)) => *cell = value.into(),
            None => self.0.push((column.to_owned(), value.into())),
        }
    }

    /// With a node's name in the column `label`, unless they have a cell there.
    pub(super) fn labelled(self, name: Option<&Name>) -> Self {
        match name.filter(|_| self.get("label").is_none()) {
            Some(name) => self.with("label", name.as_str()),
            None => self,
        }
    }

    /// The cells to set so that `old` becomes these.
    pub(super) fn changes_from<'a>(&'a self, old: &'a Self) -> impl Iterator<Item = (&'a str, Option<Cell>)> {
        let changed = self.0.iter().filter(|(column, cell)| old.get(column) != Some(cell));
        let dropped = old.0.iter().filter(|(column, _)| self.get(column).is_none());
        changed.chain(dropped).map(|(column, _)| (column.as_str(), self.get(column).cloned()))
    }

    fn get(&self, column: &str) -> Option<&Cell> {
        self.0.iter().find_map(|(name, cell)| (name == column).then_some(cell))
    }
}
