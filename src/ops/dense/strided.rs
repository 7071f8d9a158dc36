//! The one form that every checked matrix and vector takes inside the routines.

use std::ops::Range;

use crate::gpu::{Binder, Buffer, Context};
use crate::{Error, Result};

/// Kernels hold sizes and diagonals in an `i32`, with room to add them.
const LARGEST_SIDE: usize = 1 << 30;

/// Element (row, column) is `buffer[offset + row × strides[0] + column × strides[1]]`, and all of them exist.
#[derive(Clone, Debug)]
pub(super) struct Strided {
    /// The argument that it came from.
    pub name: &'static str,
    pub shape: [usize; 2],
    pub strides: [isize; 2],
    buffer: Buffer<f32>,
    offset: usize,
}

/// The names that a kernel gives to a view's buffer, offset and two strides.
pub(super) type Names = [&'static str; 4];

impl Strided {
    pub(super) fn new(
        name: &'static str,
        buffer: &Buffer<f32>,
        offset: usize,
        shape @ [rows, columns]: [usize; 2],
        row_stride: usize,
    ) -> Result<Self> {
        if rows.max(columns) > LARGEST_SIDE {
            return Err(Error::invalid(name, format!("its side of {} is over {LARGEST_SIDE}", rows.max(columns))));
        }
        if rows == 0 || columns == 0 {
            return Ok(Self { name, shape, strides: [0, 0], buffer: buffer.clone(), offset: 0 });
        }
        let needed = offset as u128 + (rows as u128 - 1) * row_stride as u128 + columns as u128;
        if needed > buffer.len() as u128 {
            return Err(Error::invalid(name, format!("its buffer has {} elements and needs {needed}", buffer.len())));
        }
        let row_stride = if rows == 1 { columns.next_multiple_of(4) } else { row_stride };
        Ok(Self { name, shape, strides: [row_stride as isize, 1], buffer: buffer.clone(), offset })
    }

    /// A new row-major matrix, with its rows aligned for vector loads.
    pub(super) fn scratch(name: &'static str, context: &Context, shape @ [rows, columns]: [usize; 2]) -> Result<Self> {
        let stride = columns.next_multiple_of(4);
        Self::new(name, &context.zeroed(rows * stride)?, 0, shape, stride)
    }

    /// A new matrix of this shape and orientation.
    pub(super) fn scratch_like(&self, context: &Context) -> Result<Self> {
        if self.is_row_major() {
            return Self::scratch(self.name, context, self.shape);
        }
        Ok(Self::scratch(self.name, context, [self.columns(), self.rows()])?.transposed())
    }

    pub(super) fn rows(&self) -> usize {
        self.shape[0]
    }

    pub(super) fn columns(&self) -> usize {
        self.shape[1]
    }

    pub(super) fn is_empty(&self) -> bool {
        self.shape.contains(&0)
    }

    pub(super) fn transposed(&self) -> Self {
        Self { shape: [self.shape[1], self.shape[0]], strides: [self.strides[1], self.strides[0]], ..self.clone() }
    }

    pub(super) fn upside_down(&self) -> Self {
        let offset = self.at(self.rows().saturating_sub(1), 0);
        Self { offset, strides: [-self.strides[0], self.strides[1]], ..self.clone() }
    }

    /// The rows in `range`, which is not empty.
    pub(super) fn in_rows(&self, range: &Range<usize>) -> Self {
        Self { offset: self.at(range.start, 0), shape: [range.len(), self.columns()], ..self.clone() }
    }

    pub(super) fn in_columns(&self, range: &Range<usize>) -> Self {
        self.transposed().in_rows(range).transposed()
    }

    fn at(&self, row: usize, column: usize) -> usize {
        self.offset.wrapping_add_signed(row as isize * self.strides[0] + column as isize * self.strides[1])
    }

    /// Whether walking along a row is the better way through memory.
    pub(super) fn is_row_major(&self) -> bool {
        self.columns() > 1 && (self.rows() == 1 || self.strides[1].abs() <= self.strides[0].abs())
    }

    /// Whether it can be read in aligned vectors of four along its rows or, failing `is_row_major`, its columns.
    pub(super) fn is_aligned(&self) -> bool {
        let (across, along) = if self.is_row_major() { (0, 1) } else { (1, 0) };
        let lines_are_aligned = self.shape[across] == 1 || self.strides[across] > 0 && self.strides[across] % 4 == 0;
        self.strides[along] == 1 && lines_are_aligned && self.absolute(self.offset).is_multiple_of(4)
    }

    /// The place of the buffer's element `index` in the memory that all slices of the buffer share.
    fn absolute(&self, index: usize) -> usize {
        self.buffer.offset() as usize / size_of::<f32>() + index
    }

    /// From its lowest element in the buffer to past its highest.
    fn span(&self) -> Range<usize> {
        let [row, column] = self.shape.map(|side| side.saturating_sub(1));
        let corners = [self.at(0, 0), self.at(row, 0), self.at(0, column), self.at(row, column)];
        corners.into_iter().fold(self.offset, usize::min)..corners.into_iter().fold(0, usize::max) + 1
    }

    /// The axis along which to cut it, if it is too much for one storage binding.
    pub(super) fn oversized_axis(&self, context: &Context) -> Option<usize> {
        let limit = context.gpu().limits().max_storage_buffer_binding_size.min(1 << 31);
        let reach = |axis: usize| (self.shape[axis] - 1) * self.strides[axis].unsigned_abs();
        (self.buffer.around(self.span()).0.byte_len() > limit).then(|| usize::from(reach(1) > reach(0)))
    }

    pub(super) fn shares_buffer(&self, other: &Self) -> bool {
        self.buffer.raw() == other.buffer.raw()
    }

    /// Whether the two have an element in common.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        if !self.shares_buffer(other) || self.is_empty() || other.is_empty() {
            return false;
        }
        let (mine, theirs) = (self.runs(), other.runs());
        let (few, many) = if mine.count <= theirs.count { (mine, theirs) } else { (theirs, mine) };
        (0..few.count).map(|run| few.first + run * few.step).any(|start| {
            // The first of the other's runs that ends after this one starts.
            let run = (start + 1).saturating_sub(many.first + many.len).div_ceil(many.step);
            run < many.count && many.first + run * many.step < start + few.len
        })
    }

    fn runs(&self) -> Runs {
        let first = self.absolute(self.span().start);
        let along = (0..2).find(|&axis| self.shape[axis] > 1 && self.strides[axis].abs() == 1);
        let along = along.unwrap_or(usize::from(self.columns() == 1));
        let step = self.strides[1 - along].unsigned_abs().max(1);
        Runs { first, len: self.shape[along], count: self.shape[1 - along], step }
    }

    /// The part of the buffer to bind, and the offset within that part.
    pub(super) fn binding(&self) -> (Buffer<f32>, u32) {
        let span = self.span();
        let (window, start) = self.buffer.around(span.clone());
        (window, (start + self.offset - span.start) as u32)
    }

    /// A negative stride wraps around, and so do the kernel's sums.
    pub(super) fn bind<'a>(
        &self,
        binder: Binder<'a>,
        [buffer, offset, row_stride, column_stride]: Names,
    ) -> Binder<'a> {
        let (window, first) = self.binding();
        (binder.bind(buffer, &window).param(offset, first))
            .param(row_stride, self.strides[0] as u32)
            .param(column_stride, self.strides[1] as u32)
    }
}

/// A view's elements as `count` runs of `len` neighbours, which start `step` apart.
struct Runs {
    first: usize,
    len: usize,
    count: usize,
    step: usize,
}

/// `0..len` in two parts, of which the first is a round number if it can be. `len` is at least 2.
pub(super) fn halves(len: usize) -> [Range<usize>; 2] {
    let middle = len.next_power_of_two() / 2;
    [0..middle, middle..len]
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
