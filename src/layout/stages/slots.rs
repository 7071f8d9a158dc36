//! Which node is in which slot: by degree tier, and within a tier along the curve, so that a row's neighbours are
//! near each other in memory.

use super::arcs::Arcs;
use super::inputs::StageInputs;
use crate::Result;
use crate::gpu::{Binder, Buffer, Dispatch, Kernel, Recording, kernel};
use crate::graph::TIER_MIN_DEGREE;
use crate::layout::buffers::{LayoutBuffers, stride};
use crate::ops::RadixSort;

/// Fills the slots from node order. `order` lists the nodes, or they keep their own numbers.
pub(in crate::layout) fn load(arcs: &Arcs, order: Option<&Buffer<u32>>) -> Result<Recording> {
    let StageInputs { buffers, level, .. } = arcs.inputs;
    let assign = (buffers.dispatch(&kernel!("layout/stages/slots/assign").constant("ORDERED", order.is_some())))
        .bind_some("order", order)
        .bind("offsets", level.rows.offsets())
        .bind("row_start", &arcs.row_start);
    let mut recording = Recording::from(assign.threads(buffers.count)?);
    let values = [
        (&buffers.published, &buffers.position, buffers.dim),
        // Between iterations `force` is free, so it holds `previous` in node order.
        (&buffers.force, &buffers.previous, buffers.dim),
        (&buffers.mass_by_node, &buffers.mass, 1),
    ];
    let radii = buffers.radius_by_node.iter().zip(&buffers.radius).map(|(by_node, by_slot)| (by_node, by_slot, 1));
    for (by_node, by_slot, width) in values.into_iter().chain(radii) {
        recording.push(permute(buffers, true, by_node, by_slot, width).threads(buffers.count)?);
    }
    recording.append(&arcs.copy()?);
    Ok(recording)
}

/// Writes the positions in node order.
pub(crate) fn publish(buffers: &LayoutBuffers) -> Result<Dispatch> {
    permute(buffers, false, &buffers.published, &buffers.position, buffers.dim).even_when_done().threads(buffers.count)
}

/// Sets the positions from some in node order, also after the end.
pub(crate) fn place(buffers: &LayoutBuffers, positions: &Buffer<f32>) -> Result<Dispatch> {
    permute(buffers, true, positions, &buffers.position, buffers.dim).even_when_done().threads(buffers.count)
}

/// As [`load`], with slots for where the nodes are. `sorting` runs `sort`.
pub(super) fn load_by_place(arcs: &Arcs, sort: &RadixSort, sorting: &Recording) -> Result<Recording> {
    let inputs @ StageInputs { buffers, level, .. } = arcs.inputs;
    let keys = inputs
        .dispatch(&curve_key(buffers, true).constant("CHOSEN", false))
        .bind("offsets", level.rows.offsets())
        .bind("keys", sort.keys());
    let mut recording = Recording::from(keys.threads(buffers.count)?);
    recording.append(sorting);
    recording.append(&load(arcs, Some(sort.sorted_values()))?);
    Ok(recording)
}

/// Gives the nodes new slots, by the work of [`load_by_place`].
pub(super) fn renumber(buffers: &LayoutBuffers, load_by_place: &Recording) -> Result<Recording> {
    let mut recording = Recording::from(publish(buffers)?);
    recording.push(permute(buffers, false, &buffers.force, &buffers.previous, buffers.dim).threads(buffers.count)?);
    recording.append(load_by_place);
    Ok(recording)
}

pub(super) fn curve_key(buffers: &LayoutBuffers, by_node: bool) -> Kernel {
    let [huge, large, medium, _] = TIER_MIN_DEGREE;
    let kernel = buffers.spatial(kernel!("layout/stages/curve_key")).constant("BY_NODE", by_node);
    kernel.constant("HUGE_DEGREE", huge).constant("LARGE_DEGREE", large).constant("MEDIUM_DEGREE", medium)
}

fn permute<'a>(
    buffers: &'a LayoutBuffers,
    to_slots: bool,
    by_node: &Buffer<f32>,
    by_slot: &Buffer<f32>,
    width: usize,
) -> Binder<'a> {
    (buffers.dispatch(&kernel!("layout/stages/slots/permute").constant("TO_SLOTS", to_slots)))
        .bind("by_node", by_node)
        .bind("by_slot", by_slot)
        .param("width", width as u32)
        .param("slot_stride", stride(width) as u32)
}
