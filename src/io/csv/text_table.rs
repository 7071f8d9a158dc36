//! Finding a table's delimiter, its header and its first row from the top of the file.

use std::ops::{Deref, DerefMut};

use super::delimiter::{self, DELIMITERS, Sample};
use super::rows::{Rows, is_comment, is_hashtag};
use crate::io::table::cells::is_number;
use crate::io::table::{Delimiter, Preview, Row};
use crate::io::{Origin, Source, counted, excerpt};
use crate::message::{Message, message};
use crate::{Error, Result};

/// The first comment of an edge list that we write, if it has any.
pub(super) const DIRECTIONS: [&str; 2] = ["# Undirected graph\n", "# Directed graph\n"];
/// The second: without weights, with strengths and with lengths.
pub(super) const HEADERS: [&str; 3] = ["# source target\n", "# source target weight\n", "# source target length\n"];

/// How far down a header is looked for.
const MAX_TITLE_ROWS: usize = 20;

/// What a kind of table knows about its header.
pub(super) trait HeaderRule {
    /// The fewest cells that a row of this table has.
    const MIN_WIDTH: usize;

    /// Whether the names show that this row is the header, even under a title or in a comment.
    fn is_named(&self, row: &Row, below: &[Row]) -> bool;
}

pub(crate) struct TextTable<'a> {
    pub(super) source: &'a Source<'a>,
    preview: Preview<'a>,
    pub(super) delimiter: Delimiter,
    /// The text from the first row on.
    pub(super) body: &'a str,
    /// What was skipped above the table.
    pub(super) title_note: Option<Message>,
    pub(super) is_header_commented: bool,
    hashtag_width: Option<usize>,
    /// A row of nothing but `""` counts, as rows are known by their order.
    pub(super) keeps_gaps: bool,
}

impl<'a> Deref for TextTable<'a> {
    type Target = Preview<'a>;

    fn deref(&self) -> &Preview<'a> {
        &self.preview
    }
}

impl DerefMut for TextTable<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.preview
    }
}

impl<'a> TextTable<'a> {
    /// The table has a header if `has_header` or the names say so. Otherwise the caller judges the first row.
    pub(super) fn find<R: HeaderRule>(
        source: &'a Source<'a>,
        rule: &R,
        has_header: Option<bool>,
        delimiter: Option<char>,
    ) -> Result<Self> {
        let (text, stated) = delimiter::split_stated(source.text());
        let candidates = match source.is_sheet().then_some(',').or(delimiter).or(stated) {
            None => DELIMITERS.to_vec(),
            Some(' ') => vec![Delimiter::Spaces],
            Some(other) if other.is_ascii() && !matches!(other, '"' | '\n' | '\r') => {
                vec![Delimiter::Byte(other as u8)]
            }
            Some(other) => return Err(Error::invalid("delimiter", format!("{other:?} cannot separate cells"))),
        };
        let may_be_own = has_header != Some(true) && candidates.contains(&Delimiter::Spaces);
        if let Some(table) = may_be_own.then(|| Self::of_own_list(source, rule, has_header)).flatten() {
            return Ok(table);
        }
        let mut samples: Vec<_> =
            candidates.into_iter().map(|delimiter| Sample::take(source, text, delimiter)).collect();
        let named = samples.iter().enumerate().filter(|_| has_header != Some(false));
        let named = named.filter_map(|(index, sample)| Some((index, named_header(sample, rule)?)));
        // A header that names its columns settles the delimiter, unless that leaves it in one piece or splits a quote.
        let named = named.min_by_key(|&(index, row)| {
            let cells = &samples[index].rows[row].cells;
            (row, cells.len() == 1, cells.iter().any(|cell| cell.contains('"')))
        });
        let chosen = named.map_or_else(|| delimiter::likeliest(&samples, R::MIN_WIDTH), |(index, _)| index);
        let mut sample = samples.swap_remove(chosen);
        let first = named.map_or_else(|| title_rows(&sample.rows), |(_, row)| row);
        let title_note = (first > 0).then(|| {
            message!("skipped {} above the table, from {}", counted(first, "row"), excerpt(sample.rows[0].text.trim()))
        });
        sample.rows.drain(..first);

        let mut table = Self { title_note, ..Self::without_header(source, sample, text) };
        let Some(top) = table.preview.sample.first() else { return Ok(table) };
        let (above, body) = source.text().split_at(source.offset_of(top.text));
        table.body = body;
        let comment = above.trim_end().lines().next_back().filter(|line| is_comment(line) && named.is_none());
        if let Some((line, row)) = comment.and_then(|line| Some((line, table.split_comment(line)?))) {
            if has_header != Some(false) && rule.is_named(&row, &table.sample) {
                (table.header, table.is_header_commented) = (Some(row), true);
            } else if is_hashtag(line) && !is_number(top.cell(0)) {
                table.title_note.get_or_insert_with(|| format!("skipped {} as a comment", excerpt(line)).into());
            }
        }
        if table.header.is_none() && has_header.unwrap_or(named.is_some()) {
            table.take_header();
        }
        source.budget().check_columns(table.width())?;
        Ok(table)
    }

