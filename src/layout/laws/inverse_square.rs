//! A push by 1/d², which is Coulomb's law.

use super::expansion::Expansion;
use super::push::PushLaw;
use crate::gpu::{Kernel, shader};

pub(crate) struct InverseSquare;

impl PushLaw for InverseSquare {
    fn specialize(&self, kernel: Kernel) -> Kernel {
        kernel.with(shader!("layout/laws/inverse_square"))
    }

    fn at(&self, charge: f64, d: f64) -> f64 {
        charge / (d * d)
    }

    fn expansion(&self, _dim: usize) -> Expansion {
        Expansion::cartesian(2)
    }

    fn has_constant_virial(&self) -> bool {
        false
    }
}
