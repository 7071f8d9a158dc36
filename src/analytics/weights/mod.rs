//! What the measures need to know of a graph's weights.

mod checks;
pub(super) mod double;
mod summaries;
mod unit;

pub(super) use checks::{Sign, require_lengths, require_strengths, require_weights};
pub(super) use summaries::{all_edges, largest_weight, out_strengths, unit_scale};
pub(super) use unit::{Sum, Unit};
