//! From a path or a stream to decompressed bytes.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::Format;
use super::output::Compression;
use crate::memory::try_zeros;
use crate::message::Message;
use crate::{Error, Result};

/// Compressed input may grow to this many times its size, or to the floor if that is more.
pub(super) const MAX_DECOMPRESSION_RATIO: u64 = 200;
const DECOMPRESSION_FLOOR: u64 = 128 << 20;

/// The decompressed content of a file or a stream. That of a plain file stays there until a part is asked for.
pub(super) struct Data {
    /// The file, or what messages call the stream.
    pub path: PathBuf,
    memory: Option<Vec<u8>>,
    pub len: usize,
    /// The length before decompression.
    #[cfg_attr(not(any(feature = "arrow", feature = "npz", feature = "xlsx")), expect(dead_code))]
    pub stored_len: usize,
}

pub(super) trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

impl Data {
    /// The path `-` is standard input.
    pub(super) fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Self::from_stream(io::stdin().lock(), name_of(path));
        }
        let failure = |error| Error::io(path, error);
        let file = File::open(path).map_err(failure)?;
        let metadata = file.metadata().map_err(failure)?;
        if let Some(len) = usize::try_from(metadata.len()).ok().filter(|&len| len > 0 && metadata.is_file()) {
            let data = Self { path: path.to_owned(), memory: None, len, stored_len: len };
            if compression_of(&data.head(4)?).is_none() {
                return Ok(data);
            }
        }
        Self::from_stream(file, path)
    }

    pub(super) fn from_stream(mut reader: impl Read, name: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let stored_len = reader.read_to_end(&mut bytes).map_err(|error| Error::io(name, error))?;
        Ok(Self { stored_len, ..Self::from_bytes(decompress(bytes, name)?, name) })
    }

    pub(super) fn from_bytes(bytes: Vec<u8>, name: &Path) -> Self {
        Self { path: name.to_owned(), len: bytes.len(), stored_len: bytes.len(), memory: Some(bytes) }
    }

    /// A reader with a position of its own, so that each thread can have one.
    pub(super) fn reader(&self) -> Result<Box<dyn Seekable + '_>> {
        Ok(match &self.memory {
            Some(bytes) => Box::new(Cursor::new(bytes)),
            None => Box::new(File::open(&self.path).map_err(|error| Error::io(&self.path, error))?),
        })
    }

    pub(super) fn read_with(&self, reader: &mut dyn Seekable, start: usize, out: &mut [u8]) -> Result<()> {
        let read = reader.seek(SeekFrom::Start(start as u64)).and_then(|_| reader.read_exact(out));
        read.map_err(|error| Error::io(&self.path, error))
    }

    /// Fills `out` from `start` on, in parallel: a thread copies no faster than it gets fresh memory.
    pub(super) fn read_into(&self, start: usize, out: &mut [u8]) -> Result<()> {
        const CHUNK: usize = 4 << 20;
        let read = |(index, out)| self.read_with(&mut self.reader()?, start + index * CHUNK, out);
        out.par_chunks_mut(CHUNK).enumerate().try_for_each(read)
    }

    pub(super) fn range(&self, range: Range<usize>) -> Result<Vec<u8>> {
        let mut bytes = zeroed(range.len(), &self.path)?;
        self.read_into(range.start, &mut bytes).map(|()| bytes)
    }

    /// At most this many bytes from the start.
    pub(super) fn head(&self, count: usize) -> Result<Vec<u8>> {
        self.range(0..count.min(self.len))
    }

    /// The same, with any bytes in memory moved out of this one.
    pub(super) fn take(&mut self) -> Self {
        Self { path: self.path.clone(), memory: self.memory.as_mut().map(std::mem::take), ..*self }
    }

    pub(super) fn into_bytes(mut self) -> Result<Vec<u8>> {
        self.memory.take().map_or_else(|| self.range(0..self.len), Ok)
    }

    /// The format, if the content is that of a binary one that can be read.
    pub(super) fn binary_format(&self) -> Result<Option<Format>> {
        let top = self.head(300)?;
        Ok(match &top[..] {
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Some(Format::Npy),
            // Text may start with the same four letters.
            [b'P', b'A', b'R', b'1', 0x15, ..] => Some(Format::Parquet),
            [b'A', b'R', b'R', b'O', b'W', b'1', 0, 0, ..] => Some(Format::Arrow),
            [0xff, 0xff, 0xff, 0xff, ..] => Some(Format::ArrowStream),
            [b'P', b'K', 3, 4, ..] => {
                // A zip archive has the name of its first member at the top, and of all at the end.
                let end = self.range(self.len.saturating_sub(1 << 20)..self.len)?;
                let has = |bytes: &[u8], name: &str| memchr::memmem::find(bytes, name.as_bytes()).is_some();
                match Format::of_extension(&self.path) {
                    _ if has(&end, "xl/workbook.xml") => Some(Format::Xlsx),
                    Some(Format::Xlsx) if !has(&end, "PK\x05\x06") => Some(Format::Xlsx),
                    _ => has(&top, ".npy").then_some(Format::Npz),
                }
            }
            _ => None,
        })
    }

    pub(super) fn fault(&self, reason: impl Into<Message>) -> Error {
        Error::parse(&self.path, None, reason)
    }
}

