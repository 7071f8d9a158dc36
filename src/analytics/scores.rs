//! The result of a centrality.

use rayon::prelude::*;

use crate::Result;
use crate::describe::Values;
use crate::gpu::Buffer;
use crate::graph::round_to_digits;
use crate::schedule::{Array, Readback};

/// A value for each node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scores {
    /// The values, in node order.
    pub scores: Array,
    /// For a share of closeness, the fraction of all sources that are in the share and reach each node.
    pub reach: Option<Vec<f64>>,
    /// For a share of closeness, the distances from those sources, added up and divided by the number of all. Once both
    /// are summed over the shares, closeness is `reach² / farness`, or 0 where `farness` is.
    pub farness: Option<Vec<f64>>,
    /// The values in double precision, if the measure has them.
    pub(super) doubles: Option<Vec<f64>>,
    /// How many of their digits are right. A share keeps all, so that only the sum is rounded.
    pub(super) digits: Option<usize>,
}

impl Scores {
    /// The scores, with no more digits than are right. A whole `f32` would be spelled with all of its own.
    pub(super) fn significant(&self) -> Values {
        let round = |score: f64| self.digits.map_or(score, |digits| round_to_digits(score, digits));
        Values::F64(match &self.doubles {
            Some(scores) => scores.par_iter().copied().map(round).collect(),
            None => self.scores.values().par_iter().map(|&score| round(score.into())).collect(),
        })
    }

    pub(super) fn read(scores: &Buffer<f32>, readback: &Readback) -> Result<Self> {
        let scores = Array::vector(readback.get(scores)?);
        Ok(Self { scores, reach: None, farness: None, doubles: None, digits: Some(7) })
    }

    pub(super) fn of_doubles(doubles: Vec<f64>, digits: Option<usize>) -> Self {
        let scores = Array::vector(doubles.par_iter().map(|&score| score as f32).collect());
        Self { scores, reach: None, farness: None, doubles: Some(doubles), digits }
    }
}
