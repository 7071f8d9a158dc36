//! Connected components on the host, for the work that is planned around them.

use std::cmp::Reverse;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::{Graph, counts_to_starts};
use crate::memory::tabulate;

/// Components, numbered by falling size and then by their first node.
#[derive(Clone, Debug)]
pub(crate) struct ComponentLabels {
    /// The component of each node.
    pub labels: Vec<u32>,
    pub sizes: Vec<u32>,
}

impl ComponentLabels {
    /// Those of so many clusters, with the sizes that they have here. A cluster of several belongs to the largest, and
    /// the others are left out.
    pub(crate) fn of_clusters(&self, cluster_of: &[u32], count: usize) -> Self {
        let mut labels = vec![u32::MAX; count];
        for (&cluster, &label) in cluster_of.iter().zip(&self.labels) {
            labels[cluster as usize] = label.min(labels[cluster as usize]);
        }
        let mut numbers = vec![0; self.sizes.len()];
        labels.iter().for_each(|&label| numbers[label as usize] = 1);
        let sizes =
            self.sizes.iter().zip(&numbers).filter(|(_, is_kept)| **is_kept == 1).map(|(&size, _)| size).collect();
        counts_to_starts(&mut numbers, 0);
        labels.iter_mut().for_each(|label| *label = numbers[*label as usize]);
        Self { labels, sizes }
    }
}

impl Graph {
    /// The components that the edges for which `counts` holds make, whichever way they point.
    pub(crate) fn component_labels(&self, counts: impl Fn(usize) -> bool + Sync) -> ComponentLabels {
        let forest = self.forest(counts);
        let roots = tabulate(self.node_count(), |node| forest.root(node as u32));
        let mut by_root = vec![0u32; roots.len()];
        roots.iter().for_each(|&root| by_root[root as usize] += 1);
        let mut order: Vec<usize> = (0..roots.len()).filter(|&node| by_root[node] > 0).collect();
        order.par_sort_by_key(|&root| Reverse(by_root[root]));
        let sizes = (0..).zip(order).map(|(label, root)| std::mem::replace(&mut by_root[root], label)).collect();
        ComponentLabels { labels: tabulate(roots.len(), |node| by_root[roots[node] as usize]), sizes }
    }

    /// The number of components that all the edges make.
    pub(crate) fn component_count(&self) -> usize {
        let parents = self.forest(|_| true).0;
        parents.par_iter().enumerate().filter(|(node, parent)| parent.load(Relaxed) as usize == *node).count()
    }

    fn forest(&self, counts: impl Fn(usize) -> bool + Sync) -> Forest {
        let forest = Forest(tabulate(self.node_count(), |node| AtomicU32::new(node as u32)));
        self.edges().par_iter().enumerate().filter(|(edge, _)| counts(*edge)).for_each(|(_, &ends)| forest.unite(ends));
        forest
    }

    pub(crate) fn largest_of(&self, components: &ComponentLabels) -> Self {
        self.induced(&components.labels.iter().map(|&label| label == 0).collect::<Vec<_>>())
    }
}

/// A parent is less than its child, so a root is its tree's first node in whatever order the threads run.
struct Forest(Vec<AtomicU32>);

impl Forest {
    fn root(&self, mut node: u32) -> u32 {
        loop {
            let parent = self.0[node as usize].load(Relaxed);
            let grandparent = self.0[parent as usize].load(Relaxed);
            if parent == grandparent {
                return parent;
            }
            self.0[node as usize].store(grandparent, Relaxed);
            node = grandparent;
        }
    }

    fn unite(&self, ends: [u32; 2]) {
        loop {
            let [a, b] = ends.map(|node| self.root(node));
            let (low, high) = (a.min(b), a.max(b));
            if low == high || self.0[high as usize].compare_exchange(high, low, Relaxed, Relaxed).is_ok() {
                return;
            }
        }
    }
}
