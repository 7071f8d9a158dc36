//! Which node is in which slot: by degree tier, and within a tier along the curve, so that a row's neighbours are
//! near each other in memory.

use crate::Result;
use crate::gpu::{Binder, Buffer, Dispatch, Kernel, Recording, kernel};
use crate::graph::TIER_MIN_DEGREE;
use crate::layout::nodes::{Nodes, stride};
use crate::layout::stages::attraction::Arcs;
use crate::ops::{RadixSort, SparseRows};

/// Renumbering costs about as much as an iteration. Neighbours gather early on, and drift slowly after that. The
/// iterations are fixed, so that the order of every sum is too.
fn is_due(iteration: u32) -> bool {
    matches!(iteration, 8 | 24) || (iteration > 0 && iteration.is_multiple_of(64))
}

/// Fills the slots from node order. `order` lists the nodes, or they keep their own numbers.
pub(crate) fn load(nodes: &Nodes, rows: &SparseRows, arcs: &Arcs, order: Option<&Buffer<u32>>) -> Result<Recording> {
    let assign = (nodes.dispatch(&kernel!("layout/assign_slots").constant("ORDERED", order.is_some())))
        .bind_some("order", order)
        .bind("offsets", rows.offsets())
        .bind("row_start", &arcs.row_start);
    let mut recording = Recording::from(assign.threads(nodes.count)?);
    // Between iterations `force` is free, so it holds `previous` in node order.
    let vectors = [(&nodes.published, &nodes.position), (&nodes.force, &nodes.previous)];
    let scalars = [&nodes.mass].into_iter().chain(&nodes.radius).map(|values| (&values.by_node, &values.by_slot, 1));
    for (by_node, by_slot, width) in
        vectors.map(|(by_node, by_slot)| (by_node, by_slot, nodes.dim)).into_iter().chain(scalars)
    {
        recording.push(permute(nodes, true, by_node, by_slot, width).threads(nodes.count)?);
    }
    recording.append(&arcs.copy()?);
    Ok(recording)
}

/// Writes the positions in node order.
pub(crate) fn publish(nodes: &Nodes) -> Result<Dispatch> {
    permute(nodes, false, &nodes.published, &nodes.position, nodes.dim).even_when_done().threads(nodes.count)
}

/// Sets the positions from some in node order, also after the end.
pub(crate) fn place(nodes: &Nodes, positions: &Buffer<f32>) -> Result<Dispatch> {
    permute(nodes, true, positions, &nodes.position, nodes.dim).even_when_done().threads(nodes.count)
}

pub(crate) fn renumber(
    nodes: &Nodes,
    rows: &SparseRows,
    arcs: &Arcs,
    sort: &RadixSort,
    sorting: &Recording,
) -> Result<Recording> {
    let park_previous = permute(nodes, false, &nodes.force, &nodes.previous, nodes.dim).threads(nodes.count)?;
    let keys = nodes.dispatch(&curve_key(nodes, true)).bind("offsets", rows.offsets()).bind("keys", sort.keys());
    let mut recording: Recording = [publish(nodes)?, park_previous, keys.threads(nodes.count)?].into_iter().collect();
    recording.append(sorting);
    recording.append(&load(nodes, rows, arcs, Some(sort.sorted_values()))?);
    Ok(recording.stage("renumber").only_when(is_due))
}

pub(crate) fn curve_key(nodes: &Nodes, by_node: bool) -> Kernel {
    let [huge, large, medium, _] = TIER_MIN_DEGREE;
    let kernel = nodes.spatial(kernel!("layout/curve_key")).constant("BY_NODE", by_node);
    kernel.constant("HUGE_DEGREE", huge).constant("LARGE_DEGREE", large).constant("MEDIUM_DEGREE", medium)
}

fn permute<'a>(
    nodes: &'a Nodes,
    to_slots: bool,
    by_node: &Buffer<f32>,
    by_slot: &Buffer<f32>,
    width: usize,
) -> Binder<'a> {
    (nodes.dispatch(&kernel!("layout/permute").constant("TO_SLOTS", to_slots)))
        .bind("by_node", by_node)
        .bind("by_slot", by_slot)
        .param("width", width as u32)
        .param("slot_stride", stride(width) as u32)
}