/// Memory for what is read from `path`, which is first touched by the threads that fill it.
pub(super) fn zeroed<T: Zeroable>(count: usize, path: &Path) -> Result<Vec<T>> {
    try_zeros(count).ok_or_else(|| Error::io(path, io::ErrorKind::OutOfMemory.into()))
}

/// What messages call this input.
pub(super) fn name_of(path: &Path) -> &Path {
    if path == Path::new("-") { Path::new("standard input") } else { path }
}

fn compression_of(bytes: &[u8]) -> Option<Compression> {
    match bytes {
        [0x1f, 0x8b, ..] => Some(Compression::Gzip),
        // A frame, or the skippable frame that parallel compressors put first.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Compression::Zstd),
        _ => None,
    }
}

fn decompress(bytes: Vec<u8>, path: &Path) -> Result<Vec<u8>> {
    match compression_of(&bytes) {
        Some(Compression::Gzip) => {
            inflate(flate2::bufread::MultiGzDecoder::new(&bytes[..]), |gzip| gzip.get_ref(), path)
        }
        Some(Compression::Zstd) => {
            let decoder = zstd::Decoder::with_buffer(&bytes[..]).map_err(|error| Error::io(path, error))?;
            inflate(decoder, |zstd| zstd.get_ref(), path)
        }
        None => Ok(bytes),
    }
}

/// The ratio is checked against the input used so far, so that a bomb is refused early however large it is.
fn inflate<'a, D: Read>(mut decoder: D, unread: impl Fn(&D) -> &&'a [u8], path: &Path) -> Result<Vec<u8>> {
    let (length, mut bytes) = (unread(&decoder).len(), Vec::new());
    loop {
        match decoder.by_ref().take(1 << 22).read_to_end(&mut bytes) {
            Ok(0) => return Ok(bytes),
            Ok(_) => {}
            Err(error) if error.kind() == std::io::ErrorKind::OutOfMemory => return Err(Error::io(path, error)),
            Err(error) => {
                return Err(Error::parse(path, None, format!("the compressed data is damaged or cut short ({error})")));
            }
        }
        let used = (length - unread(&decoder).len()) as u64;
        if bytes.len() as u64 > DECOMPRESSION_FLOOR.max(used * MAX_DECOMPRESSION_RATIO) {
            let reason = format!(
                "it decompresses to more than {MAX_DECOMPRESSION_RATIO} times its size, which is the limit; \
                 if it is genuine, decompress it first"
            );
            return Err(Error::parse(path, None, reason));
        }
    }
}
