//! The routines that make one number of a vector or two.

use super::strided::{Strided, require_rows};
use super::{Blas, Vector};
use crate::Result;
use crate::gpu::{Buffer, Recording, kernel};
use crate::ops::primitives::Chunks;

/// What `ops/dense/fold.wgsl` does, in the order of its constants.
#[derive(Clone, Copy)]
enum Routine {
    Dot,
    Asum,
    Nrm2,
    Iamax,
}

impl Blas<'_> {
    /// Writes the sum of `x[i] y[i]` to the first element of `result`, which may be a slice from anywhere in a buffer.
    pub fn dot(&self, x: &Vector, y: &Vector, result: &Buffer<f32>) -> Result<Recording> {
        let (x, y) = (x.checked("x")?, y.checked("y")?);
        require_rows(&y, x.rows())?;
        self.fold(Routine::Dot, [x, y], result)
    }

    /// Writes the sum of `|x[i]|` to the first element of `result`.
    pub fn asum(&self, x: &Vector, result: &Buffer<f32>) -> Result<Recording> {
        self.fold(Routine::Asum, [x.checked("x")?], result)
    }

    /// Writes the Euclidean length of x to the first element of `result`. It overflows only if the length does.
    pub fn nrm2(&self, x: &Vector, result: &Buffer<f32>) -> Result<Recording> {
        self.fold(Routine::Nrm2, [x.checked("x")?], result)
    }

    /// Writes the index, from 0, of the first element of the greatest magnitude to the first element of `result`, or
    /// `u32::MAX` if x is empty. A NaN counts as the greatest.
    pub fn iamax(&self, x: &Vector, result: &Buffer<u32>) -> Result<Recording> {
        self.fold(Routine::Iamax, [x.checked("x")?], &result.cast())
    }

    fn fold<const N: usize>(&self, routine: Routine, vectors: [Strided; N], result: &Buffer<f32>) -> Result<Recording> {
        let result = Vector::new(result, 1).checked("result")?;
        self.with_inputs_apart(vectors, &result, |vectors| {
            let (x, y) = (&vectors[0], &vectors[N - 1]);
            let chunks = Chunks::of(x.rows());
            let partials = self.context.zeroed::<[u32; 4]>(chunks.count)?;
            let pass = |first: bool, count: usize| {
                let chunks = Chunks::of(count);
                let kernel = (kernel!("ops/dense/fold", "lib/workgroup_reduce").constant("ROUTINE", routine as u32))
                    .constant("FIRST_PASS", first)
                    .constant("LAST_PASS", chunks.count == 1);
                let binder = x.bind(self.context.dispatch(&kernel), ["x", "x_offset", "x_stride", ""]);
                let binder = y.bind(binder, ["y", "y_offset", "y_stride", ""]);
                (result.bind(binder, ["result", "result_offset", "", ""]).bind("partials", &partials))
                    .param("count", count as u32)
                    .param("chunk", chunks.size as u32)
                    .groups(chunks.count)
            };
            let second = (chunks.count > 1).then(|| pass(false, chunks.count));
            std::iter::once(pass(true, x.rows())).chain(second).collect()
        })
    }
}
