//! The graphs that an engine keeps on the device for its caller.

use bevy_ecs::prelude::*;

use crate::Graph;

#[derive(Component)]
pub(super) struct Kept;

/// The kept entity that has the edges of `graph`. It gets `graph` itself, whose columns may be other ones.
pub(super) fn entity_for(world: &mut World, graph: &Graph) -> Option<Entity> {
    let mut kept = world.query_filtered::<(Entity, &Graph), With<Kept>>();
    let (entity, _) = kept.iter(world).find(|(_, kept)| kept.is_same(graph))?;
    Some(world.entity_mut(entity).insert(graph.clone()).id())
}
