//! Two-mode graphs, in which every edge joins a node of one kind to a node of the other.

use rayon::prelude::*;

use super::{Column, Graph};

/// The column that names each node's kind.
pub(crate) const MODE: &str = "mode";

impl Graph {
    /// Which nodes have `value` in `column`, if some do and every edge has exactly one end among them.
    pub(crate) fn side(&self, column: &Column, value: &str) -> Option<Vec<bool>> {
        let has_value = |node| column.text(node).is_some_and(|cell| cell == value);
        let crosses = |ends: [bool; 2]| ends[0] != ends[1];
        // One edge rules out most columns.
        self.edges.first().is_none_or(|ends| crosses(ends.map(|node| has_value(node as usize)))).then_some(())?;
        let side: Vec<bool> = (0..self.node_count).into_par_iter().map(has_value).collect();
        let is_split = self.edges.par_iter().all(|ends| crosses(ends.map(|node| side[node as usize])));
        (is_split && side.contains(&true)).then_some(side)
    }

    /// The two values of `column`, if every edge joins a node of one to a node of the other.
    pub(crate) fn modes_in(&self, column: &Column) -> Option<[String; 2]> {
        let [first, second] = self.edges.first()?.map(|node| column.text(node as usize).map(String::from));
        Some([first?, second?]).filter(|modes| modes.iter().all(|mode| self.side(column, mode).is_some()))
    }

    /// The nodes of a mode that has no cell in `column`, while the other has. A test of that column is not about them.
    pub(super) fn mode_without(&self, column: &Column) -> Option<Vec<bool>> {
        let modes = self.column(MODE)?;
        let [first, second] = self.modes_in(modes)?.map(|mode| self.side(modes, &mode));
        let has_cell = |side: &[bool]| (0..side.len()).any(|node| side[node] && column.text(node).is_some());
        match (has_cell(first.as_ref()?), has_cell(second.as_ref()?)) {
            (true, false) => second,
            (false, true) => first,
            _ => None,
        }
    }
}
