//! Centralities from the shortest paths of many sources.

mod batches;
mod betweenness;
mod closeness;
mod lengths;
mod sources;

pub use betweenness::Betweenness;
pub use closeness::{Closeness, Harmonic};
