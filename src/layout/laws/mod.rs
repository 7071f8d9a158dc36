//! The laws that models are put together from: one of pull, one of push, extra terms, and an integrator. Each has its
//! WGSL under the same name in `shaders/layout/laws`.

mod expansion;
mod fading;
mod gravity;
mod hub_damping;
mod integrator;
mod inverse;
mod inverse_square;
mod linear;
mod logarithmic;
mod overlap;
mod pull;
mod push;
mod quadratic;
mod soft;
mod spring;
mod steep;
mod stress;

pub(super) use expansion::{Accuracy, Expansion};
pub(super) use fading::Fading;
pub(super) use gravity::Gravity;
pub(super) use hub_damping::HubDamping;
pub(super) use integrator::Integrator;
pub(super) use inverse::Inverse;
pub(super) use inverse_square::InverseSquare;
pub(super) use linear::Linear;
pub(super) use logarithmic::Logarithmic;
pub(super) use overlap::Overlap;
pub(super) use pull::{Growth, Pull};
pub(super) use push::Push;
pub(super) use quadratic::Quadratic;
pub(super) use soft::Soft;
pub(super) use spring::Spring;
pub(super) use steep::Steep;
pub(super) use stress::Stress;

/// All that acts on a node, and how it then moves.
#[derive(Clone)]
pub(crate) struct Laws {
    pub pull: Pull,
    pub push: Push,
    pub gravity: Gravity,
    pub hub_damping: HubDamping,
    pub overlap: Option<Overlap>,
    pub stress: Option<Stress>,
    pub integrator: Integrator,
    /// The length at which the forces are of order one.
    pub unit: f32,
    /// Distances are floored at this.
    pub floor: f32,
}

impl Laws {
    /// Without extra terms, and with distances floored at a hundredth of `unit`.
    pub(crate) fn new(pull: Pull, push: Push, integrator: Integrator, unit: f32) -> Self {
        let (gravity, hub_damping) = Default::default();
        Self { pull, push, gravity, hub_damping, overlap: None, stress: None, integrator, unit, floor: 0.01 * unit }
    }

    /// The radius of each node, or none if nodes are points.
    pub(crate) fn radii(&self) -> &[f32] {
        self.overlap.as_ref().map_or(&[], |overlap| &overlap.radii)
    }

    /// Whether a graph's lengths can be drawn to scale: by the model's own springs, or by springs that take the place
    /// of its pull and are sized against its push.
    pub(crate) fn can_draw_to_scale(&self) -> bool {
        self.hub_damping == HubDamping::Off && (self.pull.rest_length().is_some() || self.pull.law.yields_to_springs())
    }

    /// Whether the push has a core, within which nodes can crowd. It then adds to their stiffness.
    pub(crate) fn has_soft_push(&self) -> bool {
        self.push.law.core() > 0.0
    }
}
