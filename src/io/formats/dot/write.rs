//! Writing DOT.

use std::io::{self, Write};

use crate::io::export::{Columns, Export, cells, push, write_rows};
use crate::io::sheet::Domain;

pub(in crate::io) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    let (graph, position) = (export.graph, export.take_position());
    export.reserve(Domain::Nodes, &["pos"], str::to_owned);
    export.reserve(Domain::Edges, &[], str::to_owned);
    let (keyword, arrow) = if graph.is_directed() { ("digraph", "->") } else { ("graph", "--") };
    writeln!(out, "{keyword} {{")?;
    write_rows(out, graph.node_count(), |node, text| {
        let point: Vec<_> = position.iter().filter_map(|axis| axis.text(node)).collect();
        push!(text, "  {}", quote(&graph.id(node as u32)));
        end_statement(
            text,
            (!point.is_empty()).then(|| format!("pos=\"{}\"", point.join(","))),
            &export.node_columns,
            node,
        );
    })?;
    write_rows(out, graph.edge_count(), |edge, text| {
        let [source, target] = graph.edges()[edge].map(|node| quote(&graph.id(node)));
        push!(text, "  {source} {arrow} {target}");
        end_statement(
            text,
            graph.weight_text(edge).map(|weight| format!("weight=\"{weight}\"")),
            &export.edge_columns,
            edge,
        );
    })?;
    writeln!(out, "}}")
}

fn end_statement(text: &mut String, first: Option<String>, columns: &Columns, row: usize) {
    let others = cells(columns, row).map(|(index, cell)| format!("{}={}", quote(&columns[index].0), quote(&cell)));
    let attributes: Vec<String> = first.into_iter().chain(others).collect();
    if !attributes.is_empty() {
        push!(text, " [{}]", attributes.join(", "));
    }
    text.push_str(";\n");
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}
