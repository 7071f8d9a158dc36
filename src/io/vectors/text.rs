//! Vectors from a table of text.

use super::choice::Choice;
use super::lists::{are_most, is_list, items};
use crate::Result;
use crate::io::attributes::why_not_number;
use crate::io::matrix::Matrix;
use crate::io::sparse_cells::parse_single;
use crate::io::table::by_rows::RowTable;
use crate::io::table::cells::is_number;
use crate::io::table::{ColumnKind, PartReader, Preview, Row};
use crate::io::{Origin, ReadOptions, Source, counted, csv, excerpt};
use crate::message::{Message, message};

const TOTALS: [&str; 4] = ["total", "totals", "grand total", "sum"];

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

/// The vectors of consecutive rows.
#[derive(Default)]
struct Part {
    values: Vec<f64>,
    rows: Vec<VectorRow>,
}

struct VectorRow {
    length: usize,
    place: usize,
    is_called_total: bool,
}

struct VectorReader<'r> {
    source: &'r Source<'r>,
    table: &'r Preview<'r>,
    names: &'r [String],
    choice: &'r Choice,
    has_commas: bool,
}

impl VectorReader<'_> {
    fn number(&self, row: &Row, column: usize, cell: &str) -> Result<f64> {
        let with_comma = || self.has_commas.then(|| parse_single(&cell.replacen(',', ".", 1))).flatten();
        parse_single(cell).or_else(with_comma).ok_or_else(|| {
            let name = self.table.name(column);
            self.source.error_at(
                row.place,
                match cell {
                    "" => message!("the vector has no value in {name:?}"),
                    "..." => message!("{name:?} was printed without its middle; save the vectors as Parquet or .npy"),
                    _ => message!("{name:?} has {}, which {}", excerpt(cell), why_not_number(cell)),
                },
            )
        })
    }
}

impl PartReader for VectorReader<'_> {
    type Part = Part;

    fn empty_part(&self) -> Part {
        Part::default()
    }

    fn read_row(&self, Part { values, rows }: &mut Part, row: &Row) -> Result<()> {
        let start = values.len();
        let mut add = |column: usize, cell: &str| self.number(row, column, cell).map(|value| values.push(value));
        match *self.choice {
            Choice::Numbers(ref columns) => columns.iter().try_for_each(|&at| add(at, row.cell(at)))?,
            Choice::Lists(at) => {
                let reason = || format!("the row has no vector in {:?}", self.names[at]);
                let mut items = items(row.cell(at)).ok_or_else(|| self.source.error_at(row.place, reason()))?;
                items.try_for_each(|item| add(at, item))?;
            }
        }
        let is_called_total = TOTALS.iter().any(|word| row.cell(0).eq_ignore_ascii_case(word));
        rows.push(VectorRow { length: values.len() - start, place: row.place, is_called_total });
        Ok(())
    }
}

/// Whether a vector starts with the total of the rows above, of which there are several.
fn is_total(own: &[f64], above: &[Vec<f64>], above_in_part: &[f64]) -> bool {
    let above = || above.iter().flatten().chain(above_in_part);
    let is_sum = |first: f64| (above().step_by(own.len()).sum::<f64>() - first).abs() <= 1e-3 * first.abs();
    own.first().is_some_and(|&first| above().nth(own.len()).is_some() && is_sum(first))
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
    let reader = VectorReader { source, table: &table, names: &names, choice: &choice, has_commas };
    let (mut parts, mut dimensions) = (Vec::new(), None);
    let others = csv::read_attributes(&table, &choice.others(names.len()), options, notes, &reader, |part: Part| {
        let mut start = 0;
        for VectorRow { length, place, is_called_total } in part.rows {
            if is_called_total && is_total(&part.values[start..][..length], &parts, &part.values[..start]) {
                return Err(source.error_at(place, "the row is the total of those above it, and no vector; delete it"));
            }
            let first = *dimensions.get_or_insert(length);
            if length != first {
                let reason = format!("the vector has {}, and the first has {first}", counted(length, "value"));
                return Err(source.error_at(place, reason));
            }
            start += length;
        }
        parts.push(part.values);
        Ok(())
    })?;
    Ok((Matrix::of_doubles(source.path, &parts, dimensions.unwrap_or(0), center)?, others))
}
