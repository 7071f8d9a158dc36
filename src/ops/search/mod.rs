//! Traversals that run on the device from start to end.

mod frontier;
mod hops;
mod union_find;

pub(crate) use frontier::{STEPS_PER_BATCH, WAVES_PER_STEP, heavy_search, search};
pub(crate) use hops::HopSearch;
pub(crate) use union_find::{connect, connect_ties, flatten};
