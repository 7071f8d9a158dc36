//! The output `Summary`: a graph's figures, and a row for each of its groups.

mod options;
mod table;
mod text;
mod write;

pub(crate) use options::{SummaryFormat, SummaryOptions};
pub(super) use write::write;
