//! Edge lists, CSV and TSV: tables of edges and of nodes, as people save them.

mod edges;
mod guard;
mod header;
pub(super) mod integers;
mod layout;
mod matrix;
mod nodes;
mod rows;
mod write;

pub(super) use edges::read_edges;
pub(super) use nodes::NodeTable;
pub(super) use rows::{Delimiter, Row, Rows};
pub(super) use write::write;
