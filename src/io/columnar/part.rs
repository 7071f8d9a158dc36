//! A file or a list of batches that has some rows of a table, and the pieces that it cuts a column into.

use std::path::Path;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, Int64Array, NullArray, StringArray, make_array};
use arrow_buffer::NullBuffer;
use arrow_schema::{ArrowError, DataType, Schema};

use super::schema::{Leaf, Values};
use crate::Result;
use crate::io::expansion::{ExpansionLimit, damaged};

pub(super) trait Part: Send + Sync {
    fn path(&self) -> &Path;

    fn schema(&self) -> &Schema;

    fn row_count(&self) -> usize;

    /// The pieces, in order, that have at least the first `rows` of the column that [`Values::Stored`] has as `path`.
    fn pieces<'a>(&'a self, path: &'a [usize], rows: usize, limit: &'a ExpansionLimit) -> Result<Vec<Piece<'a>>>;
}

/// Is given each array of a piece, and says whether it wants more.
pub(super) type Visit<'v> = &'v mut dyn FnMut(ArrayRef) -> Result<bool>;

/// Some rows of one column, which one thread decodes.
pub(super) struct Piece<'a> {
    pub rows: usize,
    path: &'a Path,
    /// More rows than are wanted may follow.
    is_cut: bool,
    decode: Box<dyn Fn(Visit) -> Result<()> + Send + Sync + 'a>,
}

impl<'a> Piece<'a> {
    pub(super) fn new(path: &'a Path, rows: usize, decode: impl Fn(Visit) -> Result<()> + Send + Sync + 'a) -> Self {
        Self { rows, path, is_cut: false, decode: Box::new(decode) }
    }

    /// Calls `visit` with each array and the row of the piece that it starts at. Together they have exactly its rows.
    pub(super) fn for_each(&self, mut visit: impl FnMut(usize, &dyn Array) -> Result<()>) -> Result<()> {
        let (mut done, miscount) = (0, || damaged(self.path, "a column does not have the stated number of rows"));
        (self.decode)(&mut |array| {
            let count = array.len().min(self.rows - done);
            visit(done, &array.slice(0, count))?;
            done += count;
            if count < array.len() && !self.is_cut { Err(miscount()) } else { Ok(done < self.rows || !self.is_cut) }
        })?;
        if done == self.rows { Ok(()) } else { Err(miscount()) }
    }
}

/// The pieces that have exactly the first `rows` of a part's column, which is all missing if there is no `leaf`.
pub(super) fn pieces_of<'a>(
    part: &'a dyn Part,
    leaf: Option<&'a Leaf>,
    rows: usize,
    limit: &'a ExpansionLimit,
) -> Result<Vec<Piece<'a>>> {
    const BATCH_ROWS: usize = 1 << 16;
    let made = move |start: usize, count: usize| -> ArrayRef {
        match leaf.map(|leaf| (&leaf.values, &leaf.data_type)) {
            Some((&Values::Counting { start: first, step }, _)) => {
                let numbers = (start..start + count).map(|row| first.wrapping_add(step.wrapping_mul(row as i64)));
                Arc::new(Int64Array::from_iter_values(numbers))
            }
            Some((Values::Constant(Some(cell)), DataType::Int64)) => {
                Arc::new(Int64Array::from_value(cell.parse().unwrap_or_default(), count))
            }
            Some((Values::Constant(Some(cell)), _)) => {
                Arc::new(StringArray::from_iter_values(std::iter::repeat_n(cell, count)))
            }
            _ => Arc::new(NullArray::new(count)),
        }
    };
    let Some(Leaf { values: Values::Stored(path), .. }) = leaf else {
        let piece = |start: usize| {
            let count = BATCH_ROWS.min(rows - start);
            Piece::new(part.path(), count, move |visit| visit(made(start, count)).map(drop))
        };
        return Ok((0..rows).step_by(BATCH_ROWS).map(piece).collect());
    };
    let (mut pieces, mut left) = (part.pieces(path, rows, limit)?, rows);
    for piece in &mut pieces {
        (piece.is_cut, piece.rows) = (piece.rows > left, piece.rows.min(left));
        left -= piece.rows;
    }
    pieces.retain(|piece| piece.rows > 0);
    if left == 0 { Ok(pieces) } else { Err(damaged(part.path(), "a column has fewer rows than the table")) }
}

/// The field of nested structs at these indices, in which a cell is missing wherever a struct is.
pub(super) fn descend(mut array: ArrayRef, indices: impl IntoIterator<Item = usize>) -> Result<ArrayRef, ArrowError> {
    for index in indices {
        let absent = || ArrowError::SchemaError("a struct lacks a field".into());
        let inner = array.as_struct_opt().and_then(|outer| outer.columns().get(index)).ok_or_else(absent)?;
        array = match array
            .nulls()
            .filter(|_| !matches!(inner.data_type(), DataType::Null | DataType::RunEndEncoded(..)))
        {
            Some(nulls) => {
                make_array(inner.to_data().into_builder().nulls(NullBuffer::union(Some(nulls), inner.nulls())).build()?)
            }
            None => inner.clone(),
        };
    }
    Ok(array)
}

/// Cuts `values`, which has `width` of them for each row, where the pieces meet. Each gets the row it starts at.
pub(super) fn split_for<'p, 'a, T>(
    pieces: &'p [Piece<'a>],
    mut values: &'p mut [T],
    width: usize,
) -> Vec<(&'p Piece<'a>, usize, &'p mut [T])> {
    let mut next = 0;
    let split = |piece: &'p Piece<'a>| {
        next += piece.rows;
        (piece, next - piece.rows, values.split_off_mut(..piece.rows * width).unwrap_or_default())
    };
    pieces.iter().map(split).collect()
}
