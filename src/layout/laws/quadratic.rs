//! A pull by d², which is Fruchterman and Reingold's.

use super::pull::{Growth, PullLaw};
use crate::gpu::{Kernel, shader};

pub(crate) struct Quadratic;

impl PullLaw for Quadratic {
    fn specialize(&self, kernel: Kernel) -> Kernel {
        kernel.with(shader!("layout/laws/quadratic")).with(shader!("layout/laws/tension"))
    }

    fn at(&self, d: f64) -> f64 {
        d * d
    }

    fn growth(&self) -> Growth {
        Growth::Power(2.0)
    }

    /// What is left after that bends a mesh at its rim, and gains the picture nothing.
    fn relaxed_drift(&self) -> f32 {
        0.04
    }
}
