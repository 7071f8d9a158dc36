//! The components that make entities the nodes and edges of a graph.

use std::collections::BTreeSet;

#[cfg(feature = "render")]
use bevy::prelude::{Reflect, ReflectComponent};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use super::follower::Follower;

/// Makes this entity a node of the [`Graph`](crate::Graph) on that entity. Its `Transform` follows the graph's layout,
/// and its `Name` is its cell in the column `label`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "render", derive(Reflect), reflect(Component))]
#[relationship(relationship_target = Nodes)]
#[require(Transform, Follower)]
pub struct NodeOf(pub Entity);

/// The entities that are [`NodeOf`] this graph. They outlive it.
#[derive(Component, Debug)]
#[relationship_target(relationship = NodeOf)]
pub struct Nodes(BTreeSet<Entity>);

/// The node that this edge starts at. With an [`EdgeTo`], the entity is an edge while both ends are nodes of one graph.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "render", derive(Reflect), reflect(Component))]
#[relationship(relationship_target = EdgesFrom)]
pub struct EdgeFrom(pub Entity);

/// The node that this edge ends at.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "render", derive(Reflect), reflect(Component))]
#[relationship(relationship_target = EdgesTo)]
pub struct EdgeTo(pub Entity);

/// The edges that start at this node. They are despawned with it.
#[derive(Component, Debug)]
#[relationship_target(relationship = EdgeFrom, linked_spawn)]
pub struct EdgesFrom(Vec<Entity>);

/// The edges that end at this node. They are despawned with it.
#[derive(Component, Debug)]
#[relationship_target(relationship = EdgeTo, linked_spawn)]
pub struct EdgesTo(Vec<Entity>);

/// The components of an edge between two nodes.
pub fn edge(from: Entity, to: Entity) -> (EdgeFrom, EdgeTo) {
    (EdgeFrom(from), EdgeTo(to))
}

/// The weight of this edge. An edge without one weighs 1.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "render", derive(Reflect), reflect(Component))]
pub struct EdgeWeight(pub f32);
