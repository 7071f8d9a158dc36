//! A table that is an adjacency matrix, with the ids along its top and down its side.

use super::layout::{Layout, is_number};
use crate::Result;
use crate::graph::parse_number;
use crate::io::draft::Draft;
use crate::io::mirror::Mirror;
use crate::io::source::excerpt;

/// Reads the table if it is such a matrix, and says whether it was.
pub(super) fn read_if_labelled<'a>(draft: &mut Draft<'a>, layout: &Layout<'a>) -> Result<bool> {
    let (source, options, rows) = (draft.source, draft.options(), &layout.sample);
    if options.source_column.is_some() || options.target_column.is_some() {
        return Ok(false);
    }
    let Some(header) = &layout.header else {
        let has_zero_diagonal =
            || rows.iter().enumerate().all(|(index, row)| parse_number(row.cell(index)) == Some(0.0));
        if rows.len() >= 4 && layout.width() >= rows.len() && has_zero_diagonal() {
            let reason = "this looks like an adjacency matrix without ids; add them along the top and down the side, \
                          or pass --source-column 1 if it is a list of edges";
            return Err(source.fault(reason));
        }
        return Ok(false);
    };
    let is_labelled = rows.iter().zip(1..).all(|(row, column)| row.cell(0) == header.cell(column));
    if rows.len() < 2 || !is_labelled || !rows[0].cells[1..].iter().all(|cell| cell.is_empty() || is_number(cell)) {
        return Ok(false);
    }
    let offset = source.offset_of(header.text);
    let nodes = header.cells[1..].iter().map(|id| draft.declare(id, offset)).collect::<Result<Vec<u32>>>()?;
    let field = draft.edge_sheet.add("weight");
    let mut mirror = Mirror::new(options);
    let notes = layout.for_each_row(source, |row| {
        let unknown =
            || source.error(row.text, format!("the matrix has no column for the row {}", excerpt(row.cell(0))));
        let from = draft.names.find(row.cell(0)).ok_or_else(unknown)?;
        for (cell, &to) in row.cells[1..].iter().zip(&nodes) {
            let weight = parse_number(&cell.replacen(',', ".", 1)).unwrap_or(f64::NAN);
            if !cell.is_empty() && weight != 0.0 && mirror.is_new([from, to], weight) {
                let edge = draft.add_edge([from, to]);
                draft.edge_sheet.set(field, edge, cell, source.offset_of(row.text))?;
            }
        }
        Ok(())
    })?;
    draft.edge_sheet.field(field).accept_decimal_commas(options.decimal_comma);
    draft.findings.notes.extend(notes);
    draft.note("the table is read as an adjacency matrix, with edges from rows to columns");
    Ok(true)
}
