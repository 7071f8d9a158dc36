//! Jobs of one step that read each other's arrays, and go to the device together.
//!
//! A job that [chains](crate::schedule::Algorithm::CHAINS) has its [`DeviceArray`] from the moment it is planned, so the
//! next one can be planned on it. Nothing is encoded until the whole chain has been.

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;

use crate::Graph;
use crate::schedule::components::batch_state::BatchState;
use crate::schedule::components::job::{Job, Lifecycle};
use crate::schedule::{Array, DeviceArray, Paused, Status};

/// Outdates a chain from any job that is outdated, and starts it again from one that was planned on an array which will
/// now not be written. Any other job that has ended follows its input too, since its ending no longer holds.
pub(crate) fn restart_chains(
    mut jobs: Query<(Entity, &mut Job, &Lifecycle, &Status, Option<&BatchState>)>,
    resident: Query<(), With<DeviceArray>>,
) {
    let is_changed = |job: &Job| job.changes.is_outdated || job.changes.is_adjusted;
    let outdated = jobs.iter().filter(|(_, job, ..)| is_changed(job)).map(|(entity, ..)| entity).collect();
    let mut outdated = grown(outdated, |outdated| {
        for (entity, mut job, lifecycle, status, state) in &mut jobs {
            let is_unsent = matches!(lifecycle, Lifecycle::Started) && !state.is_some_and(BatchState::at_end);
            if is_unsent && job.feeders.iter().any(|&feeder| !resident.contains(feeder)) {
                job.changes.restart();
                outdated.insert(entity);
            }
            let follows =
                (job.algorithm.chains() || !status.is_unfinished()) && !matches!(lifecycle, Lifecycle::Refused);
            if follows && !job.changes.is_outdated && job.inputs.entities().any(|input| outdated.contains(&input)) {
                job.changes.outdate();
                outdated.insert(entity);
            }
        }
    });
    // A job that is dropped at once writes nothing for the rest of its chain.
    outdated.retain(|&entity| jobs.get(entity).is_ok_and(|(_, job, ..)| job.changes.must_restart));
    grown(outdated, |dropped| {
        for (entity, mut job, ..) in &mut jobs {
            if job.changes.is_outdated && job.inputs.entities().any(|input| dropped.contains(&input)) {
                job.changes.restart();
                dropped.insert(entity);
            }
        }
    });
}

/// A job that chains and has not been encoded.
struct Link {
    inputs: Vec<Entity>,
    is_planned: bool,
    /// It is paused, or has an input or a graph that may be long in coming.
    is_blocked: bool,
}

pub(crate) fn hold_chains(
    mut jobs: Query<(Entity, &mut Job, &Status, Option<&BatchState>, Has<Paused>)>,
    arrays: Query<(), (Or<(With<Array>, With<DeviceArray>)>, Without<Status>)>,
    graphs: Query<(), With<Graph>>,
) {
    let is_coming = |input: Entity| {
        arrays.contains(input)
            || jobs.get(input).is_ok_and(|(_, job, status, ..)| job.algorithm.chains() || !status.is_unfinished())
    };
    let mut links = EntityHashMap::new();
    for (entity, job, status, state, is_paused) in &jobs {
        if job.algorithm.chains() && status.is_unfinished() && !state.is_some_and(BatchState::at_end) {
            let lacks_graph = job.graph.is_some_and(|graph| !graphs.contains(graph));
            let is_blocked = is_paused || lacks_graph || !job.inputs.entities().all(is_coming);
            let inputs = job.inputs.entities().collect();
            links.insert(entity, Link { inputs, is_planned: state.is_some(), is_blocked });
        }
    }
    let held = held(&links);
    for (entity, mut job, ..) in &mut jobs {
        job.is_held = held.contains(&entity);
    }
}

fn held(links: &EntityHashMap<Link>) -> EntityHashSet {
    let feeders = |entity: &Entity| links[entity].inputs.iter().copied().filter(|input| links.contains_key(input));
    // Jobs that wait for nothing but uploads and plans. Only these are worth waiting for.
    let free = grown(EntityHashSet::new(), |free| {
        for (entity, link) in links {
            if !link.is_blocked && feeders(entity).all(|feeder| free.contains(&feeder)) {
                free.insert(*entity);
            }
        }
    });
    let unplanned = free.iter().copied().filter(|entity| !links[entity].is_planned).collect();
    let mut held = grown(unplanned, |held| {
        for entity in &free {
            if held.contains(entity) || feeders(entity).any(|feeder| held.contains(&feeder)) {
                held.extend(feeders(entity).chain([*entity]));
            }
        }
    });
    held.extend(links.keys().filter(|entity| !free.contains(*entity) && feeders(entity).next().is_some()));
    held
}

/// Calls `grow` until it adds no more.
fn grown(mut set: EntityHashSet, mut grow: impl FnMut(&mut EntityHashSet)) -> EntityHashSet {
    loop {
        let before = set.len();
        grow(&mut set);
        if set.len() == before {
            return set;
        }
    }
}
