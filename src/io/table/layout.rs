//! Finding a table's delimiter, its header and its first row from the top of the file.

use super::rows::is_comment;
use super::{Delimiter, Row, Rows};
use crate::graph::parse_number;
use crate::io::source::{Source, excerpt};
use crate::io::summary::counted;
use crate::{Error, Result};

const SAMPLE_ROWS: usize = 200;
/// How far down a header is looked for.
const MAX_TITLE_ROWS: usize = 20;
/// In the order that breaks a tie: a comma is the likeliest to be inside a cell.
const DELIMITERS: [Delimiter; 5] =
    [Delimiter::Byte(b'\t'), Delimiter::Byte(b';'), Delimiter::Byte(b','), Delimiter::Byte(b'|'), Delimiter::Spaces];

/// What a kind of table knows about its header.
pub(super) trait HeaderRule {
    /// The fewest cells that a row of this table has.
    const MIN_WIDTH: usize;

    /// Whether the names alone show that this row is the header.
    fn is_named(&self, row: &Row) -> bool;

    /// Whether the first row is a header, judging by the rows below it.
    fn is_likely(&self, first: &Row, below: &[Row]) -> bool;
}

pub(super) struct Layout<'a> {
    pub(super) delimiter: Delimiter,
    pub(super) header: Option<Row<'a>>,
    /// The first rows under the header.
    pub(super) sample: Vec<Row<'a>>,
    /// The text from the first row on.
    pub(super) body: &'a str,
    pub(super) title_note: Option<String>,
}

impl<'a> Layout<'a> {
    pub(super) fn find<R: HeaderRule>(
        source: &'a Source<'a>,
        rule: &R,
        has_header: Option<bool>,
        delimiter: Option<char>,
    ) -> Result<Self> {
        let (text, stated) = split_delimiter_line(source.text());
        let candidates = match delimiter.or(stated) {
            None => DELIMITERS.to_vec(),
            Some(' ') => vec![Delimiter::Spaces],
            Some(other) if other.is_ascii() && !matches!(other, '"' | '\n' | '\r') => {
                vec![Delimiter::Byte(other as u8)]
            }
            Some(other) => return Err(Error::invalid("delimiter", format!("{other:?} cannot separate cells"))),
        };
        let samples: Vec<_> =
            candidates.into_iter().map(|delimiter| (delimiter, sample(source, text, delimiter))).collect();
        let named = samples
            .iter()
            .enumerate()
            .filter(|_| has_header != Some(false))
            .filter_map(|(index, (_, rows))| Some((index, named_header(rows, rule)?)));
        // A header that names its columns settles the delimiter, unless that leaves it in one piece.
        let named = named.min_by_key(|&(index, row)| (row, samples[index].1[row].cells.len() == 1));
        let chosen = named.map_or_else(|| likeliest_delimiter(&samples, R::MIN_WIDTH), |(index, _)| index);
        let (delimiter, rows) = &samples[chosen];
        let first = named.map_or_else(|| title_rows(rows), |(_, row)| row);
        let title_note = (first > 0).then(|| {
            format!("skipped {} above the table, from {}", counted(first, "row"), excerpt(rows[0].text.trim()))
        });

        let mut layout =
            Self { delimiter: *delimiter, header: None, sample: rows[first..].to_vec(), body: text, title_note };
        let Some(top) = rows.get(first) else { return Ok(layout) };
        let start = source.offset_of(top.text);
        layout.body = &source.text()[start..];
        let commented = commented_header(source, start, *delimiter, top, rule)
            .filter(|_| named.is_none() && has_header != Some(false));
        if commented.is_some() {
            layout.header = commented;
        } else if has_header.unwrap_or_else(|| named.is_some() || rule.is_likely(top, &rows[first + 1..])) {
            layout.body = &layout.body[top.text.len()..];
            layout.header = Some(layout.sample.remove(0));
        }
        source.check_columns(layout.width())?;
        Ok(layout)
    }

    /// The most cells in the header or, without one, in a sampled row.
    pub(super) fn width(&self) -> usize {
        let sampled = || self.sample.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        self.header.as_ref().map_or_else(sampled, |header| header.cells.len())
    }

    pub(super) fn name(&self, column: usize) -> String {
        match self.header.as_ref().map(|header| header.cell(column).trim()) {
            None | Some("") => format!("column {}", column + 1),
            Some(name) => name.to_owned(),
        }
    }

    /// Whether this is the unnamed first column in which pandas and R number the rows.
    pub(super) fn is_row_number(&self, column: usize) -> bool {
        column == 0 && self.header.as_ref().is_some_and(|header| matches!(header.cell(0), "" | "Unnamed: 0"))
    }

