//! Arrow's file and stream formats.
//!
//! `arrow_ipc`'s readers trust the lengths in a file and go through it on one thread, so the messages are found and
//! checked here, and only their columns are decoded there.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_buffer::Buffer;
use arrow_ipc::convert::try_fb_to_schema;
use arrow_ipc::reader::{read_dictionary, read_record_batch};
use arrow_ipc::{Message, RecordBatch, root_as_footer, root_as_message};
use arrow_schema::{Schema, SchemaRef};

use super::part::{Part, Piece, descend};
use crate::io::expansion::{ExpansionLimit, damaged, decode};
use crate::io::input::Data;
use crate::{Error, Result};

const MAGIC: &[u8] = b"ARROW1";

pub(super) struct IpcFile {
    path: PathBuf,
    bytes: Buffer,
    schema: SchemaRef,
    batches: Vec<Batch>,
}

struct Batch {
    /// Where its message starts.
    start: usize,
    rows: usize,
    dictionaries: Arc<HashMap<i64, ArrayRef>>,
}

/// A message, its body, and where the next one starts.
type Framed<'a> = (Message<'a>, Buffer, usize);

/// The message that starts at a byte, or `None` at the end of a stream.
fn message_at<'a>(bytes: &'a Buffer, start: usize, path: &Path) -> Result<Option<Framed<'a>>> {
    let cut = || damaged(path, "a message runs past its end");
    let rest = bytes.get(start..).ok_or_else(cut)?;
    if rest.is_empty() {
        return Ok(None);
    }
    let (length, rest) = rest.strip_prefix(&[0xff; 4]).unwrap_or(rest).split_first_chunk().ok_or_else(cut)?;
    let (header, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or_else(cut)?;
    if header.is_empty() {
        return Ok(None);
    }
    let message = root_as_message(header).map_err(|_| damaged(path, "a message cannot be parsed"))?;
    let length = usize::try_from(message.bodyLength()).ok().filter(|&length| length <= rest.len()).ok_or_else(cut)?;
    let body = bytes.len() - rest.len();
    Ok(Some((message, bytes.slice_with_length(body, length), body + length)))
}

/// Checks a batch's lengths against its body, accounts for what it decompresses to, and returns its rows.
fn check_batch(batch: RecordBatch, body: &[u8], path: &Path, limit: &ExpansionLimit) -> Result<usize> {
    let misfit = || damaged(path, "a batch does not have the lengths that it states");
    for buffer in batch.buffers().into_iter().flatten() {
        let (start, length) = (usize::try_from(buffer.offset()).ok(), usize::try_from(buffer.length()).ok());
        let bytes =
            start.zip(length).and_then(|(start, length)| body.get(start..)?.get(..length)).ok_or_else(misfit)?;
        let stated = bytes.first_chunk().filter(|_| batch.compression().is_some()).map(|it| i64::from_le_bytes(*it));
        limit.spend(stated.and_then(|size| size.try_into().ok()).unwrap_or(bytes.len()))?;
    }
    for node in batch.nodes().into_iter().flatten() {
        (0..=node.length()).contains(&node.null_count()).then_some(()).ok_or_else(misfit)?;
        limit.spend(usize::try_from(node.length() / 8).unwrap_or(usize::MAX))?;
    }
    usize::try_from(batch.length()).map_err(|_| misfit())
}

