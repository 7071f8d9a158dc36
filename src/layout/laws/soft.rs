//! A push that stays finite between close nodes: a sum of t-forces (Zhong and others, 2023).

use std::sync::Arc;

use super::expansion::Expansion;
use super::push::PushLaw;
use crate::gpu::{Binder, Kernel, shader};

/// The powers of `1 / (1 + d² / core²)` that the terms fall with.
const POWERS: [f32; 3] = [1.5, 2.0, 3.0];

pub(crate) struct Soft {
    /// The distance within which it fades.
    pub core: f32,
    /// The weight of each of the `POWERS`. Low ones reach far and part clusters, and high ones space neighbours.
    pub terms: [f32; 3],
}

impl PushLaw for Soft {
    fn specialize(&self, kernel: Kernel) -> Kernel {
        kernel.with(shader!("layout/laws/soft"))
    }

    fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        let [far, middle, near] = self.terms;
        (binder.param("per_core_squared", self.core.powi(-2)).param("far_term", far))
            .param("middle_term", middle)
            .param("near_term", near)
            .param("contact_strength", 5.0 * near)
    }

    fn at(&self, charge: f64, d: f64) -> f64 {
        let spread = 1.0 + (d / f64::from(self.core)).powi(2);
        let term = |(weight, power): (f32, f32)| f64::from(weight) / spread.powf(power.into());
        charge * d * self.terms.into_iter().zip(POWERS).map(term).sum::<f64>()
    }

    fn expansion(&self, _dim: usize) -> Expansion {
        Expansion::of_soft_push()
    }

    fn has_constant_virial(&self) -> bool {
        false
    }

    fn core(&self) -> f32 {
        self.core
    }

    /// A term that reaches far keeps its field at a distance, and one that does not keeps its pressure.
    fn widened(&self, factor: f32, dim: usize) -> Option<Arc<dyn PushLaw>> {
        let term = |index: usize| self.terms[index] / factor.powf((2.0 * POWERS[index]).min(dim as f32 + 2.0));
        Some(Arc::new(Self { core: factor * self.core, terms: std::array::from_fn(term) }))
    }
}
