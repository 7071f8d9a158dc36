//! Vectors from typed columns.

use std::path::Path;

use super::choice::Choice;
use super::lists::{are_most, is_list, items};
use crate::io::attributes::why_not_number;
use crate::io::matrix::Matrix;
use crate::io::needed::needed_in;
use crate::io::source::TypedSource;
use crate::io::sparse_cells::parse_single;
use crate::io::table::by_rows::{RowTable, is_unnamed, read_columns};
use crate::io::table::key::is_id_name;
use crate::io::table::{ColumnKind, ColumnSource, SAMPLE_ROWS};
use crate::io::{Domain, Origin, ReadOptions, counted, excerpt};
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
    let mut kinds: Vec<_> = (0..names.len()).map(|column| table.kind(column)).collect();
    let texts: Vec<usize> = (0..names.len()).filter(|&column| kinds[column] == ColumnKind::Text).collect();
    for (cells, &column) in table.read(&texts, rows.min(SAMPLE_ROWS))?.iter().zip(&texts) {
        if are_most(cells.cells().take(SAMPLE_ROWS), is_list) {
            kinds[column] = ColumnKind::Vectors;
        }
    }
    let choice = Choice::new(&source, &names, &kinds, options, notes)?;
    let matrix = match &choice {
        Choice::Lists(column) if texts.contains(column) => {
            parse_lists(path, &table.read(&[*column], rows)?[0], center)?
        }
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
    // A table of nodes may share any column as its key.
    let may_be_key = |at: usize| options.nodes.is_some() && kinds[at].nested().is_none();
    others.retain(|&at| is_needed[at] || may_be_key(at) || is_id_name(names[at]) || is_unnamed(names[at]));
    Ok((matrix, read_columns(table, others, notes)?))
}

fn parse_lists(path: &Path, column: &Column, center: bool) -> Result<Matrix> {
    let (source, mut values, mut dimensions) = (TypedSource::new(path), Vec::new(), None);
    for (row, cell) in column.cells().enumerate() {
        let (start, fault) = (values.len(), |reason: String| source.error_at(row + 1, reason));
        for item in items(&cell).ok_or_else(|| fault("there is no vector".to_owned()))? {
            let reason = || format!("the vector has {}, which {}", excerpt(item), why_not_number(item));
            values.push(parse_single(item).ok_or_else(|| fault(reason()))?);
        }
        let (length, first) = (values.len() - start, *dimensions.get_or_insert(values.len()));
        if length != first {
            return Err(fault(format!("the vector has {}, and the first has {first}", counted(length, "value"))));
        }
    }
    Matrix::of_doubles(path, &[values], dimensions.unwrap_or(0), center)
}
