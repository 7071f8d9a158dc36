//! Which layout moves each graph's entity nodes.

#[cfg(feature = "render")]
use bevy::prelude::{Reflect, ReflectComponent};
use bevy_ecs::prelude::*;

use super::components::Nodes;
use crate::layout::Layout;
use crate::schedule::{Job, Jobs};

/// On a graph with several layout jobs, names the one that its entity nodes follow. Without it, or while that is no
/// layout of this graph, they follow the oldest.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "render", derive(Reflect), reflect(Component))]
pub struct FollowLayout(#[entities] pub Entity);

/// Each graph that has entity nodes and a layout, with that layout.
#[derive(Resource, Default)]
pub(crate) struct Leaders(ByEntity<Entity>);

/// A few values that are looked up for every follower, which is quicker in a sorted list than by a hash.
pub(super) struct ByEntity<T>(Vec<(u64, T)>);

impl Leaders {
    pub(crate) fn of(&self, graph: Entity) -> Option<Entity> {
        self.0.position(graph).map(|at| self.0.0[at].1)
    }
}

impl<T> ByEntity<T> {
    fn position(&self, entity: Entity) -> Option<usize> {
        self.0.binary_search_by_key(&entity.to_bits(), |&(bits, _)| bits).ok()
    }

    pub(super) fn get_mut(&mut self, entity: Entity) -> Option<&mut T> {
        self.position(entity).map(|at| &mut self.0[at].1)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn into_values(self) -> impl Iterator<Item = T> {
        self.0.into_iter().map(|(_, value)| value)
    }
}

impl<T> Default for ByEntity<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> FromIterator<(Entity, T)> for ByEntity<T> {
    fn from_iter<I: IntoIterator<Item = (Entity, T)>>(items: I) -> Self {
        let mut items: Vec<_> = items.into_iter().map(|(entity, value)| (entity.to_bits(), value)).collect();
        items.sort_unstable_by_key(|&(bits, _)| bits);
        Self(items)
    }
}

pub(super) fn choose_leaders(
    graphs: Query<(Entity, &Jobs, Option<&FollowLayout>), With<Nodes>>,
    jobs: Query<(Entity, &Job)>,
    mut leaders: ResMut<Leaders>,
) {
    let leader = |(graph, on_it, chosen): (Entity, &Jobs, Option<&FollowLayout>)| {
        let layouts = jobs.iter_many(on_it.iter()).filter(|(_, job)| job.gives::<Layout>());
        let (layout, _) = layouts.min_by_key(|&(layout, job)| (chosen != Some(&FollowLayout(layout)), job.order))?;
        Some((graph, layout))
    };
    leaders.0 = graphs.iter().filter_map(leader).collect();
}
