//! Operators on flat arrays.

mod checks;
mod each;
mod element;
mod fill;
mod groups;
mod histogram;
mod reduce;
mod sample_sort;
mod scan;
mod sort;
mod stop;

pub use element::Element;
pub use fill::{copy, fill, sequence};
pub use histogram::histogram;
pub use reduce::{Reduction, reduce};
pub use scan::exclusive_scan;
pub use sort::RadixSort;

pub(super) use checks::require_len;
pub(crate) use each::{for_each, gather};
pub(super) use groups::bits_for;
pub(crate) use groups::number_by_size;
pub(super) use reduce::Chunks;
pub(crate) use stop::stop_when_stable;
