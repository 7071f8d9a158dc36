//! Copying a block of a matrix.

use super::job::{job, routine, transposed_if};

routine! {
    /// A copy of a block of `a`, by default of all of it.
    pub struct Submatrix {
        /// The block's first row, from 0.
        first_row: usize = 0,
        /// The number of rows. By default, all from the first on.
        rows: usize,
        /// The block's first column, from 0.
        first_column: usize = 0,
        /// The number of columns. By default, all from the first on.
        columns: usize,
        /// Whether the result is the block's transpose.
        transpose: bool = false,
    }
}

job!(Submatrix, "submatrix", ["a"], |job, inputs| {
    let a = inputs.matrix("a", false)?;
    let range = |first: usize, count: Option<usize>, all| first..count.map_or(all, |n| first.saturating_add(n));
    let rows = range(job.first_row, job.rows, a.rows());
    let block = transposed_if(a.block(rows, range(job.first_column, job.columns, a.columns()))?, job.transpose);
    let copy = inputs.zeros([block.rows(), block.columns()])?;
    copy.plan(inputs.blas().copy_matrix(&block, &copy.matrix()))
});