impl IpcFile {
    pub(super) fn open(data: Data, limit: &ExpansionLimit) -> Result<Self> {
        let (path, bytes) = (data.path.clone(), Buffer::from_vec(data.into_bytes()?));
        let (schema, starts) =
            if bytes.starts_with(MAGIC) { index_of_file(&bytes, &path) } else { index_of_stream(&bytes, &path) }?;
        if !schema.endianness().equals_to_target_endianness() {
            return Err(Error::parse(&path, None, "its numbers are in the other byte order; save it as Parquet"));
        }
        let schema = Arc::new(decode(&path, || try_fb_to_schema(schema))?);
        let (mut batches, mut dictionaries) = (Vec::new(), Arc::new(HashMap::new()));
        for start in starts {
            let unexpected = || damaged(&path, "a message is neither a batch nor a dictionary");
            let (message, body, _) = message_at(&bytes, start, &path)?.ok_or_else(unexpected)?;
            if let Some(batch) = message.header_as_record_batch() {
                let rows = check_batch(batch, &body, &path, limit)?;
                batches.push(Batch { start, rows, dictionaries: dictionaries.clone() });
                continue;
            }
            let dictionary = message.header_as_dictionary_batch().ok_or_else(unexpected)?;
            check_batch(dictionary.data().ok_or_else(unexpected)?, &body, &path, limit)?;
            // Earlier batches keep the dictionaries that they had, and one that is added to is copied.
            let known: &mut HashMap<i64, ArrayRef> = Arc::make_mut(&mut dictionaries);
            let copied = known.get(&dictionary.id()).filter(|_| dictionary.isDelta());
            limit.spend(
                32 * known.len() + copied.and_then(|it| it.to_data().get_slice_memory_size().ok()).unwrap_or(0),
            )?;
            decode(&path, || read_dictionary(&body, dictionary, &schema, known, &message.version()))?;
        }
        Ok(Self { path, bytes, schema, batches })
    }

    fn decode_column(&self, batch: &Batch, path: &[usize]) -> Result<ArrayRef> {
        let framed = message_at(&self.bytes, batch.start, &self.path)?;
        let parts =
            framed.and_then(|(message, body, _)| Some((message.header_as_record_batch()?, body, message.version())));
        let (header, body, version) = parts.ok_or_else(|| damaged(&self.path, "a batch is missing"))?;
        decode(&self.path, || {
            let read =
                read_record_batch(&body, header, self.schema.clone(), &batch.dictionaries, Some(&path[..1]), &version)?;
            descend(read.column(0).clone(), path[1..].iter().copied())
        })
    }
}

/// The schema, and where each dictionary and each batch starts.
type Index<'a> = (arrow_ipc::Schema<'a>, Vec<usize>);

fn index_of_file<'a>(bytes: &'a Buffer, path: &Path) -> Result<Index<'a>> {
    let index = || {
        let (rest, length) = bytes.strip_suffix(MAGIC)?.split_last_chunk()?;
        let footer = root_as_footer(&rest[rest.len().checked_sub(u32::from_le_bytes(*length) as usize)?..]).ok()?;
        let blocks = [footer.dictionaries(), footer.recordBatches()].into_iter().flatten().flatten();
        Some((footer.schema()?, blocks.map(|block| block.offset().try_into().ok()).collect::<Option<_>>()?))
    };
    index().ok_or_else(|| damaged(path, "it does not end with Arrow's footer"))
}

fn index_of_stream<'a>(bytes: &'a Buffer, path: &Path) -> Result<Index<'a>> {
    let first = message_at(bytes, 0, path)?.and_then(|(message, _, end)| Some((message.header_as_schema()?, end)));
    let ((schema, mut start), mut starts) = (first.ok_or_else(|| damaged(path, "it has no schema"))?, Vec::new());
    while let Some((_, _, end)) = message_at(bytes, start, path)? {
        starts.push(std::mem::replace(&mut start, end));
    }
    // Only the eight bytes that end a stream may be left.
    if bytes.len() - start > 8 {
        Err(damaged(path, "more follows the end of the stream"))
    } else {
        Ok((schema, starts))
    }
}

impl Part for IpcFile {
    fn path(&self) -> &Path {
        &self.path
    }

    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn row_count(&self) -> usize {
        self.batches.iter().fold(0, |rows: usize, batch| rows.saturating_add(batch.rows))
    }

    fn pieces<'a>(&'a self, path: &'a [usize], _: usize, _: &'a ExpansionLimit) -> Result<Vec<Piece<'a>>> {
        let piece = |batch: &'a Batch| {
            Piece::new(&self.path, batch.rows, move |visit| visit(self.decode_column(batch, path)?).map(drop))
        };
        Ok(self.batches.iter().map(piece).collect())
    }
}
