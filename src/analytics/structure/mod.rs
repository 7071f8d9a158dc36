//! Measures of each node's neighbourhood.

mod core;
mod segmented_reduce;
mod triangles;

pub use self::core::{Core, CoreNumbers};
pub use segmented_reduce::SegmentedReduce;
pub(super) use triangles::transitive_triples;
pub use triangles::{Clustering, TriangleCounts, Triangles};
