//! Matrices with vectors. A vector is an array of one row or one column.

use bevy_ecs::component::Component;

use super::call::{Call, Planned, as_vector, job};
use crate::Result;
use crate::ops::{Diagonal, Triangle};
use crate::options::options;

options! {
    /// `alpha a x + beta y`.
    #[derive(Component)]
    pub struct Gemv {
        /// The factor of the product.
        alpha: f32 = 1.0,
        /// The factor of `y`. Unless it is 0, the job needs that input.
        beta: f32 = 0.0,
        /// Whether `a` is transposed.
        transpose: bool = false,
    }
}

job!(Gemv, "gemv", ["a", "x", "y"]);

impl Gemv {
    fn call(&self, call: &Call) -> Planned {
        let (a, x) = (call.matrix("a", self.transpose)?, call.vector("x")?);
        let y = call.copy_or_zeros("y", self.beta, [a.rows(), 1])?;
        y.after(call.blas().gemv(self.alpha, &a, &x, self.beta, &as_vector("y", &y.array)?))
    }
}

options! {
    /// `alpha a x + beta y`, where `a` is symmetric.
    #[derive(Component)]
    pub struct Symv {
        /// The half of `a` that counts.
        triangle: Triangle = Triangle::Lower,
        /// The factor of the product.
        alpha: f32 = 1.0,
        /// The factor of `y`. Unless it is 0, the job needs that input.
        beta: f32 = 0.0,
    }
}

job!(Symv, "symv", ["a", "x", "y"]);

impl Symv {
    fn call(&self, call: &Call) -> Planned {
        let (a, x) = (call.matrix("a", false)?, call.vector("x")?);
        let y = call.copy_or_zeros("y", self.beta, [a.rows(), 1])?;
        y.after(call.blas().symv(self.triangle, self.alpha, &a, &x, self.beta, &as_vector("y", &y.array)?))
    }
}

options! {
    /// `a x`, where `a` is triangular.
    #[derive(Component)]
    pub struct Trmv {
        /// The half of `a` that counts, before any transposition.
        triangle: Triangle = Triangle::Lower,
        /// Whether the diagonal of `a` is read, or counts as ones.
        diagonal: Diagonal = Diagonal::Stored,
        /// Whether `a` is transposed.
        transpose: bool = false,
    }
}

job!(Trmv, "trmv", ["a", "x"]);

impl Trmv {
    fn call(&self, call: &Call) -> Planned {
        let (a, x) = (call.matrix("a", self.transpose)?, call.copy_of("x")?);
        let triangle = if self.transpose { self.triangle.transposed() } else { self.triangle };
        x.after(call.blas().trmv(triangle, self.diagonal, &a, &as_vector("x", &x.array)?))
    }
}

options! {
    /// The z with `a z = x`, where `a` is triangular.
    #[derive(Component)]
    pub struct Trsv {
        /// The half of `a` that counts, before any transposition.
        triangle: Triangle = Triangle::Lower,
        /// Whether the diagonal of `a` is read, or counts as ones.
        diagonal: Diagonal = Diagonal::Stored,
        /// Whether `a` is transposed.
        transpose: bool = false,
    }
}

job!(Trsv, "trsv", ["a", "x"]);

impl Trsv {
    fn call(&self, call: &Call) -> Planned {
        let (a, x) = (call.matrix("a", self.transpose)?, call.copy_of("x")?);
        let triangle = if self.transpose { self.triangle.transposed() } else { self.triangle };
        x.after(call.blas().trsv(triangle, self.diagonal, &a, &as_vector("x", &x.array)?))
    }
}

options! {
    /// `alpha x yᵀ + a`. Without `a`, it counts as zeros.
    #[derive(Component)]
    pub struct Ger {
        /// The factor of the product.
        alpha: f32 = 1.0,
    }
}

job!(Ger, "ger", ["x", "y", "a"]);

impl Ger {
    fn call(&self, call: &Call) -> Planned {
        let (x, y) = (call.vector("x")?, call.vector("y")?);
        let a = call.copy_or_zeros("a", 0.0, [x.len(), y.len()])?;
        a.after(call.blas().ger(self.alpha, &x, &y, &a.matrix()))
    }
}

options! {
    /// `alpha x xᵀ + a` in one triangle, and `a` in the other. Without `a`, it counts as zeros.
    #[derive(Component)]
    pub struct Syr {
        /// The half of the result that is computed.
        triangle: Triangle = Triangle::Lower,
        /// The factor of the product.
        alpha: f32 = 1.0,
    }
}

job!(Syr, "syr", ["x", "a"]);

impl Syr {
    fn call(&self, call: &Call) -> Planned {
        let x = call.vector("x")?;
        let a = call.copy_or_zeros("a", 0.0, [x.len(); 2])?;
        a.after(call.blas().syr(self.triangle, self.alpha, &x, &a.matrix()))
    }
}

options! {
    /// `alpha (x yᵀ + y xᵀ) + a` in one triangle, and `a` in the other. Without `a`, it counts as zeros.
    #[derive(Component)]
    pub struct Syr2 {
        /// The half of the result that is computed.
        triangle: Triangle = Triangle::Lower,
        /// The factor of the product.
        alpha: f32 = 1.0,
    }
}

job!(Syr2, "syr2", ["x", "y", "a"]);

impl Syr2 {
    fn call(&self, call: &Call) -> Planned {
        let (x, y) = (call.vector("x")?, call.vector("y")?);
        let a = call.copy_or_zeros("a", 0.0, [x.len(); 2])?;
        a.after(call.blas().syr2(self.triangle, self.alpha, &x, &y, &a.matrix()))
    }
}
