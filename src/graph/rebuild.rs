//! New graphs from the parts of an old one, with weights and columns following their nodes and edges.

use std::sync::Arc;

use rayon::prelude::*;

use super::edge_list::EdgeList;
use super::lineage::Lineage;
use super::{Graph, Ids};
use crate::memory::tabulate;

impl Graph {
    /// The graph of these edges, in this order. An edge may be named twice.
    pub(crate) fn select_edges(&self, edges: &[u32]) -> Self {
        fn pick<T: Copy + Send + Sync>(values: &[T], rows: &[u32]) -> Vec<T> {
            tabulate(rows.len(), |at| values[rows[at] as usize])
        }
        Self {
            edges: EdgeList::new(pick(&self.edges, edges)),
            weights: self.weights.as_ref().map(|weights| Arc::new(pick(weights, edges))),
            exact_weights: self.exact_weights.as_ref().map(|weights| Arc::new(pick(weights, edges))),
            edge_columns: self.edge_columns.select(edges),
            edge_lineage: self.edge_lineage.select(edges).unwrap_or_else(|| Lineage::first(edges.len())),
            ..self.clone()
        }
    }

    /// Adds, for each of these edges, a copy that points the other way.
    pub(crate) fn with_return_edges(&self, edges: &[u32]) -> Self {
        let all: Vec<u32> = (0..self.edge_count() as u32).chain(edges.iter().copied()).collect();
        let mut graph = self.select_edges(&all);
        graph.edges.ends_mut()[self.edge_count()..].iter_mut().for_each(|edge| edge.reverse());
        graph
    }

    /// The nodes that pass `keep`, in their old order, and the edges between them.
    pub(crate) fn induced(&self, keep: &[bool]) -> Self {
        let nodes: Vec<u32> = (0..self.node_count as u32).filter(|&node| keep[node as usize]).collect();
        let edges = self.edges_where(|edge| self.edges[edge].iter().all(|&node| keep[node as usize]));
        let graph = self.select_edges(&edges);
        match self.node_lineage.select(&nodes) {
            Some(node_lineage) => Self { node_lineage, ..graph.moved_nodes(&nodes) },
            None => graph.renumbered(&nodes, self.ids.select(&nodes)),
        }
    }

    pub(super) fn edges_where(&self, keep: impl Fn(usize) -> bool + Sync) -> Vec<u32> {
        (0..self.edge_count() as u32).into_par_iter().filter(|&edge| keep(edge as usize)).collect()
    }

    /// Node `i` of the result is node `origins[i]` of this graph, or a new one if that is past the end. Every node
    /// that has an edge must be among the origins.
    pub(crate) fn renumbered(self, origins: &[u32], ids: Ids) -> Self {
        self.moved_nodes(origins).with_id_store(ids)
    }

    /// As [`renumbered`](Self::renumbered), but the caller sees to the ids.
    fn moved_nodes(mut self, origins: &[u32]) -> Self {
        let mut numbers = vec![0; self.node_count];
        for (number, &origin) in origins.iter().enumerate() {
            if let Some(slot) = numbers.get_mut(origin as usize) {
                *slot = number as u32;
            }
        }
        let ends = self.edges.ends_mut().as_flattened_mut();
        ends.par_iter_mut().for_each(|node| *node = numbers[*node as usize]);
        Self { node_count: origins.len(), labels: Arc::default(), columns: self.columns.select(origins), ..self }
    }
}
