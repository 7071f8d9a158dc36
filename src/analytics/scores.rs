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
    /// The values with more digits, if the measure has them.
    pub(crate) doubles: Option<Vec<f64>>,
}

impl Scores {
    /// A centrality's scores, with no more digits than are right. A whole `f32` would be spelled with all of its own.
    pub(super) fn significant(&self) -> Values {
        Values::F64(match &self.doubles {
            Some(scores) => scores.par_iter().map(|&score| round_to_digits(score, 10)).collect(),
            None => self.scores.values().par_iter().map(|&score| round_to_digits(score.into(), 7)).collect(),
        })
    }

    pub(super) fn read(scores: &Buffer<f32>, readback: &Readback) -> Result<Self> {
        Ok(Self { scores: Array::vector(readback.get(scores)?), doubles: None })
    }
}
