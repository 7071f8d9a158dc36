//! Reading a vector for each node, from an array or a table.

mod choice;
mod read;
mod text;
mod typed;

pub use read::{Vectors, read_vectors};
