//! A pull that is firm on short edges and weak on long ones, so that a few edges do not draw two clusters together.

use std::sync::Arc;

use super::pull::{Growth, PullLaw};
use crate::gpu::{Binder, Kernel, shader};

/// An edge pulls with its length times `lasting + fading / (1 + d² / knee²)`.
pub(crate) struct Fading {
    pub lasting: f32,
    pub fading: f32,
    pub knee: f32,
}

impl PullLaw for Fading {
    fn specialize(&self, kernel: Kernel) -> Kernel {
        kernel.with(shader!("layout/laws/fading")).with(shader!("layout/laws/tension"))
    }

    fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        binder.param("lasting", self.lasting).param("fading", self.fading).param("per_knee_squared", self.knee.powi(-2))
    }

    fn at(&self, d: f64) -> f64 {
        d * (f64::from(self.lasting) + f64::from(self.fading) / (1.0 + (d / f64::from(self.knee)).powi(2)))
    }

    fn growth(&self) -> Growth {
        Growth::Power(1.0)
    }

    fn in_series(&self, edges: f32) -> Option<Arc<dyn PullLaw>> {
        Some(Arc::new(Self { lasting: self.lasting / edges, fading: self.fading / edges, knee: self.knee * edges }))
    }
}
