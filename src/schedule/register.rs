//! How an entity with an algorithm's component becomes a job, follows its options, and stops being one.

use std::any::Any;
use std::sync::Arc;

use bevy_app::{App, SubApp};
use bevy_ecs::prelude::*;

use super::components::job::{Job, Lifecycle, NextOrder, Running};
use super::erased::DynAlgorithm;
use super::{Algorithm, EngineSchedule, EngineSet, Progress, Status};

/// Adds [`add_algorithm`](Self::add_algorithm) to Bevy's apps.
pub trait AddAlgorithm {
    /// Makes the schedule run entities that are spawned with an `A` from now on. A second call does nothing.
    fn add_algorithm<A: Algorithm>(&mut self) -> &mut Self;

    /// Adds `A`, and has its jobs go on when their options are borrowed mutably and left as they were, as a slider
    /// does in every frame. The built-in algorithms have this.
    fn compare_options<A: Algorithm + PartialEq>(&mut self) -> &mut Self;
}

impl AddAlgorithm for App {
    fn add_algorithm<A: Algorithm>(&mut self) -> &mut Self {
        self.main_mut().add_algorithm::<A>();
        self
    }

    fn compare_options<A: Algorithm + PartialEq>(&mut self) -> &mut Self {
        self.main_mut().compare_options::<A>();
        self
    }
}

impl AddAlgorithm for SubApp {
    fn add_algorithm<A: Algorithm>(&mut self) -> &mut Self {
        if !self.world().contains_resource::<Registered<A>>() {
            self.insert_resource(Registered::<A> { are_same: |_, _| false });
            self.world_mut().add_observer(open_job::<A>);
            self.world_mut().add_observer(close_job::<A>);
            self.add_systems(EngineSchedule, notice_options::<A>.after(EngineSet::Edit).before(EngineSet::Admit));
            A::build(self);
        }
        self
    }

    #[expect(clippy::eq_op, reason = "options that hold a NaN differ from themselves")]
    fn compare_options<A: Algorithm + PartialEq>(&mut self) -> &mut Self {
        let are_same = |old: &A, new: &A| old == new || (old != old && new != new);
        self.add_algorithm::<A>().insert_resource(Registered::<A> { are_same })
    }
}

#[derive(Resource)]
struct Registered<A: Algorithm> {
    are_same: fn(&A, &A) -> bool,
}

/// An observer runs at the insertion itself, so jobs are numbered in the order that they were spawned.
fn open_job<A: Algorithm>(
    inserted: On<Insert, A>,
    options: Query<&A>,
    mut next_order: ResMut<NextOrder>,
    mut commands: Commands,
) {
    let Ok(options) = options.get(inserted.entity) else { return };
    let (algorithm, order) = (Arc::new(options.clone()), next_order.take());
    commands.entity(inserted.entity).queue_silenced(move |mut entity: EntityWorldMut| match entity.get_mut::<Job>() {
        Some(mut job) => job.set_options(algorithm),
        None => _ = entity.insert(Job::new(algorithm, order)),
    });
}

fn close_job<A: Algorithm>(removed: On<Remove, A>, mut commands: Commands) {
    commands.entity(removed.entity).queue_silenced(|mut entity: EntityWorldMut| {
        let Some(mut job) = entity.get_mut::<Job>() else { return };
        job.surplus.retain(|other| options_of::<A>(&**other).is_none());
        job.changes.restart();
        if options_of::<A>(&*job.algorithm).is_some() {
            match job.surplus.pop() {
                Some(other) => job.algorithm = other,
                None => _ = entity.remove::<(Job, Lifecycle, Status, Progress, Running)>(),
            }
        }
    });
}

/// It writes through commands, so that the systems of different algorithms need no order among them.
fn notice_options<A: Algorithm>(
    changed: Query<(Entity, &A, &Job), Changed<A>>,
    registered: Res<Registered<A>>,
    mut commands: Commands,
) {
    for (entity, options, job) in &changed {
        let mut known = job.algorithms().filter_map(options_of::<A>);
        if !known.any(|old| (registered.are_same)(old, options)) {
            let algorithm = Arc::new(options.clone());
            commands.entity(entity).queue_silenced(|mut entity: EntityWorldMut| {
                entity.entry::<Job>().and_modify(|mut job| job.set_options(algorithm));
            });
        }
    }
}

fn options_of<A: Algorithm>(algorithm: &dyn DynAlgorithm) -> Option<&A> {
    <dyn Any>::downcast_ref(algorithm)
}
