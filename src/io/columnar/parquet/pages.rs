//! The headers of a column chunk's pages, and the runs that they make.

use std::io::{BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

use parquet::file::metadata::ColumnChunkMetaData;

use super::thrift;
use crate::Result;
use crate::io::expansion::{ExpansionLimit, damaged};
use crate::io::input::Data;

/// About this many values make a task. Each may decode the chunk's dictionary anew, so fewer would waste time.
const RUN_VALUES: usize = 1 << 18;

const DATA_PAGE: i64 = 0;
const DICTIONARY_PAGE: i64 = 2;
const DATA_PAGE_V2: i64 = 3;
const DELTA_BYTE_ARRAY: i64 = 7;
const DICTIONARY_ENCODINGS: [i64; 2] = [2, 8];

#[derive(Clone, Default)]
pub(super) struct PageHeader {
    kind: i64,
    /// Where the header and its page are in the file.
    pub place: Range<usize>,
    /// The bytes at its end that are compressed.
    pub compressed: usize,
    pub decompressed: usize,
    pub values: usize,
    /// Only the second version of data pages states them.
    rows: Option<usize>,
    encoding: i64,
}

/// Pages that start and end with a row, and the dictionary that they need.
pub(super) struct Run {
    pub dictionary: Option<PageHeader>,
    pub pages: Vec<PageHeader>,
    pub rows: usize,
}

impl Run {
    fn new(dictionary: &Option<PageHeader>, pages: Vec<PageHeader>, rows: usize) -> Self {
        // Writers give up on a dictionary that grows too large.
        let is_used = pages.iter().any(|page| DICTIONARY_ENCODINGS.contains(&page.encoding));
        Self { dictionary: dictionary.clone().filter(|_| is_used), pages, rows }
    }
}

impl PageHeader {
    /// Whether each value is stored as a change to the one before, and so may be as long as the page.
    pub(super) fn shares_prefixes(&self) -> bool {
        self.encoding == DELTA_BYTE_ARRAY
    }

    /// The header at `start`, if it is sound and its page is over by `end`.
    fn read(input: &mut impl Read, start: usize, end: usize) -> Option<Self> {
        let (mut header, mut input) = (Self::default(), input.take((end - start) as u64));
        let (mut stored, mut levels, mut is_sound) = (0, 0, true);
        let visit = |path: &[i64], value: i64| {
            let mut size = || {
                is_sound &= (0..=i32::MAX.into()).contains(&value);
                value as u32 as usize
            };
            match path {
                [1] => header.kind = value,
                [2] => header.decompressed = size(),
                [3] => stored = size(),
                [5 | 7 | 8, 1] => header.values = header.values.max(size()),
                [8, 3] => header.rows = Some(size()),
                [8, 5 | 6] => levels += size(),
                [5, 2] | [8, 4] if !header.shares_prefixes() => header.encoding = value,
                _ => {}
            }
        };
        thrift::read_struct(&mut input, visit).ok()?;
        header.place = start..end - (input.limit() as usize).checked_sub(stored)?;
        header.compressed = stored.checked_sub(levels)?;
        is_sound.then_some(header)
    }
}

/// Cuts a chunk of `rows` into runs that have at least its first `wanted` rows. Where pages do not state their rows,
/// each row is taken to have `width` values, and without that the chunk is one run.
pub(super) fn runs(
    data: &Data,
    chunk: &ColumnChunkMetaData,
    [rows, wanted]: [usize; 2],
    width: Option<usize>,
    limit: &ExpansionLimit,
) -> Result<Vec<Run>> {
    let misfit = || damaged(&data.path, format!("the pages of the column {} do not fit", chunk.column_path()));
    // Some writers have 0 for a dictionary that is not there.
    let first = chunk.dictionary_page_offset().filter(|&start| start > 0).unwrap_or(chunk.data_page_offset());
    let (start, length) = (usize::try_from(first).ok(), usize::try_from(chunk.compressed_size()).ok());
    let range = start.zip(length).and_then(|(start, length)| Some(start..start.checked_add(length)?));
    let Range { mut start, end } = range.filter(|range| range.end <= data.len).ok_or_else(misfit)?;
    let value_bytes = usize::try_from(chunk.column_descr().type_length()).unwrap_or(0).max(1);

    let (mut reader, mut runs) = (BufReader::with_capacity(512, data.reader()?), Vec::new());
    let (mut dictionary, mut pages, mut values, mut done) = (None, Vec::<PageHeader>::new(), 0, 0);
    while start < end && (done < wanted || wanted == rows) {
        reader.seek(SeekFrom::Start(start as u64)).map_err(|_| misfit())?;
        let page = PageHeader::read(&mut reader, start, end).ok_or_else(misfit)?;
        limit.spend(page.decompressed.saturating_add(page.values.saturating_mul(value_bytes)))?;
        start = page.place.end;
        match page.kind {
            // A value takes at least a byte in a dictionary, and many more in memory.
            DICTIONARY_PAGE if dictionary.is_none() && page.values <= page.decompressed + 1 => dictionary = Some(page),
            DATA_PAGE | DATA_PAGE_V2 => {
                values += page.values;
                pages.push(page);
            }
            _ => return Err(misfit()),
        }
        let stated = || pages.iter().map(|page| page.rows).sum::<Option<usize>>();
        let is_long = values >= RUN_VALUES || (wanted < rows && values > 0);
        let whole = || stated().or_else(|| width.filter(|&width| values % width == 0).map(|width| values / width));
        if let Some(count) = is_long.then(whole).flatten().filter(|_| start < end) {
            runs.push(Run::new(&dictionary, std::mem::take(&mut pages), count));
            (values, done) = (0, done + count);
        }
    }
    let left = rows.checked_sub(done).ok_or_else(misfit)?;
    runs.extend((start == end).then(|| Run::new(&dictionary, pages, left)));
    Ok(runs)
}
