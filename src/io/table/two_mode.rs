//! Reading the sources and the targets of a table as two kinds of node.

use std::borrow::Cow;
use std::path::Path;

use super::Preview;
use super::roles::Roles;
use crate::graph::{Filter, Interner, MODE, MODE_ID};
use crate::io::{GraphBuilder, Origin, ReadOptions, counted, excerpt, normalize};
use crate::message::{message, option};
use crate::{Column, Error, Graph, Result};

/// The modes of ends that have no names.
const UNNAMED: [&str; 2] = ["source", "target"];

/// The names of the two modes. They take the place of any prefixes.
pub(super) fn names(table: &Preview, roles: &mut Roles) -> [String; 2] {
    let names = roles.ends.map(|column| table.name(column));
    match roles.prefixes.take() {
        Some(prefixes) => prefixes.map(|prefix| prefix.trim_end_matches('-').to_owned()),
        None if table.header.is_some() && normalize(&names[0]) != normalize(&names[1]) => names,
        None => UNNAMED.map(String::from),
    }
}

pub(super) fn prefixed(mode: &str, id: &str) -> String {
    format!("{mode}-{id}")
}

/// For each end, whether each node is that end of some edge.
fn ends_of(node_count: usize, edges: &[[u32; 2]]) -> [Vec<bool>; 2] {
    [0, 1].map(|end| {
        let mut is_end = vec![false; node_count];
        edges.iter().for_each(|ends| is_end[ends[end] as usize] = true);
        is_end
    })
}

/// Makes a node of each source, and then one of each target.
pub(super) fn split(builder: &mut GraphBuilder<impl Origin>, modes: &[String; 2]) -> Result<()> {
    let is_end = ends_of(builder.node_count(), &builder.edges);
    let shared = is_end[0].iter().zip(&is_end[1]).filter(|&(&source, &target)| source && target).count();
    let (numbered, names) = (builder.numbered.take(), std::mem::take(&mut builder.names));
    let id = |node: usize| numbered.as_ref().map_or_else(|| names.get(node as u32).into(), |it| it.0.get(node as u32));
    let nodes = || (0..2).flat_map(|end| (0..is_end[end].len()).map(move |node| (end, node)));
    let nodes = || nodes().filter(|&(end, node)| is_end[end][node]);

    let (mut numbers, mut ids) = (is_end.each_ref().map(|it| vec![0; it.len()]), Interner::default());
    for (number, (end, node)) in (0..).zip(nodes()) {
        let id: Cow<str> = if shared > 0 { prefixed(&modes[end], &id(node)).into() } else { id(node) };
        if ids.intern(&id) != number {
            return Err(builder.source.fault(format!("both modes would have the id {}; rename one", excerpt(&id))));
        }
        numbers[end][node] = number;
    }
    builder.names = ids;
    builder.edges.iter_mut().for_each(|ends| *ends = [0, 1].map(|end| numbers[end][ends[end] as usize]));
    builder.directed = builder.directed.or(Some(builder.options.directed == Some(true)));

    let field = builder.node_attributes.add(MODE);
    builder.node_attributes.fill(field, &Column::from_text(nodes().map(|(end, _)| &modes[end])));
    if shared > 0 {
        let field = builder.node_attributes.add(MODE_ID);
        builder.node_attributes.fill(field, &Column::from_text(nodes().map(|(_, node)| id(node))));
        let ([first, second], ids) = (modes, counted(shared, "id"));
        builder.note(format!("the two modes have {ids} in common, so the ids start with {first}- and {second}-"));
    }
    Ok(())
}

