//! Entities that follow a node without being it.

use std::collections::BTreeSet;

#[cfg(feature = "render")]
use bevy::prelude::{Reflect, ReflectComponent};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::RelationshipHookMode;
use bevy_ecs::world::DeferredWorld;
use bevy_transform::components::Transform;

use super::follower::Follower;
use crate::Graph;
use crate::graph::NodeId;
use crate::schedule::OnGraph;

/// Keeps this entity's `Transform` at a node of a layout job, for a label or a mesh of your own. It stays with that
/// node's id when the graph is edited or replaced. While there is no such node, the entity stays where it is.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "render", derive(Reflect), reflect(Component))]
#[relationship(relationship_target = Followers)]
#[component(on_insert = note_id)]
#[require(Transform, Follower, FollowedId)]
pub struct AtNode {
    /// The layout job.
    #[relationship]
    pub layout: Entity,
    /// The node's index in the job's [`Graph`]. It is kept true, and is `u32::MAX` while no node has the id.
    pub node: u32,
}

/// The entities that are [`AtNode`]s of this layout.
#[derive(Component, Debug)]
#[relationship_target(relationship = AtNode)]
pub struct Followers(BTreeSet<Entity>);

/// The id of an [`AtNode`]'s node, once its index has been that of a node.
#[derive(Component, Default, PartialEq)]
pub(super) struct FollowedId(pub Option<NodeId>);

const NO_NODE: u32 = u32::MAX;

impl AtNode {
    /// The components that follow the node with this id, or that of this entity, which the graph need not have yet.
    pub fn with_id(layout: Entity, id: impl Into<NodeId>) -> impl Bundle {
        (Self { layout, node: NO_NODE }, FollowedId(Some(id.into())))
    }
}

/// An index means the graph as it is now. By the time that the engine runs, there may be another.
fn note_id(mut world: DeferredWorld, HookContext { entity, relationship_hook_mode, .. }: HookContext) {
    let Some(&AtNode { layout, node }) = world.get(entity) else { return };
    // Renumbering skips the hooks of the relationship, and keeps the id.
    if node == NO_NODE || matches!(relationship_hook_mode, RelationshipHookMode::Skip) {
        return;
    }
    let graph = world.get::<OnGraph>(layout).and_then(|on_graph| world.get::<Graph>(on_graph.0));
    let id = graph.and_then(|graph| id_of(graph, node));
    if let Some(mut followed) = world.get_mut::<FollowedId>(entity) {
        followed.set_if_neq(FollowedId(id));
    }
}

fn id_of(graph: &Graph, node: u32) -> Option<NodeId> {
    ((node as usize) < graph.node_count()).then(|| graph.entity(node).map_or_else(|| graph.id(node).into(), Into::into))
}

pub(super) fn redirect_followers(followers: Query<(&FollowedId, &mut Follower), (With<AtNode>, Changed<FollowedId>)>) {
    followers.into_iter().for_each(|(id, mut follower)| follower.set_id(id.0.as_ref()));
}

pub(super) fn renumber_followers(
    layouts: Query<(Ref<OnGraph>, Ref<Followers>)>,
    graphs: Query<Ref<Graph>>,
    mut followers: Query<(&AtNode, &mut FollowedId)>,
    mut commands: Commands,
) {
    let mut renumbered = Vec::new();
    for (on_graph, listed) in layouts {
        let Ok(graph) = graphs.get(on_graph.0) else { continue };
        if !(graph.is_changed() || on_graph.is_changed() || listed.is_changed()) {
            continue;
        }
        for entity in listed.iter() {
            let Ok((&at, mut followed)) = followers.get_mut(entity) else { continue };
            let Some(id) = &followed.0 else {
                followed.set_if_neq(FollowedId(id_of(&graph, at.node)));
                continue;
            };
            let node = graph.node_of(id).unwrap_or(NO_NODE);
            renumbered.extend((node != at.node).then_some((entity, AtNode { node, ..at })));
        }
    }
    if !renumbered.is_empty() {
        commands.queue(|world: &mut World| {
            for (entity, at) in renumbered {
                if let Ok(mut entity) = world.get_entity_mut(entity) {
                    entity.insert_with_relationship_hook_mode(at, RelationshipHookMode::Skip);
                }
            }
        });
    }
}