    fn without_header(source: &'a Source<'a>, sample: Sample<'a>, body: &'a str) -> Self {
        let Sample { delimiter, rows, hashtag_width } = sample;
        let first_line = source.text().lines().next().unwrap_or_default();
        let preview = Preview { sample: rows, delimited_by: Some(delimiter), first_line, ..Preview::default() };
        Self {
            source,
            preview,
            delimiter,
            body,
            title_note: None,
            is_header_commented: false,
            hashtag_width,
            keeps_gaps: false,
        }
    }

    /// An edge list under our comment on its direction, and perhaps our header.
    fn of_own_list(source: &'a Source<'a>, rule: &impl HeaderRule, has_header: Option<bool>) -> Option<Self> {
        let text = DIRECTIONS.iter().find_map(|line| source.text().strip_prefix(line))?;
        let header = HEADERS.iter().find_map(|line| text.starts_with(line).then(|| &text[..line.len()]));
        let body = &text[header.map_or(0, str::len)..];
        let sample = Sample::take(source, body, Delimiter::Spaces);
        // People put the same comment above tables of their own.
        let is_bare = |row: &Row| (0..2).all(|at| row.is_quoted(at) || !row.cell(at).contains([',', ';']));
        let is_ours = || {
            !is_comment(body)
                && sample.is_edge_list()
                && sample.rows.iter().all(|row| is_bare(row) && !row.text.contains('\t') && row.cells.len() < 4)
                && sample.rows.split_first().is_some_and(|(first, below)| !rule.is_named(first, below))
        };
        if header.is_none() && !is_ours() {
            return None;
        }
        let mut table = Self::without_header(source, sample, body);
        (table.is_own_list, table.hashtag_width) = (true, None);
        if let Some(line) = header.filter(|_| has_header != Some(false)) {
            let mut row = Row::default();
            Rows::new(source, &line[1..], Delimiter::Spaces).split(&mut row).ok()?;
            (table.header, table.is_header_commented) = (Some(row), true);
        }
        Some(table)
    }

    /// The cells of a comment just above the first row, where SNAP, STRING and NumPy put the header, if they fit.
    fn split_comment(&self, line: &'a str) -> Option<Row<'a>> {
        let (mut row, width) = (Row::default(), self.sample.first()?.cells.len());
        Rows::new(self.source, line.trim_start_matches(['#', '%', '/']), self.delimiter).split(&mut row).ok()?;
        (row.cells.len() == width || (self.delimiter != Delimiter::Spaces && row.cells.len() > width)).then_some(row)
    }

    /// Takes the first row out of the table.
    pub(super) fn skip_row(&mut self) -> Row<'a> {
        let row = self.sample.remove(0);
        self.body = &self.body[row.text.len()..];
        row
    }

    /// Makes the first row the header.
    pub(super) fn take_header(&mut self) {
        let mut header = self.skip_row();
        if is_hashtag(header.text) {
            header.cells[0] = header.cells[0][1..].to_owned().into();
        }
        if header.is_quoted(0) && !self.sample.is_empty() && self.sample.iter().all(|row| has_row_number(&header, row))
        {
            header.cells.insert(0, "".into());
        }
        if self.source.is_sheet() {
            self.sample.iter_mut().for_each(|row| _ = cut_side_cells(row, &header));
            self.sample.retain(|row| !row.cells.is_empty());
        }
        self.header = Some(header);
    }

