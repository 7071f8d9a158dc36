//! Notes which entities may have changed as nodes or as edges.

use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::prelude::*;

use super::cells::Cells;
use super::components::{EdgeFrom, EdgeTo, EdgeWeight, NodeOf};
use crate::schedule::KnownGraph;

/// In the order of their first change, which is then the order of the graph's new nodes and edges.
#[derive(Resource, Default)]
pub(super) struct Changes {
    /// Those that the app has inserted or replaced.
    pub graphs: EntityIndexSet,
    pub nodes: EntityIndexSet,
    pub edges: EntityIndexSet,
}

/// Observers miss nothing while the engine is held back, as a reader of `RemovedComponents` would.
pub(super) fn observe(world: &mut World) {
    world.init_resource::<Changes>();
    world.add_observer(|on: On<Insert, KnownGraph>, mut changes: ResMut<Changes>| _ = changes.graphs.insert(on.entity));
    world.add_observer(|on: On<Insert, NodeOf>, mut changes: ResMut<Changes>| _ = changes.nodes.insert(on.entity));
    world.add_observer(
        |on: On<Remove, (NodeOf, Name, Cells)>, nodes: Query<(), With<NodeOf>>, mut changes: ResMut<Changes>| {
            changes.nodes.extend(nodes.contains(on.entity).then_some(on.entity));
        },
    );
    world.add_observer(|on: On<Insert, (EdgeFrom, EdgeTo)>, mut changes: ResMut<Changes>| {
        changes.edges.insert(on.entity);
    });
    world.add_observer(|on: On<Remove, (EdgeFrom, EdgeTo, EdgeWeight)>, mut changes: ResMut<Changes>| {
        changes.edges.insert(on.entity);
    });
}

pub(super) fn note_changed_values(
    nodes: Query<Entity, (With<NodeOf>, Or<(Changed<Name>, Changed<Cells>)>)>,
    edges: Query<Entity, Changed<EdgeWeight>>,
    mut changes: ResMut<Changes>,
) {
    changes.nodes.extend(nodes);
    changes.edges.extend(edges);
}
