//! The extent of a moving layout, measured on the device as six numbers.

use bevy::prelude::*;

use crate::gpu::{Buffer, Context, Dispatch, Downloaded, kernel};
use crate::render::positions::Positions;

/// The box round all nodes but those far from the rest, in the layout's own space.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    pub center: Vec3,
    pub size: Vec3,
}

/// Measures an [`Extent`].
pub(super) struct BoundsPass {
    dispatches: Vec<Dispatch>,
    pub bounds: Buffer<u32>,
}

impl Extent {
    /// Pixels for each unit of the layout, where it just fills `room`. One with depth fits from any side.
    pub(crate) fn scale_in(&self, room: Vec2) -> f32 {
        let needed = if self.size.z > 0.0 { Vec2::splat(self.diameter()) } else { self.size.truncate() };
        Some((room / needed).min_element()).filter(|scale| scale.is_normal()).unwrap_or(1.0)
    }

    /// Between the longest side and the diagonal, as layouts seldom reach into corners.
    pub(super) fn diameter(&self) -> f32 {
        0.75 * self.size.max_element() + 0.25 * self.size.length()
    }
}

impl BoundsPass {
    pub(super) fn new(context: &Context, positions: &Positions) -> crate::Result<Self> {
        let (count, inliers, bounds) = (positions.graph.node_count(), context.zeroed::<f32>(4)?, context.zeroed(6)?);
        let dispatch = |kernel, groups| {
            let binder = positions.dispatch(context, kernel).bind("inliers", &inliers).bind("extent", &bounds);
            binder.param("node_count", count as u32).groups(groups)
        };
        let mut dispatches = Vec::new();
        if count > 0 {
            dispatches.push(dispatch(kernel!("render/inliers", "lib/hash"), 1)?);
            dispatches.push(dispatch(kernel!("render/extent"), count.div_ceil(4096))?);
        }
        Ok(Self { dispatches, bounds })
    }

    pub(super) fn encode(&self, encoder: &mut wgpu::CommandEncoder) -> crate::Result<()> {
        let mut pass = encoder.begin_compute_pass(&default());
        self.dispatches.iter().try_for_each(|dispatch| dispatch.encode(&mut pass))
    }

    pub(super) fn read(&self, downloaded: &Downloaded) -> crate::Result<Extent> {
        let float = |word: &u32| f32::from_bits(if word >> 31 == 1 { word ^ (1 << 31) } else { !word });
        let bounds: Vec<f32> = downloaded.get(&self.bounds)?.iter().map(float).collect();
        let (low, high) = (-Vec3::from_slice(&bounds), Vec3::from_slice(&bounds[3..]));
        let [low, high] = if low.cmple(high).all() { [low, high] } else { [Vec3::ZERO; 2] };
        Ok(Extent { center: low.midpoint(high), size: high - low })
    }
}
