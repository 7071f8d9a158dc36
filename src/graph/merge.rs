//! Making several edges between two nodes one.

use std::ops::Range;

use rayon::prelude::*;

use super::{Csr, Graph, WeightKind, round_to_digits};
use crate::Result;
use crate::memory::{concat, tabulate, task_ranges};

/// The edges between two nodes, in order: those from the smaller node, and those from the larger.
type ParallelEdges<'e> = [&'e [u32]; 2];

impl Graph {
    /// The graph without direction, in which an edge and its reverse are one edge.
    ///
    /// If every edge has a reverse of the same weight, each was listed twice and one is kept. Otherwise strengths add,
    /// and the shorter length counts. Loops and repeats in one direction stay. Fails if a sum is too large.
    ///
    /// ```
    /// use springfield::Graph;
    ///
    /// let mail = Graph::directed(3, [(0, 1), (1, 0), (1, 2)])?.with_weights(vec![2.0, 3.0, 1.0])?;
    /// assert_eq!(mail.to_undirected()?.weights(), Some(&[5.0, 1.0][..]));
    /// # Ok::<(), springfield::Error>(())
    /// ```
    pub fn to_undirected(&self) -> Result<Self> {
        match self.directed {
            true => Ok(self.join_reverse_edges(|_| true)?.0),
            false => Ok(self.clone()),
        }
    }

    /// The graph with repeated edges made one: strengths add, and the shortest length counts. An unweighted graph stays
    /// so. The columns are those of the first edge, or of the shortest. Fails if a sum is too large.
    pub fn merge_edges(&self) -> Result<Self> {
        let pairs = Csr::of_pair_indices(self.node_count, &self.edges, |_| true);
        let joins = self.for_parallel_edges(&pairs, |[forward, backward], joins| {
            let first = |edges: &[u32]| edges.first().copied().unwrap_or(u32::MAX);
            for edges in [forward, backward] {
                let head = if self.directed { first(edges) } else { first(forward).min(first(backward)) };
                joins.extend(edges.iter().filter(|&&edge| edge != head).map(|&edge| [head, edge]));
            }
        });
        self.joined(&joins, true)
    }

    /// As [`to_undirected`](Self::to_undirected), taking the edges to be directed as listed. Also says whether
    /// every edge had a reverse of the same weight, so that no weights were combined. It looks only at the edges whose
    /// smaller end `may_repeat`.
    pub(crate) fn join_reverse_edges(
        &self,
        may_repeat: impl Fn(u32) -> bool + Copy + Send + Sync,
    ) -> Result<(Self, bool)> {
        let pairs = Csr::of_pair_indices(self.node_count, &self.edges, may_repeat);
        let join = |(&a, &b): (&u32, &u32)| [a.min(b), a.max(b)];
        let joins =
            self.for_parallel_edges(&pairs, |[forward, back], joins| joins.extend(forward.iter().zip(back).map(join)));
        let loops = self.self_loop_count();
        let takes_all = |joins: &[[u32; 2]]| !joins.is_empty() && 2 * joins.len() + loops == self.edge_count();
        let add_equal_weights = |group: ParallelEdges, joins: &mut Vec<[u32; 2]>| {
            let weight = |edge: u32| self.exact_weight(edge as usize);
            let mut add = |[forward, backward]: ParallelEdges| {
                joins.extend(forward.iter().zip(backward).map(join).filter(|&[a, b]| weight(a) == weight(b)));
            };
            if group.iter().any(|edges| edges.len() <= 1) {
                return add(group);
            }
            let mut sorted = group.map(<[u32]>::to_vec);
            sorted.iter_mut().for_each(|edges| edges.sort_by(|&a, &b| weight(a).total_cmp(&weight(b))));
            add([&sorted[0], &sorted[1]]);
        };
        let mirrors =
            (takes_all(&joins) && self.weights.is_some()).then(|| self.for_parallel_edges(&pairs, add_equal_weights));
        let was_mirrored = takes_all(mirrors.as_ref().unwrap_or(&joins));
        let joins = mirrors.filter(|_| was_mirrored).unwrap_or(joins);
        Ok((Self { directed: false, ..self.joined(&joins, !was_mirrored)? }, was_mirrored))
    }

