//! The groups of a job's last result, which the next one starts from and takes its numbers from.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::Graph;

/// The label of a node that the last result did not have.
pub(super) const NEW: u32 = u32::MAX;

pub(super) struct EarlierGroups {
    /// The label that each node of the present graph had, or [`NEW`].
    pub labels: Vec<u32>,
    /// Which labels the last result had.
    is_used: Vec<bool>,
}

impl EarlierGroups {
    /// `labels` are of the nodes of `old`.
    pub(super) fn new(graph: &Graph, old: &Graph, labels: &[u32]) -> Self {
        let mut is_used = vec![false; labels.par_iter().max().map_or(0, |&last| last as usize + 1)];
        labels.iter().for_each(|&label| is_used[label as usize] = true);
        Self { labels: graph.nodes_from(old).carry(labels, NEW), is_used }
    }

    /// The same groups with labels under the number of nodes, and each new node in one of its own.
    pub(super) fn start(&self) -> Vec<u32> {
        let mut firsts = vec![NEW; self.is_used.len()];
        let first_member = |(node, &label): (u32, &u32)| match firsts.get_mut(label as usize) {
            Some(first) => {
                *first = node.min(*first);
                *first
            }
            None => node,
        };
        (0..).zip(&self.labels).map(first_member).collect()
    }

    /// For each of the labels `0..count` of the present groups, the earlier one that it takes over. The pairs that share
    /// the most nodes choose first. `None` if under half of the nodes would keep their label even so.
    pub(super) fn inherited(&self, labels: &[u32], count: usize) -> Option<Vec<Option<u32>>> {
        // Most of a group shares one earlier label, and counting those apart leaves few pairs to sort.
        let (mut commonest, mut pairs) = (vec![(NEW, 0usize); count], Vec::new());
        for (&label, &earlier) in labels.iter().zip(&self.labels).filter(|&(_, &earlier)| earlier != NEW) {
            match &mut commonest[label as usize] {
                (known, shared) if *known == earlier || *shared == 0 => (*known, *shared) = (earlier, *shared + 1),
                _ => pairs.push((earlier, label)),
            }
        }
        pairs.par_sort_unstable();
        let firsts = (0..).zip(commonest).filter(|(_, (_, shared))| *shared > 0);
        let mut overlaps: Vec<_> = (firsts.map(|(label, (earlier, shared))| (Reverse(shared), (earlier, label))))
            .chain(pairs.chunk_by(|a, b| a == b).map(|same| (Reverse(same.len()), same[0])))
            .collect();
        overlaps.par_sort_unstable();

        let (mut inherited, mut is_free) = (vec![None; count], self.is_used.clone());
        let (mut known, mut kept) = (0, 0);
        for (Reverse(shared), (earlier, label)) in overlaps {
            known += shared;
            if inherited[label as usize].is_none() && std::mem::take(&mut is_free[earlier as usize]) {
                inherited[label as usize] = Some(earlier);
                kept += shared;
            }
        }
        (known > 0 && 2 * kept >= known).then_some(inherited)
    }

    /// Gives the groups `0..count` the numbers that they inherit, and the others the lowest that the last result lacks.
    pub(super) fn renumber(&self, labels: &mut [u32], count: usize) {
        let Some(inherited) = self.inherited(labels, count) else { return };
        let mut unused = (0..NEW).filter(|&number| self.is_used.get(number as usize) != Some(&true));
        let numbers: Vec<u32> = inherited.into_iter().filter_map(|number| number.or_else(|| unused.next())).collect();
        labels.par_iter_mut().for_each(|label| *label = numbers[*label as usize]);
    }
}

/// The edges that have come, gone or changed weight: `before` until `old`, and those since. `None` once they are over
/// one in `one_in` of the graph's, or if edits did not lead from one graph to the other.
pub(super) fn few_edits(graph: &Graph, old: &Graph, before: usize, one_in: usize) -> Option<usize> {
    let edges = graph.shares_lineage(old).then(|| graph.edges_from(old))?;
    let moved = edges.old_count() + edges.new_count() - 2 * edges.kept_count();
    Some(before + moved + graph.reweighted_edges(old, &edges).len()).filter(|&all| all <= graph.edge_count() / one_in)
}
