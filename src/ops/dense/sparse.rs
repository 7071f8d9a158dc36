//! A graph's adjacency matrix times a dense one.

use super::band::Band;
use super::product::{Output, bind_operands, concat, scale};
use super::strided::{Strided, require_rows, require_shape};
use super::{Blas, Matrix};
use crate::Result;
use crate::gpu::{Recording, kernel};
use crate::ops::SparseRows;

/// The most threads across the columns. A wider matrix takes several dispatches.
const WIDEST: usize = 32;
/// A hub gets more threads, at the cost of width, until each has at most this many arcs.
const MOST_ARCS: usize = 1 << 16;
/// The time of gathering one element, in arithmetic.
const FLOPS_PER_TERM: u64 = 64;

impl Blas<'_> {
    /// `C = alpha A B + beta C`, where A is sparse: row v of the product is the sum of B's rows at the neighbours of v,
    /// each times the weight of its arc.
    pub fn spmm(&self, alpha: f32, a: &SparseRows, b: &Matrix, beta: f32, c: &Matrix) -> Result<Recording> {
        let (b, c) = (b.checked("b")?, c.checked("c")?);
        require_rows(&b, a.row_count())?;
        require_shape(&c, b.shape)?;
        self.with_inputs_apart([b], &c, |[b]| {
            if alpha == 0.0 || c.is_empty() {
                return scale(self.context, beta, &c, Band::ALL);
            }
            // A row that spans windows is added to by each of them.
            let (before, beta) = if a.windows().len() > 1 { (beta, 1.0) } else { (1.0, beta) };
            let output = Output { alpha, beta, c: c.clone(), band: Band::ALL };
            let hub = a.host_offsets().windows(2).map(|row| (row[1] - row[0]) as usize).max().unwrap_or(0);
            let quad_flops = 4 * FLOPS_PER_TERM * a.windows()[0].arcs().len().max(1) as u64;
            let in_a_submit = 1 << (self.context.gpu().flops_per_submit() / quad_flops).clamp(1, WIDEST as u64).ilog2();
            let columns = 4 * (256 / hub.div_ceil(MOST_ARCS).next_power_of_two()).clamp(1, in_a_submit);
            let strips = (0..c.columns()).step_by(columns).map(|first| first..c.columns().min(first + columns));
            let strips = strips.map(|strip| self.gather(a, &b.in_columns(&strip), &output.in_columns(&strip)));
            concat(std::iter::once(scale(self.context, before, &c, Band::ALL)).chain(strips))
        })
    }

    fn gather(&self, a: &SparseRows, b: &Strided, output: &Output) -> Result<Recording> {
        let kernel =
            kernel!("ops/dense/spmm", "ops/dense/lib/operands", "ops/dense/lib/output", "ops/dense/lib/sum_parts");
        let kernel = (output.specialize(kernel).constant("VECTOR_LOADS", b.is_row_major() && b.is_aligned()))
            .constant("A_ALONG_DEPTH", false)
            .constant("B_ALONG_DEPTH", false);
        let (width, b) = (b.columns().div_ceil(4).next_power_of_two() as u32, b.transposed());
        a.dispatch(self.context, kernel, |binder, window| {
            let flops = FLOPS_PER_TERM * (window.arcs().len() + a.row_count()) as u64 * b.rows() as u64;
            Ok(bind_operands(output.bind(binder), &b, &b).param("width", width).flops(flops))
        })
    }
}
