//! RON text whose structs have names that are data, as in `PageRank(damping: 0.9)`: reading it and writing it.

mod call;
mod record;

pub(crate) use call::{Call, changed_fields, ron_of};
pub(crate) use record::{Fault, Parsed, Record, entries, index_of, items, value};
