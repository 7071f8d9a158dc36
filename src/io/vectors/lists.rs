//! Vectors that were saved as text, one to a cell.

use crate::io::table::cells::{is_missing, is_number};

/// The items of a list as Python, NumPy and PostgreSQL print one.
pub(super) fn items(cell: &str) -> Option<impl Iterator<Item = &str>> {
    let inner = cell.strip_prefix(['[', '{', '('])?.strip_suffix([']', '}', ')'])?;
    // Accountants put a negative number in parentheses.
    let inner = Some(inner).filter(|inner| !cell.starts_with('(') || inner.contains(", "))?;
    Some(inner.split([',', ' ', '\n', '\r']).filter(|item| !item.is_empty()).map(without_type))
}

/// NumPy 2 prints its scalars as `np.float32(2.5)`.
fn without_type(item: &str) -> &str {
    item.strip_prefix("np.").and_then(|call| call.split_once('(')?.1.strip_suffix(')')).unwrap_or(item)
}

pub(super) fn is_list(cell: &str) -> bool {
    items(cell).is_some_and(|mut items| items.next().is_some_and(is_number))
}

/// Whether `is` holds for most of the cells that are not missing.
pub(super) fn are_most(cells: impl Iterator<Item = impl AsRef<str>>, is: fn(&str) -> bool) -> bool {
    let present = cells.filter(|cell| !is_missing(cell.as_ref()));
    present.map(|cell| if is(cell.as_ref()) { 1 } else { -1 }).sum::<i64>() > 0
}
