//! Python's dictionaries, as after networkx's edges: `a b {'weight': 2.5}`.

use crate::graph::CellType;

/// Each key with its value and the value's type, or `None` if this is no dictionary.
pub(super) fn entries(cell: &str) -> Option<Vec<(&str, &str, Option<CellType>)>> {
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

pub(super) fn unquote(text: &str) -> Option<&str> {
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
