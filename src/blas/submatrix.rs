//! Copying a block of a matrix.

use bevy_ecs::component::Component;

use super::call::{Call, Planned, job, turned};
use crate::Result;
use crate::options::options;

options! {
    /// A copy of a block of `a`, by default of all of it.
    #[derive(Component)]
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

job!(Submatrix, "submatrix", ["a"]);

impl Submatrix {
    fn call(&self, call: &Call) -> Planned {
        let a = call.matrix("a", false)?;
        let range = |first: usize, count: Option<usize>, all| first..count.map_or(all, |n| first.saturating_add(n));
        let rows = range(self.first_row, self.rows, a.rows());
        let block = turned(a.block(rows, range(self.first_column, self.columns, a.columns()))?, self.transpose);
        let copy = call.zeros([block.rows(), block.columns()])?;
        copy.after(call.blas().copy_matrix(&block, &copy.matrix()))
    }
}
