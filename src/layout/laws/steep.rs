//! A pull by d⁵, with which the start spreads a mesh evenly.

use super::pull::{Growth, PullLaw};
use crate::gpu::{Binder, Kernel, shader};

const POWER: f32 = 5.0;

pub(crate) struct Steep {
    /// The length at which it is as strong as a linear pull.
    pub knee: f32,
}

impl PullLaw for Steep {
    fn specialize(&self, kernel: Kernel) -> Kernel {
        kernel.with(shader!("layout/laws/steep")).with(shader!("layout/laws/tension"))
    }

    fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        binder.param("knee", self.knee).param("power", POWER)
    }

    fn at(&self, d: f64) -> f64 {
        f64::from(self.knee) * (d / f64::from(self.knee)).powf(POWER.into())
    }

    fn growth(&self) -> Growth {
        Growth::Power(POWER)
    }
}
