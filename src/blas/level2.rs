//! Matrices with vectors. A vector is an array of one row or one column.

use super::job::{as_vector, job, routine};
use crate::ops::{Diagonal, Triangle};

routine! {
    /// `alpha a x + beta y`.
    pub struct Gemv {
        /// The factor of the product.
        alpha: f32 = 1.0,
        /// The factor of `y`. Unless it is 0, the job needs that input.
        beta: f32 = 0.0,
        /// Whether `a` is transposed.
        transpose: bool = false,
    }
}

job!(Gemv, "gemv", ["a", "x", "y"], |job, inputs| {
    let (a, x) = (inputs.matrix("a", job.transpose)?, inputs.vector("x")?);
    let y = inputs.copy_or_zeros("y", job.beta, [a.rows(), 1])?;
    y.plan(inputs.blas().gemv(job.alpha, &a, &x, job.beta, &as_vector("y", &y.array)?))
});

routine! {
    /// `alpha a x + beta y`, where `a` is symmetric.
    pub struct Symv {
        /// The half of `a` that counts.
        triangle: Triangle = Triangle::Lower,
        /// The factor of the product.
        alpha: f32 = 1.0,
        /// The factor of `y`. Unless it is 0, the job needs that input.
        beta: f32 = 0.0,
    }
}

job!(Symv, "symv", ["a", "x", "y"], |job, inputs| {
    let (a, x) = (inputs.matrix("a", false)?, inputs.vector("x")?);
    let y = inputs.copy_or_zeros("y", job.beta, [a.rows(), 1])?;
    y.plan(inputs.blas().symv(job.triangle, job.alpha, &a, &x, job.beta, &as_vector("y", &y.array)?))
});

routine! {
    /// `a x`, where `a` is triangular.
    pub struct Trmv {
        /// The half of `a` that counts, before any transposition.
        triangle: Triangle = Triangle::Lower,
        /// Whether the diagonal of `a` is read, or counts as ones.
        diagonal: Diagonal = Diagonal::Stored,
        /// Whether `a` is transposed.
        transpose: bool = false,
    }
}

job!(Trmv, "trmv", ["a", "x"], |job, inputs| {
    let (a, x) = (inputs.matrix("a", job.transpose)?, inputs.copy_of("x")?);
    let triangle = if job.transpose { job.triangle.transposed() } else { job.triangle };
    x.plan(inputs.blas().trmv(triangle, job.diagonal, &a, &as_vector("x", &x.array)?))
});

routine! {
    /// The z with `a z = x`, where `a` is triangular.
    pub struct Trsv {
        /// The half of `a` that counts, before any transposition.
        triangle: Triangle = Triangle::Lower,
        /// Whether the diagonal of `a` is read, or counts as ones.
        diagonal: Diagonal = Diagonal::Stored,
        /// Whether `a` is transposed.
        transpose: bool = false,
    }
}

job!(Trsv, "trsv", ["a", "x"], |job, inputs| {
    let (a, x) = (inputs.matrix("a", job.transpose)?, inputs.copy_of("x")?);
    let triangle = if job.transpose { job.triangle.transposed() } else { job.triangle };
    x.plan(inputs.blas().trsv(triangle, job.diagonal, &a, &as_vector("x", &x.array)?))
});

routine! {
    /// `alpha x yᵀ + a`. Without `a`, it counts as zeros.
    pub struct Ger {
        /// The factor of the product.
        alpha: f32 = 1.0,
    }
}

job!(Ger, "ger", ["x", "y", "a"], |job, inputs| {
    let (x, y) = (inputs.vector("x")?, inputs.vector("y")?);
    let a = inputs.copy_or_zeros("a", 0.0, [x.len(), y.len()])?;
    a.plan(inputs.blas().ger(job.alpha, &x, &y, &a.matrix()))
});

routine! {
    /// `alpha x xᵀ + a` in one triangle, and `a` in the other. Without `a`, it counts as zeros.
    pub struct Syr {
        /// The half of the result that is computed.
        triangle: Triangle = Triangle::Lower,
        /// The factor of the product.
        alpha: f32 = 1.0,
    }
}

job!(Syr, "syr", ["x", "a"], |job, inputs| {
    let x = inputs.vector("x")?;
    let a = inputs.copy_or_zeros("a", 0.0, [x.len(); 2])?;
    a.plan(inputs.blas().syr(job.triangle, job.alpha, &x, &a.matrix()))
});

routine! {
    /// `alpha (x yᵀ + y xᵀ) + a` in one triangle, and `a` in the other. Without `a`, it counts as zeros.
    pub struct Syr2 {
        /// The half of the result that is computed.
        triangle: Triangle = Triangle::Lower,
        /// The factor of the product.
        alpha: f32 = 1.0,
    }
}

job!(Syr2, "syr2", ["x", "y", "a"], |job, inputs| {
    let (x, y) = (inputs.vector("x")?, inputs.vector("y")?);
    let a = inputs.copy_or_zeros("a", 0.0, [x.len(); 2])?;
    a.plan(inputs.blas().syr2(job.triangle, job.alpha, &x, &y, &a.matrix()))
});
