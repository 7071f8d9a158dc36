//! Binary files that are damaged, or ask for a great deal, give errors.

use std::cell::Cell;
use std::io::{Cursor, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use arrow_array::types::Int8Type;
use arrow_array::{ArrayRef, DictionaryArray, Int8Array, Int64Array, NullArray, RecordBatch, StringArray};
use parquet::basic::{Compression, Encoding};
use parquet::file::properties::WriterProperties;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use springfield::io::{self, ReadOptions};

use crate::columnar::parquet_of;
use crate::formats::npy;
use crate::{Folder, assert_refused, binary, for_all};

const TOO_LARGE: &str = "expands to, in bytes, is too large";

fn members(name: &str) -> Vec<(String, Vec<u8>)> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(binary(name)).unwrap()).unwrap();
    let indices = 0..zip.len();
    let member = |index| {
        let (mut member, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        member.read_to_end(&mut bytes).unwrap();
        (member.name().unwrap().into_owned(), bytes)
    };
    indices.map(member).collect()
}

fn zipped(members: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(
            name,
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
        )
        .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The archive `name` with one member changed.
fn changed(name: &str, member: &str, change: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let mut members = members(name);
    let (_, bytes) = members.iter_mut().find(|(name, _)| name.contains(member)).unwrap();
    *bytes = change(bytes);
    zipped(&members)
}

fn position(bytes: &[u8], part: &[u8]) -> usize {
    bytes.windows(part.len()).position(|window| window == part).unwrap()
}

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = position(bytes, old);
    [&bytes[..at], new, &bytes[at + old.len()..]].concat()
}

fn stream_of(ends: ArrayRef) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter([("source", ends.clone()), ("target", ends)]).unwrap();
    let mut writer = arrow_ipc::writer::StreamWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

#[test]
fn damage_gives_a_result_or_an_error() {
    // Panics in other libraries are caught, but their messages would still be printed.
    static PANICS: AtomicUsize = AtomicUsize::new(0);
    let previous = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let file = panic.location().map_or("", |place| place.file());
        PANICS.fetch_add(
            ["arrow", "parquet", "calamine"].iter().any(|name| file.contains(name)).into(),
            Ordering::Relaxed,
        );
        previous(panic);
    }));
    let (folder, refused) = (Folder::new(), Cell::new(0));
    let names = "types.parquet roads-deltas1.parquet roads-deltas2.parquet roads-gzip.parquet points-fixed.parquet \
        types.arrow roads-polars.arrow roads-zstd.arrows roads-replaced.arrows points-fixed.arrow book.xlsx \
        directed-csr.npz directed-bsr.npz directed-dia.npz directed-coo.npz points-arrays.npz";
    for name in names.split(' ') {
        // A checksum would stop most damage to an archive.
        let is_archive = name.ends_with("xlsx") || name.ends_with("npz");
        let parts =
            if is_archive { members(name) } else { vec![(String::new(), std::fs::read(binary(name)).unwrap())] };
        let byte = prop_oneof![any::<u8>(), Just(0), Just(0x7f), Just(0xff), b'0'..=b'9'];
        for_all(40, (any::<Index>(), vec((any::<Index>(), byte), 1..4)), |(part, edits)| {
            let mut parts = parts.clone();
            let bytes = &mut part.get_mut(&mut parts).1;
            edits.into_iter().for_each(|(at, byte)| *at.get_mut(bytes) = byte);
            let path = folder.file("input", if is_archive { zipped(&parts) } else { parts.remove(0).1 });
            let result = match name.starts_with("points") {
                true => io::read_vectors(path, &ReadOptions::default(), true).map(drop),
                false => io::read(path, &ReadOptions::default()).map(drop),
            };
            refused.set(refused.get() + usize::from(result.is_err()));
        });
    }
    assert!(refused.get() > 100 && PANICS.load(Ordering::Relaxed) == 0);
}

#[test]
fn a_file_that_is_cut_short_says_so() {
    for name in ["types.parquet", "types.arrow", "roads-polars.arrows", "directed-csr.npz", "book.xlsx"] {
        let (folder, bytes) = (Folder::new(), std::fs::read(binary(name)).unwrap());
        crate::assert_fails(
            io::read(folder.file(name, &bytes[..bytes.len() - 100]), &ReadOptions::default()),
            "cut short",
        );
    }
}

