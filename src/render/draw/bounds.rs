//! Measures each drawn layout's [`Extent`](super::Extent) again whenever its positions may have changed.

use std::sync::Arc;

use bevy::prelude::*;

use super::resources::{DrawResources, Styling};
use crate::gpu::Downloaded;
use crate::render::positions::{Positions, Source};
use crate::schedule::Failed;
use crate::schedule::external::{ExternalWork, Pending};

#[derive(Component)]
pub(super) struct BoundsReadback {
    /// What was measured last, and its version.
    of: (Arc<Positions>, u64),
    /// Oldest first.
    in_flight: Vec<(Pending<Downloaded>, Arc<DrawResources>)>,
}

impl BoundsReadback {
    pub(super) fn is_final(&self) -> bool {
        self.in_flight.is_empty()
    }
}

pub(super) fn measure_bounds(
    mut layouts: Query<(Entity, &Source, &Styling, Option<&mut BoundsReadback>)>,
    mut external: If<ExternalWork>,
    mut commands: Commands,
) {
    for (entity, source, styling, readback) in &mut layouts {
        let Some(resources) = &styling.resources else { continue };
        let of = (resources.positions.clone(), source.version);
        if readback.as_ref().is_some_and(|last| Arc::ptr_eq(&last.of.0, &of.0) && last.of.1 == of.1) {
            continue;
        }
        let (used, read) = (resources.clone(), resources.bounds.bounds.clone());
        let reply = external.submit(move |encoder| used.bounds.encode(encoder), read, resources.clone());
        let sent = (reply, resources.clone());
        match readback {
            Some(mut readback) => {
                readback.of = of;
                readback.in_flight.push(sent);
            }
            None => _ = commands.entity(entity).try_insert(BoundsReadback { of, in_flight: vec![sent] }),
        }
    }
}

pub(super) fn receive_bounds(mut layouts: Query<(Entity, &mut BoundsReadback)>, mut commands: Commands) {
    for (entity, mut readback) in &mut layouts {
        // Replies can overtake each other, so the newest that is there cancels all before it.
        let mut newest_first = readback.in_flight.iter_mut().enumerate().rev();
        let arrived = newest_first.find_map(|(at, (reply, resources))| Some((at, reply.take()?, resources.clone())));
        let Some((at, downloaded, resources)) = arrived else { continue };
        readback.in_flight.drain(..=at);
        match downloaded.map(|downloaded| resources.bounds.read(&downloaded)) {
            Ok(Ok(extent)) => _ = commands.entity(entity).try_insert(extent),
            // The device is lost, which its jobs report.
            Ok(Err(_)) => {}
            Err(error) => commands.trigger(Failed { entity, error }),
        }
    }
}
