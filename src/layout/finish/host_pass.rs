//! The end of a layout's last phase: the components are packed, the discs separated, and the output read.

use std::sync::Arc;

use super::discs::separate;
use super::pack::{Room, pack};
use crate::Result;
use crate::gpu::{Buffer, Dispatch, Recording};
use crate::graph::ComponentLabels;
use crate::layout::buffers::{LayoutBuffers, State};
use crate::layout::models::{Model, Repulsion};
use crate::layout::output::{Layout, Origin, SpeedRecord, Statistics};
use crate::layout::stages::slots;
use crate::schedule::{Array, Readback};

pub(in crate::layout) struct Finish {
    pub model: Model,
    pub buffers: LayoutBuffers,
    /// Sums the positions for the statistics.
    pub measure: Dispatch,
    pub trace: Buffer<SpeedRecord>,
    /// Those to pack.
    pub components: Option<Arc<ComponentLabels>>,
    /// Whether discs that still overlap are moved apart.
    pub separates: bool,
    pub repulsion: Repulsion,
    pub origin: Origin,
}

impl Finish {
    /// The work that puts the finished positions on the device, if there is anything to change.
    pub(crate) fn amend(&self, readback: &Readback) -> Result<Option<Recording>> {
        let Self { model, buffers, .. } = self;
        let pins = readback.get(&buffers.pins)?;
        // Packing moves every component, and a pinned node must stay.
        let components = self.components.as_deref().filter(|_| pins.iter().all(|&word| word == 0));
        let radii = if self.separates { model.laws.radii() } else { &[] };
        if components.is_none() && radii.is_empty() {
            return Ok(None);
        }
        let mut positions = readback.get(&buffers.published)?;
        if let Some(components) = components {
            let (least_spacing, to_scale) = (model.laws.unit, model.edges.are_to_scale());
            pack(&mut positions, buffers.dim, components, Room::ToShow { least_spacing, node_radii: radii, to_scale });
        }
        separate(&mut positions, buffers.dim, radii, |node| pins[node / 32] >> (node % 32) & 1 == 1);
        let placing = slots::place(buffers, &buffers.context.upload(&positions)?)?;
        Ok(Some([placing, self.measure.clone()].into_iter().collect()))
    }

    pub(crate) fn output(&self, readback: &Readback) -> Result<Layout> {
        let State { centroid, low, high, rms_radius, mean_step, .. } = readback.get(&self.buffers.state)?[0];
        let iterations = readback.iterations();
        let mut trace = readback.get(&self.trace)?;
        trace.truncate(iterations as usize);
        let oldest = (iterations as usize).checked_rem(trace.len()).unwrap_or(0);
        trace.rotate_left(oldest);
        Ok(Layout {
            positions: Array::matrix(readback.get(&self.buffers.published)?, self.buffers.dim)?,
            iterations,
            stop: readback.stop(),
            repulsion: self.repulsion,
            statistics: Statistics { centroid, low, high, rms_radius, mean_step },
            trace,
            origin: self.origin,
            prevents_overlap: self.model.laws.overlap.is_some(),
        })
    }
}
