//! The product that most routines come down to, and what its kernels have in common.

use std::ops::Range;

use super::band::Band;
use super::strided::{Strided, halves};
use crate::Result;
use crate::gpu::{Binder, Buffer, Context, Dispatch, Kernel, Recording, kernel};

/// `c = alpha a b + beta c`. The shapes agree, and neither factor shares a buffer with `c`.
#[derive(Clone, Debug)]
pub(super) struct Product {
    pub a: Strided,
    pub b: Strided,
    /// The part of `a` that counts. It is less than all only if `b` is one column.
    pub a_band: Band,
    pub output: Output,
}

/// Where sums go: `Output` of `ops/dense/lib/output.wgsl`.
#[derive(Clone, Debug)]
pub(super) struct Output {
    pub alpha: f32,
    pub beta: f32,
    pub c: Strided,
    /// The part of `c` that is written.
    pub band: Band,
}

/// Sums on their way to an [`Output`]: `count` row-major matrices, one after another, that are to be added.
pub(super) struct Layers {
    pub sums: Buffer<f32>,
    pub count: usize,
    /// The shape of each, with padding. The columns are a multiple of 4.
    pub shape: [usize; 2],
    /// The powers of two by which each row and each column is yet to be multiplied.
    pub exponents: Option<[Buffer<i32>; 2]>,
}

impl Product {
    pub(super) fn new(alpha: f32, a: &Strided, b: &Strided, beta: f32, c: &Strided) -> Self {
        let output = Output { alpha, beta, c: c.clone(), band: Band::ALL };
        Self { a: a.clone(), b: b.clone(), a_band: Band::ALL, output }
    }

    pub(super) fn depth(&self) -> usize {
        self.a.columns()
    }

    pub(super) fn transposed(&self) -> Self {
        Self { a: self.b.transposed(), b: self.a.transposed(), a_band: Band::ALL, output: self.output.transposed() }
    }

    pub(super) fn in_rows(&self, rows: &Range<usize>) -> Self {
        let a_band = self.a_band.seen_from(rows.start, 0);
        Self { a: self.a.in_rows(rows), b: self.b.clone(), a_band, output: self.output.in_rows(rows) }
    }

    /// Any part but the first adds to what the parts before it have left.
    pub(super) fn in_depths(&self, depths: &Range<usize>) -> Self {
        let output = Output { beta: if depths.start == 0 { self.output.beta } else { 1.0 }, ..self.output.clone() };
        let a_band = self.a_band.seen_from(0, depths.start);
        Self { a: self.a.in_columns(depths), b: self.b.in_rows(depths), a_band, output }
    }

    pub(super) fn flops(&self) -> u64 {
        2 * self.output.c.rows() as u64 * self.output.c.columns() as u64 * self.depth() as u64
    }
}

impl Output {
    pub(super) fn transposed(&self) -> Self {
        Self { c: self.c.transposed(), band: self.band.transposed(), ..*self }
    }

    pub(super) fn in_rows(&self, rows: &Range<usize>) -> Self {
        Self { c: self.c.in_rows(rows), band: self.band.seen_from(rows.start, 0), ..*self }
    }

    pub(super) fn in_columns(&self, columns: &Range<usize>) -> Self {
        self.transposed().in_rows(columns).transposed()
    }

    pub(super) fn specialize(&self, kernel: Kernel) -> Kernel {
        kernel.constant("VECTOR_STORES", self.c.is_row_major() && self.c.is_aligned())
    }

    pub(super) fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        let [lowest, highest] = self.band.within(self.c.shape);
        (self.c.bind(binder, ["c", "c_offset", "c_row_stride", "c_column_stride"]))
            .bind("c_fours", &self.c.binding().0)
            .param("alpha", self.alpha)
            .param("beta", self.beta)
            .param("c_rows", self.c.rows() as u32)
            .param("c_columns", self.c.columns() as u32)
            .param("c_layer_stride", 0u32)
            .param("c_lowest", lowest)
            .param("c_highest", highest)
    }
}

/// Binds `Operands` of `ops/dense/lib/operands.wgsl`. Both factors are given as rows by depth.
pub(super) fn bind_operands<'a>(binder: Binder<'a>, a: &Strided, b: &Strided) -> Binder<'a> {
    let binder = a.bind(binder, ["a", "a_offset", "a_row_stride", "a_depth_stride"]);
    (b.bind(binder, ["b", "b_offset", "b_row_stride", "b_depth_stride"]))
        .bind("a_fours", &a.binding().0)
        .bind("b_fours", &b.binding().0)
        .param("a_rows", a.rows() as u32)
        .param("b_rows", b.rows() as u32)
        .param("depth", a.columns() as u32)
}

