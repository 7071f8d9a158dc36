//! Splitting text into rows and cells.
//!
//! CSV libraries let an unclosed quote swallow the rest of the file, and know neither runs of spaces as a delimiter nor
//! spaces around a quoted cell. Edge lists need all three.

use std::borrow::Cow;
use std::ops::Range;

use crate::Result;
use crate::graph::parse_number;
use crate::io::Source;
use crate::io::table::{Delimiter, Row};

const MAX_TUPLE_BYTES: usize = 200;

pub(super) fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '%']) || line.starts_with("// ")
}

/// Whether this starts as a comment does, but with a word right after the sign.
pub(super) fn is_hashtag(text: &str) -> bool {
    text.strip_prefix(['#', '%'])
        .is_some_and(|rest| rest.starts_with(|next: char| !next.is_whitespace() && !"#%-=*!".contains(next)))
}

/// The rows of a text that hold anything.
pub(in crate::io) struct Rows<'a> {
    source: &'a Source<'a>,
    rest: &'a str,
    /// No row starts in so many bytes at the end.
    after: usize,
    delimiter: Delimiter,
    /// A line that starts like a comment is a row all the same if it has this many cells, as hashtags do.
    pub(super) hashtag_width: Option<usize>,
    /// A row of nothing but `""` is a row all the same.
    pub(super) keeps_quoted_gaps: bool,
    pub(super) comments_skipped: usize,
}

impl<'a> Rows<'a> {
    /// `text` is a slice of the source.
    pub(in crate::io) fn new(source: &'a Source<'a>, text: &'a str, delimiter: Delimiter) -> Self {
        Self {
            source,
            rest: text,
            after: 0,
            delimiter,
            hashtag_width: None,
            keeps_quoted_gaps: false,
            comments_skipped: 0,
        }
    }

    /// Only the rows that start in this range of the text. The last may run on past it.
    pub(super) fn within(self, range: Range<usize>) -> Self {
        Self { rest: &self.rest[range.start..], after: self.rest.len() - range.end, ..self }
    }

    /// The bytes that have not been read.
    pub(super) fn unread(&self) -> usize {
        self.rest.len()
    }

    /// Reads the next row into `row`, or returns false at the end.
    pub(in crate::io) fn next_into(&mut self, row: &mut Row<'a>) -> Result<bool> {
        loop {
            if self.rest.len() <= self.after {
                return Ok(false);
            }
            self.skip_padding();
            if self.rest.is_empty() {
                return Ok(false);
            }
            if is_comment(self.rest) {
                let (line, rest) = self.rest.split_once('\n').unwrap_or((self.rest, &self.rest[self.rest.len()..]));
                if !self.is_hashtag_row(line) {
                    self.rest = rest;
                    self.comments_skipped += 1;
                    continue;
                }
            }
            self.split(row)?;
            if !row.cells.is_empty() || (self.keeps_quoted_gaps && row.quoted != 0) {
                return Ok(true);
            }
        }
    }

    fn is_hashtag_row(&self, line: &'a str) -> bool {
        let Some(width) = self.hashtag_width.filter(|_| is_hashtag(line)) else { return false };
        match self.delimiter {
            Delimiter::Spaces => line.split_ascii_whitespace().count() == width,
            Delimiter::Byte(delimiter) => line.split(char::from(delimiter)).count() >= width,
        }
    }

    /// Reads one row, even if it is empty or starts like a comment.
    pub(super) fn split(&mut self, row: &mut Row<'a>) -> Result<()> {
        let start = self.rest;
        row.cells.clear();
        (row.quoted, row.place) = (0, self.source.offset_of(start));
        loop {
            self.skip_padding();
            if self.delimiter == Delimiter::Spaces && self.rest.starts_with("# ") {
                self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
            }
            let cell = match self.quoted()? {
                Some(cell) => {
                    row.quoted |= 1u64.checked_shl(row.cells.len() as u32).unwrap_or(0);
                    cell
                }
                None => self.bare().into(),
            };
            let is_guarded = self.delimiter != Delimiter::Spaces && unguard(&cell).len() < cell.len();
            row.cells.push(if is_guarded { unguard(&cell).to_owned().into() } else { cell });
            match self.rest.as_bytes().first() {
                None | Some(b'\n') => break,
                Some(_) if self.delimiter == Delimiter::Spaces => {}
                Some(_) => self.rest = &self.rest[1..],
            }
        }
        row.text = &start[..start.len() - self.rest.len()];
        self.rest = self.rest.strip_prefix('\n').unwrap_or(self.rest);
        while row.cells.last().is_some_and(|cell| cell.is_empty()) {
            row.cells.pop();
        }
        Ok(())
    }

    fn is_padding(&self, character: char) -> bool {
        matches!(character, ' ' | '\r' | '\u{a0}' | '\u{feff}')
            || (character == '\t' && self.delimiter != Delimiter::Byte(b'\t'))
    }

