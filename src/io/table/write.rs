//! Writing CSV, TSV and edge lists.

use std::io::{self, Write};

use super::guard;
use super::rows::is_comment;
use crate::io::Format;
use crate::io::export::{Export, write_rows};
use crate::io::sheet::Domain;

pub(in crate::io) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    let (graph, is_list) = (export.graph, export.format == Format::EdgeList);
    let style = Style {
        delimiter: match export.format {
            Format::Csv => ',',
            Format::Tsv => '\t',
            _ => ' ',
        },
        guard: export.formula_guard && !is_list,
    };
    let mut header = String::new();
    if export.domain == Domain::Nodes {
        export.reserve(Domain::Nodes, &["id"], str::to_owned);
        let columns = &export.node_columns;
        style.row(&mut header, ["id"].into_iter().chain(columns.iter().map(|(name, _)| name.as_str())));
        out.write_all(header.as_bytes())?;
        return write_rows(out, graph.node_count(), |node, text| {
            let cells = columns.iter().map(|(_, column)| column.text(node).unwrap_or_default());
            style.row(text, [graph.id(node as u32)].into_iter().chain(cells));
        });
    }

    export.reserve(Domain::Edges, &["source", "target"], str::to_owned);
    export.note_dropped(graph.degrees().iter().filter(|&&degree| degree == 0).count(), "isolated node");
    export.note_dropped(export.node_columns.len(), "node column");
    if is_list {
        // Other tools take an edge list to have no header, and so no further columns.
        export.note_dropped(export.edge_columns.len(), "edge column");
        export.edge_columns.clear();
        header += if graph.is_directed() { "# Directed graph\n" } else { "# Undirected graph\n" };
    } else {
        let names = ["source", "target"].into_iter().chain(graph.weights().map(|_| "weight"));
        style.row(&mut header, names.chain(export.edge_columns.iter().map(|(name, _)| name.as_str())));
        if !graph.is_directed() {
            export
                .notes
                .push("a table does not say that the graph is undirected; read it with --undirected".to_owned());
        }
    }
    out.write_all(header.as_bytes())?;
    write_rows(out, graph.edge_count(), |edge, text| {
        let ends = graph.edges()[edge].map(|node| graph.id(node));
        let cells = export.edge_columns.iter().map(|(_, column)| column.text(edge).unwrap_or_default());
        style.row(text, ends.into_iter().chain(graph.weight_text(edge).map(Into::into)).chain(cells));
    })
}

struct Style {
    delimiter: char,
    guard: bool,
}

impl Style {
    fn row(&self, text: &mut String, cells: impl Iterator<Item = impl AsRef<str>>) {
        for (index, cell) in cells.enumerate() {
            if index > 0 {
                text.push(self.delimiter);
            }
            self.cell(text, cell.as_ref(), index == 0);
        }
        text.push('\n');
    }

    fn cell(&self, text: &mut String, cell: &str, is_first: bool) {
        // Other delimiters are quoted too, since a spreadsheet set to split at one would find a new cell after it.
        let is_special =
            |byte: u8| matches!(byte, b'"' | b'\n' | b'\r' | b'\t' | b',' | b';') || char::from(byte) == self.delimiter;
        let is_padding = |character: char| character.is_whitespace() || character == '\u{feff}';
        let is_spaced = self.delimiter == ' ';
        let quoted = cell.bytes().any(is_special)
            || cell.starts_with(is_padding)
            || cell.ends_with(is_padding)
            || ((is_first || is_spaced)
                && (cell.is_empty() || is_comment(cell) || cell.starts_with(['{', '[', '<', '*'])));
        let quote = if quoted { "\"" } else { "" };
        text.push_str(quote);
        if self.guard && guard::is_needed(cell) {
            text.push('\'');
        }
        if quoted {
            text.push_str(&cell.replace('"', "\"\""));
        } else {
            text.push_str(cell);
        }
        text.push_str(quote);
    }
}
