//! The routines that are one or two products, and the checks of arguments that all routines share.

use super::elementwise::Routine;
use super::product::{Product, in_turn};
use super::strided::{Band, Strided};
use super::{Blas, Diagonal, Matrix, Tier, Triangle, Vector};
use crate::gpu::Recording;
use crate::{Error, Result};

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
            return self.scale(beta, &c, Band::ALL);
        }
        let lower = if triangle == Triangle::Lower { a } else { a.transposed() };
        let full = Strided::scratch("a", self.context, lower.shape)?;
        in_turn([self.assign(Routine::Mirror, &lower, &full), self.update(Band::ALL, alpha, [full, b], beta, &c)])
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
        self.reading([a, x], &y, |[a, x]| {
            let stored = Product { a_band: Band::of(triangle), ..Product::new(alpha, a, x, beta, &y) };
            let a_band = Band::strictly(triangle.transposed());
            let mirrored = Product { a_band, ..Product::new(alpha, &a.transposed(), x, 1.0, &y) };
            in_turn([stored, mirrored].map(|half| self.tier(Tier::Auto).multiply(&half)))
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
        self.reading([a], &x, |[a]| {
            let old = x.scratch_like(self.context)?;
            let product = Product { a_band, ..Product::new(1.0, a, &old, beta, &x) };
            in_turn([self.assign(Routine::Copy, &x, &old), self.tier(Tier::Auto).multiply(&product)])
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
        self.reading([a, b], c, |[a, b]| {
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
        in_turn([first, self.update(Band::of(triangle), alpha, [b, a.transposed()], 1.0, c)])
    }

    /// Runs `work`, which reads `inputs` and writes `output`. A dispatch cannot bind one buffer for both, so an input
    /// from the output's buffer is first copied out of it.
    pub(super) fn reading<const N: usize>(
        &self,
        mut inputs: [Strided; N],
        output: &Strided,
        work: impl FnOnce(&[Strided; N]) -> Result<Recording>,
    ) -> Result<Recording> {
        let mut copies = Recording::default();
        for input in inputs.iter_mut().filter(|input| input.shares_buffer(output)) {
            require_apart(output, input)?;
            let copy = input.scratch_like(self.context)?;
            copies.append(&self.assign(Routine::Copy, input, &copy)?);
            *input = copy;
        }
        in_turn([Ok(copies), work(&inputs)])
    }
}

/// The argument `a`, which must be square.
pub(super) fn square(a: &Matrix) -> Result<Strided> {
    match a.checked("a")? {
        Strided { shape: [rows, columns], .. } if rows != columns => {
            Err(Error::invalid("a", format!("it is {rows} x {columns} and must be square")))
        }
        a => Ok(a),
    }
}

pub(super) fn require_rows(view: &Strided, rows: usize) -> Result<()> {
    match view.shape {
        [has, columns] if has != rows && columns != 1 => {
            let reason = format!("it is {has} x {columns} after any transposition, and must have {rows} rows");
            Err(Error::invalid(view.name, format!("{reason} to fit the other arguments")))
        }
        [_, columns] => require_shape(view, [rows, columns]),
    }
}

pub(super) fn require_shape(view: &Strided, shape: [usize; 2]) -> Result<()> {
    let reason = match (view.shape, shape) {
        _ if view.shape == shape => return Ok(()),
        ([has, 1], [needs, 1]) => format!("it has {has} elements and must have {needs}"),
        ([rows, columns], [m, n]) => format!("it is {rows} x {columns} and must be {m} x {n}"),
    };
    Err(Error::invalid(view.name, format!("{reason} to fit the other arguments")))
}

pub(super) fn require_apart(output: &Strided, other: &Strided) -> Result<()> {
    if output.overlaps(other) {
        return Err(Error::invalid(output.name, format!("it is written, and shares elements with {}", other.name)));
    }
    Ok(())
}