    /// Calls `visit` with each row of the body, and returns notes on the lines that were not rows.
    pub(super) fn for_each_row(
        &self,
        source: &'a Source<'a>,
        mut visit: impl FnMut(&Row<'a>) -> Result<()>,
    ) -> Result<Vec<String>> {
        let (mut rows, mut row, mut repeats) = (Rows::new(source, self.body, self.delimiter), Row::default(), 0);
        rows.hashtag_width = self.header.as_ref().map(|header| header.cells.len());
        while rows.next_into(&mut row)? {
            match &self.header {
                Some(header) if header.cells.len() > 1 && header.text.trim() == row.text.trim() => repeats += 1,
                Some(header) if row.cells.len() > header.cells.len() => {
                    let (cells, names) = (row.cells.len(), header.cells.len());
                    let reason = format!(
                        "the row has {cells} cells and the header {names}; quote a cell that holds the delimiter"
                    );
                    return Err(source.error(row.text, reason));
                }
                _ => visit(&row)?,
            }
        }
        let skipped = [(rows.comments_skipped, "comment line"), (repeats, "repeated header")];
        let skipped =
            skipped.into_iter().filter(|&(count, _)| count > 0).map(|(count, noun)| skipped_note(count, noun));
        Ok(self.title_note.iter().cloned().chain(skipped).collect())
    }
}

pub(super) fn skipped_note(count: usize, noun: &str) -> String {
    format!("skipped {} among the rows", counted(count, noun))
}

/// A number, with a decimal point or a decimal comma.
pub(super) fn is_number(cell: &str) -> bool {
    parse_number(&cell.replacen(',', ".", 1)).is_some()
}

/// Excel's `sep=;` line.
fn split_delimiter_line(text: &str) -> (&str, Option<char>) {
    let Some((line, rest)) = text.split_once('\n') else { return (text, None) };
    match line.trim_end_matches('\r').trim_matches('"').as_bytes() {
        [b's', b'e', b'p', b'=', delimiter] => (rest, Some(char::from(*delimiter))),
        _ => (text, None),
    }
}

/// The first rows. A fault ends the sample, and is reported if this delimiter is chosen and the body is read.
fn sample<'a>(source: &'a Source<'a>, text: &'a str, delimiter: Delimiter) -> Vec<Row<'a>> {
    let (mut rows, mut row) = (Rows::new(source, text, delimiter), Row::default());
    std::iter::from_fn(|| rows.next_into(&mut row).ok()?.then(|| row.clone())).take(SAMPLE_ROWS).collect()
}

fn named_header(rows: &[Row], rule: &impl HeaderRule) -> Option<usize> {
    let header = rows.iter().take(MAX_TITLE_ROWS).position(|row| rule.is_named(row))?;
    // A graph of words can have the edge `from,to` further down. Then the rows above it share nodes with the rest.
    let is_node = |cell: &str| {
        !cell.is_empty() && rows[header + 1..].iter().any(|row| row.cell(0) == cell || row.cell(1) == cell)
    };
    let is_data = |row: &Row| row.filled() == rows[header].filled() && is_node(row.cell(0));
    (header == 0 || !rows[..=header].iter().any(is_data)).then_some(header)
}

/// The index of the sample whose delimiter splits the most rows, and the most evenly.
fn likeliest_delimiter(samples: &[(Delimiter, Vec<Row>)], min_width: usize) -> usize {
    let last = samples.len() - 1;
    let spaced = &samples[last].1;
    let is_even = spaced.iter().all(|row| row.cells.len() == spaced[0].cells.len());
    // Commas that are only in weights or in networkx's dictionaries, or a mix of tabs and spaces between numbers.
    let is_spaced = |row: &Row| {
        let plain = |cell: &str| !cell.is_empty() && !cell.contains([',', ';', '|']);
        let has_data = row.cells.iter().skip(2).all(|cell| is_number(cell) || cell.starts_with('{'));
        let is_numbered = is_even && is_number(row.cell(0)) && is_number(row.cell(1));
        plain(row.cell(0)) && plain(row.cell(1)) && has_data && (is_numbered || !row.text.contains('\t'))
    };
    if !spaced.is_empty() && spaced.iter().all(is_spaced) {
        return last;
    }
    let rows = samples.iter().map(|(_, rows)| rows.len()).max().unwrap_or(0);
    let score = |index: usize| {
        let widths = || samples[index].1.iter().map(|row| row.cells.len()).filter(|&width| width > 1);
        (widths().count(), widths().map(|width| widths().filter(|&other| other == width).count()).max())
    };
    match (0..last).rev().max_by_key(|&index| score(index)) {
        Some(best) if 2 * score(best).0 >= rows.max(1) => best,
        // One column of ids, which may have spaces in them.
        _ if min_width == 1 && !is_even => 0,
        _ => last,
    }
}

/// How many rows at the top are a title: lone cells above wider rows, or words above a table of numbers.
fn title_rows(rows: &[Row]) -> usize {
    let is_words = |row: &Row| !row.cells.iter().take(2).all(|cell| cell.is_empty() || is_number(cell));
    let words = rows.iter().take_while(|row| is_words(row)).count();
    let below = &rows[words..];
    if (1..=MAX_TITLE_ROWS).contains(&words)
        && below.len() >= words
        && below[0].filled() > 1
        && !below.iter().any(is_words)
    {
        let (last, is_title) =
            (&rows[words - 1], |row: &Row| row.cells.len() != below[0].cells.len() || row.filled() == 1);
        let is_header = last.filled() > 1 && below.iter().any(|row| row.cells.len() == last.cells.len());
        if rows[..words - 1].iter().all(is_title) {
            return words - usize::from(is_header);
        }
    }
    let lone = rows.iter().take_while(|row| row.filled() == 1 && is_words(row)).count();
    if lone <= MAX_TITLE_ROWS && rows.get(lone + 1).is_some_and(|row| row.filled() > 1) { lone } else { 0 }
}

/// The header in a comment just above the first row, where SNAP, STRING and NumPy put it.
fn commented_header<'a>(
    source: &'a Source<'a>,
    start: usize,
    delimiter: Delimiter,
    top: &Row,
    rule: &impl HeaderRule,
) -> Option<Row<'a>> {
    let line = source.text()[..start].trim_end().lines().next_back().filter(|line| is_comment(line))?;
    let mut header = Row::default();
    Rows::new(source, line.trim_start_matches(['#', '%', '/']), delimiter).split(&mut header).ok()?;
    let fits = header.cells.len() == top.cells.len()
        || (delimiter != Delimiter::Spaces && header.cells.len() > top.cells.len());
    (fits && rule.is_named(&header)).then_some(header)
}
