//! Entities that follow a node without being it.

#[cfg(feature = "render")]
use bevy::prelude::{Reflect, ReflectComponent};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

/// Keeps this entity's `Transform` at a node of a layout job, a frame or two behind it. For a flat layout, the
/// entity keeps its own distance from the layout's plane.
///
/// Each follower costs the host a little in every frame, so this is for thousands of nodes and not for millions.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "render", derive(Reflect), reflect(Component))]
#[relationship(relationship_target = Followers)]
#[require(Transform)]
pub struct AtNode {
    /// The layout job.
    #[relationship]
    pub layout: Entity,
    /// The node's index in the graph. While there is no such node, the entity stays where it is.
    pub node: u32,
}

/// The entities that are [`AtNode`]s of this layout.
#[derive(Component, Debug)]
#[relationship_target(relationship = AtNode)]
pub struct Followers(Vec<Entity>);
