//! Sampling the top of a table, and choosing its delimiter.

use hashbrown::HashSet;

use super::rows::{Rows, is_hashtag};
use crate::io::Source;
use crate::io::table::cells::is_number;
use crate::io::table::{Delimiter, Row, SAMPLE_ROWS};

/// In the order that breaks a tie: a comma is the likeliest to be inside a cell.
pub(super) const DELIMITERS: [Delimiter; 5] =
    [Delimiter::Byte(b'\t'), Delimiter::Byte(b';'), Delimiter::Byte(b','), Delimiter::Byte(b'|'), Delimiter::Spaces];

/// The first rows of a text, as one delimiter splits them.
pub(super) struct Sample<'a> {
    pub(super) delimiter: Delimiter,
    pub(super) rows: Vec<Row<'a>>,
    /// Set if lines that start with a hashtag are among the rows.
    pub(super) hashtag_width: Option<usize>,
}

impl<'a> Sample<'a> {
    /// A fault ends the sample, and is reported if this delimiter is chosen and the body is read.
    pub(super) fn take(source: &'a Source<'a>, text: &'a str, delimiter: Delimiter) -> Self {
        let take = |hashtag_width| {
            let (mut rows, mut row) = (Rows::new(source, text, delimiter), Row::default());
            rows.hashtag_width = hashtag_width;
            let top =
                std::iter::from_fn(|| rows.next_into(&mut row).ok()?.then(|| row.clone())).take(SAMPLE_ROWS).collect();
            Self { delimiter, rows: top, hashtag_width }
        };
        let plain = take(None);
        // Among numbers, `#1 2` is an edge that was put out of use.
        if !plain.rows.is_empty() && plain.rows.iter().all(|row| is_number(row.cell(0)) && is_number(row.cell(1))) {
            return plain;
        }
        let width = |sample: &Self| Some(sample.rows.last()?.cells.len().max(2));
        let tagged = take(width(&plain).or_else(|| (2..=3).find_map(|cells| width(&take(Some(cells))))));
        let has_tags = || tagged.rows.iter().any(|row| is_hashtag(row.cell(1)) && !row.is_quoted(1));
        let starts_with_prose =
            tagged.rows.first().is_some_and(|row| is_hashtag(row.text) && row.cell(0).contains(' '));
        // Between spaces, any short comment has the width of a row.
        let are_rows = if delimiter == Delimiter::Spaces { has_tags() } else { !starts_with_prose };
        if are_rows { tagged } else { plain }
    }

    fn is_even(&self) -> bool {
        self.rows.iter().all(|row| row.cells.len() == self.rows[0].cells.len())
    }

    /// Whether an id of the first two columns comes twice.
    fn repeats_ids(&self) -> bool {
        let mut seen = HashSet::new();
        !self.rows.iter().flat_map(|row| row.cells.iter().take(2)).all(|id| seen.insert(id))
    }

    /// Whether an id is in the first column and in the second.
    fn shares_ids(&self) -> bool {
        let sources: HashSet<&str> = self.rows.iter().map(|row| row.cell(0)).collect();
        self.rows.iter().any(|row| sources.contains(row.cell(1)))
    }

    /// Whether each row is two ids, and then only numbers or a dictionary.
    pub(super) fn is_edge_list(&self) -> bool {
        let is_data = |cell: &str| is_number(cell) || cell.starts_with('{');
        self.rows.iter().all(|row| row.cells.len() > 1 && row.cells[2..].iter().all(|cell| is_data(cell)))
    }
}

/// The index of the sample whose delimiter splits the most rows, and the most evenly. Spaces come last.
pub(super) fn likeliest(samples: &[Sample], min_width: usize) -> usize {
    let last = samples.len() - 1;
    let (spaced, is_even) = (&samples[last], samples[last].is_even());
    // Commas that are only in weights, tuples or dictionaries, or a mix of tabs and spaces between numbers.
    let is_spaced = |row: &Row| {
        let is_whole = |cell: &str| cell.starts_with('(') && cell.find(')') == Some(cell.len() - 1);
        let is_plain =
            |at: usize| row.is_quoted(at) || is_whole(row.cell(at)) || !row.cell(at).contains([',', ';', '|']);
        let is_numbered = is_even && is_number(row.cell(0)) && is_number(row.cell(1));
        is_plain(0) && is_plain(1) && (is_numbered || !row.text.contains('\t'))
    };
    let is_list = !spaced.rows.is_empty() && spaced.is_edge_list();
    if is_list && spaced.rows.iter().all(is_spaced) {
        return last;
    }
    let rows = samples.iter().map(|sample| sample.rows.len()).max().unwrap_or(0);
    let score = |index: usize| {
        let widths = || samples[index].rows.iter().map(|row| row.cells.len()).filter(|&width| width > 1);
        (widths().count(), widths().map(|width| widths().filter(|&other| other == width).count()).max())
    };
    // A sign inside ids, as in `sp|P53 sp|MDM2`, splits the rows too, but not into edges that meet.
    let is_inside_ids = |other: &Sample| {
        let is_better = (spaced.shares_ids() && !other.shares_ids())
            || (other.delimiter == Delimiter::Byte(b'|') && !other.is_even() && spaced.repeats_ids());
        is_list && is_even && other.delimiter != Delimiter::Byte(b'\t') && is_better
    };
    match (0..last).rev().max_by_key(|&index| score(index)) {
        Some(best) if 2 * score(best).0 >= rows.max(1) && !is_inside_ids(&samples[best]) => best,
        // One column of ids, which may have spaces in them.
        _ if min_width == 1 && !is_even && !spaced.rows.iter().all(|row| row.is_quoted(0)) => 0,
        _ => last,
    }
}

/// Excel's `sep=;` line.
pub(super) fn split_stated(text: &str) -> (&str, Option<char>) {
    let Some((line, rest)) = text.split_once('\n') else { return (text, None) };
    match line.trim_end_matches('\r').trim_matches('"').as_bytes() {
        [b's', b'e', b'p', b'=', delimiter] => (rest, Some(char::from(*delimiter))),
        _ => (text, None),
    }
}
