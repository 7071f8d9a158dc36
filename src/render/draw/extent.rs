//! The extent of a moving layout, measured on the device as six numbers.

use std::sync::{Arc, OnceLock};

use bevy::prelude::*;

use super::resources::DrawResources;
use crate::gpu::{Buffer, Context, Dispatch, Downloaded};

/// The box round all nodes but those far from the rest, in the layout's own space.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    pub center: Vec3,
    pub size: Vec3,
}

/// Measures the [`Extent`] of one buffer of positions. The thread that encodes binds it.
pub(super) struct BoundsPass {
    pub resources: Arc<DrawResources>,
    pub buffers: BoundsBuffers,
    dispatches: OnceLock<crate::Result<Vec<Dispatch>>>,
}

/// They go from one pass to the next.
#[derive(Clone)]
pub(super) struct BoundsBuffers {
    inliers: Buffer<f32>,
    pub bounds: Buffer<u32>,
}

impl Extent {
    /// Pixels for each unit of the layout, where it just fills `room`. One with depth fits from any side.
    pub(crate) fn scale_in(&self, room: Vec2) -> f32 {
        let needed = if self.size.z > 0.0 { Vec2::splat(self.diameter()) } else { self.size.truncate() };
        Some((room / needed).min_element()).filter(|scale| scale.is_normal()).unwrap_or(1.0)
    }

    /// Between the longest side and the diagonal, as layouts seldom reach into corners.
    pub(crate) fn diameter(&self) -> f32 {
        0.75 * self.size.max_element() + 0.25 * self.size.length()
    }
}

impl BoundsPass {
    pub(super) fn new(resources: Arc<DrawResources>, buffers: BoundsBuffers) -> Self {
        Self { resources, buffers, dispatches: OnceLock::new() }
    }

    fn bind(&self) -> crate::Result<Vec<Dispatch>> {
        let (resources, count) = (&self.resources, self.resources.positions.graph.node_count());
        let kernels = resources.kernels.bounds.iter().zip([1, count.div_ceil(4096)]).filter(|_| count > 0);
        let dispatches = kernels.map(|(kernel, groups)| {
            (resources.positions.dispatch(&resources.context, kernel.clone()))
                .bind("inliers", &self.buffers.inliers)
                .bind("extent", &self.buffers.bounds)
                .param("node_count", count as u32)
                .groups(groups)
        });
        dispatches.collect()
    }

    pub(super) fn encode(&self, encoder: &mut wgpu::CommandEncoder) -> crate::Result<()> {
        let dispatches = self.dispatches.get_or_init(|| self.bind()).as_ref().map_err(Clone::clone)?;
        encoder.clear_buffer(self.buffers.bounds.raw(), 0, None);
        let mut pass = encoder.begin_compute_pass(&default());
        dispatches.iter().try_for_each(|dispatch| dispatch.encode(&mut pass))
    }
}

impl BoundsBuffers {
    pub(super) fn new(context: &Context) -> crate::Result<Self> {
        Ok(Self { inliers: context.zeroed(4)?, bounds: context.zeroed(6)? })
    }

    pub(super) fn read(&self, downloaded: &Downloaded) -> crate::Result<Extent> {
        let float = |word: &u32| f32::from_bits(if word >> 31 == 1 { word ^ (1 << 31) } else { !word });
        let bounds: Vec<f32> = downloaded.get(&self.bounds)?.iter().map(float).collect();
        let (low, high) = (-Vec3::from_slice(&bounds), Vec3::from_slice(&bounds[3..]));
        let [low, high] = if low.cmple(high).all() { [low, high] } else { [Vec3::ZERO; 2] };
        Ok(Extent { center: low.midpoint(high), size: high - low })
    }
}
