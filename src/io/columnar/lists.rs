//! A column of lists as the rows of a matrix.

use arrow_array::Array;
use rayon::prelude::*;

use super::cells::{Lists, copy_floats};
use super::part::{Piece, split_for};
use crate::Result;
use crate::io::expansion::ExpansionLimit;
use crate::io::input::zeroed;
use crate::io::matrix::Matrix;
use crate::io::source::TypedSource;
use crate::io::{Origin, counted};

/// Reads the column `name` of `rows` lists. `pieces` cuts any number of its first rows.
pub(super) fn read<'a>(
    name: &str,
    pieces: impl Fn(usize) -> Result<Vec<Piece<'a>>>,
    rows: usize,
    center: bool,
    limit: &ExpansionLimit,
) -> Result<Matrix> {
    let mut columns = 0;
    for piece in pieces(rows.min(1))? {
        piece.for_each(|_, array| {
            columns = Lists::of(array).filter(|_| !array.is_empty()).map_or(0, |it| (it.range)(0).len());
            Ok(())
        })?;
    }
    limit.spend(rows.saturating_mul(columns).saturating_mul(if center { 12 } else { 4 }))?;
    let lists = Rows { name, pieces: pieces(rows)?, shape: [rows, columns], limit };
    match center {
        true => Matrix::of_doubles(&limit.path, &[lists.values(|value| value)?], columns, true),
        false => Ok(Matrix { values: lists.values(|value| value as f32)?, columns, origin: None }),
    }
}

struct Rows<'a, 'p> {
    name: &'a str,
    pieces: Vec<Piece<'p>>,
    shape: [usize; 2],
    limit: &'a ExpansionLimit,
}

impl Rows<'_, '_> {
    fn values<T: bytemuck::Zeroable + Send>(&self, narrow: impl Fn(f64) -> T + Sync) -> Result<Vec<T>> {
        let ([rows, columns], name) = (self.shape, self.name);
        let mut values = zeroed(rows * columns, &self.limit.path)?;
        let fault = |row: usize, reason: String| TypedSource::new(&self.limit.path).error_at(row + 1, reason);
        let copy = |array: &dyn Array, first: usize, out: &mut [T]| {
            let lists = Lists::of(array);
            for row in 0..array.len() {
                let Some(Lists { items, range }) = lists.as_ref().filter(|_| array.is_valid(row)) else {
                    return Err(fault(first + row, format!("there is no vector in {name:?}")));
                };
                let range = range(row);
                if range.len() != columns {
                    let length = counted(range.len(), "value");
                    return Err(fault(first + row, format!("the vector has {length}, and the first has {columns}")));
                }
                copy_floats(items, range.start, &mut out[row * columns..][..columns], &narrow);
            }
            Ok(())
        };
        let fill = |(piece, first, out): (&Piece, usize, &mut [T])| {
            piece.for_each(|at, array| copy(array, first + at, &mut out[at * columns..])).err()
        };
        // After a ragged row, later pieces may start in the middle of one.
        let first_error = split_for(&self.pieces, &mut values, columns).into_par_iter().find_map_first(fill);
        first_error.map_or(Ok(values), Err)
    }
}
