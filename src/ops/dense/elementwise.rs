//! The routines that change each element by itself.

use super::product::concat;
use super::strided::{Strided, halves, require_apart, require_rows, require_shape};
use super::{Blas, Matrix, Vector};
use crate::Result;
use crate::gpu::{Recording, kernel};

/// What `ops/dense/elementwise.wgsl` does, in the order of its constants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Routine {
    Copy,
    Mirror,
    Scale,
    Add,
    Swap,
    Rotate,
}

/// The new x and the new y as multiples of the old ones.
type Mix = [[f32; 2]; 2];
const UNMIXED: Mix = [[1.0, 0.0], [0.0, 1.0]];

impl Blas<'_> {
    /// `y = alpha x + y`.
    pub fn axpy(&self, alpha: f32, x: &Vector, y: &Vector) -> Result<Recording> {
        let (x, y) = pair(x, y)?;
        if alpha == 0.0 {
            return Ok(Recording::default());
        }
        self.with_inputs_apart([x], &y, |[x]| self.elementwise(Routine::Add, x, &y, [[1.0, 0.0], [alpha, 1.0]]))
    }

    /// `x = alpha x`. As in reference BLAS, it multiplies even if `alpha` is 0, and so does not clear a NaN.
    pub fn scal(&self, alpha: f32, x: &Vector) -> Result<Recording> {
        let x = x.checked("x")?;
        self.elementwise(Routine::Scale, &x, &x, [[1.0, 0.0], [0.0, alpha]])
    }

    /// `y = x`.
    pub fn copy(&self, x: &Vector, y: &Vector) -> Result<Recording> {
        let (x, y) = pair(x, y)?;
        self.with_inputs_apart([x], &y, |[x]| self.assign(Routine::Copy, x, &y))
    }

    /// `B = A`, whatever the layout of each.
    pub fn copy_matrix(&self, a: &Matrix, b: &Matrix) -> Result<Recording> {
        let (a, b) = (a.checked("a")?, b.checked("b")?);
        require_shape(&b, a.shape)?;
        self.with_inputs_apart([a], &b, |[a]| self.assign(Routine::Copy, a, &b))
    }

    /// Exchanges x and y.
    pub fn swap(&self, x: &Vector, y: &Vector) -> Result<Recording> {
        let (x, y) = pair(x, y)?;
        self.assign(Routine::Swap, &x, &y)
    }

    /// `(x, y) = (cos x + sin y, cos y - sin x)`.
    pub fn rot(&self, x: &Vector, y: &Vector, cos: f32, sin: f32) -> Result<Recording> {
        let (x, y) = pair(x, y)?;
        self.elementwise(Routine::Rotate, &x, &y, [[cos, sin], [-sin, cos]])
    }

    /// `(x, y) = (h[0][0] x + h[0][1] y, h[1][0] x + h[1][1] y)`. The identity changes nothing, not even beside a NaN.
    pub fn rotm(&self, x: &Vector, y: &Vector, h: [[f32; 2]; 2]) -> Result<Recording> {
        let (x, y) = pair(x, y)?;
        if h == UNMIXED { Ok(Recording::default()) } else { self.elementwise(Routine::Rotate, &x, &y, h) }
    }

    /// Runs `work`, which reads `inputs` and writes `output`. A dispatch cannot bind one buffer for both, so an input
    /// from the output's buffer is first copied out of it.
    pub(super) fn with_inputs_apart<const N: usize>(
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
        concat([Ok(copies), work(&inputs)])
    }

    /// Runs one of the routines that do no arithmetic.
    pub(super) fn assign(&self, routine: Routine, x: &Strided, y: &Strided) -> Result<Recording> {
        self.elementwise(routine, x, y, UNMIXED)
    }

    fn elementwise(&self, routine: Routine, x: &Strided, y: &Strided, mix: Mix) -> Result<Recording> {
        if y.is_empty() {
            return Ok(Recording::default());
        }
        let (mut x, mut y) = (x.clone(), y.clone());
        if routine != Routine::Mirror {
            let oversized = x.oversized_axis(self.context).or(y.oversized_axis(self.context));
            if oversized.map_or(!y.is_row_major(), |axis| axis == 1) {
                (x, y) = (x.transposed(), y.transposed());
            }
            if oversized.is_some() {
                let half = |rows| self.elementwise(routine, &x.in_rows(&rows), &y.in_rows(&rows), mix);
                return concat(halves(y.rows()).map(half));
            }
        }
        let binder = self.context.dispatch(&kernel!("ops/dense/elementwise").constant("ROUTINE", routine as u32));
        let binder = x.bind(binder, ["x", "x_offset", "x_row_stride", "x_column_stride"]);
        let [[xx, xy], [yx, yy]] = mix;
        let binder = (y.bind(binder, ["y", "y_offset", "y_row_stride", "y_column_stride"]))
            .bind("changed_x", &x.binding().0)
            .param("rows", y.rows() as u32)
            .param("columns", y.columns() as u32);
        let binder = binder.param("xx", xx).param("xy", xy).param("yx", yx).param("yy", yy);
        Ok(binder.groups((y.rows() * y.columns()).div_ceil(1024))?.into())
    }
}

fn pair(x: &Vector, y: &Vector) -> Result<(Strided, Strided)> {
    let (x, y) = (x.checked("x")?, y.checked("y")?);
    require_rows(&y, x.rows())?;
    require_apart(&y, &x)?;
    Ok((x, y))
}