    /// The rows of the body.
    pub(super) fn rows(&self) -> Rows<'a> {
        let mut rows = Rows::new(self.source, self.body, self.delimiter);
        let under_header = self.header.as_ref().filter(|_| self.delimiter != Delimiter::Spaces);
        rows.hashtag_width = under_header.map(|header| header.cells.len()).or(self.hashtag_width);
        rows.keeps_quoted_gaps = self.keeps_gaps || self.has_own_header();
        rows
    }
}

/// Takes off and counts the cells of a sheet's row that are to the right of the header, where people keep notes.
pub(super) fn cut_side_cells(row: &mut Row, header: &Row) -> usize {
    let filled = row.filled();
    row.cells.truncate(header.cells.len());
    while row.cells.last().is_some_and(|cell| cell.is_empty()) {
        row.cells.pop();
    }
    filled - row.filled()
}

/// R quotes the numbers of the rows, and has no cell above them.
fn has_row_number(header: &Row, row: &Row) -> bool {
    row.cells.len() == header.cells.len() + 1 && row.is_quoted(0) && is_number(row.cell(0))
}

fn named_header<R: HeaderRule>(sample: &Sample, rule: &R) -> Option<usize> {
    let rows = &sample.rows;
    // A title such as `Flights from Rome to Pisa` has the names, but not the shape of the rows below.
    let fits = |at: usize| match (sample.delimiter, rows.get(at + 1)) {
        (_, None) => true,
        _ if R::MIN_WIDTH == 1 && rows[at].cell(0) == "id" => true,
        (Delimiter::Spaces, Some(next)) => {
            next.cells.len() >= R::MIN_WIDTH && next.cells.len() + 1 >= rows[at].cells.len()
        }
        (_, Some(_)) => rows[at + 1..].iter().any(|row| row.cells.len() >= R::MIN_WIDTH),
    };
    let header =
        (0..rows.len().min(MAX_TITLE_ROWS)).find(|&at| fits(at) && rule.is_named(&rows[at], &rows[at + 1..]))?;
    // A graph of words can have the edge `from,to` further down. Then the rows above it share nodes with the rest.
    let is_node = |cell: &str| {
        !cell.is_empty() && rows[header + 1..].iter().any(|row| row.cell(0) == cell || row.cell(1) == cell)
    };
    let is_data = |row: &Row| row.filled() == rows[header].filled() && (is_node(row.cell(0)) || is_node(row.cell(1)));
    let is_node_itself =
        || rows[header + 1..].iter().all(|row| row.cells != rows[header].cells) && is_data(&rows[header]);
    (header == 0 || !(rows[..header].iter().any(is_data) || is_node_itself())).then_some(header)
}

/// How many rows at the top are a title: lone cells above wider rows, or words above a table of numbers.
fn title_rows(rows: &[Row]) -> usize {
    // pandas and R leave the cell above the rows' names empty.
    let is_lone = |row: &Row| row.filled() == 1 && (row.cells.len() != 2 || rows.iter().any(|row| row.cells.len() > 2));
    let is_words = |row: &Row| !row.cells.iter().take(2).all(|cell| cell.is_empty() || is_number(cell));
    let words = rows.iter().take_while(|row| is_words(row)).count();
    let below = &rows[words..];
    if (1..=MAX_TITLE_ROWS).contains(&words)
        && below.len() >= words
        && below[0].filled() > 1
        && !below.iter().any(is_words)
    {
        let (last, is_title) = (&rows[words - 1], |row: &Row| row.cells.len() != below[0].cells.len() || is_lone(row));
        // R's `write.table` has no such cell at all.
        let is_one_short = last.cells.len() + 1 == below[0].cells.len()
            && (last.is_quoted(0) && below[0].is_quoted(0) || last.cells.len() > 2);
        let is_header = is_one_short || (!is_lone(last) && below.iter().any(|row| row.cells.len() == last.cells.len()));
        if rows[..words - 1].iter().all(is_title) {
            return words - usize::from(is_header);
        }
    }
    let lone = rows.iter().take_while(|row| is_lone(row) && is_words(row)).count();
    if lone == 1 && rows[0].is_quoted(0) && rows[1..].iter().all(|row| has_row_number(&rows[0], row)) {
        return 0;
    }
    if lone <= MAX_TITLE_ROWS && rows.get(lone + 1).is_some_and(|row| row.filled() > 1) { lone } else { 0 }
}
