//! The term that pulls every node towards a centre. The default is none.

use crate::gpu::{Binder, Kernel, shader};

#[derive(Clone, Copy, Default)]
pub(crate) struct Gravity {
    pub strength: f32,
    /// It grows with the distance from the centre.
    pub strong: bool,
    /// The centre is the mean position, and not the origin.
    pub about_centroid: bool,
}

impl Gravity {
    /// Its options are parameters, so all gravities share one kernel.
    pub(crate) fn specialize(kernel: Kernel) -> Kernel {
        kernel.with(shader!("layout/laws/gravity"))
    }

    pub(crate) fn bind(self, binder: Binder<'_>) -> Binder<'_> {
        (binder.param("gravity_strength", self.strength))
            .param("strong_gravity", self.strong)
            .param("about_centroid", self.about_centroid)
    }

    /// How hard it holds a unit mass in a cloud whose nodes are typically `d` apart.
    pub(crate) fn at(self, d: f64) -> f64 {
        f64::from(self.strength) * if self.strong { 0.5 * d } else { 0.7 }
    }
}
