//! Matrices with matrices, a graph's adjacency matrix among them, and blocks of matrices.

use super::job::{Operands, job, routine, transposed_if};
use crate::ops::{Diagonal, Matrix, Tier, Triangle};
use crate::options::choices;
use crate::{Result, View};

/// Where the symmetric or triangular matrix stands in a product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
pub enum Side {
    /// `a b`.
    Left,
    /// `b a`.
    Right,
}

choices!(Side: Left, Right);

impl Side {
    /// A product with A on the right is the transpose of one with A on the left.
    fn moved_left(self, matrix: Matrix) -> Matrix {
        transposed_if(matrix, self == Self::Right)
    }
}

/// The input `a` as a routine with A on the left takes it, and the half of it that counts.
fn on_the_left(inputs: &Operands, side: Side, triangle: Triangle, transpose: bool) -> Result<(Matrix, Triangle)> {
    let transpose = transpose != (side == Side::Right);
    Ok((inputs.matrix("a", transpose)?, if transpose { triangle.transposed() } else { triangle }))
}

routine! {
    /// `alpha a b + beta c`.
    pub struct Gemm {
        /// The factor of the product.
        alpha: f32 = 1.0,
        /// The factor of `c`. Unless it is 0, the job needs that input.
        beta: f32 = 0.0,
        /// Whether `a` is transposed.
        transpose_a: bool = false,
        /// Whether `b` is transposed.
        transpose_b: bool = false,
        /// How the work is shared among workgroups.
        tier: Tier = Tier::Auto,
        /// Lets a large product run on tensor cores, which is faster and has a looser bound on its error.
        tensor_cores: bool = false,
    }
}

job!(Gemm, "gemm", ["a", "b", "c"], |job, inputs| {
    let (a, b) = (inputs.matrix("a", job.transpose_a)?, inputs.matrix("b", job.transpose_b)?);
    let c = inputs.copy_or_zeros("c", job.beta, [a.rows(), b.columns()])?;
    let blas = inputs.blas().tier(job.tier).tensor_cores(job.tensor_cores);
    c.plan(blas.gemm(job.alpha, &a, &b, job.beta, &c.matrix()))
});

routine! {
    /// `alpha a b + beta c` in one triangle. The other is that of `c`, or zeros without it.
    pub struct Gemmtr {
        /// The half of the result that is computed.
        triangle: Triangle = Triangle::Lower,
        /// The factor of the product.
        alpha: f32 = 1.0,
        /// The factor of `c`. Unless it is 0, the job needs that input.
        beta: f32 = 0.0,
        /// Whether `a` is transposed.
        transpose_a: bool = false,
        /// Whether `b` is transposed.
        transpose_b: bool = false,
        /// How the work is shared among workgroups.
        tier: Tier = Tier::Auto,
        /// Lets a large product run on tensor cores, which is faster and has a looser bound on its error.
        tensor_cores: bool = false,
    }
}

job!(Gemmtr, "gemmtr", ["a", "b", "c"], |job, inputs| {
    let (a, b) = (inputs.matrix("a", job.transpose_a)?, inputs.matrix("b", job.transpose_b)?);
    let c = inputs.copy_or_zeros("c", job.beta, [a.rows(), b.columns()])?;
    let blas = inputs.blas().tier(job.tier).tensor_cores(job.tensor_cores);
    c.plan(blas.gemmtr(job.triangle, job.alpha, &a, &b, job.beta, &c.matrix()))
});

routine! {
    /// `alpha a b + beta c`, or with `b a`, where `a` is symmetric.
    pub struct Symm {
        /// The side of the product on which `a` stands.
        side: Side = Side::Left,
        /// The half of `a` that counts.
        triangle: Triangle = Triangle::Lower,
        /// The factor of the product.
        alpha: f32 = 1.0,
        /// The factor of `c`. Unless it is 0, the job needs that input.
        beta: f32 = 0.0,
    }
}

job!(Symm, "symm", ["a", "b", "c"], |job, inputs| {
    let ((a, triangle), b) = (on_the_left(inputs, job.side, job.triangle, false)?, inputs.matrix("b", false)?);
    let c = inputs.copy_or_zeros("c", job.beta, [b.rows(), b.columns()])?;
    let [b, result] = [b, c.matrix()].map(|matrix| job.side.moved_left(matrix));
    c.plan(inputs.blas().symm(triangle, job.alpha, &a, &b, job.beta, &result))
});

