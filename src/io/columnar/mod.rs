//! Tables whose columns have Arrow's types: Parquet, Arrow's own files, and record batches in memory.
//!
//! A [`Frame`](frame::Frame) is one table made of [`Part`](part::Part)s. Each part cuts a column into pieces, which
//! are decoded in parallel and straight into the column's memory.

mod arrays;
mod batches;
mod cells;
mod frame;
mod ipc;
mod lists;
mod open;
#[cfg(feature = "parquet")]
mod parquet;
mod part;
mod schema;
mod write;

pub(super) use batches::frame_of;
pub(super) use open::{open_file, open_folder};
pub(super) use write::write;
