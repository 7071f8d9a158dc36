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
    /// What earlier filters have dropped counts too, so that the order of tests does not matter.
    pub(super) fn mode_without(&self, column: &Column) -> Option<Vec<bool>> {
        let modes = self.column(MODE).filter(|modes| self.edges.is_empty() || self.modes_in(modes).is_some())?;
        let wholes = modes.whole().zip(column.whole()).filter(|(modes, cells)| modes.len() == cells.len());
        let (all_modes, cells) = wholes.unwrap_or_else(|| (modes.clone(), column.clone()));
        let (all_modes, cells) = (&all_modes, &cells);
        let named = |has_cell: bool| {
            let nodes = (0..cells.len()).filter(move |node| cells.text(*node).is_some() == has_cell);
            nodes.filter_map(|node| all_modes.text(node))
        };
        let tested = named(true).next().filter(|first| named(true).all(|mode| mode == *first))?;
        let others = || named(false).filter(|mode| *mode != tested);
        let spared = others().next().filter(|first| others().all(|mode| mode == *first))?;
        Some((0..modes.len()).map(|node| modes.text(node).is_some_and(|mode| mode == spared)).collect())
    }

    /// Whether filters have dropped every node of this mode.
    pub(super) fn has_lost_mode(&self, name: &str) -> bool {
        let has_it = |modes: &Column| modes.cells().any(|mode| mode.eq_ignore_ascii_case(name));
        self.column(MODE).is_some_and(|modes| !has_it(modes) && modes.whole().is_some_and(|whole| has_it(&whole)))
    }
}
