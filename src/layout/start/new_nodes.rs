//! Where the nodes that a layout gains start: beside their neighbours, and on the rim if none of those has a place. The
//! host looks only at their own edges, and the device, which has the positions, places them in one dispatch.

use std::collections::VecDeque;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::resume::Change;
use crate::Result;
use crate::gpu::{Recording, kernel};
use crate::graph::Random;
use crate::layout::buffers::LayoutBuffers;
use crate::layout::models::Model;
use crate::layout::point::random_offset;
use crate::ops::for_each;

/// A node starts at the mean of at most this many neighbours.
const MOST_NEIGHBORS: usize = 64;
/// How far a node hangs outwards from its only neighbour, in edges.
const OUTWARDS: f32 = 0.7;

/// `NewNode` of `layout/start/handover/place.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(in crate::layout) struct NewNode {
    pub offset: Vec3,
    pub outwards: f32,
    pub node: u32,
    pub root: u32,
    pub first: u32,
    pub end: u32,
}

/// The work that writes their published positions, once the others have theirs.
pub(super) fn place(buffers: &LayoutBuffers, model: &Model, change: &Change) -> Result<Recording> {
    let (new_nodes, neighbors) = hang(change, model);
    if new_nodes.is_empty() {
        return Ok(Recording::default());
    }
    let (context, kernel) = (&buffers.context, buffers.spatial(kernel!("layout/start/handover/place", "lib/hash")));
    let (new_nodes, neighbors) = (context.upload(&new_nodes)?, context.upload(&neighbors)?);
    let place = for_each(context, kernel, new_nodes.len(), |binder| {
        (buffers.bind(binder).adjustable(&buffers.parameters))
            .bind("new_nodes", &new_nodes)
            .bind("neighbors", &neighbors)
            .param("nodes", buffers.count as u32)
    })?;
    Ok(place.into())
}

/// Hangs each new node from its old neighbours, or else from the new one through which a search first reaches it.
fn hang(change: &Change, model: &Model) -> (Vec<NewNode>, Vec<u32>) {
    let added: Vec<u32> = change.nodes.added().collect();
    let (mut old_neighbors, mut new_neighbors) = (vec![Vec::new(); added.len()], vec![Vec::new(); added.len()]);
    for [node, other] in change.edges_of_new.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
        match [node, other].map(|node| added.binary_search(&node).ok()) {
            [Some(node), Some(other)] => new_neighbors[node].push(other),
            [Some(node), None] => old_neighbors[node].push(other),
            [None, _] => {}
        }
    }
    let mut random = Random::new(model.settings.seed ^ ((change.nodes.new_count() as u64) << 32));
    let mut offset = || random_offset(&mut random, model.dim()).as_vec3();
    let (mut hung, mut neighbors, mut queue) = (vec![None; added.len()], Vec::new(), VecDeque::new());
    for (index, old) in old_neighbors.iter().enumerate().filter(|(_, old)| !old.is_empty()) {
        let first = neighbors.len() as u32;
        neighbors.extend(old.iter().step_by(old.len().div_ceil(MOST_NEIGHBORS)));
        let (node, end, outwards) = (added[index], neighbors.len() as u32, if old.len() == 1 { OUTWARDS } else { 0.0 });
        hung[index] = Some(NewNode { offset: offset(), outwards, node, root: node, first, end });
        queue.push_back(index);
    }
    for next in 0..=added.len() {
        while let Some(parent) = queue.pop_front() {
            let from = hung[parent].unwrap_or_default();
            for &child in &new_neighbors[parent] {
                hung[child].get_or_insert_with(|| {
                    queue.push_back(child);
                    let (offset, outwards) = (from.offset + offset(), from.outwards + OUTWARDS);
                    NewNode { offset, outwards, node: added[child], ..from }
                });
            }
        }
        if let Some(unreached @ None) = hung.get_mut(next) {
            *unreached = Some(NewNode { offset: offset(), node: added[next], root: added[next], ..NewNode::default() });
            queue.push_back(next);
        }
    }
    (hung.into_iter().flatten().collect(), neighbors)
}
