//! Measures each drawn layout's [`Extent`](super::Extent) again whenever its positions may have changed.

use std::sync::Arc;

use bevy::prelude::*;

use super::extent::{BoundsBuffers, BoundsPass};
use super::resources::Styling;
use crate::gpu::Downloaded;
use crate::render::positions::Source;
use crate::schedule::Failed;
use crate::schedule::external::{ExternalWork, Pending};

#[derive(Component)]
pub(super) struct BoundsReadback {
    /// What was measured last, and the version of its positions.
    of: (Arc<BoundsPass>, u64),
    /// Oldest first.
    in_flight: Vec<Pending<Downloaded>>,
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
        let pass = match readback.as_ref().map(|last| &last.of) {
            Some((pass, version)) if Arc::ptr_eq(&pass.resources.positions, &resources.positions) => {
                if *version == source.version {
                    continue;
                }
                pass.clone()
            }
            last => {
                match last.map_or_else(|| BoundsBuffers::new(&resources.context), |last| Ok(last.0.buffers.clone())) {
                    Ok(buffers) => Arc::new(BoundsPass::new(resources.clone(), buffers)),
                    // With no room for a few words, the jobs fail too.
                    Err(_) => continue,
                }
            }
        };
        let (used, read) = (pass.clone(), pass.buffers.bounds.clone());
        let reply = external.submit(move |encoder| used.encode(encoder), read, pass.clone());
        let of = (pass, source.version);
        match readback {
            Some(mut readback) => {
                readback.of = of;
                readback.in_flight.push(reply);
            }
            None => _ = commands.entity(entity).try_insert(BoundsReadback { of, in_flight: vec![reply] }),
        }
    }
}

pub(super) fn receive_bounds(mut layouts: Query<(Entity, &mut BoundsReadback)>, mut commands: Commands) {
    for (entity, mut readback) in &mut layouts {
        // Replies can overtake each other, so the newest that is there cancels all before it.
        let mut newest_first = readback.in_flight.iter_mut().enumerate().rev();
        let Some((at, downloaded)) = newest_first.find_map(|(at, reply)| Some((at, reply.take()?))) else { continue };
        readback.in_flight.drain(..=at);
        match downloaded.map(|downloaded| readback.of.0.buffers.read(&downloaded)) {
            Ok(Ok(extent)) => _ = commands.entity(entity).try_insert(extent),
            // The device is lost, which its jobs report.
            Ok(Err(_)) => {}
            Err(error) => commands.trigger(Failed { entity, error }),
        }
    }
}
