//! A pull by d, which is ForceAtlas2's.

use super::pull::{Growth, PullLaw};
use crate::gpu::{Kernel, shader};

pub(crate) struct Linear;

impl PullLaw for Linear {
    fn specialize(&self, kernel: Kernel) -> Kernel {
        kernel.with(shader!("layout/laws/linear")).with(shader!("layout/laws/tension"))
    }

    fn at(&self, d: f64) -> f64 {
        d
    }

    fn growth(&self) -> Growth {
        Growth::Power(1.0)
    }
}
