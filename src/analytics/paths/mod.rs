//! Shortest paths and spanning forests. They read any weights as lengths.

mod all_pairs;
mod bfs;
mod distances;
mod refine;
mod route;
mod spanning_forest;
mod sssp;
mod tree;

pub use all_pairs::AllPairs;
pub use bfs::{Bfs, Hops};
pub use distances::Distances;
pub(crate) use route::ROUTE;
pub use route::Route;
pub use spanning_forest::{Forest, SpanningForest};
pub use sssp::Sssp;
