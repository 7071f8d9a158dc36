//! What a cell holds, judging by its spelling.

use std::ops::Range;

use crate::graph::{CellType, parse_number, plain_integer};

/// From 1990 to 2040.
const UNIX_SECONDS: Range<u64> = 631_152_000..2_208_988_800;

/// A number, with a decimal point or a decimal comma.
pub(crate) fn number(cell: &str) -> Option<f64> {
    parse_number(cell).or_else(|| parse_number(&cell.replacen(',', ".", 1)))
}

pub(crate) fn is_number(cell: &str) -> bool {
    number(cell).is_some()
}

pub(crate) fn is_fraction(cell: &str) -> bool {
    number(cell).is_some_and(|value| value.fract() != 0.0)
}

/// Nothing, or what R, Python, SQL and spreadsheets write for it.
pub(crate) fn is_missing(cell: &str) -> bool {
    ["", "-", "na", "n/a", "#n/a", "<na>", "nan", "none", "null"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// A date such as `2024-03-01` or `1/3/24`, with or without a time after it, or a time such as `14:05`.
pub(crate) fn is_date(cell: &str) -> bool {
    let start = cell.split([' ', 'T']).next().unwrap_or_default();
    let lengths = |separator: char| -> Option<Vec<usize>> {
        start
            .split(separator)
            .map(|part| part.bytes().all(|byte| byte.is_ascii_digit()).then_some(part.len()))
            .collect()
    };
    ['-', '/', '.', ':'].into_iter().any(|separator| {
        matches!(
            (separator, lengths(separator).as_deref()),
            ('-' | '/' | '.', Some([4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 4]))
                | ('/', Some([1 | 2, 1 | 2, 2]))
                | (':', Some([1 | 2, 2] | [1 | 2, 2, 2]))
        )
    })
}

/// What no column is called: a number, a date, or networkx's dictionary.
pub(crate) fn is_value(cell: &str) -> bool {
    is_number(cell) || is_date(cell) || (cell.starts_with('{') && cell.ends_with('}'))
}

/// Whether all are seconds or milliseconds since 1970. Round numbers are more likely weights in a small unit.
pub(crate) fn are_unix_times<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let seconds = |cell: &str| {
        let time = plain_integer(cell.split('.').next()?.as_bytes()).filter(|_| !cell.contains(['e', 'E']))?;
        [time, time / 1000].into_iter().find(|seconds| UNIX_SECONDS.contains(seconds))
    };
    cells.map(seconds).collect::<Option<Vec<u64>>>().is_some_and(|times| times.iter().any(|time| time % 10_000 != 0))
}

/// The whole number in `3.0`, as pandas spells it in a column that has had gaps.
pub(crate) fn without_zero_fraction(cell: &str) -> Option<&str> {
    let (whole, fraction) = cell.split_once('.')?;
    let is_zero = !fraction.is_empty() && fraction.bytes().all(|byte| byte == b'0');
    (is_zero && plain_integer(whole.trim_start_matches('-').as_bytes()).is_some()).then_some(whole)
}

/// Whether the cells count up by one from 0 or 1.
pub(crate) fn are_counting<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let mut numbers = cells.map(|cell| plain_integer(cell.as_bytes()));
    let Some(first @ (0 | 1)) = numbers.next().flatten() else { return false };
    numbers.zip(first + 1..).all(|(number, expected)| number == Some(expected))
}

/// Each key, value and type of a Python dictionary, as after networkx's edges: `a b {'weight': 2.5}`.
pub(super) fn dictionary(cell: &str) -> Option<Vec<(&str, &str, Option<CellType>)>> {
    let mut rest = cell.strip_prefix('{')?.strip_suffix('}')?;
    let mut entries = Vec::new();
    while !rest.trim().is_empty() {
        let (key, after) = split_outside_brackets(rest, ':');
        let (value, after) = split_outside_brackets(after, ',');
        // NumPy 2 prints its scalars as `np.float64(2.5)`.
        let scalar = value.strip_prefix("np.").and_then(|call| call.split_once('(')?.1.strip_suffix(')'));
        let (value, kind) = match (unquote(value), scalar.unwrap_or(value)) {
            (Some(text), _) => (text, Some(CellType::Text)),
            (None, value @ ("True" | "False")) => (value, Some(CellType::Boolean)),
            (None, value) => (value, None),
        };
        entries.push((unquote(key)?, value, kind));
        rest = after;
    }
    Some(entries)
}

pub(crate) fn unquote(text: &str) -> Option<&str> {
    ['\'', '"'].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
}

fn split_outside_brackets(text: &str, separator: char) -> (&str, &str) {
    let (mut depth, mut quote, mut escaped) = (0usize, None, false);
    for (index, character) in text.char_indices() {
        match (quote, character) {
            _ if std::mem::take(&mut escaped) => {}
            (Some(_), '\\') => escaped = true,
            (Some(open), _) if open == character => quote = None,
            (None, '\'' | '"') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) if character == separator && depth == 0 => return (text[..index].trim(), &text[index + 1..]),
            _ => {}
        }
    }
    (text.trim(), "")
}
