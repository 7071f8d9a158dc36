//! Copies a graph to its next version, in one parallel pass over each array that changes.

use std::sync::Arc;

use rayon::prelude::*;

use super::queue::GraphEdits;
use super::resolve::Changes;
use crate::graph::edge_list::EdgeList;
use crate::graph::{Graph, IndexMap, widen};
use crate::memory::zeros;
use crate::{Error, Result};

/// Up to this many removed nodes, comparing each end with them all is quicker than looking it up.
const FEW_NODES: usize = 8;

/// How the nodes, or the edges, move.
struct Moves {
    /// From the old graph.
    map: IndexMap,
    /// From the indices of [`Changes`], which go on past the old graph's.
    from_changes: IndexMap,
    old_removed: Vec<u32>,
}

impl Moves {
    fn new(old_count: usize, added: usize, mut removed: Vec<u32>) -> Self {
        let from_changes = IndexMap::of_edit(old_count + added, &removed, 0);
        let short_lived = removed.drain(removed.partition_point(|&index| (index as usize) < old_count)..).count();
        Self { map: IndexMap::of_edit(old_count, &removed, added - short_lived), from_changes, old_removed: removed }
    }

    /// Those of the `added` that were not removed again.
    fn lasting<'a, T>(&self, added: &'a [T]) -> impl Iterator<Item = &'a T> {
        let indexed = added.iter().zip(self.map.old_count() as u32..);
        indexed.filter(|&(_, index)| self.from_changes.new(index).is_some()).map(|(item, _)| item)
    }
}

impl Graph {
    /// The graph after `edits`. Weights, ids and columns follow their nodes and edges.
    ///
    /// Fails with the error of the first bad edit, such as one with an unknown id or a weight that is not finite.
    pub fn edited(&self, edits: &GraphEdits) -> Result<Self> {
        let (changes, errors) = Changes::resolve(self, edits);
        errors.into_iter().next().map_or_else(|| Ok(self.changed(&changes)), Err)
    }

    /// The graph after all the edits but the bad ones, and the errors of those.
    pub(crate) fn edited_leniently(&self, edits: &GraphEdits) -> (Self, Vec<Error>) {
        let (changes, errors) = Changes::resolve(self, edits);
        (self.changed(&changes), errors)
    }

    fn changed(&self, changes: &Changes) -> Self {
        let removed_nodes = changes.removed_nodes.iter().copied().collect();
        let nodes = Moves::new(self.node_count, changes.added_nodes.len(), removed_nodes);
        let edges = Moves::new(self.edge_count(), changes.added_edges.len(), changes.all_removed_edges());
        let mut next = self.clone();
        next.node_count = nodes.map.new_count();
        // Even a node without edges makes a new list, since `is_same` goes by that.
        if !nodes.map.is_identity() || !edges.map.is_identity() {
            next.edges = EdgeList::new(self.moved_edges(changes, &nodes, &edges));
        }
        next.move_weights(changes, &edges);
        let ids: Vec<_> = nodes.lasting(&changes.added_nodes).map(|&key| Some(key)).collect();
        let entities: Vec<_> = edges.lasting(&changes.added_edges).map(|edge| edge.entity.as_ref()).collect();
        next.node_lineage = self.node_lineage.edited(&nodes.map, &ids);
        next.edge_lineage = self.edge_lineage.edited(&edges.map, &entities);
        next.columns = changes.node_cells.apply(&nodes.map, &nodes.from_changes);
        next.edge_columns = changes.edge_cells.apply(&edges.map, &edges.from_changes);
        if !nodes.map.is_identity() || !changes.node_cells.is_empty() {
            next.labels = Arc::default();
        }
        next
    }

    fn moved_edges(&self, changes: &Changes, nodes: &Moves, edges: &Moves) -> Vec<[u32; 2]> {
        let mut list = zeros::<[u32; 2]>(edges.map.new_count());
        if nodes.old_removed.len() <= FEW_NODES {
            edges.map.carry_into(&self.edges, &mut list, |piece| {
                for &gone in nodes.old_removed.iter().rev() {
                    piece.as_flattened_mut().iter_mut().for_each(|node| *node -= u32::from(*node > gone));
                }
            });
        } else {
            let mut numbers = zeros::<u32>(self.node_count);
            for run in nodes.map.runs() {
                numbers[run.old_range()].iter_mut().zip(run.new..).for_each(|(number, new)| *number = new);
            }
            edges.map.carry_into(&self.edges, &mut list, |piece| {
                piece.as_flattened_mut().iter_mut().for_each(|node| *node = numbers[*node as usize]);
            });
        }
        for (ends, added) in list[edges.map.kept_count()..].iter_mut().zip(edges.lasting(&changes.added_edges)) {
            *ends = added.ends.map(|node| nodes.from_changes.new(node).expect("an edge goes with its ends"));
        }
        list
    }

    /// Replaces the weights, which are still those of the old edges.
    fn move_weights(&mut self, changes: &Changes, edges: &Moves) {
        let is_news = |edge: u32, weight: f64| {
            edge as usize >= edges.map.old_count()
                || self.weights.is_none()
                || self.exact_weight(edge as usize) != weight
        };
        let given: Vec<(usize, f64)> = (changes.weights.iter())
            .filter(|&(&edge, &weight)| is_news(edge, weight))
            .filter_map(|(&edge, &weight)| Some((edges.from_changes.new(edge)? as usize, weight)))
            .collect();
        if given.is_empty() && (self.weights.is_none() || edges.map.is_identity()) {
            return;
        }
        let mut weights = match &self.weights {
            Some(old) => edges.map.carry(old, 1.0),
            None => vec![1.0; edges.map.new_count()],
        };
        let loses_digits = |weight: f64| f64::from(weight as f32) != weight && widen(weight as f32) != weight;
        let mut exact = match &self.exact_weights {
            Some(old) => Some(edges.map.carry(old, 1.0)),
            None => (given.iter().any(|&(_, weight)| loses_digits(weight)))
                .then(|| weights.par_iter().map(|&weight| widen(weight)).collect()),
        };
        for (edge, weight) in given {
            weights[edge] = weight as f32;
            exact.iter_mut().for_each(|exact| exact[edge] = weight);
        }
        (self.weights, self.exact_weights) = (Some(Arc::new(weights)), exact.map(Arc::new));
    }
}
