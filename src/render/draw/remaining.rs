//! The drawn nodes that the newest graph still has. The others vanish before the layout has moved on to that graph.

use std::sync::Arc;

use crate::Graph;

/// The indices at which runs of remaining nodes start and end, in turn. The last is beyond every node.
#[derive(Clone, PartialEq)]
pub(super) struct Remaining(Arc<[u32]>);

impl Default for Remaining {
    /// All nodes.
    fn default() -> Self {
        Self(Arc::new([0, u32::MAX]))
    }
}

impl Remaining {
    /// None for a graph of another lineage, which takes the picture's place as a whole.
    pub(super) fn of(drawn: &Graph, newest: &Graph) -> Option<Self> {
        let map = newest.shares_lineage(drawn).then(|| newest.nodes_from(drawn))?;
        let bounds = map.runs().iter().flat_map(|run| [run.old, run.old + run.len]);
        Some(Self(bounds.chain([u32::MAX]).collect()))
    }

    pub(super) fn contains(&self, node: u32) -> bool {
        self.0.partition_point(|&bound| bound <= node) % 2 == 1
    }

    /// As `render/style/compose.wgsl` takes them.
    pub(super) fn bounds(&self) -> &[u32] {
        &self.0
    }
}
