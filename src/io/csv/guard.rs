//! Keeping a spreadsheet from running a cell as a formula.

use crate::graph::parse_number;

/// Whether a cell is written with `'` before it. Text that only looks guarded gets one too, so that undoing is exact.
pub(super) fn is_needed(cell: &str) -> bool {
    // A name such as `@ann` or `@types/node` can call nothing, and other programs join on it.
    let is_in_name = |character: char| character.is_alphanumeric() || matches!(character, '_' | '.' | '-' | '/' | '@');
    starts_as_formula(cell) && !cell.strip_prefix('@').is_some_and(|name| name.chars().all(is_in_name))
}

fn starts_as_formula(cell: &str) -> bool {
    let bare = cell.trim_start_matches('\'');
    bare.starts_with(['\t', '\r'])
        || (bare.trim_start().starts_with(['=', '+', '-', '@']) && parse_number(bare).is_none())
}

pub(super) fn undo(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| starts_as_formula(rest)).unwrap_or(cell)
}
