//! The choices that a colouring has made, so that the next one of a changing graph makes the same.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::crowding::says_more_than_degree;
use super::palette::NAMED_COLORS;
use super::sampling::{quantile, sample};
use super::span::Span;
use super::values::range;
use crate::graph::{Column, Graph, parse_number};
use crate::picture::ColorScale;

/// A still picture starts from the default.
#[derive(Clone, Default)]
pub(crate) struct ColorMemory {
    /// The name of the group that has, or last had, each place in the palette.
    pub(super) groups: Vec<String>,
    /// The span of the ramp, if other pictures share it.
    pub(super) span: Option<Span>,
    /// Whether it is of a panel, for which other pictures may have decided the two above.
    pub(super) is_shared: bool,
    /// With the number of nodes that it was decided at.
    by_density: Option<(bool, usize)>,
    was_skewed: Option<bool>,
}

impl ColorMemory {
    /// Gives the first places to these groups, which are listed from the largest down. If the palette has enough for all,
    /// they go by name, so that their sizes do not matter.
    pub(super) fn start_with(&mut self, mut groups: Vec<String>) {
        if groups.len() < NAMED_COLORS {
            let number = |name: &String| parse_number(name).unwrap_or(f64::INFINITY);
            groups.sort_by(|a, b| number(a).total_cmp(&number(b)).then(a.cmp(b)));
        }
        self.groups = groups;
    }

    /// The rank and the place in the palette of each group that gets a colour, given all names from the largest group
    /// down. Those are the first `deserving`, and all that had one.
    pub(super) fn place_groups<'a>(
        &mut self,
        names: impl Iterator<Item = Cow<'a, str>>,
        deserving: usize,
    ) -> Vec<(usize, usize)> {
        let known: HashMap<&str, usize> = self.groups.iter().map(String::as_str).zip(0..).collect();
        let (mut places, mut newcomers) = (Vec::new(), Vec::new());
        let mut is_held = vec![false; self.groups.len()];
        for (rank, name) in names.enumerate().take(if known.is_empty() { deserving } else { usize::MAX }) {
            match known.get(&*name) {
                Some(&place) => {
                    is_held[place] = true;
                    places.push((rank, place));
                }
                None if rank < deserving => newcomers.push((rank, name.into_owned())),
                None => {}
            }
        }
        drop(known);
        // A group that has gone may come back, so its colour is given away only once the chosen ones have run out.
        let (count, given_up) = (is_held.len(), (0..is_held.len()).filter(|&place| !is_held[place]));
        let free = (count..NAMED_COLORS).chain(given_up).chain(count.max(NAMED_COLORS)..);
        for ((rank, name), place) in newcomers.into_iter().zip(free) {
            match self.groups.get_mut(place) {
                Some(gone) => *gone = name,
                None => self.groups.push(name),
            }
            places.push((rank, place));
        }
        places.sort_unstable();
        places
    }

    /// Whether the default colour is the density, and not the degree.
    pub(super) fn is_by_density(&mut self, graph: &Graph) -> bool {
        let count = graph.node_count();
        self.by_density.take_if(|&mut (_, then)| 5 * count.abs_diff(then) > then);
        self.by_density.get_or_insert_with(|| (says_more_than_degree(graph), count)).0
    }

    /// Whether a linear ramp would give most nodes its lowest colour.
    pub(super) fn is_skewed(&mut self, numbers: &[f64]) -> bool {
        let mut some: Vec<f64> = sample(numbers.len(), 4096).map(|row| numbers[row]).filter(|v| !v.is_nan()).collect();
        let (Some([low, high]), Some(median)) = (range(numbers), quantile(&mut some, 0.5)) else { return false };
        let limit = self.was_skewed.map_or(0.2, |was| if was { 0.3 } else { 0.12 });
        *self.was_skewed.insert(low >= 0.0 && median - low < limit * (high - low))
    }

    /// The ramp for numbers that are known to be quantities, however few values they take.
    pub(crate) fn scale_for_quantity(&mut self, column: &Column) -> ColorScale {
        let numbers: Vec<f64> = (0..column.len()).map(|row| column.number(row).unwrap_or(f64::NAN)).collect();
        if self.is_skewed(&numbers) { ColorScale::Log } else { ColorScale::Linear }
    }
}

impl ColorScale {
    /// The ramp for numbers that are known to be quantities, however few values they take.
    pub(crate) fn for_quantity(column: &Column) -> Self {
        ColorMemory::default().scale_for_quantity(column)
    }
}
