//! The laws that models are put together from: one of pull, one of push, extra terms, and an integrator. Each has its
//! WGSL under the same name in `shaders/layout/laws`.

mod expansion;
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
mod spring;
mod steep;

pub(super) use expansion::{Accuracy, Expansion};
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
pub(super) use spring::Spring;
pub(super) use steep::Steep;

/// All that acts on a node, and how it then moves.
#[derive(Clone)]
pub(crate) struct Laws {
    pub pull: Pull,
    pub push: Push,
    pub gravity: Gravity,
    pub hub_damping: HubDamping,
    pub overlap: Option<Overlap>,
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
        Self { pull, push, gravity, hub_damping, overlap: None, integrator, unit, floor: 0.01 * unit }
    }

    /// The radius of each node, or none if nodes are points.
    pub(crate) fn radii(&self) -> &[f32] {
        self.overlap.as_ref().map_or(&[], |overlap| &overlap.radii)
    }

    /// Whether a graph's lengths can be drawn to scale: by the model's own springs, or by springs that take the place
    /// of its pull and are sized against its push.
    pub(crate) fn can_draw_to_scale(&self) -> bool {
        let takes_springs = self.pull.law.yields_to_springs() && self.push.law.has_constant_virial();
        self.hub_damping == HubDamping::Off && (self.pull.rest_length().is_some() || takes_springs)
    }
}
