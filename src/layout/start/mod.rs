//! Where the nodes start: at random, where they are told to, where the job had them before, or in a layout that the
//! job computes in phases of its own.

mod by_lengths;
mod choose;
mod coarsen;
mod coarsest;
mod earlier_pivots;
mod given;
mod handover;
mod landmarks;
mod missing;
mod multilevel;
pub(super) mod new_nodes;
mod pivot_mds;
mod relax;
mod resume;
mod search;
mod stress;

pub(super) use choose::first_phase;
pub(crate) use missing::place_missing;
