//! Layouts that fill a rectangle or a box.

#[cfg(feature = "render")]
use bevy::prelude::{Reflect, ReflectComponent};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use glam::{Vec2, Vec3};

/// On a layout job, sets the translation and the scale of its `Transform`, so that its nodes fill this box in the space
/// of its parent. The layout keeps its aspect and its rotation.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "render", derive(Reflect), reflect(Component))]
#[require(Transform)]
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
}
