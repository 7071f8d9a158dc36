//! The sizes inside a page that the decoder would take on trust.

use std::io::{self, Read};

use parquet::basic::{Compression, Encoding};
use parquet::column::page::Page;
use parquet::schema::types::ColumnDescriptor;

use super::pages::PageHeader;
use super::thrift::varint;

/// Whether the page, whose `bytes` these are, decompresses to more than its header says. The other codecs stop there
/// by themselves.
pub(super) fn overflows(page: &PageHeader, bytes: &[u8], compression: Compression) -> bool {
    let compressed = &bytes[bytes.len() - page.compressed..];
    let decoder: Box<dyn Read> = match compression {
        Compression::GZIP(_) => Box::new(flate2::bufread::MultiGzDecoder::new(compressed)),
        Compression::BROTLI(_) => Box::new(brotli::Decompressor::new(compressed, 4096)),
        _ => return false,
    };
    let most = page.decompressed as u64;
    io::copy(&mut decoder.take(most + 1), &mut io::sink()).is_ok_and(|length| length > most)
}

/// Whether the lengths of a page's strings, if they are stored as deltas, are no more than its values.
pub(super) fn has_sound_deltas(page: &Page, column: &ColumnDescriptor) -> bool {
    let lists = match page.encoding() {
        Encoding::DELTA_LENGTH_BYTE_ARRAY => 1,
        Encoding::DELTA_BYTE_ARRAY => 2,
        _ => return true,
    };
    let Some(mut bytes) = values_of(page, column) else { return false };
    (0..lists).all(|_| skip_deltas(&mut bytes, page.num_values().into()).is_some())
}

/// The bytes after the levels of repetition and definition.
fn values_of<'a>(page: &'a Page, column: &ColumnDescriptor) -> Option<&'a [u8]> {
    match page {
        Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
            buf.get(*def_levels_byte_len as usize + *rep_levels_byte_len as usize..)
        }
        Page::DataPage { buf, rep_level_encoding, def_level_encoding, .. } => {
            let levels = [(column.max_rep_level(), rep_level_encoding), (column.max_def_level(), def_level_encoding)];
            levels.into_iter().filter(|&(most, _)| most > 0).try_fold(&buf[..], |bytes, (_, encoding)| {
                let (length, rest) = bytes.split_first_chunk().filter(|_| *encoding == Encoding::RLE)?;
                rest.get(u32::from_le_bytes(*length) as usize..)
            })
        }
        Page::DictionaryPage { .. } => None,
    }
}

/// Passes a list of at most `most` integers in blocks of bit-packed deltas.
fn skip_deltas(bytes: &mut &[u8], most: u64) -> Option<()> {
    let [Some(block), Some(miniblocks), Some(count), Some(_first)] = [(); 4].map(|()| varint(bytes).ok()) else {
        return None;
    };
    let per_miniblock = block.checked_div(miniblocks).filter(|&values| values > 0 && count <= most)?;
    let mut left = count.saturating_sub(1);
    while left > 0 {
        varint(bytes).ok()?;
        for &width in bytes.split_off(..usize::try_from(miniblocks).ok()?)? {
            if left > 0 {
                let length = per_miniblock.checked_mul(width.into())? / 8;
                *bytes = bytes.get(usize::try_from(length).ok()?..).unwrap_or_default();
                left = left.saturating_sub(per_miniblock);
            }
        }
    }
    Some(())
}
