//! Operators on the rows of a graph's view.

mod aggregate;
mod contract;
mod from_edges;
mod patch;
mod renumber;
mod rows;
mod segmented_reduce;
mod snippet;
mod spmv;
mod sum_tables;
mod sweep;
mod vote;
mod whole_rows;

pub use rows::{ArcWindow, SparseRows};
pub(crate) use segmented_reduce::scaled_reduce;
pub use segmented_reduce::{segmented_accumulate, segmented_reduce};
pub use snippet::Snippet;
pub use spmv::Spmv;

pub(crate) use aggregate::Aggregation;
pub(crate) use contract::{Contraction, Merge};
pub(crate) use from_edges::RowsFromEdges;
pub(crate) use patch::patch_rows;
pub(crate) use renumber::Numbering;
pub(super) use rows::{PIECE, SHORT};
pub(crate) use sum_tables::SumTables;
pub(crate) use sweep::Sweep;
pub(crate) use vote::Vote;
