//! What a law of the pull along edges has to say.

use std::sync::Arc;

use crate::gpu::{Binder, Kernel};

pub(crate) trait PullLaw: Send + Sync + 'static {
    /// Adds the WGSL that `layout/stages/attraction.wgsl` asks for.
    fn specialize(&self, kernel: Kernel) -> Kernel;

    /// Sets the parameters of that WGSL.
    fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        binder
    }

    /// The pull of an edge of strength 1 that is `d` long.
    fn at(&self, d: f64) -> f64;

    /// The size rule.
    fn growth(&self) -> Growth;

    /// Whether springs may take its place where the weights are lengths.
    fn yields_to_springs(&self) -> bool {
        true
    }

    /// The drift of the nodes, as a share of the layout's size, at which a level of the start is relaxed enough.
    fn relaxed_drift(&self) -> f32 {
        0.008
    }

    /// The law of an edge that stands for so many `edges` in a row, unless it has no length of its own.
    fn in_series(&self, _edges: f32) -> Option<Arc<dyn PullLaw>> {
        None
    }

    /// Tells one law from another.
    fn name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}

/// How a pull grows with the length of an edge. The start solves for the layout's size by this, and weights are
/// narrowed by it.
#[derive(Clone, Copy)]
pub(crate) enum Growth {
    Power(f32),
    /// The size then takes several rounds to find.
    RoughPower(f32),
    /// Linearly from a length at rest, which sets the size whatever the push.
    FromRestLength(f32),
}

#[derive(Clone)]
pub(crate) struct Pull {
    pub law: Arc<dyn PullLaw>,
    pub strength: f32,
}

impl Pull {
    pub(crate) fn new(law: impl PullLaw, strength: f32) -> Self {
        Self { law: Arc::new(law), strength }
    }

    pub(crate) fn exponent(&self) -> f32 {
        match self.law.growth() {
            Growth::Power(exponent) | Growth::RoughPower(exponent) => exponent,
            Growth::FromRestLength(_) => 1.0,
        }
    }

    /// That of an edge of strength 1, if edges are springs.
    pub(crate) fn rest_length(&self) -> Option<f32> {
        if let Growth::FromRestLength(length) = self.law.growth() { Some(length) } else { None }
    }
}