/// Sets the constants of `ops/dense/lib/operands.wgsl`, for factors given as rows by depth.
pub(super) fn specialize_operands(kernel: Kernel, a: &Strided, b: &Strided) -> Kernel {
    (kernel.constant("VECTOR_LOADS", a.is_aligned() && b.is_aligned()))
        .constant("A_ALONG_DEPTH", a.is_row_major())
        .constant("B_ALONG_DEPTH", b.is_row_major())
}

/// `c = beta c` within `band`, where 0 clears even a NaN.
pub(super) fn scale(context: &Context, beta: f32, c: &Strided, band: Band) -> Result<Recording> {
    if c.is_empty() || beta == 1.0 {
        return Ok(Recording::default());
    }
    let output = Output { alpha: 0.0, beta, c: c.clone(), band };
    if let Some(axis) = c.oversized_axis(context) {
        let output = if axis == 0 { output } else { output.transposed() };
        let parts = halves(output.c.rows()).map(|rows| output.in_rows(&rows));
        return concat(parts.iter().map(|part| scale(context, beta, &part.c, part.band)));
    }
    let nothing = Layers { sums: context.zeroed(0)?, count: 0, shape: [0, 0], exponents: None };
    Ok(sum_layers(context, &nothing, &if c.is_row_major() { output } else { output.transposed() })?.into())
}

/// Runs a kernel that writes `count` layers of `output`: straight there if it is one, and otherwise to scratch
/// memory that a second pass adds up.
pub(super) fn in_layers<'a>(
    context: &'a Context,
    kernel: Kernel,
    output: &Output,
    count: usize,
    finish: impl FnOnce(Binder<'a>) -> Result<Dispatch>,
) -> Result<Recording> {
    if count == 1 {
        return Ok(finish(output.bind(context.dispatch(&output.specialize(kernel))))?.into());
    }
    let shape @ [rows, stride] = [output.c.rows(), output.c.columns().next_multiple_of(4)];
    let layers = Layers { sums: context.zeroed(count * rows * stride)?, count, shape, exponents: None };
    let c = Strided::new(output.c.name, &layers.sums, 0, shape, stride)?;
    let first = Output { alpha: 1.0, beta: 0.0, c, band: output.band };
    let binder = (first.bind(context.dispatch(&first.specialize(kernel))))
        .bind("c_fours", &layers.sums)
        .param("c_layer_stride", (rows * stride) as u32);
    Ok([finish(binder)?, sum_layers(context, &layers, output)?].into_iter().collect())
}

pub(super) fn sum_layers(context: &Context, layers: &Layers, output: &Output) -> Result<Dispatch> {
    let kernel = kernel!(
        "ops/dense/sum_layers",
        "ops/dense/lib/output",
        "ops/dense/lib/power_of_two",
        "ops/dense/lib/sum_parts"
    );
    let kernel = output.specialize(kernel).constant("SCALED", layers.exponents.is_some());
    let quads = output.c.rows() * output.c.columns().div_ceil(4);
    // Threads share the layers only as far as it takes to fill the device.
    let parts = (layers.count / 4).min((1 << 16) / quads).clamp(1, 256).next_power_of_two();
    let exponents = |axis: usize| layers.exponents.as_ref().map(|exponents| &exponents[axis]);
    (output.bind(context.dispatch(&kernel)))
        .bind("partial_sums", &layers.sums)
        .bind_some("row_exponents", exponents(0))
        .bind_some("column_exponents", exponents(1))
        .param("layers", layers.count as u32)
        .param("parts", parts as u32)
        .param("row_quads", (layers.shape[1] / 4) as u32)
        .param("layer_quads", (layers.shape[0] * layers.shape[1] / 4) as u32)
        .threads(quads * parts)
}

/// The parts one after another, or the first error.
pub(super) fn concat(parts: impl IntoIterator<Item = Result<Recording>>) -> Result<Recording> {
    parts.into_iter().try_fold(Recording::default(), |mut all, part| {
        all.append(&part?);
        Ok(all)
    })
}
