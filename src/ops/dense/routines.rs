//! The routines that are one or two products.

use super::band::Band;
use super::elementwise::Routine;
use super::product::{Product, concat, scale};
use super::strided::{Strided, require_apart, require_rows, require_shape};
use super::view::square;
use super::{Blas, Diagonal, Matrix, Tier, Triangle, Vector};
use crate::Result;
use crate::gpu::Recording;

impl Blas<'_> {
    /// `C = alpha A B + beta C`.
    pub fn gemm(&self, alpha: f32, a: &Matrix, b: &Matrix, beta: f32, c: &Matrix) -> Result<Recording> {
        self.update(Band::ALL, alpha, [a.checked("a")?, b.checked("b")?], beta, &c.checked("c")?)
    }

    /// `C = alpha A B + beta C` in one triangle of C, which need not be square. The other is neither read nor written.
    pub fn gemmtr(
        &self,
        triangle: Triangle,
        alpha: f32,
        a: &Matrix,
        b: &Matrix,
        beta: f32,
        c: &Matrix,
    ) -> Result<Recording> {
        self.update(Band::of(triangle), alpha, [a.checked("a")?, b.checked("b")?], beta, &c.checked("c")?)
    }

    /// `C = alpha A B + beta C`, where A is symmetric and only its `triangle` is read.
    pub fn symm(
        &self,
        triangle: Triangle,
        alpha: f32,
        a: &Matrix,
        b: &Matrix,
        beta: f32,
        c: &Matrix,
    ) -> Result<Recording> {
        let (a, b, c) = (square(a)?, b.checked("b")?, c.checked("c")?);
        require_rows(&b, a.rows())?;
        require_shape(&c, b.shape)?;
        require_apart(&c, &a)?;
        require_apart(&c, &b)?;
        if alpha == 0.0 || c.is_empty() {
            return scale(self.context, beta, &c, Band::ALL);
        }
        let lower = if triangle == Triangle::Lower { a } else { a.transposed() };
        let full = Strided::scratch("a", self.context, lower.shape)?;
        concat([self.assign(Routine::Mirror, &lower, &full), self.update(Band::ALL, alpha, [full, b], beta, &c)])
    }

    /// `C = alpha A Aᵀ + beta C` in one triangle of C.
    pub fn syrk(&self, triangle: Triangle, alpha: f32, a: &Matrix, beta: f32, c: &Matrix) -> Result<Recording> {
        let a = a.checked("a")?;
        self.update(Band::of(triangle), alpha, [a.clone(), a.transposed()], beta, &c.checked("c")?)
    }

    /// `C = alpha (A Bᵀ + B Aᵀ) + beta C` in one triangle of C.
    pub fn syr2k(
        &self,
        triangle: Triangle,
        alpha: f32,
        a: &Matrix,
        b: &Matrix,
        beta: f32,
        c: &Matrix,
    ) -> Result<Recording> {
        let (a, b, c) = (a.checked("a")?, b.checked("b")?, c.checked("c")?);
        require_shape(&b, a.shape)?;
        self.update_twice(triangle, alpha, [a, b], beta, &c)
    }

    /// `y = alpha A x + beta y`. As in reference BLAS, y stays as it is if A has no columns.
    pub fn gemv(&self, alpha: f32, a: &Matrix, x: &Vector, beta: f32, y: &Vector) -> Result<Recording> {
        let (a, x, y) = (a.checked("a")?, x.checked("x")?, y.checked("y")?);
        require_rows(&y, a.rows())?;
        let beta = if a.is_empty() { 1.0 } else { beta };
        self.tier(Tier::Auto).update(Band::ALL, alpha, [a, x], beta, &y)
    }

    /// `y = alpha A x + beta y`, where A is symmetric and only its `triangle` counts.
    pub fn symv(
        &self,
        triangle: Triangle,
        alpha: f32,
        a: &Matrix,
        x: &Vector,
        beta: f32,
        y: &Vector,
    ) -> Result<Recording> {
        let (a, x, y) = (square(a)?, x.checked("x")?, y.checked("y")?);
        require_rows(&x, a.rows())?;
        require_rows(&y, a.rows())?;
        self.with_inputs_apart([a, x], &y, |[a, x]| {
            let stored = Product { a_band: Band::of(triangle), ..Product::new(alpha, a, x, beta, &y) };
            let a_band = Band::strictly(triangle.transposed());
            let mirrored = Product { a_band, ..Product::new(alpha, &a.transposed(), x, 1.0, &y) };
            concat([stored, mirrored].map(|half| self.tier(Tier::Auto).multiply(&half)))
        })
    }

    /// `x = A x`, where A is triangular.
    pub fn trmv(&self, triangle: Triangle, diagonal: Diagonal, a: &Matrix, x: &Vector) -> Result<Recording> {
        let (a, x) = (square(a)?, x.checked("x")?);
        require_rows(&x, a.rows())?;
        let (a_band, beta) = match diagonal {
            Diagonal::Stored => (Band::of(triangle), 0.0),
            Diagonal::Unit => (Band::strictly(triangle), 1.0),
        };
        self.with_inputs_apart([a], &x, |[a]| {
            let old = x.scratch_like(self.context)?;
            let product = Product { a_band, ..Product::new(1.0, a, &old, beta, &x) };
            concat([self.assign(Routine::Copy, &x, &old), self.tier(Tier::Auto).multiply(&product)])
        })
    }

    /// `A = alpha x yᵀ + A`.
    pub fn ger(&self, alpha: f32, x: &Vector, y: &Vector, a: &Matrix) -> Result<Recording> {
        self.update(Band::ALL, alpha, [x.checked("x")?, y.checked("y")?.transposed()], 1.0, &a.checked("a")?)
    }

    /// `A = alpha x xᵀ + A` in one triangle of A.
    pub fn syr(&self, triangle: Triangle, alpha: f32, x: &Vector, a: &Matrix) -> Result<Recording> {
        let x = x.checked("x")?;
        self.update(Band::of(triangle), alpha, [x.clone(), x.transposed()], 1.0, &a.checked("a")?)
    }

    /// `A = alpha (x yᵀ + y xᵀ) + A` in one triangle of A.
    pub fn syr2(&self, triangle: Triangle, alpha: f32, x: &Vector, y: &Vector, a: &Matrix) -> Result<Recording> {
        let (x, y, a) = (x.checked("x")?, y.checked("y")?, a.checked("a")?);
        require_rows(&y, x.rows())?;
        self.update_twice(triangle, alpha, [x, y], 1.0, &a)
    }

    fn update(&self, band: Band, alpha: f32, [a, b]: [Strided; 2], beta: f32, c: &Strided) -> Result<Recording> {
        require_rows(&b, a.columns())?;
        require_shape(c, [a.rows(), b.columns()])?;
        self.with_inputs_apart([a, b], c, |[a, b]| {
            let mut product = Product::new(alpha, a, b, beta, c);
            product.output.band = band;
            self.multiply(&product)
        })
    }

    fn update_twice(
        &self,
        triangle: Triangle,
        alpha: f32,
        [a, b]: [Strided; 2],
        beta: f32,
        c: &Strided,
    ) -> Result<Recording> {
        let first = self.update(Band::of(triangle), alpha, [a.clone(), b.transposed()], beta, c);
        concat([first, self.update(Band::of(triangle), alpha, [b, a.transposed()], 1.0, c)])
    }
}
