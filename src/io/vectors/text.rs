//! Vectors from a table of text.

use super::choice::Choice;
use super::lists::{are_most, is_list, items};
use crate::Result;
use crate::io::attributes::{parse_single, why_not_number};
use crate::io::matrix::Matrix;
use crate::io::table::by_rows::RowTable;
use crate::io::table::cells::is_number;
use crate::io::table::{ColumnKind, Preview, Row};
use crate::io::{Origin, ReadOptions, Source, counted, csv, excerpt};
use crate::message::{Message, message};

/// What most of a column's sampled cells are, so that a stray word is reported and does not drop a coordinate.
fn kind_of(table: &Preview, column: usize) -> ColumnKind {
    if are_most(table.column(column), is_number) {
        ColumnKind::Numbers
    } else if are_most(table.column(column), is_list) {
        ColumnKind::Vectors
    } else {
        ColumnKind::Text
    }
}

/// Whether a row, whose values are those from `start` on, calls itself a total and starts with one.
fn is_total(row: &Row, values: &[f64], start: usize) -> bool {
    let (above, own) = values.split_at(start);
    let sum = || above.iter().step_by(own.len()).sum::<f64>();
    ["total", "totals", "grand total", "sum"].iter().any(|word| row.cell(0).eq_ignore_ascii_case(word))
        && own.first().is_some_and(|&first| start > own.len() && (sum() - first).abs() <= 1e-3 * first.abs())
}

/// The vectors, and the other columns.
pub(super) fn read(
    source: &Source,
    options: &ReadOptions,
    center: bool,
    notes: &mut Vec<Message>,
) -> Result<(Matrix, RowTable)> {
    notes.extend(source.notes());
    let table = csv::vector_table(source, options)?;
    if table.sample.is_empty() {
        return Err(source.fault("the table has no rows"));
    }
    let name = |column| if table.is_row_number(column) { String::new() } else { table.name(column) };
    let (names, kinds): (Vec<_>, Vec<_>) = (0..table.width()).map(|at| (name(at), kind_of(&table, at))).unzip();
    let choice = Choice::new(source, &names, &kinds, options, notes)?;
    let has_commas = options.decimal_comma || table.allows_decimal_commas(choice.columns()[0]);
    let number = |row: &Row, column: usize, cell: &str| {
        let with_comma = || has_commas.then(|| parse_single(&cell.replacen(',', ".", 1))).flatten();
        parse_single(cell).or_else(with_comma).ok_or_else(|| {
            let name = table.name(column);
            source.error_at(
                row.place,
                match cell {
                    "" => message!("the vector has no value in {name:?}"),
                    "..." => message!("{name:?} was printed without its middle; save the vectors as Parquet or .npy"),
                    _ => message!("{name:?} has {}, which {}", excerpt(cell), why_not_number(cell)),
                },
            )
        })
    };
    let (mut values, mut dimensions) = (Vec::new(), None);
    let others = csv::read_attributes(source, &table, &choice.others(names.len()), options, notes, |row| {
        let start = values.len();
        match &choice {
            Choice::Numbers(columns) => {
                columns.iter().try_for_each(|&at| number(row, at, row.cell(at)).map(|value| values.push(value)))?;
            }
            &Choice::Lists(at) => {
                let absent = || source.error_at(row.place, format!("the row has no vector in {:?}", names[at]));
                let mut items = items(row.cell(at)).ok_or_else(absent)?;
                items.try_for_each(|item| number(row, at, item).map(|value| values.push(value)))?;
            }
        }
        if is_total(row, &values, start) {
            return Err(source.error_at(row.place, "the row is the total of those above it, and no vector; delete it"));
        }
        let (length, first) = (values.len() - start, *dimensions.get_or_insert(values.len()));
        let ragged = || format!("the vector has {}, and the first has {first}", counted(length, "value"));
        if length == first { Ok(()) } else { Err(source.error_at(row.place, ragged())) }
    })?;
    Ok((Matrix::of_doubles(source.path, &values, dimensions.unwrap_or(0), center)?, others))
}
