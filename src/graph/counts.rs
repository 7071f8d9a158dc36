//! Degrees, loops, repeated edges and other totals over the edges, in parallel and with no atomics.

use std::ops::Range;

use bytemuck::Pod;
use rayon::prelude::*;

use super::{Csr, Graph};
use crate::memory::{tabulate, task_ranges, zeros};

const MOST_TASKS: usize = 16;
const MIN_EDGES_PER_TASK: usize = 1 << 16;

impl Graph {
    /// The number of edge ends at each node: in plus out, so a loop counts twice.
    pub fn degrees(&self) -> Vec<u32> {
        let count = |degrees: &mut [u32], _, ends: [usize; 2]| {
            ends.into_iter().for_each(|node| degrees[node] = degrees[node].saturating_add(1));
        };
        self.tally(count, u32::saturating_add)
    }

    /// The same, which it then keeps.
    pub(crate) fn kept_degrees(&self) -> &[u32] {
        self.edges.degrees(|| self.degrees())
    }

    /// Where each node's edges start and where the last ones end, if they come in the order of their sources. Those of
    /// matrices and of many published lists do.
    pub(crate) fn source_offsets(&self) -> Option<&[u32]> {
        self.edges.source_offsets(self.node_count)
    }

    /// The number of edges from a node to itself.
    pub(crate) fn self_loop_count(&self) -> usize {
        self.edges.par_iter().filter(|[source, target]| source == target).count()
    }

    /// The number of edges that repeat an earlier one. In an undirected graph the order of the ends does not matter.
    pub(crate) fn duplicate_edge_count(&self) -> usize {
        self.repeats_by_node().par_iter().map(|&repeats| repeats as usize).sum()
    }

    /// The same for each node as their source, or if undirected as their smaller end. It may be empty if all are 0.
    pub(crate) fn repeats_by_node(&self) -> Vec<u32> {
        let key = |&[source, target]: &[u32; 2]| match self.directed {
            true => [source, target],
            false => [source.min(target), source.max(target)],
        };
        let rises = |range: Range<usize>| {
            self.edges[range.start.saturating_sub(1)..range.end].is_sorted_by(|a, b| key(a) < key(b))
        };
        // Matrices and many published lists are in order.
        if task_ranges(self.edge_count()).all(rises) {
            return Vec::new();
        }
        let mut rows = Csr::of_pairs(self.node_count, &self.edges, self.directed);
        let distinct = rows.deduplicate_rows();
        tabulate(self.node_count, |node| rows.row(node).len() as u32 - distinct[node])
    }

    /// Calls `count(totals, edge, ends)` for each edge. Each task has totals of its own, which `add` then joins.
    ///
    /// The split depends on the graph alone, so a sum of floats does not depend on the number of threads.
    pub(crate) fn tally<T: Pod + Send + Sync>(
        &self,
        count: impl Fn(&mut [T], usize, [usize; 2]) + Sync,
        add: impl Fn(T, T) -> T + Sync,
    ) -> Vec<T> {
        // All tasks' totals take at most half the memory of the edges.
        let tasks =
            (self.edge_count() / (size_of::<T>() * self.node_count / 4).max(MIN_EDGES_PER_TASK)).clamp(1, MOST_TASKS);
        let size = self.edge_count().div_ceil(tasks).max(1);
        let count_part = |(task, edges): (usize, &[[u32; 2]])| {
            let mut totals = zeros(self.node_count);
            for (edge, &[source, target]) in (task * size..).zip(edges) {
                count(&mut totals, edge, [source as usize, target as usize]);
            }
            totals
        };
        let mut parts: Vec<_> = self.edges.par_chunks(size).enumerate().map(count_part).collect();
        let mut totals = parts.pop().unwrap_or_else(|| zeros(self.node_count));
        for part in &parts {
            let pairs = (&mut totals, part).into_par_iter().with_min_len(1 << 16);
            pairs.for_each(|(total, &more)| *total = add(*total, more));
        }
        totals
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::ITEMS_PER_TASK;

    #[test]
    fn only_rising_sources_have_offsets() {
        let offsets = |nodes, sources: &[u32]| {
            let graph = Graph::directed(nodes, sources.iter().map(|&source| (source, 0))).unwrap();
            graph.source_offsets().map(<[u32]>::to_vec)
        };
        assert_eq!(offsets(0, &[]), Some(vec![0]));
        assert_eq!(offsets(6, &[1, 1, 3, 4]), Some(vec![0, 0, 2, 2, 3, 4, 4]));
        assert_eq!(offsets(6, &[1, 3, 1]), None);

        let task = ITEMS_PER_TASK as u32;
        let mut sources = vec![1; 2 * ITEMS_PER_TASK + 1];
        sources[2 * ITEMS_PER_TASK] = 2;
        assert_eq!(offsets(3, &sources), Some(vec![0, 0, 2 * task, 2 * task + 1]));
        sources[2 * ITEMS_PER_TASK] = 0;
        assert_eq!(offsets(3, &sources), None);
    }

    #[test]
    fn a_graph_made_from_another_has_offsets_and_degrees_of_its_own() {
        let graph = Graph::directed(3, [(0, 2), (1, 2)]).unwrap();
        assert_eq!(graph.source_offsets(), Some(&[0, 1, 2, 2][..]));
        assert_eq!(graph.kept_degrees(), [1, 1, 2]);
        assert_eq!(graph.induced(&[false, true, true]).kept_degrees(), [1, 1]);
        assert_eq!(graph.induced(&[false, true, true]).source_offsets(), Some(&[0, 1, 1][..]));
        assert_eq!(
            graph.clone().renumbered(&[1, 0, 2], crate::graph::Ids::Counted { first: 0 }).source_offsets(),
            None
        );
    }

    #[test]
    fn every_edge_counts_once_across_tasks() {
        for edges in [0, 5, 3 * MIN_EDGES_PER_TASK + 1] {
            let graph = Graph::directed(7, (0..edges as u32).map(|edge| (edge % 7, 0))).unwrap();
            let sums = graph.tally(|sums, edge, [source, _]| sums[source] += edge, |a: usize, b| a + b);
            assert_eq!(sums, (0..7).map(|node| (node..edges).step_by(7).sum()).collect::<Vec<usize>>());
        }
    }
}
