//! A pull by ln(1 + d), which is Noack's LinLog.

use super::pull::{Growth, PullLaw};
use crate::gpu::{Kernel, shader};

pub(crate) struct Logarithmic;

impl PullLaw for Logarithmic {
    fn specialize(&self, kernel: Kernel) -> Kernel {
        kernel.with(shader!("layout/laws/logarithmic")).with(shader!("layout/laws/tension"))
    }

    fn at(&self, d: f64) -> f64 {
        d.ln_1p()
    }

    fn growth(&self) -> Growth {
        Growth::RoughPower(0.2)
    }

    /// It is chosen for a picture that is not to scale.
    fn yields_to_springs(&self) -> bool {
        false
    }
}
