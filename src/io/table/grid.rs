//! Refusing a table of numbers that may be a matrix without ids, or a table of something else.

use hashbrown::HashSet;

use super::cells::{are_counting, is_fraction, is_missing, is_number};
use super::matrix::entry;
use super::names::{self, Pair, is_measure, is_noun};
use super::{Preview, Row, SAMPLE_ROWS, ends};
use crate::Result;
use crate::io::{Origin, normalize};
use crate::message::message;

/// Refuses a table of numbers, unless its header or its shape shows that it is a list of edges.
pub(super) fn refuse(source: &impl Origin, table: &Preview) -> Result<()> {
    let is_in_doubt = Grid::of(table).is_some_and(|grid| match &table.header {
        Some(header) => grid.is_in_doubt_under(header, usize::from(table.is_row_number(0))),
        None => grid.looks_like_matrix(),
    });
    if is_in_doubt && !table.is_own_list {
        let doubt = "this table of numbers could be an adjacency matrix or a list of edges";
        let reason =
            message!("{doubt}; give a matrix the same ids along its top and down its side, or {}", ends::advice());
        return Err(source.fault(reason));
    }
    Ok(())
}

/// What stands before the numbers of each row.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Nothing,
    RowNumber,
    /// A name that no other row has.
    Name,
}

/// The top of a table that has only numbers beside its side.
struct Grid<'a> {
    rows: &'a [Row<'a>],
    side: Side,
    columns: usize,
}

impl<'a> Grid<'a> {
    fn of(table: &'a Preview<'a>) -> Option<Self> {
        let mut rows = &table.sample[..];
        let width = rows.iter().map(|row| row.cells.len()).max()?.max(table.width());
        // Numbers along the top of a square, as pandas has them, are no row of it.
        if table.header.is_none() && rows.len() == width + 1 && are_counting(rows[0].cells.iter().map(AsRef::as_ref)) {
            rows = &rows[1..];
        }
        let side = if !table.column(0).any(is_number) {
            (table.column(0).collect::<HashSet<_>>().len() == rows.len()).then_some(Side::Name)?
        } else if table.is_row_number(0) || width > table.width() {
            Side::RowNumber
        } else {
            Side::Nothing
        };
        let start = usize::from(side != Side::Nothing);
        let cells = || rows.iter().flat_map(|row| row.cells.iter().skip(start));
        let has_numbers = cells().all(|cell| entry(cell).is_some()) && cells().any(|cell| !is_missing(cell));
        (rows.len() > 1 && has_numbers).then_some(Self { rows, side, columns: width - start })
    }

    fn cell(&self, row: usize, column: usize) -> &str {
        self.rows[row].cell(column + usize::from(self.side != Side::Nothing))
    }

    fn is_square(&self) -> bool {
        self.rows.len() == self.columns || (self.rows.len() + 1 >= SAMPLE_ROWS && self.columns >= self.rows.len())
    }

    fn has_diagonal_of(&self, value: Option<f64>) -> bool {
        self.is_square() && (0..self.rows.len()).all(|at| entry(self.cell(at, at)) == value)
    }

    fn is_symmetric(&self) -> bool {
        let is_mirrored = |row: usize| (0..row).all(|at| entry(self.cell(row, at)) == entry(self.cell(at, row)));
        self.is_square() && (0..self.rows.len()).all(is_mirrored)
    }

    /// Whether the first two columns hold fractions, or nothing but two values such as 0 and 1.
    fn lacks_ids(&self) -> bool {
        let ends = || (0..self.rows.len()).flat_map(|row| [self.cell(row, 0), self.cell(row, 1)]);
        ends().any(is_fraction) || (self.rows.len() > 2 && ends().collect::<HashSet<_>>().len() < 3)
    }

    /// Without a header, only the shape can tell. A list of edges has few columns.
    fn looks_like_matrix(&self) -> bool {
        match (self.side, self.columns) {
            (_, 0..3) => false,
            (Side::Name, columns) => columns > 3 || self.is_square() || self.lacks_ids(),
            (_, 3) => self.has_diagonal_of(Some(0.0)),
            (_, columns) => {
                (columns > 4 && columns >= self.rows.len())
                    || self.lacks_ids()
                    || self.is_symmetric()
                    || self.has_diagonal_of(entry(self.cell(0, 0)))
            }
        }
    }

    /// Under a header, the names from column `first` on must be those of a list of edges.
    fn is_in_doubt_under(&self, header: &Row, first: usize) -> bool {
        let pairs = names::pairs(header);
        let [one, two, three] = [0, 1, 2].map(|at| header.cell(first + at));
        let names_nodes = pairs.iter().any(|pair| pair.columns == [first, first + 1]) || (is_noun(one) && is_noun(two));
        // `gene1, gene2` are ends, but not if `gene3` follows. R's `V1, V2, V3` may be either.
        let [two_stem, three_stem] =
            [two, three].map(|name| normalize(name).trim_end_matches(char::is_numeric).to_owned());
        let runs_on = two_stem == three_stem || (two_stem.ends_with('b') && three_stem.ends_with('c'));
        let is_unnamed_list = self.columns == 3 && two_stem == three_stem && two_stem.len() < 2 && !self.is_square();
        let names_edges = (names_nodes && (!runs_on || (is_unnamed_list && !self.lacks_ids())))
            || (is_measure(three) && !is_measure(two) && !self.lacks_ids());
        let is_in_doubt = match self.side {
            Side::Name => self.columns > 1 && (first == 1 || !names_edges),
            _ => self.columns > 2 && !names_edges,
        };
        is_in_doubt && !pairs.iter().any(Pair::is_worded)
    }
}
