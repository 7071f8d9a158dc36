//! Writing CSV and TSV.

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::rows::{is_comment, needs_guard, unguard};
use crate::io::table::cells::without_zero_fraction;
use crate::io::words::{DIRECTION_NAMES, normalize};
use crate::io::{Columns, Domain, Export, Format, counted, write_rows};
use crate::message::{message, option};
use crate::{Graph, Table};

pub(in crate::io) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    let delimiter = match export.format {
        Format::Csv => ',',
        Format::Tsv => '\t',
        // Ids alone have no delimiter to tell a reader that they are unguarded.
        _ if export.node_columns.is_empty() => ',',
        _ => ' ',
    };
    let style = Style { delimiter, guard: export.formula_guard && delimiter != ' ', ..Style::default() };
    if export.domain == Domain::Nodes {
        write_nodes(export, &style, out)?;
    } else {
        export.note_dropped_nodes();
        write_edges(export, &style, out)?;
    }
    if style.nul_cells.into_inner() > 0 {
        return Err(nul_error());
    }
    let formulas = style.formulas.into_inner();
    if formulas > 0 {
        let cells = counted(formulas, "cell");
        export.note(match style.guard {
            true => message!(
                "put ' before {cells} that a spreadsheet could run as a formula; {} leaves it out",
                option("formula_guard").is(false)
            ),
            false => message!("without the formula guard, {cells} will be read back with one ' less"),
        });
    }
    Ok(())
}

/// Writes any table, with the formula guard.
pub(crate) fn write_table(out: &mut dyn Write, table: &Table, delimiter: char) -> io::Result<()> {
    let style = Style { delimiter, guard: true, ..Style::default() };
    write_rows(out, 1 + table.row_count(), |row, text| {
        let mut cells = table.columns().map(|(name, column)| match row {
            0 => name.into(),
            _ => column.text(row - 1).unwrap_or_default(),
        });
        let first = cells.next().unwrap_or_default();
        style.cell(text, &first, is_unsafe_first(&first));
        style.finish_row(text, cells);
    })?;
    if style.nul_cells.into_inner() > 0 { Err(nul_error()) } else { Ok(()) }
}

pub(super) fn nul_error() -> io::Error {
    let reason = "an id or a cell has a NUL character, which a table cannot hold; write .json";
    io::Error::new(io::ErrorKind::InvalidData, reason)
}

/// A name as it is read back.
fn legal(name: &str) -> String {
    name.trim().replace('\r', " ")
}

fn cells_of<'a>(columns: &'a Columns, row: usize) -> impl Iterator<Item = Cow<'a, str>> {
    columns.iter().map(move |(_, column)| column.text(row).unwrap_or_default())
}

fn write_nodes(export: &mut Export, style: &Style, out: &mut dyn Write) -> io::Result<()> {
    export.reserve(Domain::Nodes, &["id"], legal);
    let (graph, columns, mut header) = (export.graph, &export.node_columns, "id".to_owned());
    style.finish_row(&mut header, columns.iter().map(|(name, _)| name));
    out.write_all(header.as_bytes())?;
    write_rows(out, graph.node_count(), |node, text| {
        // Bare, `id` could start a repeat of the header.
        let id = graph.id(node as u32);
        style.cell(text, &id, id == "id" || is_unsafe_first(&id));
        style.finish_row(text, cells_of(columns, node));
    })
}

fn write_edges(export: &mut Export, style: &Style, out: &mut dyn Write) -> io::Result<()> {
    let graph = export.graph;
    let has_type = export.edge_columns.iter().any(|(name, _)| normalize(name) == DIRECTION_NAMES[0]);
    // Other tools expect plain pairs, so the direction is stated only if reading it as undirected would merge edges.
    let has_opposites = || {
        graph.duplicate_edge_count() > 0
            && !graph.join_reverse_edges(|_| true).is_ok_and(|it| it.0.edge_count() == graph.edge_count())
    };
    let direction = (!graph.is_directed() && has_opposites()).then_some(DIRECTION_NAMES[usize::from(has_type)]);
    export.reserve_in_edge_table(direction, legal);
    if !graph.is_directed() && direction.is_none() {
        let advice = option("directed").is(false);
        export.note(message!("a table does not say that the graph is undirected; read it with {}", advice));
    }

    let (columns, mut header) = (&export.edge_columns, "source".to_owned());
    let names = ["target"].into_iter().chain(graph.weights().map(|_| export.weight_name()));
    style.finish_row(&mut header, names.chain(columns.iter().map(|(name, _)| name.as_str())).chain(direction));
    out.write_all(header.as_bytes())?;
    write_rows(out, graph.edge_count(), |edge, text| {
        let [from, to] = graph.edges()[edge].map(|node| graph.id(node));
        // Bare, `source` could start a repeat of the header.
        style.cell(text, &from, from == "source" || is_unsafe_first(&from) || has_whole_twin(graph, &from));
        text.push(style.delimiter);
        style.cell(text, &to, to.is_empty() || has_whole_twin(graph, &to));
        let cells = graph.weight_text(edge).map(Into::into).into_iter().chain(cells_of(columns, edge));
        style.finish_row(text, cells.chain(direction.map(|_| "Undirected".into())));
    })
}

/// Whether a line that starts with this could be taken for a comment, for nothing or for another format.
fn is_unsafe_first(cell: &str) -> bool {
    cell.is_empty() || is_comment(cell) || cell == "//" || cell.starts_with(['{', '[', '<', '*'])
}

/// Whether the id is like `3.0`, and `3` is another.
pub(super) fn has_whole_twin(graph: &Graph, id: &str) -> bool {
    without_zero_fraction(id).is_some_and(|whole| graph.index_of(whole).is_some())
}

pub(super) fn push_quoted(text: &mut String, prefix: &str, cell: &str) {
    text.extend(["\"", prefix, &cell.replace('"', "\"\""), "\""]);
}

#[derive(Default)]
struct Style {
    delimiter: char,
    guard: bool,
    /// The cells that got the guard or, without it, those that look as if they had it.
    formulas: AtomicUsize,
    nul_cells: AtomicUsize,
}

impl Style {
    /// Adds the cells after the first, and the end of the line.
    fn finish_row(&self, text: &mut String, cells: impl Iterator<Item = impl AsRef<str>>) {
        for cell in cells {
            let cell = cell.as_ref();
            text.push(self.delimiter);
            self.cell(text, cell, self.delimiter == ' ' && is_unsafe_first(cell));
        }
        text.push('\n');
    }

    fn cell(&self, text: &mut String, cell: &str, needs_quotes: bool) {
        // Other delimiters are quoted too, since a spreadsheet set to split at one would find a new cell after it.
        let is_special = |byte: u8| {
            matches!(byte, b'"' | b'\n' | b'\r' | b'\t' | b',' | b';' | 0) || char::from(byte) == self.delimiter
        };
        let is_padding = |character: char| character.is_whitespace() || character == '\u{feff}';
        let is_guarded = self.guard && needs_guard(cell);
        if is_guarded || (!self.guard && self.delimiter != ' ' && unguard(cell) != cell) {
            self.formulas.fetch_add(1, Ordering::Relaxed);
        }
        let prefix = if is_guarded { "'" } else { "" };
        if needs_quotes || cell.bytes().any(is_special) || cell.starts_with(is_padding) || cell.ends_with(is_padding) {
            if cell.contains('\0') {
                self.nul_cells.fetch_add(1, Ordering::Relaxed);
            }
            push_quoted(text, prefix, cell);
        } else {
            text.push_str(prefix);
            text.push_str(cell);
        }
    }
}
