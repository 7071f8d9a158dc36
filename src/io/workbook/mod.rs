//! Excel's `.xlsx`.
//!
//! A sheet has neither a header nor types of columns, just like a CSV file. So it becomes comma-separated text, and
//! the same rules find its title, its header and its columns.

mod sheet_text;
mod sheets;

pub(super) use sheets::Workbook;
