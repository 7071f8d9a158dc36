//! Cutting text into parts for threads, and checking on them that it is text.

use std::ops::Range;

use rayon::prelude::*;

/// Consecutive ranges of whole lines that cover `text`. They do not depend on the number of threads.
pub(super) fn line_ranges(text: &[u8]) -> Vec<Range<usize>> {
    let (size, mut ranges, mut start) = ((text.len() / 256).clamp(1 << 14, 1 << 20), Vec::new(), 0);
    while start < text.len() {
        let tail = text.get(start + size..).unwrap_or_default();
        let end = memchr::memchr(b'\n', tail).map_or(text.len(), |end| start + size + end + 1);
        ranges.push(std::mem::replace(&mut start, end)..end);
    }
    ranges
}

/// The text without its byte order mark, if it is UTF-8 and has no NUL.
pub(super) fn plain_text(bytes: &[u8]) -> Option<&str> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let is_plain = |part: &[u8]| str::from_utf8(part).is_ok() && memchr::memchr(0, part).is_none();
    if !line_ranges(bytes).into_par_iter().all(|range| is_plain(&bytes[range])) {
        return None;
    }
    // SAFETY: the ranges cover all the bytes, one after another, and each holds valid UTF-8.
    #[expect(unsafe_code)]
    Some(unsafe { str::from_utf8_unchecked(bytes) })
}
