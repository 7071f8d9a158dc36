//! Layouts that fill a rectangle or a box.

#[cfg(feature = "render")]
use bevy::prelude::{Reflect, ReflectComponent};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use glam::{Mat3, Vec2, Vec3};

use super::easing::{Bounds, Easing};
use crate::{Error, Result};

/// The seconds in which the frame closes in on a layout that has shrunk.
const CLOSING: f32 = 0.75;

/// On a layout job, sets the translation and the scale of its `Transform`, so that its nodes fill this box in the space
/// of its parent. The layout keeps its aspect and its rotation.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "render", derive(Reflect), reflect(Component))]
#[require(Transform, Framing)]
pub struct Fit {
    /// The middle of the box.
    pub center: Vec3,
    /// Its sides. Along one that is infinite, the layout may be of any size, and is not moved.
    pub size: Vec3,
}

impl Fit {
    /// A rectangle in x and y.
    pub fn rectangle(center: Vec2, size: Vec2) -> Self {
        Self { center: center.extend(0.0), size: size.extend(f32::INFINITY) }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let Self { center, size } = self;
        match center.is_finite() && size.cmpge(Vec3::ZERO).all() {
            true => Ok(()),
            false => Err(Error::invalid("Fit", format!("a box of size {size} round {center} cannot be filled"))),
        }
    }

    /// What becomes of a layout's `transform`, if `frame` is to fill the box.
    pub(super) fn transform_for(&self, frame: Bounds, transform: Transform) -> Transform {
        let (rotation, size) = (Mat3::from_quat(transform.rotation), frame.high - frame.low);
        let (size, middle) = (rotation.abs() * size, rotation * frame.low.midpoint(frame.high));
        // Rounding gives a flat layout that is turned by a right angle some depth.
        let is_spread = size.cmpgt(Vec3::splat(1e-5 * size.max_element()));
        let factor = Vec3::select(is_spread, self.size / size, Vec3::INFINITY).min_element();
        // A single node has no size to fit, and a box without room would leave none to come back from.
        let scale = if factor.is_normal() { Vec3::splat(factor) } else { transform.scale };
        let translation = Vec3::select(self.size.is_finite_mask(), self.center - scale * middle, transform.translation);
        Transform { translation, scale, ..transform }
    }
}

/// The part of a layout's space that fills the box. It grows with the layout at once, so that no node is outside, and
/// shrinks slowly, so that it does not shake with the outermost nodes.
#[derive(Component, Default)]
pub(super) struct Framing {
    /// The frame, and the bounds that it closes in on.
    state: Option<(Bounds, Bounds)>,
    easing: Easing,
}

impl Framing {
    pub(super) fn follow(&mut self, bounds: Option<Bounds>, seconds: f32) -> Option<Bounds> {
        self.state = bounds.map(|bounds| {
            let (frame, before) = self.state.unwrap_or((bounds, bounds));
            if before != bounds {
                self.easing.restart(CLOSING);
            }
            (frame.approach(bounds, self.easing.advance(seconds)).union(bounds), bounds)
        });
        self.state.map(|(frame, _)| frame)
    }
}
