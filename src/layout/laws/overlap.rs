//! The term that makes the nodes discs: pull and push act across the gap between two, and overlap pushes hard.

use std::sync::Arc;

use super::expansion::Accuracy;
use crate::gpu::{Kernel, shader};

#[derive(Clone)]
pub(crate) struct Overlap {
    pub radii: Arc<Vec<f32>>,
}

impl Overlap {
    /// Discs push by their own radii, so they share no far field.
    pub(crate) const ACCURACY: Accuracy = Accuracy { far: [0.0; 2], near: [0.5; 2], clearance: 0.0 };

    /// Adds `disc_falloff`, which is the push's own `falloff` where nodes are points.
    pub(crate) fn specialize(kernel: Kernel) -> Kernel {
        kernel.with(shader!("layout/laws/overlap"))
    }

    /// The side of a cube in which the discs have room.
    pub(crate) fn least_side(&self, dim: usize) -> f64 {
        let volumes = self.radii.iter().map(|&radius| f64::from(3.0 * radius).powi(dim as i32));
        volumes.sum::<f64>().powf(1.0 / dim as f64)
    }
}
