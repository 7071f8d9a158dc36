//! What a graph is read from, with the errors that point into it and the limits on what it may cost.

use std::borrow::Cow;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::Event;

use super::lines::plain_text;
use crate::message::{Message, message, option};
use crate::{Error, Result};

/// Defaults, sparse attributes and DOT's edge products may take this many bytes for each of the file, plus the floor.
const MAX_EXPANSION_RATIO: u64 = 64;
const EXPANSION_FLOOR: u64 = 256 << 20;
/// A header may declare this many nodes, or one for each byte of the file if that is more.
const DECLARED_NODES_FLOOR: u64 = 1 << 24;
/// How deep elements, lists and subgraphs may nest.
pub(super) const MAX_DEPTH: usize = 100;
const MAX_COLUMNS: usize = 20_000;

/// Where data comes from: a [`Source`] of text or a [`TypedSource`].
pub(super) trait Origin: Sync {
    fn budget(&self) -> &Budget<'_>;

    /// An error at a byte offset of text, or in a row of typed data.
    fn error_at(&self, place: usize, reason: impl Into<Message>) -> Error;

    /// An error about the input as a whole.
    fn fault(&self, reason: impl Into<Message>) -> Error {
        Error::parse(self.budget().path, None, reason)
    }

    fn spend(&self, bytes: usize) -> Result<()> {
        self.budget().spend(bytes)
    }

    fn is_sheet(&self) -> bool {
        false
    }
}

/// The memory that the input at `path` may expand to.
pub(super) struct Budget<'a> {
    pub path: &'a Path,
    limit: u64,
    spent: AtomicU64,
}

impl Budget<'_> {
    /// Accounts for memory that a reader is about to take.
    pub(super) fn spend(&self, bytes: usize) -> Result<()> {
        let add = |spent: u64| spent.saturating_add(bytes as u64);
        let spent = add(self.spent.update(Ordering::Relaxed, Ordering::Relaxed, add));
        let what = || format!("the graph that {} expands to, in bytes,", self.path.display());
        if spent > self.limit { Err(Error::too_large(what(), spent, self.limit)) } else { Ok(()) }
    }

    pub(super) fn check_columns(&self, count: usize) -> Result<()> {
        check_columns(self.path, count)
    }
}

pub(super) fn check_columns(path: &Path, count: usize) -> Result<()> {
    let reason = || format!("there are {count} columns or attributes; the limit is {MAX_COLUMNS}");
    if count > MAX_COLUMNS { Err(Error::parse(path, None, reason())) } else { Ok(()) }
}

/// Typed columns or an array, which are in memory already and cannot expand. Place `n + 1` is row `n`, and 0 is no row.
pub(super) struct TypedSource<'a>(Budget<'a>);

impl<'a> TypedSource<'a> {
    pub(super) fn new(path: &'a Path) -> Self {
        Self(Budget { path, limit: u64::MAX, spent: AtomicU64::new(0) })
    }
}

impl Origin for TypedSource<'_> {
    fn budget(&self) -> &Budget<'_> {
        &self.0
    }

    fn error_at(&self, place: usize, reason: impl Into<Message>) -> Error {
        let row = place.checked_sub(1).map(|row| format!("row {row} (from 0): "));
        self.fault(message!("{}{}", row.unwrap_or_default(), reason))
    }
}

/// A file's decoded text.
pub(super) struct Source<'a> {
    pub(super) path: &'a Path,
    text: Cow<'a, str>,
    budget: Budget<'a>,
    pub(super) sheet: Option<Sheet>,
    /// The line breaks in each block of the text. Threads that start inside a quoted cell make many errors in vain.
    block_lines: OnceLock<Vec<usize>>,
}

/// What is known of a workbook's sheet, beside its cells as comma-separated text.
pub(super) struct Sheet {
    pub name: String,
    /// Where each row that has a cell starts in the text, and its number in the sheet.
    pub rows: Vec<(usize, u32)>,
    /// What may be the cause of any error.
    pub warning: Option<String>,
    pub notes: Vec<Message>,
}

