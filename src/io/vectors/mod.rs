//! Reading a vector for each node, from an array or a table.

mod choice;
mod lists;
mod read;
mod records;
mod text;
mod typed;
mod words;

pub use read::{Vectors, read_vectors};