    #[inline]
    fn skip_padding(&mut self) {
        if !self.rest.as_bytes().first().is_some_and(u8::is_ascii_graphic) {
            self.rest = self.rest.trim_start_matches(|character| self.is_padding(character));
        }
    }

    fn ends_cell(&self, byte: u8) -> bool {
        byte == b'\n'
            || match self.delimiter {
                Delimiter::Spaces => matches!(byte, b' ' | b'\t' | b'\r'),
                Delimiter::Byte(delimiter) => byte == delimiter,
            }
    }

    fn bare(&mut self) -> &'a str {
        // networkx ends a line with a Python dictionary, which is one cell.
        let is_dictionary = self.delimiter == Delimiter::Spaces && self.rest.starts_with("{'");
        let is_end = |byte| if is_dictionary { byte == b'\n' } else { self.ends_cell(byte) };
        let end = self.tuple_length().or_else(|| self.rest.bytes().position(is_end));
        let (cell, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        cell.trim_end_matches(|character| self.is_padding(character))
    }

    /// The length of the Python tuple that starts here, such as the `(0, 1)` that networkx calls a node of a grid.
    fn tuple_length(&self) -> Option<usize> {
        let (bytes, mut depth) = (self.rest.starts_with('(').then_some(self.rest.as_bytes())?, 0);
        let closes = |&byte: &u8| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0
        };
        let length =
            1 + bytes.iter().take(MAX_TUPLE_BYTES).take_while(|byte| !b"\"\t\n".contains(byte)).position(closes)?;
        let tuple = &self.rest[..length];
        let has_comma = tuple.split_once(' ').is_some_and(|(first, _)| first.ends_with(','))
            || (tuple.starts_with("('") && tuple.contains("', "));
        (has_comma && bytes.get(length).is_none_or(|&byte| self.ends_cell(byte) || byte == b'\r')).then_some(length)
    }

    fn quoted(&mut self) -> Result<Option<Cow<'a, str>>> {
        let start = self.rest;
        let Some(inner) = start.strip_prefix('"') else { return Ok(None) };
        let reason = "a quote opens a cell and is not closed at its end; write a quote inside a quoted cell as \"\"";
        let unclosed = || self.source.error(start, reason);
        let (mut end, mut has_quotes) = (0, false);
        loop {
            end += memchr::memchr(b'"', &inner.as_bytes()[end..]).ok_or_else(unclosed)?;
            if !inner[end + 1..].starts_with('"') {
                break;
            }
            (end, has_quotes) = (end + 2, true);
        }
        let (cell, after) = (&inner[..end], &inner[end + 1..]);
        let rest = after.trim_start_matches(|next| self.delimiter != Delimiter::Spaces && self.is_padding(next));
        if rest.bytes().next().is_some_and(|byte| !self.ends_cell(byte)) {
            // Quotes that are part of the text, as in `"Weird Al" Yankovic`.
            let runs_on = cell.bytes().any(|byte| self.ends_cell(byte) && byte != b' ');
            return if runs_on { Err(unclosed()) } else { Ok(None) };
        }
        self.rest = rest;
        Ok(Some(if has_quotes { cell.replace("\"\"", "\"").into() } else { cell.into() }))
    }
}

/// Whether a cell gets a `'` so that no spreadsheet runs it. So does text that only looks guarded, to be read back.
pub(super) fn needs_guard(cell: &str) -> bool {
    // A name such as `@ann` or `@types/node` can call nothing, and other programs join on it.
    let is_in_name = |character: char| character.is_alphanumeric() || matches!(character, '_' | '.' | '-' | '/' | '@');
    starts_as_formula(cell) && !cell.strip_prefix('@').is_some_and(|name| name.chars().all(is_in_name))
}

fn starts_as_formula(cell: &str) -> bool {
    let bare = cell.trim_start_matches('\'');
    bare.starts_with(['\t', '\r'])
        || (bare.trim_start().starts_with(['=', '+', '-', '@']) && parse_number(bare).is_none())
}

pub(super) fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| starts_as_formula(rest)).unwrap_or(cell)
}

/// Appends a cell to comma-separated text so that it is read as it is. One that `is_alone` in its row may be a comment.
#[cfg(feature = "xlsx")]
pub(in crate::io) fn push_cell(text: &mut String, cell: &str, is_alone: bool) {
    let guard = if unguard(cell) == cell { "" } else { "'" };
    let is_comment = is_comment(cell);
    if (cell.contains([',', '"', '\n', '\r']) || cell.starts_with('(') || is_comment)
        && !(is_comment && is_alone && !cell.contains('\n'))
    {
        text.extend(["\"", guard, &cell.replace('"', "\"\""), "\""]);
    } else {
        text.extend([guard, cell]);
    }
}
