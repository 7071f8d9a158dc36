//! Parallel building blocks. Each call allocates its scratch memory and returns a [`Recording`](crate::gpu::Recording)
//! that can be replayed for as long as the buffers live. All of them give the same bits on every run.
//!
//! They are called while an [`Algorithm`](crate::schedule::Algorithm) plans, as in the example of
//! [`SparseRows::dispatch_reduction`].

mod contract;
mod dense;
mod each;
mod element;
mod fill;
mod frontier;
mod groups;
mod histogram;
mod reduce;
mod renumber;
mod rows;
mod sample_sort;
mod scan;
mod segmented_reduce;
mod snippet;
mod sort;
mod spmv;
mod sweep;
mod until_still;
mod vote;

pub use dense::{Blas, Diagonal, Matrix, Tier, Triangle, Vector};
pub use element::Element;
pub use fill::{copy, fill, sequence};
pub use histogram::histogram;
pub use reduce::{Reduction, reduce};
pub use rows::{ArcWindow, SparseRows};
pub use scan::exclusive_scan;
pub use segmented_reduce::{segmented_accumulate, segmented_reduce};
pub use snippet::Snippet;
pub use sort::RadixSort;
pub use spmv::Spmv;

pub(crate) use contract::{Contraction, Merge};
pub(crate) use each::{for_each, gather};
pub(crate) use frontier::{STEPS_PER_BATCH, WAVES_PER_STEP, search};
pub(crate) use groups::number_by_size;
pub(crate) use renumber::Numbering;
pub(crate) use rows::{RowOrder, Tiering};
pub(crate) use sweep::{Pieces, Sweep};
pub(crate) use until_still::until_still;
pub(crate) use vote::Vote;

use crate::gpu::Buffer;
use crate::{Error, Result};

/// The length of `buffer`, if kernels can index it with room to spare in a `u32`.
fn count<T: bytemuck::Pod>(buffer: &Buffer<T>) -> Result<u32> {
    const LIMIT: u64 = 1 << 31;
    match buffer.len() as u64 {
        len if len > LIMIT => Err(Error::too_large("an array, in elements,", len, LIMIT)),
        len => Ok(len as u32),
    }
}

fn require_len<T: bytemuck::Pod>(name: &str, buffer: &Buffer<T>, len: usize) -> Result<()> {
    if buffer.len() < len {
        return Err(Error::invalid(name, format!("it has {} elements and needs {len}", buffer.len())));
    }
    Ok(())
}