/// Where the graph's ids got prefixes and a table of nodes has none: the mode that it is about, and that mode's nodes
/// under their own ids.
pub(super) fn side_of_table(
    path: &Path,
    source: &impl Origin,
    table: &Preview,
    graph: &Graph,
    options: &ReadOptions,
) -> Result<Option<(String, Graph)>> {
    let modes = graph.column(MODE).filter(|_| options.two_mode).and_then(|column| graph.modes_in(column));
    let is_known = |column| table.column(column).any(|id| graph.index_of(id).is_some());
    let Some(modes) = modes.filter(|_| graph.column(MODE_ID).is_some() && !table.data_columns().any(is_known)) else {
        return Ok(None);
    };
    // `author`, `author_id` and `authors.csv` all name one mode.
    let stem = |name: &str| normalize(name).trim_end_matches("id").trim_end_matches('s').to_owned();
    let named = |name: &str| modes.iter().find(|mode| stem(mode) == stem(name) && !stem(name).is_empty());
    let file = path.file_name().and_then(|name| name.to_str()?.split('.').next());
    let mode = match &options.nodes_are {
        Some(asked) => modes.iter().find(|mode| mode.eq_ignore_ascii_case(asked)).or_else(|| named(asked)),
        None => table.data_columns().next().and_then(|first| named(&table.name(first))).or_else(|| named(file?)),
    };
    let Some(mode) = mode else {
        let [first, second] = modes.map(|mode| option("nodes_are").is(mode));
        return Err(source.fault(message!("its ids could be those of either mode; pass {} or {}", first, second)));
    };
    let side = graph.filter(&Filter::Attribute { column: MODE.into(), values: vec![mode.clone()] })?;
    let ids = side.column(MODE_ID).into_iter().flat_map(Column::cells);
    Ok(Some((mode.clone(), side.clone().with_ids(ids)?)))
}

/// If a table of nodes, which has the first `rows`, is about one mode, the nodes that only it has are of that mode too.
pub(super) fn extend_to_rows(graph: Graph, rows: usize) -> Result<Graph> {
    let Some(modes) = graph.column(MODE).cloned() else { return Ok(graph) };
    let mut known = (0..rows).filter_map(|node| modes.text(node));
    let Some(mode) = known.next().filter(|mode| known.all(|other| other == *mode)) else { return Ok(graph) };
    let own_id = |ids: &Column, node: usize| match ids.text(node) {
        Some(id) => id.into_owned(),
        None => graph.id(node as u32).strip_prefix(&prefixed(&mode, "")).unwrap_or_default().to_owned(),
    };
    let ids = graph.column(MODE_ID).map(|ids| Column::from_text((0..ids.len()).map(|node| own_id(ids, node))));
    let extended = Column::from_text((0..modes.len()).map(|node| modes.text(node).unwrap_or(mode.clone())));
    ids.into_iter().try_fold(graph.with_column(MODE, extended)?, |graph, ids| graph.with_column(MODE_ID, ids))
}

/// Gives the column `mode` to a graph that was no list of edges: that of its columns which splits every edge, such as
/// networkx's `bipartite`, or else the end that each node is.
pub(in crate::io) fn with_modes(graph: Graph, path: &Path) -> Result<Graph> {
    if graph.column(MODE).is_some() || graph.node_count() == 0 {
        return Ok(graph);
    }
    let splitting = graph.columns().map(|(_, column)| column).find(|column| graph.modes_in(column).is_some());
    if let Some(column) = splitting.cloned() {
        return graph.with_column(MODE, column);
    }
    let [is_source, is_target] = ends_of(graph.node_count(), graph.edges());
    if let Some(node) = (0..graph.node_count()).find(|&node| is_source[node] && is_target[node]) {
        let id = excerpt(&graph.id(node as u32));
        let reason = format!("it does not have two modes: no column splits every edge, and {id} is at both ends");
        return Err(Error::parse(path, None, reason));
    }
    let mode =
        |node: usize| [is_source[node], is_target[node]].iter().position(|&is| is).map_or("", |end| UNNAMED[end]);
    let modes = Column::from_text((0..is_source.len()).map(mode));
    graph.with_column(MODE, modes)
}
