//! Where a layout's points are for the entities that follow them.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use glam::{Affine3A, Vec3};

pub(super) type Hierarchy<'w, 's> = Query<'w, 's, (&'static Transform, Option<&'static ChildOf>)>;

/// A `GlobalTransform` would be a frame old, and an app without Bevy's `TransformPlugin` never sets it.
pub(super) fn world_from(entity: Entity, hierarchy: &Hierarchy) -> Affine3A {
    let parent = |(_, parent): &(_, Option<&ChildOf>)| hierarchy.get(parent.as_ref()?.parent()).ok();
    let chain = std::iter::successors(hierarchy.get(entity).ok(), parent);
    chain.fold(Affine3A::IDENTITY, |below, (transform, _)| transform.compute_affine() * below)
}

/// A layout's space, as the children of one parent see it.
#[derive(Clone, Copy)]
pub(super) struct Space {
    pub parent_from_layout: Affine3A,
    /// Of the plane of a flat layout.
    pub normal: Vec3,
}

impl Space {
    pub(super) fn new(parent_from_layout: Affine3A) -> Self {
        let normal = parent_from_layout.x_axis.cross(parent_from_layout.y_axis).to_vec3().normalize_or(Vec3::Z);
        Self { parent_from_layout, normal }
    }

    /// How far `translation` is from the layout's plane.
    pub(super) fn height_of(&self, translation: Vec3) -> f32 {
        (translation - self.parent_from_layout.translation.to_vec3()).dot(self.normal)
    }

    /// The place over `point` that is as far from the layout's plane as `translation`.
    pub(super) fn level_with(&self, point: Vec3, translation: Vec3) -> Vec3 {
        match self.normal.truncate().abs().element_sum() == 0.0 {
            // Rounding must not touch a z that orders sprites.
            true => point.with_z(translation.z),
            false => point + self.normal * (translation - point).dot(self.normal),
        }
    }
}
