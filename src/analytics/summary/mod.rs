//! Figures about a whole graph, and about groups of its nodes.

mod counts;
mod figures;
mod groups;
mod job;

pub use figures::GraphSummary;
pub use groups::{Group, Groups};
pub use job::Summarize;
