//! The output `Summary`: a graph's figures, and a row for each of its groups.

mod options;
mod table;
mod text;
mod write;

#[cfg(feature = "cli")]
pub(crate) use options::SummaryFormat;
pub(crate) use options::SummaryOptions;
pub(super) use write::write;
