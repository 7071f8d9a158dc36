//! The list of styled edges. The host knows their ends, and the device finds their arcs.

use bevy::prelude::Entity;
use hashbrown::HashMap;

use super::work::{Work, packed};
use crate::gpu::Buffer;
use crate::graph::{IndexMap, NodeId};
use crate::render::kernels::LANES;
use crate::render::style::EdgeStyle;
use crate::{Graph, Result};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::render::draw) enum EdgeKey {
    Entity(Entity),
    /// All edges between these two.
    Between([NodeId; 2]),
}

pub(in crate::render::draw) enum EdgeChange {
    Set(EdgeStyle),
    Remove,
    /// Its entity is gone, so it is hidden for as long as the drawn graph has it.
    Retire,
}

/// What a key stands for in the drawn graph.
#[derive(Clone, Copy)]
enum Place {
    Edge(u32),
    Between([u32; 2]),
}

struct Entry {
    key: EdgeKey,
    style: EdgeStyle,
    place: Option<Place>,
    is_retired: bool,
}

/// `StyledEdge` and `FoundArcs` of `render/listed_edge.wgsl`, with room for more than `count`.
#[derive(Clone)]
pub(in crate::render::draw) struct EdgeList {
    pub edges: Buffer<[u32; 6]>,
    pub found: Buffer<[u32; 5]>,
    pub count: usize,
}

#[derive(Default)]
pub(super) struct EdgeTable {
    entries: Vec<Entry>,
    slots: HashMap<EdgeKey, usize>,
    /// The slots that differ from the device's.
    changed: Vec<usize>,
    /// Whether more than colours and widths have changed, so that the arcs must be marked again.
    pub needs_marking: bool,
    pub list: Option<EdgeList>,
}

impl EdgeKey {
    fn place_in(&self, graph: &Graph) -> Option<Place> {
        match self {
            Self::Entity(entity) => graph.edge_of(*entity).map(Place::Edge),
            Self::Between([from, to]) => Some(Place::Between([graph.node_of(from)?, graph.node_of(to)?])),
        }
    }
}

impl EdgeTable {
    /// Follows the edges into another graph of the same lineage.
    pub(super) fn carry(&mut self, old: &Graph, graph: &Graph, nodes: &IndexMap) {
        if self.entries.is_empty() {
            return;
        }
        let edges = graph.edges_from(old);
        for slot in (0..self.entries.len()).rev() {
            let Entry { key, place, is_retired, .. } = &mut self.entries[slot];
            let carried = place.and_then(|place| match place {
                Place::Edge(edge) => edges.new(edge).map(Place::Edge),
                Place::Between([from, to]) => Some(Place::Between([nodes.new(from)?, nodes.new(to)?])),
            });
            *place = carried.or_else(|| key.place_in(graph));
            if place.is_none() && *is_retired {
                self.remove(slot);
            }
        }
        (self.list, self.needs_marking) = (None, true);
    }

    pub(super) fn apply(&mut self, key: EdgeKey, change: EdgeChange, graph: &Graph) {
        match (self.slots.get(&key).copied(), change) {
            (Some(slot), EdgeChange::Set(style)) => {
                self.needs_marking |= std::mem::replace(&mut self.entries[slot].style, style).hidden != style.hidden;
                self.changed.push(slot);
            }
            (None, EdgeChange::Set(style)) => {
                self.changed.push(self.entries.len());
                self.slots.insert(key.clone(), self.entries.len());
                self.entries.push(Entry { place: key.place_in(graph), key, style, is_retired: false });
                self.needs_marking = true;
            }
            (_, EdgeChange::Retire) => {
                self.apply(key.clone(), EdgeChange::Set(EdgeStyle::default().hidden(true)), graph);
                self.entries[self.slots[&key]].is_retired = true;
            }
            (Some(slot), EdgeChange::Remove) => self.remove(slot),
            (None, EdgeChange::Remove) => {}
        }
    }

    fn remove(&mut self, slot: usize) {
        self.slots.remove(&self.entries.swap_remove(slot).key);
        self.slots.extend(self.entries.get(slot).map(|moved| (moved.key.clone(), slot)));
        self.changed.push(slot);
        self.needs_marking = true;
    }

    /// Brings `list` up to date.
    pub(super) fn upload(&mut self, work: &mut Work) -> Result<()> {
        let (context, positions, count) = (&work.resources.context, &work.resources.positions, self.entries.len());
        let encoded = |entry: &Entry| entry.encoded(&positions.graph, positions.rows.is_weighted());
        let mut changed = std::mem::take(&mut self.changed);
        self.list = match self.list.take() {
            _ if count == 0 => None,
            Some(list) if count <= list.edges.len() => {
                changed.sort_unstable();
                changed.dedup();
                let changes =
                    changed.into_iter().filter_map(|slot| Some((slot as u32, encoded(self.entries.get(slot)?))));
                work.scatter(changes, &list.edges)?;
                Some(EdgeList { count, ..list })
            }
            _ => {
                let mut edges: Vec<_> = self.entries.iter().map(encoded).collect();
                edges.resize((count + count / 4).next_multiple_of(64), [0; 6]);
                Some(EdgeList { edges: context.upload(&edges)?, found: context.zeroed(edges.len())?, count })
            }
        };
        Ok(())
    }
}

impl EdgeList {
    /// Finds the arcs of all its edges, and sets their bits in `marks`, which are clear.
    pub(super) fn mark_arcs(&self, work: &mut Work, marks: &Buffer<u32>) -> Result<()> {
        work.encoder.clear_buffer(self.found.raw(), 0, None);
        let resources = work.resources;
        for window in resources.positions.rows.windows() {
            for (kernel, threads) in resources.kernels.find_arcs.iter().zip([LANES as usize, 1]) {
                let binder = work.on_arcs(kernel, window).bind("styled_edges", &self.edges).bind("found", &self.found);
                work.each(binder.bind("marks", marks), 2 * threads * self.count)?;
            }
        }
        Ok(())
    }
}

impl Entry {
    fn encoded(&self, graph: &Graph, is_weighted: bool) -> [u32; 6] {
        let ([from, to], weight, is_pair) = match self.place {
            None => return [0; 6],
            Some(Place::Between(ends)) => (ends, None, true),
            Some(Place::Edge(edge)) => {
                let weights = graph.weights().filter(|_| is_weighted);
                (graph.edges()[edge as usize], weights.map(|weights| weights[edge as usize]), false)
            }
        };
        let EdgeStyle { color, width, hidden } = self.style;
        let flags = [true, color.is_some(), width.is_some(), hidden, is_pair, is_pair && !graph.is_directed()];
        let flags = flags.into_iter().rev().fold(0, |bits, is_set| bits << 1 | u32::from(is_set));
        [from, to, color.map_or(0, packed), width.unwrap_or(0.0).to_bits(), weight.unwrap_or(1.0).to_bits(), flags]
    }
}
