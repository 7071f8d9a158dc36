//! Writing an edge list, as plainly as it can be and still be read back. igraph takes no comment, and no tool a quote.

use std::io::{self, Write};

use rayon::prelude::*;

use super::rows::is_comment;
use super::text_table::{DIRECTIONS, HEADERS};
use super::write::{has_whole_twin, nul_error, push_quoted};
use crate::Graph;
use crate::io::table::SAMPLE_ROWS;
use crate::io::table::cells::is_number;
use crate::io::table::checks::FEWEST_COUNTED_EDGES;
use crate::io::{Export, ReadOptions, excerpt, read_from, write_rows};
use crate::message::message;

pub(in crate::io) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    let graph = export.graph;
    export.note_dropped_nodes();
    // Other tools take an edge list to have no header, and so no further columns.
    export.note_dropped(export.edge_columns.len(), "edge column");
    let find_id = |wanted: &(dyn Fn(&str) -> bool + Sync)| {
        (0..graph.node_count() as u32).into_par_iter().map(|node| graph.id(node)).find_first(|id| wanted(id))
    };
    let odd = find_id(&|id| needs_quotes(id) || id.contains(['#', '\0']) || has_whole_twin(graph, id));
    let find_odd = |wanted| odd.as_ref().and_then(|_| find_id(wanted));
    if find_odd(&|id| id.contains('\0')).is_some() {
        return Err(nul_error());
    }

    let header = HEADERS[usize::from(graph.weights().is_some()) + usize::from(graph.lengths().is_some())];
    let comments = format!("{}{header}", DIRECTIONS[usize::from(graph.is_directed())]);
    let has_twins = || find_id(&|id| has_whole_twin(graph, id)).is_some();
    let is_bare =
        graph.is_directed() && !(odd.is_some() && has_twins()) && is_top_enough(graph) && reads_back(graph, "");
    // Ids such as `digraph` can make even the comments look like the start of another format.
    let quotes_all = !is_bare && !reads_back(graph, &comments);
    if !is_bare {
        out.write_all(comments.as_bytes())?;
        let reason = match graph.lengths() {
            _ if !graph.is_directed() => "the graph is undirected",
            Some(_) => "the weights are lengths",
            None => "the first rows are edges",
        };
        export.note(message!(
            "two comments at the top say that {reason}; igraph cannot skip them, so delete them for it, or write \
             .graphml"
        ));
    }
    let quoted =
        find_odd(&needs_quotes).or_else(|| graph.edges().first().filter(|_| quotes_all).map(|ends| graph.id(ends[0])));
    if let Some(id) = quoted {
        let id = excerpt(&id);
        export.note(message!(
            "ids such as {id} need quotes, which networkx and igraph do not read in an edge list; for them, write \
             .graphml"
        ));
    }
    if let Some(id) = find_odd(&|id| id.contains('#')) {
        let id = excerpt(&id);
        export.note(message!("networkx takes the # in ids such as {id} to start a comment; for it, write .graphml"));
    }
    write_rows(out, graph.edge_count(), |edge, text| push_row(text, graph, edge, quotes_all))
}

fn needs_quotes(id: &str) -> bool {
    let is_special = |character: char| character.is_whitespace() || matches!(character, '"' | '\u{feff}');
    // `//` starts a comment, and `(a,` a tuple, with the space that follows.
    let runs_on = id == "//" || (id.starts_with('(') && id.ends_with(','));
    id.is_empty() || is_comment(id) || id.starts_with("{'") || runs_on || id.contains(is_special)
}

fn push_row(text: &mut String, graph: &Graph, edge: usize, quotes_all: bool) {
    for (node, after) in graph.edges()[edge].into_iter().zip([" ", ""]) {
        let id = graph.id(node);
        if quotes_all || needs_quotes(&id) {
            push_quoted(text, "", &id);
        } else {
            text.push_str(&id);
        }
        text.push_str(after);
    }
    if let Some(weight) = graph.weight_text(edge) {
        text.extend([" ", &weight]);
    }
    text.push('\n');
}

/// The edges by which the reader judges a list: the top ones, and the next that meets the first.
fn sampled_edges(graph: &Graph) -> impl Iterator<Item = usize> {
    let (edges, top) = (graph.edges(), graph.edge_count().min(SAMPLE_ROWS + 1));
    (0..top).chain((top..edges.len()).find(|&edge| edges[edge].iter().any(|node| edges[0].contains(node))))
}

/// Whether the rest of the list cannot change what the reader makes of [`sampled_edges`].
fn is_top_enough(graph: &Graph) -> bool {
    let Some((first, others)) = graph.edges().split_first() else { return true };
    let last_cell = graph.weight_text(0).unwrap_or_else(|| graph.id(first[1]).into_owned());
    let seems_count = others.len() >= FEWEST_COUNTED_EDGES && last_cell == others.len().to_string();
    let has_number = graph.weights().is_some() || first.iter().any(|&node| is_number(&graph.id(node)));
    let meets_other = || others.iter().flatten().any(|node| first.contains(node));
    !seems_count && (others.len() <= SAMPLE_ROWS || has_number || meets_other())
}

/// Whether the sampled edges, under these comments, are read back as they are.
fn reads_back(graph: &Graph, comments: &str) -> bool {
    let (mut text, edges) = (comments.to_owned(), sampled_edges(graph).collect::<Vec<_>>());
    edges.iter().for_each(|&edge| push_row(&mut text, graph, edge, false));
    let Ok(loaded) = read_from(text.as_bytes(), "", &ReadOptions::default()) else { return false };
    let describe =
        |graph: &Graph, edge: usize| (graph.edges()[edge].map(|node| graph.id(node).into_owned()), graph.weight(edge));
    let copy = &loaded.graph;
    copy.edge_count() == edges.len()
        && copy.weight_kind() == graph.weight_kind().filter(|_| !edges.is_empty())
        && copy.is_directed() == graph.is_directed()
        && edges.iter().enumerate().all(|(at, &edge)| describe(copy, at) == describe(graph, edge))
}
