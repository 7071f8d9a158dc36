//! Edge lists, CSV and TSV: tables as people save them. What their columns mean is for `table` to say.

mod body;
mod delimiter;
mod header;
pub(super) mod integers;
mod read;
mod row_tables;
mod rows;
mod text_table;
mod write;
mod write_list;

pub(super) use header::node_table;
pub(super) use read::read_edges;
pub(super) use row_tables::{read_attributes, row_table, vector_table};
pub(super) use rows::Rows;
#[cfg(feature = "xlsx")]
pub(super) use rows::push_cell;
pub(super) use write::write;
pub(crate) use write::write_table;
pub(super) use write_list::write as write_list;
