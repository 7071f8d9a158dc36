//! Writing DOT.

use std::io::{self, Write};

use crate::io::{Columns, Domain, Export, cells, excerpt, push, write_rows};
use crate::message::{message, option};
use crate::{Error, Result};

/// Graphviz reads a string of up to 16,384 bytes, and joins those with a `+` between them.
const MAX_STRING_BYTES: usize = 8000;
/// `dot` multiplies weights by up to 8 in 32 bits.
const MAX_DOT_WEIGHT: f32 = (1 << 28) as f32;

pub(in crate::io) fn check(export: &Export) -> Result<()> {
    export.find_text(|text| text.contains('\0')).map_or(Ok(()), |text| {
        Err(Error::invalid("output", format!("DOT cannot hold the NUL in {}; write .json or .graphml", excerpt(&text))))
    })
}

pub(in crate::io) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    let (graph, position) = (export.graph, export.take_position());
    export.reserve(Domain::Nodes, &["pos"], str::to_owned);
    export.reserve(Domain::Edges, &export.unfit_keys(&["key"]), str::to_owned);
    if graph.strengths().is_some_and(|weights| weights.iter().any(|weight| weight.abs() >= MAX_DOT_WEIGHT)) {
        let advice = option("no_weights").is(true);
        export.note(message!("weights this large can overflow in Graphviz's dot; pass {} for it", advice));
    }
    let weight_name = export.weight_name();
    let (keyword, arrow) = if graph.is_directed() { ("digraph", "->") } else { ("graph", "--") };
    writeln!(out, "{keyword} {{")?;
    write_rows(out, graph.node_count(), |node, text| {
        let point: Vec<_> = position.iter().filter_map(|axis| axis.text(node)).collect();
        push!(text, "  {}", quote(&graph.id(node as u32)));
        let pos = (!point.is_empty()).then(|| format!("pos=\"{}\"", point.join(",")));
        end_statement(text, pos, &export.node_columns, node);
    })?;
    write_rows(out, graph.edge_count(), |edge, text| {
        let [source, target] = graph.edges()[edge].map(|node| quote(&graph.id(node)));
        push!(text, "  {source} {arrow} {target}");
        let weight = graph.weight_text(edge).map(|weight| format!("{weight_name}=\"{weight}\""));
        end_statement(text, weight, &export.edge_columns, edge);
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
    let (mut quoted, mut start) = (String::from('"'), 0);
    for character in text.chars() {
        if quoted.len() - start > MAX_STRING_BYTES {
            quoted.push_str("\" + \"");
            start = quoted.len();
        }
        if matches!(character, '\\' | '"') {
            quoted.push('\\');
        }
        quoted.push(character);
    }
    quoted + "\""
}
