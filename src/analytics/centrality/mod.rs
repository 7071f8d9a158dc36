//! Centralities from the shortest paths of many sources.

mod batches;
mod betweenness;
mod closeness;
mod hop_totals;
mod lengths;
mod share;
mod sources;

pub use betweenness::Betweenness;
pub use closeness::{Closeness, Harmonic};
pub(super) use hop_totals::HopTotals;
pub(super) use sources::require_samples;
