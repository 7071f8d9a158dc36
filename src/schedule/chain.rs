//! Jobs of one step that read each other's arrays, and go to the device together.
//!
//! A job that [chains](super::Algorithm::CHAINS) has its [`DeviceArray`] from the moment it is planned, so the next one
//! can be planned on it. Nothing is encoded until the whole chain has been.

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;

use super::algorithm::Request;
use super::job::{Job, Stage};
use super::plan::Outline;
use super::run::Run;
use super::{Array, DeviceArray, Inputs, Paused, Status};
use crate::{Error, Graph, Result};

/// Leaves the result of a job that [chains](super::Algorithm::CHAINS) on the device. Other jobs can take it as an
/// input, but it is not read back and the job gets no [`Output`](super::Output). Spawn it with the job.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct KeepOnDevice;

pub(super) fn keep_on_device(request: &dyn Request, outline: &mut Outline) -> Result<()> {
    if !request.chains() {
        return Err(Error::invalid("KeepOnDevice", format!("a {} job always reads its result back", request.name())));
    }
    outline.reads.clear();
    outline.keeps_on_device = true;
    Ok(())
}

/// Whether this is the status of a job that has yet to end.
pub(super) fn is_unfinished(status: Option<&Status>) -> bool {
    matches!(status, Some(Status::Waiting | Status::Running | Status::Paused))
}

fn sources(inputs: Option<&Inputs>) -> impl Iterator<Item = Entity> {
    inputs.into_iter().flat_map(|inputs| inputs.0.values().copied())
}

/// Starts a chain again from any job that starts again, or that was planned on an array which will now not be written.
pub(super) fn restart_chains(
    mut jobs: Query<(Entity, &mut Job, &Status, &Inputs)>,
    inputless: Query<(Entity, &Job), Without<Inputs>>,
    resident: Query<(), With<DeviceArray>>,
) {
    let all = jobs.iter().map(|(entity, job, ..)| (entity, job)).chain(&inputless);
    let outdated = all.filter(|(_, job)| job.outdated).map(|(entity, _)| entity).collect();
    grown(outdated, |outdated| {
        for (entity, mut job, status, inputs) in &mut jobs {
            let is_under_way = job.stage == Stage::Started && is_unfinished(Some(status));
            let is_orphaned = is_under_way && job.feeders.iter().any(|&feeder| !resident.contains(feeder));
            if job.request.chains() && (is_orphaned || sources(Some(inputs)).any(|input| outdated.contains(&input))) {
                job.outdated = true;
                outdated.insert(entity);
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

pub(super) fn hold_chains(
    mut jobs: Query<(Entity, &mut Job, &Status, Option<&Inputs>, Option<&Run>, Has<Paused>)>,
    arrays: Query<(), (Or<(With<Array>, With<DeviceArray>)>, Without<Status>)>,
    graphs: Query<(), With<Graph>>,
) {
    let is_coming = |input: Entity| {
        arrays.contains(input)
            || jobs.get(input).is_ok_and(|(_, job, status, ..)| job.request.chains() || !is_unfinished(Some(status)))
    };
    let mut links = EntityHashMap::new();
    for (entity, job, status, inputs, run, paused) in &jobs {
        if job.request.chains() && is_unfinished(Some(status)) && !run.is_some_and(Run::at_end) {
            let lacks_graph = job.graph.is_some_and(|graph| !graphs.contains(graph));
            let is_blocked = paused || lacks_graph || !sources(inputs).all(is_coming);
            links.insert(entity, Link { inputs: sources(inputs).collect(), is_planned: run.is_some(), is_blocked });
        }
    }
    let held = held(&links);
    for (entity, mut job, ..) in &mut jobs {
        job.held = held.contains(&entity);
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
