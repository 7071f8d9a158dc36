//! NumPy's `.npz`: SciPy's sparse matrices, and archives of dense arrays.

mod arrays;
mod graph;
mod sparse;

pub(super) use arrays::Npz;
pub(super) use graph::read;
