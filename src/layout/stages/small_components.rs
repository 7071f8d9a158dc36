//! The nodes of a small component push only each other. It is held in place far from the others, so that
//! changes little, and it keeps them out of the tree, where they would cost as much as any node.

/// The most nodes in a small component.
const SMALL: u32 = 16;
/// With a lesser share of the nodes, they save less than their dispatches cost.
const ONE_IN: usize = 16;

/// Places among the members of all components.
#[derive(Clone)]
pub(super) struct SmallComponents {
    /// From here on, all are in small ones.
    pub first: usize,
    /// From here on, all are alone.
    pub first_lone: usize,
}

impl SmallComponents {
    /// From where each component `starts` and the last ends. The first never counts.
    pub(super) fn find(starts: &[u32]) -> Option<Self> {
        let after_last_over = |size: u32| {
            let last = starts.windows(2).rposition(|bounds| bounds[1] - bounds[0] > size).unwrap_or(0);
            starts[last + 1] as usize
        };
        let (first, nodes) = (after_last_over(SMALL), starts[starts.len() - 1] as usize);
        (ONE_IN * (nodes - first) >= nodes).then(|| Self { first, first_lone: after_last_over(1) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places(sizes: &[u32]) -> Option<[usize; 2]> {
        let mut starts = [sizes, &[0]].concat();
        crate::graph::counts_to_starts(&mut starts, 0);
        SmallComponents::find(&starts).map(|small| [small.first, small.first_lone])
    }

    #[test]
    fn only_those_after_the_last_large_one_count() {
        assert_eq!(places(&[100, 17, 16, 2, 1, 1]), Some([117, 135]));
        // On a coarse level their sizes need not fall.
        assert_eq!(places(&[100, 1, 17, 1, 16, 1]), Some([118, 135]));
        assert_eq!(places(&[1, 1, 1]), Some([1, 1]));
        assert_eq!([places(&[150, 10]), places(&[151, 10])], [Some([150, 160]), None]);
    }
}
