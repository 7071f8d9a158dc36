//! Products with a triangular matrix, and solves. A triangle is two smaller ones and a rectangle, and the rectangles,
//! which are nearly all of the work, are plain products.

use std::ops::Range;

use super::band::Band;
use super::product::{Product, concat, scale};
use super::strided::{Strided, halves, require_rows};
use super::view::square;
use super::{Blas, Diagonal, Matrix, Tier, Triangle, Vector};
use crate::Result;
use crate::gpu::{Recording, kernel};

/// The largest triangle that `ops/dense/triangle.wgsl` takes.
const LEAF: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Multiply { alpha: f32 },
    Solve,
}

struct System<'a> {
    blas: Blas<'a>,
    goal: Goal,
    triangle: Triangle,
    diagonal: Diagonal,
    a: &'a Strided,
    b: &'a Strided,
    /// The rows of B as the off-diagonal blocks need them. They cannot be read from the buffer that is being written.
    kept: Strided,
}

impl Blas<'_> {
    /// `B = alpha A B`, where A is triangular.
    pub fn trmm(
        &self,
        triangle: Triangle,
        diagonal: Diagonal,
        alpha: f32,
        a: &Matrix,
        b: &Matrix,
    ) -> Result<Recording> {
        self.triangular(Goal::Multiply { alpha }, (triangle, diagonal), alpha, square(a)?, &b.checked("b")?)
    }

    /// Replaces B by the X with `A X = alpha B`, where A is triangular. A zero on its diagonal is not noticed.
    pub fn trsm(
        &self,
        triangle: Triangle,
        diagonal: Diagonal,
        alpha: f32,
        a: &Matrix,
        b: &Matrix,
    ) -> Result<Recording> {
        self.triangular(Goal::Solve, (triangle, diagonal), alpha, square(a)?, &b.checked("b")?)
    }

    /// Replaces x by the z with `A z = x`, where A is triangular. A zero on its diagonal is not noticed.
    pub fn trsv(&self, triangle: Triangle, diagonal: Diagonal, a: &Matrix, x: &Vector) -> Result<Recording> {
        self.tier(Tier::Auto).triangular(Goal::Solve, (triangle, diagonal), 1.0, square(a)?, &x.checked("x")?)
    }

    fn triangular(
        &self,
        goal: Goal,
        (triangle, diagonal): (Triangle, Diagonal),
        alpha: f32,
        a: Strided,
        b: &Strided,
    ) -> Result<Recording> {
        require_rows(b, a.rows())?;
        self.with_inputs_apart([a], b, |[a]| {
            if alpha == 0.0 || b.is_empty() {
                return scale(self.context, 0.0, b, Band::ALL);
            }
            let system = System { blas: *self, goal, triangle, diagonal, a, b, kept: b.scratch_like(self.context)? };
            let scaled = scale(self.context, if goal == Goal::Solve { alpha } else { 1.0 }, b, Band::ALL);
            concat([scaled, system.record(0..a.rows())])
        })
    }
}

impl System<'_> {
    fn record(&self, rows: Range<usize>) -> Result<Recording> {
        if rows.len() <= LEAF {
            return self.leaf(&rows, 0..self.b.columns());
        }
        let [top, bottom] = halves(rows.len()).map(|half| rows.start + half.start..rows.start + half.end);
        let (free, dependent) = if self.triangle == Triangle::Lower { (top, bottom) } else { (bottom, top) };
        let off_diagonal = |alpha| {
            let a = self.a.in_rows(&dependent).in_columns(&free);
            self.blas.multiply(&Product::new(alpha, &a, &self.kept.in_rows(&free), 1.0, &self.b.in_rows(&dependent)))
        };
        let (first, second) = (self.record(free.clone()), self.record(dependent.clone()));
        match self.goal {
            Goal::Multiply { alpha } => concat([first, second, off_diagonal(alpha)]),
            Goal::Solve => concat([first, off_diagonal(-1.0), second]),
        }
    }

    fn leaf(&self, rows: &Range<usize>, columns: Range<usize>) -> Result<Recording> {
        let context = self.blas.context;
        let [b, kept] = [self.b, &self.kept].map(|view| view.in_rows(rows).in_columns(&columns));
        if [&b, &kept].iter().any(|view| view.oversized_axis(context) == Some(1)) {
            let half = |half: Range<usize>| self.leaf(rows, columns.start + half.start..columns.start + half.end);
            return concat(halves(columns.len()).map(half));
        }
        let a = self.a.in_rows(rows).in_columns(rows);
        let binder = context.dispatch(&kernel!("ops/dense/triangle").constant("SOLVE", self.goal == Goal::Solve));
        let binder = a.bind(binder, ["a", "a_offset", "a_row_stride", "a_column_stride"]);
        let binder = b.bind(binder, ["b", "b_offset", "b_row_stride", "b_column_stride"]);
        let binder = (kept.bind(binder, ["kept", "kept_offset", "kept_row_stride", "kept_column_stride"]))
            .param("alpha", if let Goal::Multiply { alpha } = self.goal { alpha } else { 1.0 })
            .param("rows", rows.len() as u32)
            .param("columns", columns.len() as u32)
            .param("upper", self.triangle == Triangle::Upper)
            .param("unit_diagonal", self.diagonal == Diagonal::Unit);
        Ok(binder.groups(columns.len().div_ceil(8))?.into())
    }
}
