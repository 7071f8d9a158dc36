//! The result of a centrality.

use crate::Result;
use crate::gpu::Buffer;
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
    pub(super) fn read(scores: &Buffer<f32>, readback: &Readback) -> Result<Self> {
        Ok(Self { scores: Array::vector(readback.get(scores)?), doubles: None })
    }
}
