//! Keeping a spreadsheet from running a cell as a formula.

use crate::graph::parse_number;

/// Whether a cell is written with `'` before it. Text that only looks guarded gets one too, so that undoing is exact.
pub(super) fn is_needed(cell: &str) -> bool {
    let bare = cell.trim_start_matches('\'');
    bare.starts_with(['\t', '\r'])
        || (bare.trim_start().starts_with(['=', '+', '-', '@']) && parse_number(bare).is_none())
}

pub(super) fn undo(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_needed(rest)).unwrap_or(cell)
}
