//! Going through the rows under a table's header, on one thread or on many.

use std::ops::Range;

use rayon::prelude::*;

use super::rows::Rows;
use super::text_table::{TextTable, cut_side_cells};
use crate::Result;
use crate::io::lines::row_ranges;
use crate::io::table::{PARTS_PER_ROUND, PartReader, Row, take_round};
use crate::io::{Origin, counted};
use crate::message::{Message, message};

/// What was passed over.
#[derive(Clone, Copy, Default)]
struct Skipped {
    comments: usize,
    headers: usize,
    side_cells: usize,
}

impl<'a> TextTable<'a> {
    /// Calls `visit` with each row of the body, and returns notes on the lines that were not rows.
    pub(super) fn for_each_row(&self, visit: impl FnMut(&Row<'a>) -> Result<()>) -> Result<Vec<Message>> {
        Ok(self.notes(self.visit_rows(&mut self.rows(), visit)?))
    }

    /// As [`for_each_row`](Self::for_each_row), on many threads.
    ///
    /// Each thread starts where a row seems to. If that turns out to be inside a quoted cell, its part is read again, from
    /// where the part before it ended.
    pub(super) fn for_each_part<R: PartReader>(
        &self,
        reader: &R,
        mut take: impl FnMut(Vec<R::Part>) -> Result<()>,
    ) -> Result<Vec<Message>> {
        let read = |range: Range<usize>| {
            let (mut part, mut rows) = (reader.empty_part(), self.rows().within(range));
            let outcome = self.visit_rows(&mut rows, |row| reader.read_row(&mut part, row));
            (part, outcome, self.body.len() - rows.unread())
        };
        let (mut reached, mut skipped) = (0, Skipped::default());
        for ranges in row_ranges(self.body.as_bytes()).chunks(PARTS_PER_ROUND) {
            let guesses: Vec<_> = ranges.par_iter().with_max_len(1).cloned().map(read).collect();
            let round = ranges.iter().zip(guesses).map(|(range, guess)| {
                let (part, outcome, end) = if range.start == reached { guess } else { read(reached..range.end) };
                reached = end;
                (part, outcome.map(|more| skipped.add(more)))
            });
            take_round(round, &mut take)?;
        }
        Ok(self.notes(skipped))
    }

    fn visit_rows(&self, rows: &mut Rows<'a>, mut visit: impl FnMut(&Row<'a>) -> Result<()>) -> Result<Skipped> {
        let (mut row, mut skipped) = (Row::default(), Skipped::default());
        let repeatable = self.header.as_ref().filter(|_| self.width() > 1 && !self.is_header_commented);
        let header_text = repeatable.map(|header| header.text.trim());
        let sheet_header = self.header.as_ref().filter(|_| self.source.is_sheet());
        while rows.next_into(&mut row)? {
            skipped.side_cells += sheet_header.map_or(0, |header| cut_side_cells(&mut row, header));
            match &self.header {
                _ if row.cells.is_empty() && sheet_header.is_some() => {}
                _ if header_text.is_some_and(|text| text == row.text.trim()) => skipped.headers += 1,
                Some(header) if row.cells.len() > header.cells.len() => {
                    let (cells, names) = (row.cells.len(), header.cells.len());
                    let reason = format!(
                        "the row has {cells} cells and the header {names}; name every column, and quote a cell that \
                         holds the delimiter"
                    );
                    return Err(self.source.error(row.text, reason));
                }
                _ => visit(&row)?,
            }
        }
        Ok(Skipped { comments: rows.comments_skipped, ..skipped })
    }

    fn notes(&self, Skipped { comments, headers, side_cells }: Skipped) -> Vec<Message> {
        let lines = [(comments, "comment line"), (headers, "repeated header")];
        let lines = lines.into_iter().filter(|&(count, _)| count > 0).map(|(count, noun)| skipped_note(count, noun));
        let side = (side_cells > 0).then(|| message!("skipped {} beside the table", counted(side_cells, "cell")));
        self.title_note.iter().cloned().chain(lines).chain(side).collect()
    }
}

impl Skipped {
    fn add(&mut self, more: Self) {
        self.comments += more.comments;
        self.headers += more.headers;
        self.side_cells += more.side_cells;
    }
}

pub(super) fn skipped_note(count: usize, noun: &str) -> Message {
    message!("skipped {} among the rows", counted(count, noun))
}
