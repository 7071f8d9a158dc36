//! Parquet.
//!
//! The `parquet` crate decodes pages, but trusts the sizes that they state and takes a column of a row group as one
//! task. So the headers of the pages are read here, to check those sizes and to cut columns into runs of pages.

mod file;
mod page_checks;
mod pages;
mod thrift;
mod write;

pub(super) use file::ParquetFile;
pub(super) use write::write;
