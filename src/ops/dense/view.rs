//! Matrices and vectors within buffers, as callers describe them.

use std::ops::Range;

use super::strided::Strided;
use crate::gpu::Buffer;
use crate::{Error, Result};

/// A matrix within a buffer. The routine that takes it checks that it fits.
#[derive(Clone, Debug)]
#[must_use]
pub struct Matrix {
    buffer: Buffer<f32>,
    offset: usize,
    rows: usize,
    columns: usize,
    leading_dimension: usize,
    row_major: bool,
}

impl Matrix {
    /// Rows that follow one another from the start of `buffer`.
    pub fn row_major(buffer: &Buffer<f32>, rows: usize, columns: usize) -> Self {
        Self { buffer: buffer.clone(), offset: 0, rows, columns, leading_dimension: columns.max(1), row_major: true }
    }

    /// Columns that follow one another from the start of `buffer`.
    pub fn column_major(buffer: &Buffer<f32>, rows: usize, columns: usize) -> Self {
        Self::row_major(buffer, columns, rows).transposed()
    }

    /// Sets how many elements apart the rows start or, in a column-major matrix, the columns.
    pub fn leading_dimension(self, leading_dimension: usize) -> Self {
        Self { leading_dimension, ..self }
    }

    /// Sets the element of the buffer at which the matrix starts.
    pub fn offset(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// The same elements with rows and columns exchanged. Nothing is moved.
    pub fn transposed(&self) -> Self {
        Self { rows: self.columns, columns: self.rows, row_major: !self.row_major, ..self.clone() }
    }

    /// The part of the matrix in these rows and columns.
    pub fn block(&self, rows: Range<usize>, columns: Range<usize>) -> Result<Self> {
        for (name, range, count) in [("rows", &rows, self.rows), ("columns", &columns, self.columns)] {
            if range.start > range.end || range.end > count {
                return Err(Error::invalid(name, format!("{range:?} is not within the matrix's {count}")));
            }
        }
        let (line, within) = if self.row_major { (rows.start, columns.start) } else { (columns.start, rows.start) };
        let offset = line.saturating_mul(self.leading_dimension).saturating_add(within).saturating_add(self.offset);
        Ok(Self { offset, rows: rows.len(), columns: columns.len(), ..self.clone() })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    pub(super) fn checked(&self, name: &'static str) -> Result<Strided> {
        if !self.row_major {
            return Ok(self.transposed().checked(name)?.transposed());
        }
        let (leading, least) = (self.leading_dimension, self.columns.max(1));
        if leading < least {
            return Err(Error::invalid(
                name,
                format!("its leading dimension is {leading} and must be at least {least}"),
            ));
        }
        Strided::new(name, &self.buffer, self.offset, [self.rows, self.columns], leading)
    }
}

/// A vector within a buffer. The routine that takes it checks that it fits.
#[derive(Clone, Debug)]
#[must_use]
pub struct Vector {
    buffer: Buffer<f32>,
    offset: usize,
    len: usize,
    stride: isize,
}

impl Vector {
    /// The first `len` elements of `buffer`.
    pub fn new(buffer: &Buffer<f32>, len: usize) -> Self {
        Self { buffer: buffer.clone(), offset: 0, len, stride: 1 }
    }

    /// Sets how many elements apart the vector's elements are. As in BLAS, a negative stride takes the same elements
    /// as a positive one, last first.
    pub fn stride(self, stride: isize) -> Self {
        Self { stride, ..self }
    }

    /// Sets the lowest element of the buffer that belongs to the vector.
    pub fn offset(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The vector as a matrix of one column.
    pub(super) fn checked(&self, name: &'static str) -> Result<Strided> {
        if self.stride == 0 {
            return Err(Error::invalid(name, "its stride is 0"));
        }
        let column = Strided::new(name, &self.buffer, self.offset, [self.len, 1], self.stride.unsigned_abs())?;
        Ok(if self.stride < 0 { column.upside_down() } else { column })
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
