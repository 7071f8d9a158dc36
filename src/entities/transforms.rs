//! Sets the transforms of fitted layouts and of followers, from the positions that have been read.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use glam::Affine3A;

use super::at_node::{AtNode, FollowedId};
use super::components::NodeOf;
use super::dragged::Dragged;
use super::fit::{Fit, Framing};
use super::follower::{Follower, Placed};
use super::leaders::{ByEntity, Leaders};
use super::reader::{FrameTime, Reader};
use super::space::{Hierarchy, Space, world_from};
use crate::schedule::Failed;

pub(super) fn fit_layouts(
    layouts: Query<(Entity, Ref<Fit>, &mut Framing, Option<&Reader>, &mut Transform), Without<Dragged>>,
    time: Res<FrameTime>,
    mut commands: Commands,
) {
    for (entity, fit, mut framing, reader, mut transform) in layouts {
        if let Err(error) = fit.validate() {
            if fit.is_changed() {
                commands.trigger(Failed { entity, error });
            }
            continue;
        }
        let bounds = reader.and_then(|reader| reader.motion.bounds);
        if let Some(frame) = framing.follow(bounds, time.seconds) {
            transform.set_if_neq(fit.transform_for(frame, *transform));
        }
    }
}

/// A layout, while its followers are gone through.
struct Followed<'w> {
    entity: Entity,
    reader: &'w mut Reader,
    world_from_layout: Affine3A,
    /// The parent of the last follower, which the next mostly shares, and the layout's space under it.
    parent: Option<Entity>,
    space: Space,
}

impl<'w> Followed<'w> {
    fn new(entity: Entity, reader: &'w mut Reader, hierarchy: &Hierarchy) -> Self {
        let world_from_layout = world_from(entity, hierarchy);
        reader.followers = 0;
        Self { entity, reader, world_from_layout, parent: None, space: Space::new(world_from_layout) }
    }

    fn see_from(&mut self, parent: Option<Entity>, hierarchy: &Hierarchy) {
        if std::mem::replace(&mut self.parent, parent) != parent {
            self.space = Space::new(match parent {
                Some(parent) if parent == self.entity => Affine3A::IDENTITY,
                Some(parent) => world_from(parent, hierarchy).inverse() * self.world_from_layout,
                None => self.world_from_layout,
            });
        }
    }
}

/// Decides where each follower goes. It reads the transforms of ancestors, so [`move_followers`] writes them.
pub(super) fn aim_followers(
    followers: Query<(Entity, &mut Follower, AnyOf<(&AtNode, &NodeOf)>, &Transform, Option<&ChildOf>, Has<Placed>)>,
    layouts: Query<(Entity, &mut Reader)>,
    leaders: Res<Leaders>,
    hierarchy: Hierarchy,
    mut commands: Commands,
) {
    let mut layouts: ByEntity<_> = (layouts.into_iter())
        .map(|(entity, reader)| (entity, Followed::new(entity, reader.into_inner(), &hierarchy)))
        .collect();
    for (entity, follower, (at, node_of), transform, parent, is_marked) in followers {
        let follower = follower.into_inner();
        let layout = at.map(|at| at.layout).or_else(|| leaders.of(node_of?.0));
        follower.set_layout(layout);
        if let Some(layout) = layout.and_then(|layout| layouts.get_mut(layout)) {
            layout.see_from(parent.map(ChildOf::parent), &hierarchy);
            let reader = &mut *layout.reader;
            reader.followers += 1;
            reader.is_outdated |= follower.is_new();
            // An entity node is only away until it has joined a new graph.
            if reader.arrived.as_ref().is_some_and(|reading| follower.receive(reading)) && at.is_some() {
                follower.is_placed = false;
            }
            follower.step(&reader.motion, &layout.space, transform.translation);
        }
        match (follower.is_placed, is_marked) {
            (true, false) => _ = commands.entity(entity).try_insert(Placed),
            (false, true) => _ = commands.entity(entity).try_remove::<Placed>(),
            _ => {}
        }
    }
}

pub(super) fn move_followers(followers: Query<(&mut Follower, &mut Transform)>) {
    for (mut follower, mut transform) in followers {
        if let Some(next) = follower.bypass_change_detection().next.take() {
            transform.translation = next;
        }
    }
}

/// An entity may be both a node and an [`AtNode`], and lose only one of the two.
pub(super) fn stop_following(removed: On<Remove, (NodeOf, AtNode)>, mut commands: Commands) {
    commands.entity(removed.entity).queue_silenced(|mut entity: EntityWorldMut| {
        if entity.contains::<AtNode>() {
            return;
        }
        let is_node = entity.contains::<NodeOf>();
        match entity.remove::<FollowedId>().get_mut::<Follower>() {
            Some(mut follower) if is_node => follower.set_id(None),
            _ => _ = entity.remove::<(Follower, Placed)>(),
        }
    });
}
