//! The numbered objects of a PDF.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::{Pdf, Ref};

pub(super) struct File {
    pub(super) pdf: Pdf,
    next: Ref,
}

impl File {
    pub(super) fn new() -> Self {
        Self { pdf: Pdf::new(), next: Ref::new(1) }
    }

    /// The number of an object that is yet to be written.
    pub(super) fn reserve(&mut self) -> Ref {
        self.next.bump()
    }
}

/// For a stream with the filter `FlateDecode`.
pub(super) fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(4));
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory does not fail")
}