routine! {
    /// `alpha a aᵀ + beta c` in one triangle. The other is that of `c`, or zeros without it.
    pub struct Syrk {
        /// The half of the result that is computed.
        triangle: Triangle = Triangle::Lower,
        /// The factor of the product.
        alpha: f32 = 1.0,
        /// The factor of `c`. Unless it is 0, the job needs that input.
        beta: f32 = 0.0,
        /// Whether `a` is transposed.
        transpose: bool = false,
    }
}

job!(Syrk, "syrk", ["a", "c"], |job, inputs| {
    let a = inputs.matrix("a", job.transpose)?;
    let c = inputs.copy_or_zeros("c", job.beta, [a.rows(); 2])?;
    c.plan(inputs.blas().syrk(job.triangle, job.alpha, &a, job.beta, &c.matrix()))
});

routine! {
    /// `alpha (a bᵀ + b aᵀ) + beta c` in one triangle. The other is that of `c`, or zeros without it.
    pub struct Syr2k {
        /// The half of the result that is computed.
        triangle: Triangle = Triangle::Lower,
        /// The factor of the product.
        alpha: f32 = 1.0,
        /// The factor of `c`. Unless it is 0, the job needs that input.
        beta: f32 = 0.0,
        /// Whether `a` and `b` are transposed.
        transpose: bool = false,
    }
}

job!(Syr2k, "syr2k", ["a", "b", "c"], |job, inputs| {
    let (a, b) = (inputs.matrix("a", job.transpose)?, inputs.matrix("b", job.transpose)?);
    let c = inputs.copy_or_zeros("c", job.beta, [a.rows(); 2])?;
    c.plan(inputs.blas().syr2k(job.triangle, job.alpha, &a, &b, job.beta, &c.matrix()))
});

routine! {
    /// `alpha a b`, or `alpha b a`, where `a` is triangular.
    pub struct Trmm {
        /// The side of the product on which `a` stands.
        side: Side = Side::Left,
        /// The half of `a` that counts, before any transposition.
        triangle: Triangle = Triangle::Lower,
        /// Whether the diagonal of `a` is read, or counts as ones.
        diagonal: Diagonal = Diagonal::Stored,
        /// The factor of the product.
        alpha: f32 = 1.0,
        /// Whether `a` is transposed.
        transpose: bool = false,
    }
}

job!(Trmm, "trmm", ["a", "b"], |job, inputs| {
    let ((a, triangle), b) = (on_the_left(inputs, job.side, job.triangle, job.transpose)?, inputs.copy_of("b")?);
    b.plan(inputs.blas().trmm(triangle, job.diagonal, job.alpha, &a, &job.side.moved_left(b.matrix())))
});

routine! {
    /// The x with `a x = alpha b`, or with `x a = alpha b`, where `a` is triangular.
    pub struct Trsm {
        /// The side of the product on which `a` stands.
        side: Side = Side::Left,
        /// The half of `a` that counts, before any transposition.
        triangle: Triangle = Triangle::Lower,
        /// Whether the diagonal of `a` is read, or counts as ones.
        diagonal: Diagonal = Diagonal::Stored,
        /// The factor of `b`.
        alpha: f32 = 1.0,
        /// Whether `a` is transposed.
        transpose: bool = false,
    }
}

job!(Trsm, "trsm", ["a", "b"], |job, inputs| {
    let ((a, triangle), b) = (on_the_left(inputs, job.side, job.triangle, job.transpose)?, inputs.copy_of("b")?);
    b.plan(inputs.blas().trsm(triangle, job.diagonal, job.alpha, &a, &job.side.moved_left(b.matrix())))
});

routine! {
    /// `alpha A b + beta c`, where A is the adjacency matrix of the job's graph and `b` has a row for each node.
    ///
    /// A node's row of the product is the sum of its neighbours' rows of `b`, each times the weight of its edge.
    pub struct Spmm {
        /// The factor of the product.
        alpha: f32 = 1.0,
        /// The factor of `c`. Unless it is 0, the job needs that input.
        beta: f32 = 0.0,
        /// Which of a node's edges count: forward for A, reverse for its transpose, or symmetric for both.
        view: View = View::Forward,
    }
}

job!(
    Spmm,
    "spmm",
    ["b", "c"],
    |job, inputs| {
        let (a, b) = (inputs.planner.view(job.view)?, inputs.matrix("b", false)?);
        let c = inputs.copy_or_zeros("c", job.beta, [b.rows(), b.columns()])?;
        let plan = c.plan(inputs.blas().spmm(job.alpha, a, &b, job.beta, &c.matrix()))?;
        Ok(plan.note("rows by tier", a.describe_tiers()).note("arc windows", a.windows().len()))
    },
    fn views(&self) -> Vec<View> {
        vec![self.view]
    }
);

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
