//! The fast path for edges between plain integers, parsed in parallel.

use rayon::prelude::*;

use crate::graph::split_by_lengths;
use crate::io::lines::line_ranges;
use crate::io::numbering::IntegerId;
use crate::io::sparse_cells::parse_single;
use crate::io::table::Delimiter;
use crate::memory::zeros;

pub(in crate::io) struct Pairs<T> {
    pub(in crate::io) ends: Vec<[T; 2]>,
    pub(in crate::io) weights: Vec<f64>,
    pub(in crate::io) comments: usize,
}

/// Parses lines of two plain integers, a number if `weighted`, and the cell `last` unless that is empty. Anything else
/// gives `None`, and is left to the general reader, which either understands it or says what is wrong.
pub(crate) fn parse<T: IntegerId>(text: &str, delimiter: Delimiter, weighted: bool, last: &str) -> Option<Pairs<T>> {
    // The body starts with the header's line break.
    let text = text.trim_start_matches('\n');
    let parts: Vec<&str> = line_ranges(text.as_bytes()).into_iter().map(|range| &text[range]).collect();
    // A slot for each line lets the tasks write in place; the gaps that blank lines leave are closed afterwards.
    let count_lines = |part: &&str| {
        let lines = memchr::memchr_iter(b'\n', part.as_bytes()).count() + usize::from(!part.ends_with('\n'));
        lines.min(part.len() / 4 + 1)
    };
    let slots: Vec<usize> = parts.par_iter().map(count_lines).collect();
    let mut ends = zeros::<[T; 2]>(slots.iter().sum());
    let mut weights = zeros(if weighted { ends.len() } else { 0 });
    let end_slices = split_by_lengths(&mut ends, slots.iter().copied());
    let weight_slices = split_by_lengths(&mut weights, slots.iter().map(|&slots| slots * usize::from(weighted)));
    let counts: Vec<(usize, usize)> = (parts, end_slices, weight_slices)
        .into_par_iter()
        .map(|(text, ends, weights)| Scanner { text, at: 0, delimiter, last }.fill(ends, weights))
        .collect::<Option<_>>()?;

    let (mut start, mut length) = (0, 0);
    for (&(edges, _), slots) in counts.iter().zip(slots) {
        if start > length {
            ends.copy_within(start..start + edges, length);
            if weighted {
                weights.copy_within(start..start + edges, length);
            }
        }
        (start, length) = (start + slots, length + edges);
    }
    ends.truncate(length);
    weights.truncate(length);
    Some(Pairs { ends, weights, comments: counts.iter().map(|&(_, comments)| comments).sum() })
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    delimiter: Delimiter,
    last: &'a str,
}

impl Scanner<'_> {
    /// Returns the numbers of edges and of comments.
    fn fill<T: TryFrom<u64>>(mut self, ends: &mut [[T; 2]], weights: &mut [f64]) -> Option<(usize, usize)> {
        let (mut edges, mut comments) = (0, 0);
        while self.at < self.text.len() {
            self.skip_spaces();
            if matches!(self.peek(), b'#' | b'%') && self.delimiter == Delimiter::Spaces {
                self.skip_while(|byte| byte != b'\n');
                comments += 1;
            } else if self.peek() != b'\n' {
                let source = self.integer()?;
                self.separator()?;
                *ends.get_mut(edges)? = [source, self.integer()?];
                if let Some(weight) = weights.get_mut(edges) {
                    self.separator()?;
                    let start = self.at;
                    match self.delimiter {
                        Delimiter::Byte(delimiter) => self.skip_while(|byte| byte > b' ' && byte != delimiter),
                        Delimiter::Spaces => self.skip_while(|byte| byte > b' '),
                    }
                    *weight = parse_single(&self.text[start..self.at])?;
                }
                if !self.last.is_empty() {
                    self.separator()?;
                    self.text[self.at..].starts_with(self.last).then(|| self.at += self.last.len())?;
                }
                edges += 1;
                self.skip_spaces();
            }
            (self.peek() == b'\n').then(|| self.at += 1)?;
        }
        Some((edges, comments))
    }

    /// The end of the text reads as the end of a line.
    fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(b'\n')
    }

    fn skip_while(&mut self, skip: impl Fn(u8) -> bool) {
        while skip(self.peek()) {
            self.at += 1;
        }
    }

    fn skip_spaces(&mut self) {
        let tabs = self.delimiter != Delimiter::Byte(b'\t');
        self.skip_while(|byte| byte == b' ' || byte == b'\r' || (tabs && byte == b'\t'));
    }

    fn separator(&mut self) -> Option<()> {
        let start = self.at;
        self.skip_spaces();
        if let Delimiter::Byte(delimiter) = self.delimiter {
            (self.peek() == delimiter).then(|| self.at += 1)?;
            self.skip_spaces();
        }
        (self.at > start).then_some(())
    }

    fn integer<T: TryFrom<u64>>(&mut self) -> Option<T> {
        let (start, first, mut value) = (self.at, self.peek(), 0u64);
        while self.peek().is_ascii_digit() {
            value = value.wrapping_mul(10).wrapping_add(u64::from(self.peek() - b'0'));
            self.at += 1;
        }
        let digits = self.at - start;
        ((1..=19).contains(&digits) && (first != b'0' || digits == 1)).then(|| value.try_into().ok())?
    }
}
