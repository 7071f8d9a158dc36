//! From a path or a stream to decompressed bytes.

use std::io::Read;
use std::path::Path;

use crate::{Error, Result};

/// Compressed input may grow to this many times its size, or to the floor if that is more.
const MAX_DECOMPRESSION_RATIO: u64 = 200;
const DECOMPRESSION_FLOOR: u64 = 128 << 20;

/// The decompressed bytes of a file, or of standard input for `-`.
pub(super) fn load(path: &Path) -> Result<Vec<u8>> {
    if path == Path::new("-") {
        return load_from(std::io::stdin().lock(), name_of(path));
    }
    decompress(std::fs::read(path).map_err(|error| Error::io(path, error))?, path)
}

pub(super) fn load_from(mut reader: impl Read, name: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map_err(|error| Error::io(name, error))?;
    decompress(bytes, name)
}

/// What messages call this input.
pub(super) fn name_of(path: &Path) -> &Path {
    if path == Path::new("-") { Path::new("standard input") } else { path }
}

fn decompress(bytes: Vec<u8>, path: &Path) -> Result<Vec<u8>> {
    match bytes[..] {
        [0x1f, 0x8b, ..] => inflate(flate2::bufread::MultiGzDecoder::new(&bytes[..]), |gzip| gzip.get_ref(), path),
        // A frame, or the skippable frame that parallel compressors put first.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            let decoder = zstd::Decoder::with_buffer(&bytes[..]).map_err(|error| Error::io(path, error))?;
            inflate(decoder, |zstd| zstd.get_ref(), path)
        }
        _ => Ok(bytes),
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
