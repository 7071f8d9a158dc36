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

/// As [`line_ranges`], but one that would start inside a quoted cell starts after that row, if it ends in the range.
/// The number of quotes before it tells, so a stray one can mislead this.
pub(super) fn row_ranges(text: &[u8]) -> Vec<Range<usize>> {
    let has_odd_quotes = |bytes: &[u8]| memchr::memchr_iter(b'"', bytes).count() % 2 == 1;
    let (lines, mut is_open) = (line_ranges(text), false);
    let mut starts_open: Vec<bool> = lines.par_iter().map(|range| has_odd_quotes(&text[range.clone()])).collect();
    starts_open.iter_mut().for_each(|odd| (*odd, is_open) = (is_open, is_open ^ *odd));
    let start = |(range, is_open): (Range<usize>, bool)| {
        let (part, mut line_start) = (if is_open { &text[range.clone()] } else { &[] }, 0);
        let closes = |&end: &usize| has_odd_quotes(&part[std::mem::replace(&mut line_start, end)..end]);
        range.start + memchr::memchr_iter(b'\n', part).find(closes).map_or(0, |end| end + 1)
    };
    let starts: Vec<usize> = lines.into_par_iter().zip(starts_open).map(start).chain([text.len()]).collect();
    starts.windows(2).map(|ends| ends[0]..ends[1]).collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_start_between_rows_whose_cells_span_lines() {
        let row = "a,\"b\n\"\"c\"\"\n\n\",\"d\ne\"\n";
        let text = row.repeat(20_000);
        let is_between_rows = |range: &Range<usize>| range.start.is_multiple_of(row.len());
        let ranges = row_ranges(text.as_bytes());
        assert!(ranges.len() > 10 && ranges.iter().all(is_between_rows));
        assert_eq!(ranges.iter().map(Range::len).sum::<usize>(), text.len());
        assert!(!line_ranges(text.as_bytes()).iter().all(is_between_rows));
    }

    #[test]
    fn a_stray_quote_moves_no_part() {
        let text = format!("a,5\" disk\n{}", "a,\"b\"\n".repeat(20_000));
        assert_eq!(row_ranges(text.as_bytes()), line_ranges(text.as_bytes()));
    }
}
