//! Vectors from typed columns.

use std::path::Path;

use super::choice::Choice;
use crate::io::matrix::Matrix;
use crate::io::needed::needed_in;
use crate::io::source::TypedSource;
use crate::io::table::ColumnSource;
use crate::io::table::by_rows::{RowTable, is_unnamed, read_columns};
use crate::io::table::key::is_id_name;
use crate::io::{Domain, Origin, ReadOptions};
use crate::message::Message;
use crate::{Column, Result};

/// The vectors, and the other columns.
pub(super) fn read(
    path: &Path,
    table: &dyn ColumnSource,
    options: &ReadOptions,
    center: bool,
    notes: &mut Vec<Message>,
) -> Result<(Matrix, RowTable)> {
    let (source, names, rows) = (TypedSource::new(path), table.names(), table.row_count());
    let kinds: Vec<_> = (0..names.len()).map(|column| table.kind(column)).collect();
    let choice = Choice::new(&source, &names, &kinds, options, notes)?;
    let matrix = match &choice {
        Choice::Lists(column) => table.read_lists(*column, center)?,
        Choice::Numbers(chosen) => {
            let columns = table.read(chosen, rows)?;
            let center = center && !columns.iter().all(Column::is_single);
            let matrix = Matrix::narrow(path, [rows, columns.len()], center, |first, out| {
                for (at, column) in columns.iter().enumerate() {
                    let values = (first..).zip(out[at..].iter_mut().step_by(columns.len()));
                    values.for_each(|(row, value)| *value = column.number(row).unwrap_or(f64::NAN));
                }
                Ok(())
            })?;
            if let Some((row, at)) = matrix.first_gap().map(|index| (index / columns.len(), index % columns.len())) {
                let reason = format!("{:?} has no number that is finite in single precision", names[chosen[at]]);
                return Err(source.error_at(row + 1, reason));
            }
            matrix
        }
    };
    let mut others = choice.others(names.len());
    let is_needed = needed_in(table, Domain::Nodes, options)?;
    others.retain(|&at| is_needed[at] || is_id_name(names[at]) || is_unnamed(names[at]));
    Ok((matrix, read_columns(table, others, notes)?))
}
