//! The pass on the host that ends a layout: it separates the discs, and packs the components.

use std::sync::Arc;

use crate::Result;
use crate::gpu::Recording;
use crate::graph::ComponentLabels;
use crate::layout::finish::discs::separate;
use crate::layout::finish::pack::{Room, pack};
use crate::layout::nodes::Nodes;
use crate::layout::stages::motion::Gauges;
use crate::layout::stages::renumber;
use crate::schedule::Readback;

pub(crate) struct Finish {
    pub radii: Option<Vec<f32>>,
    pub parts: Option<Arc<ComponentLabels>>,
    pub unit: f32,
    pub to_scale: bool,
}

impl Finish {
    /// The work that puts the finished positions on the device, if there is anything to change.
    pub(crate) fn plan(&self, nodes: &Nodes, gauges: &Gauges, readback: &Readback) -> Result<Option<Recording>> {
        let pins = readback.get(&nodes.pins)?;
        // Packing moves every component, and a pinned node must stay.
        let parts = self.parts.as_deref().filter(|_| pins.iter().all(|&word| word == 0));
        if parts.is_none() && self.radii.is_none() {
            return Ok(None);
        }
        let mut positions = readback.get(&nodes.published)?;
        if let Some(parts) = parts {
            let node_radii = self.radii.as_deref().unwrap_or_default();
            pack(
                &mut positions,
                nodes.dim,
                parts,
                Room::ToShow { least_spacing: self.unit, node_radii, to_scale: self.to_scale },
            );
        }
        if let Some(radii) = &self.radii {
            separate(&mut positions, nodes.dim, radii, |node| pins[node / 32] >> (node % 32) & 1 == 1);
        }
        let placing = renumber::place(nodes, &nodes.context.upload(&positions)?)?;
        Ok(Some([placing, gauges.measure.clone()].into_iter().collect()))
    }
}
