//! Which attributes of a file can be of use, so that a columnar file's others need not be read.

use super::table::{ColumnKind, ColumnSource, SAMPLE_ROWS};
use super::words::normalize;
use super::{Domain, NeededColumns, ReadOptions};
use crate::{Column, Result};

/// For each column of `source`, whether it is needed as an attribute.
pub(super) fn needed_in(source: &dyn ColumnSource, domain: Domain, options: &ReadOptions) -> Result<Vec<bool>> {
    let names = source.names();
    let needed = if domain == Domain::Nodes { &options.needed_on_nodes } else { &options.needed_on_edges };
    let is_complete = |needed: &&NeededColumns| needed.expected.iter().all(|name| names.contains(&name.as_str()));
    let Some(needed) = needed.as_ref().filter(is_complete) else { return Ok(vec![true; names.len()]) };
    let wanted: Vec<String> = needed.names.iter().map(|name| normalize(name)).collect();
    let is_needed: Vec<bool> = names.iter().map(|name| wanted.contains(&normalize(name))).collect();

    // A legend explains a column of colours by whichever other one goes with it.
    let texts: Vec<usize> =
        (0..names.len()).filter(|&at| is_needed[at] && source.kind(at) == ColumnKind::Text).collect();
    let are_colors = |column: &Column| {
        let cells = || column.cells().take(SAMPLE_ROWS).filter(|cell| !cell.is_empty());
        2 * cells().filter(|cell| color::parse_color(cell).is_ok()).count() > cells().count()
    };
    let has_colors = source.read(&texts, source.row_count().min(SAMPLE_ROWS))?.iter().any(are_colors);
    Ok(if has_colors { vec![true; names.len()] } else { is_needed })
}
