//! Where a layout's positions are on the device. They outlast the job's plan, so that a picture stays while its job
//! starts again, and after it has failed.

use std::sync::Arc;

use bevy::prelude::*;

use super::picking::PickedAt;
use super::survey::Surveyed;
use super::{Appearance, Followers, Picked};
use crate::gpu::{Binder, Buffer, Context, Gpu, Kernel, shader};
use crate::layout::LayoutPlan;
use crate::schedule::guest::Publication;
use crate::schedule::{Device, GraphView, Planned};
use crate::{Graph, View};

/// The positions of one start of a job, and the graph that they are of.
pub(crate) struct Positions {
    pub graph: Graph,
    pub dim: usize,
    pub(super) rows: GraphView,
    pub(super) gpu: Gpu,
    buffer: Buffer<f32>,
}

#[derive(Component)]
pub(super) struct Source {
    pub positions: Arc<Positions>,
    /// It changes whenever they may have.
    pub version: u64,
    batches: u64,
}

impl Positions {
    /// A dispatch of a kernel that calls `position_of`.
    pub(super) fn dispatch<'a>(&self, context: &'a Context, kernel: Kernel) -> Binder<'a> {
        context.dispatch(&self.kernel(kernel)).bind("positions", &self.buffer)
    }

    pub(super) fn kernel(&self, kernel: Kernel) -> Kernel {
        kernel.with(shader!("render/positions")).constant("DIM", self.dim as u32)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn edges_at(&self, node: u32) -> u32 {
        let row = &self.rows.host_offsets()[node as usize..];
        row[1] - row[0]
    }

    fn of(planned: &Planned, buffer: Buffer<f32>) -> Option<Self> {
        let planner = planned.planner();
        let (graph, rows) = (planner.graph().ok()?.clone(), planner.view(View::Symmetric).ok()?.clone());
        Some(Self { graph, dim: planned.state::<LayoutPlan>()?.dim(), rows, gpu: planner.gpu().clone(), buffer })
    }
}

pub(super) fn track_sources(
    mut layouts: Query<
        (Entity, Option<(Publication, Ref<Planned>)>, Option<&mut Source>, Has<Appearance>, Has<Followers>),
        Or<(With<Appearance>, With<Followers>, With<Source>)>,
    >,
    device: Option<Res<Device>>,
    mut versions: Local<u64>,
    mut commands: Commands,
) {
    let is_current = |gpu: &Gpu| device.as_ref().is_some_and(|device| device.gpu().is_same(gpu));
    for (entity, job, source, is_drawn, is_followed) in &mut layouts {
        if source.as_ref().is_some_and(|source| !(is_drawn || is_followed) || !is_current(&source.positions.gpu)) {
            // A lost device never answers what is still asked of it.
            commands.entity(entity).remove::<(Source, Surveyed, Picked, PickedAt)>();
            continue;
        }
        let Some((publication, plan)) = &job else { continue };
        let Some((planned, batches)) = publication.get().filter(|_| is_current(plan.context().gpu())) else { continue };
        let Ok(buffer) = planned.buffer("layout") else { continue };
        *versions += 1;
        match source.filter(|source| source.positions.buffer.is_same(&buffer)) {
            Some(source) if source.batches == batches && !plan.is_changed() => {}
            Some(mut source) => (source.version, source.batches) = (*versions, batches),
            None => {
                if let Some(positions) = Positions::of(planned, buffer).map(Arc::new) {
                    commands.entity(entity).insert(Source { positions, version: *versions, batches });
                }
            }
        }
    }
}
