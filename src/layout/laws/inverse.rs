//! A push by 1/d, as in ForceAtlas2 and Fruchterman-Reingold.

use super::expansion::Expansion;
use super::push::PushLaw;
use crate::gpu::{Kernel, shader};

pub(crate) struct Inverse;

impl PushLaw for Inverse {
    fn specialize(&self, kernel: Kernel) -> Kernel {
        kernel.with(shader!("layout/laws/inverse"))
    }

    fn at(&self, charge: f64, d: f64) -> f64 {
        charge / d
    }

    fn expansion(&self, dim: usize) -> Expansion {
        if dim == 2 { Expansion::complex() } else { Expansion::cartesian(1) }
    }

    fn has_constant_virial(&self) -> bool {
        true
    }
}