#[test]
fn rows_and_strings_that_cost_the_file_nothing() {
    assert_refused(stream_of(Arc::new(NullArray::new(1 << 31))), TOO_LARGE);
    let long = Arc::new(StringArray::from(vec!["a".repeat(1 << 20)]));
    let ends: ArrayRef = Arc::new(DictionaryArray::<Int8Type>::new(Int8Array::from(vec![0; 500]), long));
    assert_refused(stream_of(ends.clone()), TOO_LARGE);
    let properties = WriterProperties::builder().set_dictionary_page_size_limit(4 << 20);
    let ends = ends.slice(0, 200);
    let compressed = properties.set_compression(Compression::ZSTD(Default::default())).build();
    assert_refused(parquet_of([("source", ends.clone()), ("target", ends)], compressed), TOO_LARGE);
}

#[test]
fn pages_that_lie_about_their_size() {
    let file = |ends: ArrayRef, properties: parquet::file::properties::WriterPropertiesBuilder| {
        parquet_of([("source", ends.clone()), ("target", ends)], properties.set_dictionary_enabled(false).build())
    };
    // The first page starts with its type and its size, 8000, as Thrift has them.
    let (zeros, start) = (Arc::new(Int64Array::from(vec![0; 1000])), b"PAR1\x15\x00\x15\x80\x7d");
    for codec in [Compression::GZIP(Default::default()), Compression::BROTLI(Default::default())] {
        let sound = file(zeros.clone(), WriterProperties::builder().set_compression(codec));
        assert_refused(replaced(&sound, start, b"PAR1\x15\x00\x15\x80\x01"), "a page is larger than it says");
    }
    // 2 GB as the size, in the room of the page's last bytes.
    let sound = file(zeros, WriterProperties::builder());
    let vast = replaced(&sound, b"\x15\x80\x7d\x15\x80\x7d", b"\x15\xfe\xff\xff\xff\x0f\x15\xfa\x7c");
    assert_refused(replaced(&vast, &[0; 16], &[0; 13]), TOO_LARGE);

    let names = Arc::new(StringArray::from(vec!["abcdefghijklmnop"; 3]));
    let sound = file(names, WriterProperties::builder().set_encoding(Encoding::DELTA_LENGTH_BYTE_ARRAY));
    let at = position(&sound, b"\x80\x01\x04\x03") + 3;
    assert_refused([&sound[..at], b"\xff\xff\xff\xff\xff\xff\x7f", &sound[at + 7..]].concat(), "too many lengths");
}

#[test]
fn a_schema_that_nests_without_end() {
    let groups = b"\x48\x01a\x15\x02\x00".repeat(100_000);
    let footer = [&b"\x15\x02\x19\xfc\xa0\x8d\x06"[..], &groups, b"\x00"].concat();
    assert_refused([b"PAR1", &footer[..], &(footer.len() as u32).to_le_bytes(), b"PAR1"].concat(), "nests deeper");
}

#[test]
fn archives_that_ask_for_too_much() {
    for name in ["book.xlsx", "directed-csr.npz"] {
        // The size of the first member, in the directory at the end.
        let sound = std::fs::read(binary(name)).unwrap();
        let at = position(&sound, b"PK\x01\x02") + 24;
        let with_size = |size: u32| [&sound[..at], &size.to_le_bytes(), &sound[at + 4..]].concat();
        assert_refused(with_size(1 << 31), TOO_LARGE);
        assert_refused(with_size(10), "damaged");
    }
    let merges = [r#"B4:B1048576"/><mergeCell ref=""#; 12].concat() + "B4:B5";
    assert_refused(changed("book.xlsx", "sheet3", |xml| replaced(xml, b"B4:B5", merges.as_bytes())), TOO_LARGE);
    let shape = npy("<i8", "False", "(2,)", bytemuck::cast_slice(&[4_000_000_000i64; 2]));
    assert_refused(changed("directed-coo.npz", "shape", |_| shape.clone()), "the limit");
    let stray = npy("<i4", "False", "(4,)", bytemuck::cast_slice(&[0, 1, 2, 4]));
    assert_refused(changed("directed-csr.npz", "indices", |_| stray.clone()), "do not fit its shape");
}
