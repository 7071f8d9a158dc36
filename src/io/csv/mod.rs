//! Edge lists, CSV and TSV: tables as people save them. What their columns mean is for `table` to say.

mod delimiter;
mod header;
pub(super) mod integers;
mod read;
mod rows;
mod text_table;
mod write;
mod write_list;

pub(super) use header::node_table;
pub(super) use read::{read_edges, read_nodes};
pub(super) use rows::Rows;
pub(super) use write::write;
pub(crate) use write::write_table;
pub(super) use write_list::write as write_list;
