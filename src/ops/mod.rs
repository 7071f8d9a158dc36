//! Parallel building blocks. Each call allocates its scratch memory and returns a [`Recording`](crate::gpu::Recording)
//! that can be replayed for as long as the buffers live. All of them give the same bits on every run.
//!
//! They are called while an [`Algorithm`](crate::schedule::Algorithm) plans, as in the example of
//! [`SparseRows::dispatch_reduction`].

mod dense;
mod primitives;
mod search;
mod sparse;

pub use dense::{Blas, Diagonal, Matrix, Tier, Triangle, Vector};
pub use primitives::{
    Element, RadixSort, Reduction, carry_over, copy, exclusive_scan, fill, histogram, reduce, sequence,
};
pub use sparse::{ArcWindow, Snippet, SparseRows, Spmv, segmented_accumulate, segmented_reduce};

pub(crate) use dense::Tile;
pub(crate) use primitives::{for_each, gather, number_by_size, stop_when_stable};
pub(crate) use search::{
    HopSearch, STEPS_PER_BATCH, WAVES_PER_STEP, connect, connect_ties, flatten, heavy_search, search,
};
pub(crate) use sparse::{
    Aggregation, Contraction, Merge, Numbering, RowsFromEdges, SumTables, Sweep, Vote, patch_rows, scaled_reduce,
};