impl Origin for Source<'_> {
    fn budget(&self) -> &Budget<'_> {
        &self.budget
    }

    fn error_at(&self, offset: usize, reason: impl Into<Message>) -> Error {
        let Some(sheet) = &self.sheet else { return Error::parse(self.path, Some(self.line_at(offset)), reason) };
        sheet.error(self.path, sheet.rows[..sheet.rows.partition_point(|row| row.0 <= offset)].last(), reason.into())
    }

    fn fault(&self, reason: impl Into<Message>) -> Error {
        match &self.sheet {
            Some(sheet) => sheet.error(self.path, None, reason.into()),
            None => Error::parse(self.path, None, reason),
        }
    }

    fn is_sheet(&self) -> bool {
        self.sheet.is_some()
    }
}

impl Sheet {
    fn error(&self, path: &Path, row: Option<&(usize, u32)>, reason: Message) -> Error {
        let (name, row) = (excerpt(&self.name), row.map(|(_, row)| format!(", row {row}")).unwrap_or_default());
        let warning = self.warning.as_ref().map(|warning| format!(" ({warning})")).unwrap_or_default();
        Error::parse(path, None, message!("sheet {name}{row}: {}{warning}", reason))
    }
}

impl<'a> Source<'a> {
    pub(super) fn new(path: &'a Path, text: Cow<'a, str>, sheet: Option<Sheet>) -> Self {
        let limit = EXPANSION_FLOOR + MAX_EXPANSION_RATIO * text.len() as u64;
        Self {
            path,
            text,
            budget: Budget { path, limit, spent: AtomicU64::new(0) },
            sheet,
            block_lines: OnceLock::new(),
        }
    }

    /// What the user should know about a sheet.
    pub(super) fn notes(&self) -> impl Iterator<Item = Message> {
        self.sheet.iter().flat_map(|sheet| sheet.notes.iter().cloned().chain(sheet.warning.iter().map(Into::into)))
    }

    pub(super) fn decode(path: &'a Path, bytes: &'a [u8], label: Option<&str>) -> Result<Self> {
        let encoding = match label {
            Some(label) => Encoding::for_label(label.as_bytes()).ok_or_else(|| {
                let reason = format!("{label:?} is unknown; try utf-8, utf-16le, windows-1252 or shift_jis");
                Error::invalid("encoding", reason)
            })?,
            None => declared_encoding(bytes).unwrap_or(UTF_8),
        };
        if let Some(kind) = foreign_kind(bytes) {
            return Err(Error::parse(path, None, format!("this is {kind}")));
        }
        let plain = (encoding == UTF_8).then(|| plain_text(bytes)).flatten();
        let (mut text, encoding, malformed) =
            plain.map_or_else(|| encoding.decode(bytes), |it| (it.into(), UTF_8, false));
        // Spreadsheets on a Mac end lines with a carriage return alone.
        let first_break = memchr::memchr2(b'\r', b'\n', text.as_bytes());
        if first_break.is_some_and(|end| !text[end..].trim_start_matches('\r').starts_with('\n')) {
            text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        let source = Self::new(path, text, None);
        let fault = match plain {
            Some(_) => None,
            None if malformed => source.text.find('\u{fffd}'),
            None => memchr::memchr(0, source.text.as_bytes()),
        };
        let Some(offset) = fault else { return Ok(source) };
        let reason = message!(
            "this is not {} text{}; save it as UTF-8, or name its encoding with {}, such as windows-1252 or utf-16le",
            encoding.name(),
            if malformed { "" } else { " (it has a NUL byte)" },
            option("encoding")
        );
        Err(source.error_at(offset, reason))
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// Where `part`, a slice of the text, starts.
    pub(super) fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr())
    }

