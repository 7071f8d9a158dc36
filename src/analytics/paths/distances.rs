//! The result of a search for shortest paths.

use std::borrow::Cow;

use rayon::prelude::*;

use super::route::Route;
use super::tree::Tree;
use crate::memory::tabulate;
use crate::schedule::Array;

/// The result of [`Sssp`](super::Sssp) and of [`AllPairs`](super::AllPairs).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Distances {
    /// A vector in node order, or a matrix with a row for each source. Where there is no path, it is infinite. These
    /// are the [`exact`](Self::exact) distances, rounded to single precision.
    pub distances: Array,
    /// For [`Sssp`](super::Sssp), the node before each on a shortest path. They make a tree, in which the source
    /// has none. For [`AllPairs`](super::AllPairs) it is empty.
    pub parents: Vec<Option<u32>>,
    /// For an [`Sssp`](super::Sssp) with a target, the route to it.
    pub route: Option<Route>,
    /// The distances, where single precision may have changed them.
    pub(crate) doubles: Option<Vec<f64>>,
}

impl Distances {
    /// The values of [`distances`](Self::distances) in double precision.
    pub fn exact(&self) -> Cow<'_, [f64]> {
        let widened = || self.distances.values().par_iter().map(|&distance| f64::from(distance)).collect();
        self.doubles.as_deref().map_or_else(|| Cow::Owned(widened()), Cow::Borrowed)
    }

    pub(super) fn of(Tree { distances, parents }: Tree) -> Self {
        let singles = distances.par_iter().map(|&distance| distance as f32).collect();
        Self { distances: Array::vector(singles), parents: present(parents), route: None, doubles: Some(distances) }
    }
}

/// `u32::MAX` stands for none.
pub(super) fn if_present(value: u32) -> Option<u32> {
    (value != u32::MAX).then_some(value)
}

pub(super) fn present(values: Vec<u32>) -> Vec<Option<u32>> {
    tabulate(values.len(), |index| if_present(values[index]))
}
