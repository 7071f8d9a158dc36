//! Graphs on the host: edges, ids, columns, tables and generators.

mod column;
mod components;
mod convert;
mod counts;
mod csr;
mod data;
mod filter;
pub mod generate;
mod ids;
mod merge;
mod proximity;
mod random;
mod rebuild;
mod table;
mod tiers;
mod weights;

pub use column::Column;
pub(crate) use column::{CellType, parse_number, round_to_digits, spell, widen};
pub(crate) use components::ComponentLabels;
pub use convert::CsrArrays;
pub use csr::View;
pub(crate) use csr::{Csr, counts_to_starts, group_by_label, order_by_label, split_by_lengths};
pub use data::{Graph, WeightKind};
pub(crate) use data::{MAX_COUNT, check_count};
pub use filter::Filter;
pub(crate) use ids::{Ids, Interner, TextList, plain_integer};
pub(crate) use random::Random;
pub use table::Table;
pub(crate) use table::check_length;
pub(crate) use tiers::{TIER_MIN_DEGREE, tier_order};