    pub(super) fn line_at(&self, offset: usize) -> u64 {
        const BLOCK: usize = 1 << 20;
        let (bytes, breaks) = (self.text.as_bytes(), |bytes: &[u8]| memchr::memchr_iter(b'\n', bytes).count());
        let (offset, blocks) =
            (offset.min(bytes.len()), self.block_lines.get_or_init(|| bytes.chunks(BLOCK).map(breaks).collect()));
        (blocks[..offset / BLOCK].iter().sum::<usize>() + breaks(&bytes[offset - offset % BLOCK..offset])) as u64 + 1
    }

    /// An error on the line of `part`, a slice of the text.
    pub(super) fn error(&self, part: &str, reason: impl Into<Message>) -> Error {
        self.error_at(self.offset_of(part), reason)
    }

    /// The lines that hold anything, trimmed, without those that start with one of `comments`.
    pub(super) fn lines(&self, comments: &'static [char]) -> impl Iterator<Item = &str> + Clone {
        self.text.lines().map(str::trim_ascii).filter(move |line| !line.is_empty() && !line.starts_with(comments))
    }

    /// Parses the next of a line's `words` as a count or an index.
    pub(super) fn integer(&self, line: &str, word: Option<&str>, what: &str) -> Result<u64> {
        let word = word.ok_or_else(|| self.error(line, format!("the line ends before {what}")))?;
        word.parse()
            .map_err(|_| self.error(line, format!("expected {what}, a whole number, but found {}", excerpt(word))))
    }

    pub(super) fn expect_end(&self, line: &str, word: Option<&str>) -> Result<()> {
        word.map_or(Ok(()), |word| Err(self.error(line, format!("the line should end before {}", excerpt(word)))))
    }

    pub(super) fn miscount(&self, header: &str, declared: u64, listed: u64) -> Error {
        let cause = if listed < declared { "; is it cut short?" } else { "" };
        self.error(header, format!("the header declares {declared} entries, but the file has {listed}{cause}"))
    }

    pub(super) fn check_depth(&self, depth: usize, offset: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(self.error_at(offset, format!("the nesting is deeper than the limit of {MAX_DEPTH} levels")));
        }
        Ok(())
    }

    pub(super) fn check_declared_nodes(&self, line: &str, count: u64) -> Result<usize> {
        declared_nodes(count, self.text.len()).map_err(|reason| self.error(line, reason))
    }
}

/// The number of nodes that a file of this many `bytes` declares, or why it may not.
pub(super) fn declared_nodes(count: u64, bytes: usize) -> Result<usize, String> {
    let limit = DECLARED_NODES_FLOOR.max(bytes as u64).min(crate::graph::MAX_COUNT);
    let reason = || format!("the header declares {count} nodes; the limit for a file of this size is {limit}");
    if count > limit { Err(reason()) } else { Ok(count as usize) }
}

/// The encoding that an XML declaration names. One that could be read this way is not UTF-16, whatever it says.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.starts_with(b"<?xml").then(|| quick_xml::Reader::from_reader(bytes).read_event())?;
    let Ok(Event::Decl(declaration)) = declaration else { return None };
    Encoding::for_label(declaration.encoding()?.ok()?.as_bytes()).map(Encoding::output_encoding)
}

/// Files that people mistake for ones we read.
fn foreign_kind(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [b'P', b'K', 3, 4, ..] => Some("a zip archive; unpack it or, if it is a workbook, save it as .xlsx"),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Some("an Excel workbook that is old or has a password; save it as plain .xlsx"),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] | [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            Some("compressed with bzip2 or xz; decompress it first, as only gzip and zstd are read")
        }
        [b'P', b'A', b'R', b'1', 0x15, ..] => Some("a Parquet file, and not text"),
        [.., 0, b'P', b'A', b'R', b'E'] => Some("an encrypted Parquet file; save it without encryption"),
        [.., 0, b'F', b'E', b'A', b'1'] => Some("a file of Feather's first version; save it as version 2"),
        _ if bytes.get(257..263).is_some_and(|magic| magic == b"ustar\0" || bytes[257..].starts_with(b"ustar  \0")) => {
            Some("a tar archive; unpack it first")
        }
        _ => None,
    }
}

/// A piece of a file, quoted and short enough for a message.
pub(super) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// `1 node`, `2 nodes`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
