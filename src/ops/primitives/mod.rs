//! Operators on flat arrays.

mod carry_over;
mod each;
mod element;
mod fill;
mod groups;
mod reduce;
mod sample_sort;
mod sort;

pub use carry_over::carry_over;
pub use element::Element;
pub use fill::{copy, fill, sequence};
pub use groups::histogram;
pub use reduce::{Reduction, exclusive_scan, reduce};
pub use sort::RadixSort;

pub(crate) use each::{for_each, gather, stop_when_stable};
pub(super) use element::require_len;
pub(super) use fill::copy_range;
pub(super) use groups::bits_for;
pub(crate) use groups::number_by_size;
pub(super) use reduce::Chunks;
