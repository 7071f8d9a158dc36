//! The small components that an app puts on layouts, cameras and other entities, and those that it gets back.

use bevy::prelude::*;

use crate::scene::Registry;

/// The kinds of job that scenes and appearances can name.
#[derive(Resource)]
pub(crate) struct JobRegistry(pub Registry);

/// Lights up this node of a drawn layout, its edges and its neighbours, and fades the rest. A number that is no node's
/// lights nothing.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct Highlight(pub u32);

/// A drawn layout has this while it is at rest and every camera shows it with its final style and all its edges.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FullyDrawn;

/// Keeps this entity's `Transform` at a node of a layout job, a frame or two behind it. For a flat layout, the
/// entity keeps its own distance from the layout's plane. The job needs no [`Appearance`](super::Appearance).
///
/// Each follower costs the host a little in every frame, so this is for thousands of nodes and not for millions.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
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
