//! The settings of the routines, and the choice of a kernel for a product.

use super::Tier;
use super::gemm::times_matrix;
use super::gemv::times_vector;
use super::product::{Output, Product, concat, scale};
use super::strided::halves;
use super::tensor::{on_tensor_cores, suits_tensor_cores};
use crate::Result;
use crate::gpu::{Context, Recording};

/// The dense routines of BLAS, in `f32`. Each returns the work that it stands for, and changes its last view in place.
///
/// A view carries its own sizes, layout and transposition, so `op(A)` is `a` or `a.transposed()`. A routine that has A
/// on the right is the one here with every view transposed and the other [`Triangle`](super::Triangle).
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
#[derive(Clone, Copy)]
#[must_use]
pub struct Blas<'a> {
    pub(super) context: &'a Context,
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

    pub(super) fn multiply(&self, product: &Product) -> Result<Recording> {
        let Output { alpha, beta, ref c, band } = product.output;
        if c.is_empty() || alpha == 0.0 || product.depth() == 0 {
            return scale(self.context, beta, c, band);
        }
        if let Some(parts) = self.halved(product) {
            return concat(parts.iter().map(|part| self.multiply(part)));
        }
        let row_major = || if c.is_row_major() { product.clone() } else { product.transposed() };
        match (self.tier, c.shape) {
            (Tier::Auto, [_, 1]) => times_vector(self.context, product),
            (Tier::Auto, [1, _]) => times_vector(self.context, &product.transposed()),
            _ if self.takes_tensor_cores(product) => on_tensor_cores(self.context, &row_major()),
            (tier, _) => times_matrix(self.context, tier, &row_major()),
        }
    }

    fn takes_tensor_cores(&self, product: &Product) -> bool {
        let suits = self.tier == Tier::Large || self.tier == Tier::Auto && suits_tensor_cores(product);
        suits && self.tensor_cores && self.context.gpu().has_tensor_cores()
    }

    /// Two products that do the work of `product`, if it is too much for a submit or one of its matrices for a binding.
    fn halved(&self, product: &Product) -> Option<[Product; 2]> {
        let c = &product.output.c;
        let is_brief = product.flops() <= self.context.gpu().flops_per_submit() || self.takes_tensor_cores(product);
        Some(match [&product.a, &product.b, c].map(|view| view.oversized_axis(self.context)) {
            [None, None, None] if is_brief => return None,
            [None, None, None] if c.rows() >= c.columns().max(product.depth()) => {
                halves(c.rows()).map(|rows| product.in_rows(&rows))
            }
            [None, None, None] if product.depth() > c.columns() => {
                halves(product.depth()).map(|depths| product.in_depths(&depths))
            }
            [Some(0), _, _] | [_, _, Some(0)] => halves(c.rows()).map(|rows| product.in_rows(&rows)),
            [Some(_), _, _] | [_, Some(0), _] => halves(product.depth()).map(|depths| product.in_depths(&depths)),
            _ => halves(c.columns()).map(|columns| product.transposed().in_rows(&columns).transposed()),
        })
    }
}
