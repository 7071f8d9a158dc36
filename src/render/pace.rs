//! How many slices of the edges a frame has time for.

use std::time::Duration;

use super::kit::SLICES;
use crate::gpu::Gpu;

/// A graph of this many arcs is never thinned.
const FEWEST_ARCS: f32 = 16_384.0;

pub(super) struct EdgePace {
    arcs: f32,
    budget: Duration,
}

impl EdgePace {
    /// A device with no timestamps keeps its first guess.
    pub(super) fn new(gpu: &Gpu) -> Self {
        match gpu.info().device_type {
            wgpu::DeviceType::Cpu => Self { arcs: FEWEST_ARCS, budget: Duration::from_millis(40) },
            wgpu::DeviceType::DiscreteGpu => Self { arcs: 1e6, budget: Duration::from_millis(5) },
            _ => Self { arcs: 2e5, budget: Duration::from_millis(5) },
        }
    }

    pub(super) fn slices(&self, arc_count: usize) -> u32 {
        ((SLICES as f32 * self.arcs / arc_count.max(1) as f32).ceil() as u32).clamp(1, SLICES)
    }

    /// A small change is not followed, since another sample of the edges would flicker.
    pub(super) fn observe(&mut self, arcs: f32, time: Duration) {
        let fitting = arcs * self.budget.as_secs_f32() / time.as_secs_f32().max(1e-6);
        // The last slices of a picture can be too few to time.
        if arcs >= 0.25 * self.arcs && !(0.85..1.3).contains(&(fitting / self.arcs)) {
            self.arcs = fitting.clamp(FEWEST_ARCS, 2.0 * self.arcs).min(1e8);
        }
    }
}
