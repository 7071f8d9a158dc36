//! A pull by d less a length at rest, which is Hooke's law.

use super::pull::{Growth, PullLaw};
use crate::gpu::{Binder, Kernel, shader};

pub(crate) struct Spring {
    /// That of an edge of strength 1. It goes with one over the root of the strength.
    pub rest_length: f32,
}

impl PullLaw for Spring {
    fn specialize(&self, kernel: Kernel) -> Kernel {
        kernel.with(shader!("layout/laws/spring"))
    }

    fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        binder.param("rest_length", self.rest_length)
    }

    fn at(&self, d: f64) -> f64 {
        d - f64::from(self.rest_length)
    }

    fn growth(&self) -> Growth {
        Growth::FromRestLength(self.rest_length)
    }
}
