//! Keeps the [`Source`] of each drawn layout up to date with its job.

use std::sync::Arc;

use bevy::prelude::*;

use super::appearance::Appearance;
use super::positions::{Positions, Source};
use crate::View;
use crate::gpu::Gpu;
use crate::layout::LayoutPositions;
use crate::schedule::external::PublishedBuffers;
use crate::schedule::{Device, Planned};

/// It runs before the replies are taken in, so that the errors of a replaced device are not reported.
pub(super) fn drop_stale_sources(
    layouts: Query<(Entity, &Source, Has<Appearance>)>,
    device: Option<Res<Device>>,
    mut commands: Commands,
) {
    for (entity, source, is_drawn) in &layouts {
        if !is_drawn || !is_current(device.as_deref(), &source.positions.gpu) {
            commands.entity(entity).remove::<Source>();
        }
    }
}

pub(super) fn track_sources(
    mut layouts: Query<
        (Entity, PublishedBuffers, Ref<Planned>, &LayoutPositions, Option<&mut Source>),
        With<Appearance>,
    >,
    device: Option<Res<Device>>,
    mut versions: Local<u64>,
    mut commands: Commands,
) {
    for (entity, published, plan, layout, source) in &mut layouts {
        let published = published.get().filter(|_| is_current(device.as_deref(), plan.context().gpu()));
        let Some((planned, batches)) = published else { continue };
        *versions += 1;
        match source.filter(|source| source.positions.buffer.is_same(&layout.buffer)) {
            Some(source) if source.batches == batches && !plan.is_changed() => {}
            Some(mut source) => (source.version, source.batches) = (*versions, batches),
            None => {
                if let Some(positions) = positions_of(planned, layout).map(Arc::new) {
                    commands.entity(entity).try_insert(Source { positions, version: *versions, batches });
                }
            }
        }
    }
}

fn is_current(device: Option<&Device>, gpu: &Gpu) -> bool {
    device.is_some_and(|device| device.gpu().is_same(gpu))
}

fn positions_of(planned: &Planned, layout: &LayoutPositions) -> Option<Positions> {
    let planner = planned.planner();
    let (graph, rows) = (planner.graph().ok()?.clone(), planner.view(View::Symmetric).ok()?.clone());
    Some(Positions { graph, dim: layout.dim, rows, gpu: planner.gpu().clone(), buffer: layout.buffer.clone() })
}
