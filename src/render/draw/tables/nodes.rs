//! The style of each node.

use super::work::{Work, packed};
use crate::Result;
use crate::gpu::Buffer;
use crate::graph::IndexMap;
use crate::picture::raster::strokes;
use crate::picture::style::Proportions;
use crate::render::draw::remaining::Remaining;
use crate::render::style::NodeStyle;

/// The buffers of `render/style/compose.wgsl`, for one version of a graph.
pub(super) struct NodeTable {
    /// A node that the newest styles lack keeps what it had.
    looks: Buffer<[u32; 2]>,
    eased: Buffer<[u32; 2]>,
    overrides: Buffer<[u32; 2]>,
    pub styles: Buffer<[u32; 2]>,
}

impl NodeTable {
    pub(super) fn new(work: &Work) -> Result<Self> {
        let zeroed = || work.resources.context.zeroed(work.resources.positions.graph.node_count());
        Ok(Self { looks: zeroed()?, eased: zeroed()?, overrides: zeroed()?, styles: zeroed()? })
    }

    pub(super) fn carry_from(&self, work: &mut Work, old: &Self, map: &IndexMap, with_overrides: bool) -> Result<()> {
        work.carry(map, &old.looks, &self.looks)?;
        work.carry(map, &old.eased, &self.eased)?;
        if with_overrides { work.carry(map, &old.overrides, &self.overrides) } else { Ok(()) }
    }

    /// Takes the looks that the appearance gives now.
    pub(super) fn restyle(&self, work: &mut Work) -> Result<()> {
        let resources = work.resources;
        work.carry(&resources.from_styled, &resources.looks, &self.looks)
    }

    pub(super) fn clear_overrides(&self, work: &mut Work) {
        work.encoder.clear_buffer(self.overrides.raw(), 0, None);
    }

    pub(super) fn set_overrides(&self, work: &mut Work, changes: &[(u32, NodeStyle)]) -> Result<()> {
        let encoded = |&(node, NodeStyle { color, size, hidden }): &(u32, NodeStyle)| {
            let flags = u32::from(hidden) | u32::from(size.is_some()) << 1 | u32::from(color.is_some()) << 2;
            (node, [size.map_or(0, f32::to_bits) & !7 | flags, color.map_or(0, packed)])
        };
        work.scatter(changes.iter().map(encoded), &self.overrides)
    }

    /// Writes `styles` anew, with each radius `share` of the way to where it is going. `seed` is for new nodes.
    pub(super) fn compose(
        &self,
        work: &mut Work,
        proportions: &Proportions,
        share: f32,
        remaining: &Remaining,
        seed: u32,
    ) -> Result<()> {
        let (resources, window) = (work.resources, &work.resources.positions.rows.windows()[0]);
        let binder = (work.on_arcs(&resources.kernels.compose, window))
            .bind("looks", &self.looks)
            .bind("eased", &self.eased)
            .bind("overrides", &self.overrides)
            .bind("styles", &self.styles)
            .bind("bounds", &resources.context.upload(remaining.bounds())?)
            .param("bound_count", remaining.bounds().len() as u32)
            .param("share", share)
            .param("typical_radius", proportions.typical_radius())
            .param("neutral_color", strokes::packed(proportions.palette.other))
            .param("known_arcs", if resources.has_measured_groups { window.arcs().end as u32 } else { 0 })
            .param("seed", seed);
        work.each(binder, self.styles.len())
    }
}
