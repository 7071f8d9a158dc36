//! The top of a table as text, which is all that the rules on its columns look at.

use std::borrow::Cow;

use crate::io::{ReadOptions, excerpt};

pub(crate) const SAMPLE_ROWS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Delimiter {
    /// Any run of spaces and tabs.
    Spaces,
    Byte(u8),
}

#[derive(Clone, Default)]
pub(crate) struct Row<'a> {
    /// The row as it is in the file. Empty if the table is typed.
    pub text: &'a str,
    /// Trimmed outside their quotes, and without the empty ones at the end.
    pub cells: Vec<Cow<'a, str>>,
    /// A bit for each of the first 64 cells that was in quotes.
    pub quoted: u64,
    /// Where errors point, as [`Origin::error_at`](crate::io::source::Origin::error_at) takes it.
    pub place: usize,
}

impl Row<'_> {
    pub(crate) fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", AsRef::as_ref)
    }

    pub(crate) fn is_quoted(&self, index: usize) -> bool {
        index < 64 && self.quoted >> index & 1 == 1
    }

    /// The row as a message names it.
    pub(crate) fn describe(&self) -> String {
        if self.text.is_empty() { "the row".to_owned() } else { format!("the row {}", excerpt(self.text.trim())) }
    }

    pub(crate) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// The names of a table's columns, its first rows, and what its text says about them.
#[derive(Default)]
pub(crate) struct Preview<'a> {
    pub header: Option<Row<'a>>,
    /// The first rows under the header.
    pub sample: Vec<Row<'a>>,
    /// `None` if the table is typed.
    pub delimited_by: Option<Delimiter>,
    /// The file's first line, in which a comment may state the direction.
    pub first_line: &'a str,
    /// The file starts as the edge lists that we write do, so its rows are ids and weights whatever they look like.
    pub is_own_list: bool,
}

impl Preview<'_> {
    /// The most cells in the header or, without one, in a sampled row.
    pub(crate) fn width(&self) -> usize {
        let sampled = || self.sample.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        self.header.as_ref().map_or_else(sampled, |header| header.cells.len())
    }

    pub(crate) fn name(&self, column: usize) -> String {
        match self.header.as_ref().map(|header| header.cell(column).trim()) {
            None | Some("") => format!("column {}", column + 1),
            Some(name) => name.to_owned(),
        }
    }

    pub(crate) fn names(&self) -> Vec<String> {
        (0..self.width()).map(|column| self.name(column)).collect()
    }

    /// The sampled cells of a column.
    pub(crate) fn column(&self, column: usize) -> impl Iterator<Item = &str> {
        self.sample.iter().map(move |row| row.cell(column))
    }

    /// Whether this is the unnamed first column in which pandas and R number the rows.
    pub(crate) fn is_row_number(&self, column: usize) -> bool {
        // With two such columns, the rows are named by pairs, and those are the ends.
        let is_single = |header: &Row| header.cells.len() < 3 || !header.cell(1).is_empty();
        let is_unnamed = |header: &Row| matches!(header.cell(0), "" | "Unnamed: 0");
        column == 0 && self.header.as_ref().is_some_and(|header| is_unnamed(header) && is_single(header))
    }

    /// The columns other than the one that numbers the rows.
    pub(super) fn data_columns(&self) -> std::ops::Range<usize> {
        usize::from(self.is_row_number(0))..self.width()
    }

    /// Whether the header starts as ours do. Under it, quotes mark text, so that `""` is an id and not a gap.
    pub(crate) fn has_own_header(&self) -> bool {
        self.header.as_ref().is_some_and(|header| !header.is_quoted(0) && matches!(header.cell(0), "source" | "id"))
    }

    pub(crate) fn is_spaced(&self) -> bool {
        self.delimited_by == Some(Delimiter::Spaces)
    }

    /// Whether a comma in this column can be a decimal one, as far as the delimiter and the quotes tell.
    pub(crate) fn allows_decimal_commas(&self, column: usize) -> bool {
        // Between tabs or spaces, we quote text that has a comma, and nobody needs to quote a number.
        let is_text = |row: &Row| row.is_quoted(column) && row.cell(column).contains(',');
        match self.delimited_by {
            None | Some(Delimiter::Byte(b',')) => false,
            Some(Delimiter::Byte(b';')) => true,
            _ => !(self.has_own_header() && self.sample.iter().any(is_text)),
        }
    }

    /// Whether even `1,234` is a fraction.
    pub(crate) fn states_decimal_commas(&self, options: &ReadOptions) -> bool {
        options.decimal_comma || self.delimited_by == Some(Delimiter::Byte(b';'))
    }
}