    /// Gathers the `[earlier edge, later edge]` that `join` adds for each two nodes with more than one edge.
    fn for_parallel_edges(
        &self,
        pairs: &Csr,
        join: impl Fn(ParallelEdges, &mut Vec<[u32; 2]>) + Sync,
    ) -> Vec<[u32; 2]> {
        const ROWS_PER_TASK: usize = 1024;
        let task = |first: usize| {
            let (mut joins, mut edges, end) = (Vec::new(), Vec::new(), self.node_count.min(first + ROWS_PER_TASK));
            // The larger end, whether it is the source, and the edge. Fetching them all first lets the misses overlap.
            let key = |&edge: &u32| {
                let [source, target] = self.edges[edge as usize];
                u128::from(source.max(target)) << 64 | u128::from(source > target) << 32 | u128::from(edge)
            };
            let listed = &pairs.neighbors[pairs.offsets[first] as usize..pairs.offsets[end] as usize];
            let mut keyed: Vec<u128> = listed.iter().map(key).collect();
            for row in first..end {
                let keyed = &mut keyed[(pairs.offsets[row] - pairs.offsets[first]) as usize..][..pairs.row(row).len()];
                keyed.sort_unstable();
                for group in keyed.chunk_by(|a, b| a >> 64 == b >> 64).filter(|group| group.len() > 1) {
                    edges.clear();
                    edges.extend(group.iter().map(|&key| key as u32));
                    join(edges.split_at(group.partition_point(|key| key >> 32 & 1 == 0)).into(), &mut joins);
                }
            }
            joins
        };
        concat(
            &(0..self.node_count).into_par_iter().step_by(ROWS_PER_TASK).with_max_len(1).map(task).collect::<Vec<_>>(),
        )
    }

    /// The graph without the later edge of each join, whose weight the earlier one takes in if it `combines`.
    fn joined(&self, joins: &[[u32; 2]], combines: bool) -> Result<Self> {
        const GONE: u32 = u32::MAX;
        if joins.is_empty() {
            return Ok(self.clone());
        }
        // For each place in the list, the edge that fills it.
        let mut places = tabulate(self.edge_count(), |edge| edge as u32);
        let kind = self.weight_kind().filter(|_| combines);
        let mut sums = Vec::new();
        if kind == Some(WeightKind::Strengths) {
            sums = tabulate(self.edge_count(), |edge| self.exact_weight(edge));
        }
        for [earlier, later] in joins.iter().map(|join| join.map(|edge| edge as usize)) {
            match kind {
                Some(WeightKind::Strengths) => sums[earlier] += sums[later],
                Some(WeightKind::Lengths) if self.exact_weight(later) < self.exact_weight(places[earlier] as usize) => {
                    places[earlier] = later as u32;
                }
                _ => {}
            }
            places[later] = GONE;
        }
        let kept = |range: Range<usize>| places[range].iter().copied().filter(|&edge| edge != GONE).collect();
        let places: Vec<u32> = concat(&task_ranges(places.len()).map(kept).collect::<Vec<Vec<u32>>>());
        let graph = self.select_edges(&places);
        // A sum has 15 digits that are right, and then 0.1 and 0.2 make 0.3.
        let sum_of = |edge: usize| match sums[edge] {
            sum if sum.fract() == 0.0 || sum == self.exact_weight(edge) => sum,
            sum => round_to_digits(sum, 15),
        };
        match sums.is_empty() {
            true => Ok(graph),
            false => graph.with_exact_weights(tabulate(places.len(), |at| sum_of(places[at] as usize))),
        }
    }
}
