//! What a law of the push between all nodes has to say.

use std::sync::Arc;

use super::expansion::Expansion;
use crate::gpu::{Binder, Kernel, shader};

pub(crate) trait PushLaw: Send + Sync + 'static {
    /// Adds the WGSL that `layout/laws/push.wgsl` asks for. Exact pairs and the grid's point masses need no more.
    fn specialize(&self, kernel: Kernel) -> Kernel;

    /// Sets the parameters of that WGSL.
    fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        binder
    }

    /// The push at distance `d`, where `charge` is the strength times both masses.
    fn at(&self, charge: f64, d: f64) -> f64;

    /// How a cell of the tree stands for its nodes in `dim` dimensions.
    fn expansion(&self, dim: usize) -> Expansion;

    /// The size rule: whether push times distance is the charge at every distance. The start can then solve for the
    /// size at which pull and push balance. Otherwise it measures the push, or lets springs set the size.
    fn has_constant_virial(&self) -> bool;

    /// The distance within which the push fades smoothly, or 0 if it grows as nodes near each other. A law that has
    /// one needs an integrator that steps by stiffness.
    fn core(&self) -> f32 {
        0.0
    }

    /// The law between clusters that are `factor` times as wide as a node, unless it has no length of its own.
    fn widened(&self, _factor: f32, _dim: usize) -> Option<Arc<dyn PushLaw>> {
        None
    }

    /// Tells one law from another.
    fn name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}

#[derive(Clone)]
pub(crate) struct Push {
    pub law: Arc<dyn PushLaw>,
    pub strength: f32,
}

impl Push {
    pub(crate) fn new(law: impl PushLaw, strength: f32) -> Self {
        Self { law: Arc::new(law), strength }
    }

    /// Between masses whose product is `masses`.
    pub(crate) fn at(&self, masses: f64, d: f64) -> f64 {
        self.law.at(masses * f64::from(self.strength), d)
    }

    pub(crate) fn specialize(&self, kernel: Kernel) -> Kernel {
        let kernel = kernel.with(shader!("layout/laws/push")).with(shader!("lib/hash"));
        self.law.specialize(kernel.constant("SOFT", self.law.core() > 0.0))
    }

    pub(crate) fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        let binder = binder.param("push_strength", self.strength).param("core", self.law.core());
        self.law.bind(binder.param("contact_strength", 0.0f32))
    }
}
