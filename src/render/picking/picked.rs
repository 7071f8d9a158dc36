//! Answers each camera's [`Picking`](super::Picking) with a component of the layout.

use std::borrow::Cow;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::spots::{Point, Points, Spots};
use crate::Graph;
use crate::render::draw::CameraPictures;
use crate::schedule::OnGraph;

/// On a layout: the top node under a camera's [`Picking`](super::Picking), or else the nearest within a few pixels.
///
/// It is also the extra data of a pointer event on a node: `event.hit.extra_as::<Picked>()`.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picked {
    /// Its index in the [`Graph`] that the graph's entity has now.
    pub node: u32,
    /// The entity that it stands for, if any.
    pub entity: Option<Entity>,
    /// Where it was a frame or two ago, in the layout's own space.
    pub position: Vec3,
    /// The layout that it is drawn in.
    pub layout: Entity,
    /// The camera that sees it.
    pub camera: Entity,
}

impl Picked {
    /// The node's id in the layout's `graph`. Unlike its index, it outlasts the graph's next change.
    pub fn id<'a>(&self, graph: &'a Graph) -> Cow<'a, str> {
        graph.id(self.node)
    }
}

/// The point that the entity's [`Picked`], or its absence, is the answer to.
#[derive(Component, Clone, Copy, PartialEq)]
pub(crate) struct PickedAt(pub Vec2);

/// A drawn layout, as one that can be pointed at.
#[derive(QueryData)]
pub(super) struct Target {
    pub entity: Entity,
    pub graph: &'static OnGraph,
    pub pictures: &'static CameraPictures,
    pub spots: &'static Spots,
}

impl TargetItem<'_, '_> {
    /// The nodes under `point` that `graph` still has, best first, but for those that have just been despawned.
    pub(super) fn nodes_under(
        &self,
        camera: Entity,
        point: Point,
        graph: &Graph,
        alive: &Query<()>,
    ) -> Option<Vec<Picked>> {
        let sample = self.spots.0.get(&camera)?.newest.as_ref()?;
        let view = self.pictures.by_camera.get(&camera)?.written.as_ref()?;
        let picks = sample.under(point, view).into_iter().filter_map(|spot| {
            let node = sample.graph.same_node(spot.node, graph)?;
            Some(Picked { node, entity: graph.entity(node), position: spot.position, layout: self.entity, camera })
        });
        Some(picks.filter(|picked| picked.entity.is_none_or(|entity| alive.contains(entity))).collect())
    }
}

pub(super) fn update_picked(
    layouts: Query<(Target, Option<&Picked>, Option<&PickedAt>)>,
    (graphs, alive): (Query<&Graph>, Query<()>),
    points: Points,
    mut commands: Commands,
) {
    for (layout, last, last_at) in &layouts {
        let answers = layout.spots.0.iter().filter_map(|(&camera, spots)| {
            let point = spots.newest.as_ref()?.answered(points.picking(camera)?)?;
            let nodes = layout.nodes_under(camera, point, graphs.get(layout.graph.0).ok()?, &alive)?;
            Some((nodes.first().copied(), PickedAt(point.on_target)))
        });
        let (picked, at) = answers.max_by_key(|(picked, _)| picked.is_some()).unzip();
        let mut entity = commands.entity(layout.entity);
        replace(&mut entity, last, picked.flatten());
        replace(&mut entity, last_at, at);
    }
}

fn replace<T: Component + PartialEq>(entity: &mut EntityCommands, old: Option<&T>, new: Option<T>) {
    match new {
        _ if old == new.as_ref() => entity,
        Some(new) => entity.try_insert(new),
        None => entity.try_remove::<T>(),
    };
}

pub(super) fn stop_picking(removed: On<Remove, CameraPictures>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<(Picked, PickedAt, Spots)>();
}
