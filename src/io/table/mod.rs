//! The rules that make a graph of a table of edges and a table of nodes.
//!
//! They judge the columns by a [`Preview`], and reach the rest through a [`TableReader`]. There are two of those: a
//! [`TypedTable`], and the text of `csv`. A format that has typed columns only needs to be a [`ColumnSource`].

pub(super) mod by_rows;
pub(super) mod cells;
pub(super) mod checks;
mod column_source;
mod edge_rows;
mod edges;
mod ends;
mod grid;
pub(super) mod key;
mod matrix;
pub(super) mod names;
mod neo4j;
mod nodes;
mod preview;
mod reader;
pub(super) mod roles;
pub(super) mod two_mode;
mod typed;

pub(super) use column_source::{ColumnKind, ColumnSource};
pub(super) use edges::read_edges;
pub(super) use nodes::NodeTable;
pub(super) use preview::{Delimiter, Preview, Row, SAMPLE_ROWS};
pub(super) use reader::{PARTS_PER_ROUND, PartReader, TableReader, take_round};
pub(super) use typed::{TypedTable, left_out_note, read_typed_edges};
