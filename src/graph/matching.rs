//! Finding the nodes and edges of one graph in another.

use std::sync::Arc;

use bytemuck::cast_slice;
use rayon::prelude::*;

use super::index_map::{IndexMap, IndexRun};
use super::{Graph, Ids};

impl Graph {
    /// Whether [edits](Self::edited) lead from one to the other, or from a third graph to both. Then
    /// [`nodes_from`](Self::nodes_from) and [`edges_from`](Self::edges_from) cost time only for what was edited.
    pub fn shares_lineage(&self, other: &Self) -> bool {
        self.node_lineage.is_related(&other.node_lineage) && self.edge_lineage.is_related(&other.edge_lineage)
    }

    /// The index that each node has in `old`.
    ///
    /// Within a [lineage](Self::shares_lineage), a node that was removed and added again is a new one. Other graphs
    /// are matched by id.
    pub fn nodes_from(&self, old: &Self) -> IndexMap {
        if self.node_lineage.is_related(&old.node_lineage) {
            return self.node_lineage.map_from(&old.node_lineage);
        }
        if self.is_numbered_like(old) {
            let shared = IndexRun { new: 0, old: 0, len: self.node_count.min(old.node_count) as u32 };
            return IndexMap::of_runs([shared], old.node_count, self.node_count);
        }
        let origins: Vec<_> =
            (0..self.node_count as u32).into_par_iter().map(|node| self.same_node(node, old)).collect();
        IndexMap::of_origins(&origins, old.node_count)
    }

    /// The index that each edge has in `old`.
    ///
    /// Graphs of different [lineages](Self::shares_lineage) are matched by the ids of the ends, and parallel edges in
    /// their order.
    pub fn edges_from(&self, old: &Self) -> IndexMap {
        if self.shares_lineage(old) {
            return self.edge_lineage.map_from(&old.edge_lineage);
        }
        let (nodes, ordered) = (self.nodes_from(old), self.directed && old.directed);
        let by_ends = |graph: &Self, in_old: &(dyn Fn(u32) -> Option<u32> + Sync)| {
            let keyed = graph.edges.par_iter().enumerate().filter_map(|(edge, &[source, target])| {
                let [a, b] = [in_old(source)?, in_old(target)?];
                Some((if ordered { [a, b] } else { [a.min(b), a.max(b)] }, edge as u32))
            });
            let mut keyed: Vec<_> = keyed.collect();
            keyed.par_sort_unstable();
            keyed
        };
        let mut theirs = by_ends(old, &Some).into_iter().peekable();
        let mut origins = vec![None; self.edge_count()];
        for (ends, edge) in by_ends(self, &|node| nodes.old(node)) {
            while theirs.next_if(|(other, _)| *other < ends).is_some() {}
            origins[edge as usize] = theirs.next_if(|(other, _)| *other == ends).map(|(_, edge)| edge);
        }
        IndexMap::of_origins(&origins, old.edge_count())
    }

    /// The edges that `edges` keeps from `old` and that have another weight there, in rising order.
    pub(crate) fn reweighted_edges(&self, old: &Self, edges: &IndexMap) -> Vec<u32> {
        const EDGES_PER_TASK: usize = 1 << 16;
        let search = |first: usize| {
            let runs = edges.runs_in(first..self.edge_count().min(first + EDGES_PER_TASK));
            let differs = |run: &IndexRun| match (self.weights(), old.weights()) {
                (Some(ours), Some(theirs)) => {
                    cast_slice::<_, u8>(&ours[run.new_range()]) != cast_slice::<_, u8>(&theirs[run.old_range()])
                }
                (ours, theirs) => ours.is_some() || theirs.is_some(),
            };
            let pairs = runs.filter(differs).flat_map(|run| run.new_range().zip(run.old_range()));
            let changed = pairs.filter(|&(new, was)| self.weight(new).to_bits() != old.weight(was).to_bits());
            changed.map(|(new, _)| new as u32).collect::<Vec<_>>()
        };
        (0..self.edge_count()).into_par_iter().step_by(EDGES_PER_TASK).flat_map_iter(search).collect()
    }

    /// The node of `other` that is this graph's `node`, as [`nodes_from`](Self::nodes_from) matches them.
    pub(crate) fn same_node(&self, node: u32, other: &Self) -> Option<u32> {
        let serial = self.node_lineage.serial(node)?;
        if self.node_lineage.is_related(&other.node_lineage) {
            return other.node_lineage.index_of_serial(serial);
        }
        let is_in_other = (node as usize) < other.node_count;
        if self.is_numbered_like(other) {
            return is_in_other.then_some(node);
        }
        let id = self.id(node);
        // Most changes keep the numbering, and then no id has to be looked up.
        if is_in_other && other.id(node) == id { Some(node) } else { other.index_of(&id) }
    }

    /// Whether each index is known to have the same id in both, without reading any.
    fn is_numbered_like(&self, other: &Self) -> bool {
        let is_counted_alike =
            matches!((&*self.ids, &*other.ids), (Ids::Counted { first: a }, Ids::Counted { first: b }) if a == b);
        (is_counted_alike || Arc::ptr_eq(&self.ids, &other.ids))
            && self.node_lineage.is_first()
            && other.node_lineage.is_first()
    }
}
