//! What holds a node to a row, a column or a point.

use bevy_ecs::prelude::*;

use super::names::Coordinates;
use crate::layout::point::FARTHEST;
use crate::options::require_within;
use crate::{Error, Result};

/// Holds a node on some axes, in the layout's own coordinates, and leaves it free on the others.
///
/// Give it to [`Steering::anchor`](super::Steering::anchor), or insert it on an entity that is a node, where it acts in
/// every layout of that graph. A layout in two dimensions ignores z.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct NodeAnchor {
    pub(super) target: [Option<f32>; 3],
    pub(super) strength: Option<f32>,
}

impl NodeAnchor {
    /// Holds x.
    pub fn column(x: f32) -> Self {
        Self { target: [Some(x), None, None], strength: None }
    }

    /// Holds y.
    pub fn row(y: f32) -> Self {
        Self { target: [None, Some(y), None], strength: None }
    }

    /// Holds z.
    pub fn layer(z: f32) -> Self {
        Self { target: [None, None, Some(z)], strength: None }
    }

    /// Holds x and y, and z if `position` has it.
    pub fn point(position: impl Coordinates) -> Self {
        let coordinates = Some(position.coordinates()).filter(|all| matches!(all.len(), 2 | 3)).unwrap_or_default();
        Self { target: [0, 1, 2].map(|axis| coordinates.get(axis).copied()), strength: None }
    }

    /// Makes it a spring, where it was firm. At 1 it is about as stiff as all the node's edges, and the most is 10.
    #[must_use]
    pub fn strength(self, strength: f32) -> Self {
        Self { strength: Some(strength), ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.target == [None; 3] {
            return Err(Error::invalid("anchor", "a point has 2 or 3 coordinates"));
        }
        self.target.iter().flatten().try_for_each(|&value| require_within("anchor", value, -FARTHEST..=FARTHEST))?;
        self.strength.map_or(Ok(()), |strength| require_within("strength", strength, 1e-6..=10.0))
    }
}
