//! The end of a layout's last phase: the components are packed, the discs separated, and the output read.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::discs::separate;
use super::pack::{Page, Room, pack};
use super::tidy::{Hold, tidy};
use crate::Result;
use crate::gpu::{Buffer, Dispatch, Recording, kernel};
use crate::graph::ComponentLabels;
use crate::layout::buffers::{LayoutBuffers, State};
use crate::layout::models::Repulsion;
use crate::layout::output::{Layout, Origin, SpeedRecord, Statistics};
use crate::layout::pivots::Pivots;
use crate::layout::stages::slots;
use crate::layout::tuning::CurrentModel;
use crate::ops::for_each;
use crate::schedule::{Array, Readback};

// These are from `layout/lib/state.wgsl` and `layout/lib/ties.wgsl`.
const PACKS_AT_END: u32 = 0;
const FIRM: u32 = 8;

pub(in crate::layout) struct Finish {
    pub model: CurrentModel,
    pub buffers: LayoutBuffers,
    /// Sums the positions for the statistics.
    pub measure: Dispatch,
    pub trace: Buffer<SpeedRecord>,
    /// Each node's component, if they are to be packed.
    pub labels: Option<Buffer<u32>>,
    /// Their number, if the host knows it.
    pub component_count: Option<usize>,
    pub has_own_force: Arc<AtomicBool>,
    pub pivots: Option<Pivots>,
    /// Whether discs that still overlap are moved apart.
    pub separates: bool,
    pub repulsion: Repulsion,
}

impl Finish {
    /// The work that puts the finished positions on the device, if there is anything to change.
    pub(crate) fn amend(&self, readback: &Readback) -> Result<Option<Recording>> {
        let (model, buffers) = (self.model.lock().clone(), &self.buffers);
        let (components, radii) = (self.components(readback)?, if self.separates { model.laws.radii() } else { &[] });
        if components.is_none() && radii.is_empty() {
            return Ok(None);
        }
        let (pins, ties) = (readback.get(&buffers.pins)?, readback.get(&buffers.ties)?);
        let is_pinned = |node: usize| pins[node / 32] >> (node % 32) & 1 == 1;
        let ties_of = |node: usize| ties[node / 8] >> (4 * (node % 8)) & 15;
        let (mut positions, mut work) = (readback.get(&buffers.published)?, Recording::default());
        if let Some(components) = components {
            let (least_spacing, to_scale) = (model.laws.unit, model.edges.are_to_scale());
            let room = Room::ToShow { least_spacing, node_radii: radii, to_scale };
            let State { packing, shrink, page_reach, .. } = readback.get(&buffers.state)?[0];
            if packing == PACKS_AT_END {
                work.push(self.keep(&pack(&mut positions, buffers.dim, &components, room))?);
            } else {
                let mut holds = vec![Hold::Free; components.sizes.len()];
                for (node, &label) in components.labels.iter().enumerate() {
                    let hold = if is_pinned(node) { Hold::Pinned } else { Hold::Free };
                    holds[label as usize] =
                        holds[label as usize].max(if ties_of(node) > 0 { Hold::Tied } else { hold });
                }
                let page = Page { shrink, reach: page_reach, sizes: readback.get(&buffers.packed_sizes)? };
                tidy(&mut positions, buffers.dim, &components, room, &holds, &page);
            }
        }
        separate(&mut positions, buffers.dim, radii, |node| is_pinned(node) || ties_of(node) & FIRM > 0);
        work.push(slots::place(buffers, &buffers.context.upload(&positions)?)?);
        work.push(self.measure.clone());
        Ok(Some(work))
    }

    fn keep(&self, page: &Page) -> Result<Dispatch> {
        let (buffers, sizes) = (&self.buffers, self.buffers.context.upload(&page.sizes)?);
        for_each(&buffers.context, buffers.spatial(kernel!("layout/finish/keep_page")), buffers.count, |binder| {
            let binder = buffers.bind(binder).bind("sizes", &sizes).even_when_done();
            binder.param("shrink", page.shrink).param("page_reach", page.reach)
        })
    }

    /// Those to pack, if there are several.
    fn components(&self, readback: &Readback) -> Result<Option<ComponentLabels>> {
        // Only an iteration finds which of them an app's force has placed.
        let are_placed = readback.iterations() == 0 && self.has_own_force.load(Ordering::Relaxed);
        let Some(labels) = self.labels.as_ref().filter(|_| !are_placed) else { return Ok(None) };
        let labels = readback.get(labels)?;
        let mut sizes = vec![0; labels.iter().max().map_or(0, |&last| last as usize + 1)];
        labels.iter().for_each(|&label| sizes[label as usize] += 1);
        Ok((sizes.len() > 1).then_some(ComponentLabels { labels, sizes }))
    }

    pub(crate) fn output(&self, readback: &Readback) -> Result<Layout> {
        let State { centroid, low, high, rms_radius, mean_step, .. } = readback.get(&self.buffers.state)?[0];
        let (iterations, model) = (readback.iterations(), self.model.lock().clone());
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
            origin: Origin::new(&model),
            pivots: self.pivots.as_ref().map(|pivots| pivots.record(readback)).transpose()?,
            prevents_overlap: model.laws.overlap.is_some(),
            components: self.component_count,
        })
    }
}
