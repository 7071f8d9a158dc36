//! Reading a result by entity or by id.

use super::{
    CoreNumbers, Degrees, Distances, Hops, HubsAndAuthorities, Labels, Partition, Ranking, Scores, TriangleCounts,
};
use crate::graph::NodeId;
use crate::schedule::{Array, Output};

/// A result that has a value for each node, which [`Output::of`] finds by entity or by id.
pub trait PerNode {
    /// What it says of one node.
    type Value;

    /// The value of the node with this index. `None` if it has none, or there is no such node.
    fn at(&self, node: u32) -> Option<Self::Value>;
}

impl<T: PerNode + Send + Sync> Output<T> {
    /// The value of the node that stands for this entity, or has this id. `None` for a node that the result's
    /// [graph](Self::graph) lacks, such as one that was added since.
    pub fn of(&self, id: impl Into<NodeId>) -> Option<T::Value> {
        self.value.at(self.graph()?.node_of(id)?)
    }
}

macro_rules! per_node {
    ($($(#[$doc:meta])* $result:ty => $value:ty: $read:expr;)*) => {$(
        $(#[$doc])*
        impl PerNode for $result {
            type Value = $value;

            fn at(&self, node: u32) -> Option<$value> {
                let read: fn(&Self, u32) -> Option<$value> = $read;
                read(self, node)
            }
        }
    )*};
}

fn item<T: Copy>(values: &[T], node: u32) -> Option<T> {
    values.get(node as usize).copied()
}

per_node! {
    /// The element of a vector. A matrix gives none.
    Array => f32: |array, node| item(array.values(), node).filter(|_| array.columns() == 1);
    Ranking => f32: |ranking, node| ranking.scores.at(node);
    Scores => f32: |found, node| found.scores.at(node);
    /// The hub score and the authority score.
    HubsAndAuthorities => (f32, f32): |hits, node| hits.hubs.at(node).zip(hits.authorities.at(node));
    /// The number of edge ends.
    Degrees => u32: |found, node| item(&found.degree, node);
    Partition => u32: |found, node| item(&found.labels, node);
    Labels => u32: |found, node| item(&found.labels, node);
    CoreNumbers => u32: |found, node| item(&found.cores, node);
    TriangleCounts => u64: |found, node| item(&found.triangles, node);
    /// The hops from the source, if there is a path.
    Hops => u32: |found, node| item(&found.hops, node)?;
    /// The distance from the one source, if there is a path.
    Distances => f32: |found, node| found.distances.at(node).filter(|distance| distance.is_finite());
}
