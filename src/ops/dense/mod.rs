//! The BLAS routines, on views of buffers.

mod checks;
mod elementwise;
mod fold;
mod gemm;
mod gemv;
mod product;
mod routines;
mod sparse;
mod strided;
mod tensor;
mod tier;
mod triangular;
mod view;

pub use tier::Tier;
pub use view::{Matrix, Vector};

use serde::{Deserialize, Serialize};

use crate::gpu::Context;

/// The dense routines of BLAS, in `f32`. Each returns the work that it stands for, and changes its last view in place.
///
/// A view carries its own sizes, layout and transposition, so `op(A)` is `a` or `a.transposed()`. A routine that has A
/// on the right is the one here with every view transposed and the other [`Triangle`].
///
/// - If `beta` is 0 the output is not read, and if `alpha` is 0 the factors are not.
/// - Nothing outside the output's view is written. Other views may share its buffer, but no element with it.
/// - A bad argument is an [`Error::InvalidArgument`](crate::Error::InvalidArgument) with the argument's name.
///
/// ```
/// use springfield::gpu::{Buffer, Context, Recording};
/// use springfield::ops::{Blas, Matrix};
///
/// /// The 8 x 8 matrix of the dot products of the columns of `points`.
/// fn gram(context: &Context, points: &Buffer<f32>, result: &Buffer<f32>) -> springfield::Result<Recording> {
///     let points = Matrix::row_major(points, points.len() / 8, 8);
///     Blas::new(context).gemm(1.0, &points.transposed(), &points, 0.0, &Matrix::row_major(result, 8, 8))
/// }
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Blas<'a> {
    context: &'a Context,
    tier: Tier,
    tensor_cores: bool,
}

impl<'a> Blas<'a> {
    /// The routines for the job of `context`.
    pub fn new(context: &'a Context) -> Self {
        Self { context, tier: Tier::Auto, tensor_cores: false }
    }

    /// Sets the tier of every product of two matrices.
    pub fn tier(self, tier: Tier) -> Self {
        Self { tier, ..self }
    }

    /// Lets large products, and all of [`Tier::Large`], run on [tensor cores](crate::gpu::Gpu::has_tensor_cores) if
    /// there are any. That is faster, but an element's error is then bounded by the lengths of its row and column.
    pub fn tensor_cores(self, tensor_cores: bool) -> Self {
        Self { tensor_cores, ..self }
    }
}

/// One half of a matrix, with the diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
pub enum Triangle {
    /// The elements with column <= row.
    Lower,
    /// The elements with column >= row.
    Upper,
}

impl Triangle {
    /// The same elements in the transposed matrix.
    #[must_use]
    pub fn transposed(self) -> Self {
        if self == Self::Lower { Self::Upper } else { Self::Lower }
    }
}

/// The diagonal of a triangular matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
pub enum Diagonal {
    /// It is as the matrix has it.
    Stored,
    /// It counts as all ones, whatever the matrix has there.
    Unit,
}
