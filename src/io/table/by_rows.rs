//! Joining a table to nodes that are the rows of a matrix, and so keep their order and their number.

use std::path::Path;

use rayon::prelude::*;

use super::cells::without_zero_fraction;
use super::key::is_id_name;
use super::names::{is_filler, is_noun};
use super::{ColumnSource, SAMPLE_ROWS, left_out_note};
use crate::graph::{Ids, Interner};
use crate::io::attributes::AttributeBuilder;
use crate::io::source::TypedSource;
use crate::io::{counted, excerpt};
use crate::message::{Message, message};
use crate::{Column, Error, Graph, Result};

/// Columns that may have no name, or the same one.
pub(crate) struct RowTable {
    pub columns: Vec<(String, Column)>,
    pub rows: usize,
}

/// Whether this is what pandas and R call the column that numbers the rows.
pub(crate) fn is_unnamed(name: &str) -> bool {
    matches!(name.trim(), "" | "Unnamed: 0")
}

/// Whether the ids count from 0.
pub(crate) fn is_numbered(graph: &Graph) -> bool {
    (0..graph.node_count() as u32).into_par_iter().all(|node| graph.node_of(node) == Some(node))
}

/// Whether a column of this name may hold the numbers of rows.
pub(crate) fn may_number_rows(name: &str) -> bool {
    is_id_name(name) || is_unnamed(name) || is_filler(name)
}

/// These columns of `source`, but for those that a graph cannot hold.
pub(crate) fn read_columns(
    source: &dyn ColumnSource,
    mut columns: Vec<usize>,
    notes: &mut Vec<Message>,
) -> Result<RowTable> {
    let (names, rows) = (source.names(), source.row_count());
    notes.extend(columns.iter().filter_map(|&column| left_out_note(names[column], source.kind(column))));
    columns.retain(|&column| source.kind(column).nested().is_none());
    let cells = source.read(&columns, rows)?;
    Ok(RowTable { columns: columns.iter().map(|&column| names[column].to_owned()).zip(cells).collect(), rows })
}

/// Joins the columns of an array, which have neither names nor ids.
pub(crate) fn join_array(graph: Graph, columns: Vec<Column>, path: &Path, notes: &mut Vec<Message>) -> Result<Graph> {
    let (rows, count) = (columns.first().map_or(0, Column::len), columns.len());
    let columns = columns.into_iter().enumerate().map(|(at, column)| (default_name(at, count), column)).collect();
    join(graph, RowTable { columns, rows }, path, notes)
}

/// What a column is called in a table of `count` that has no header.
pub(crate) fn default_name(column: usize, count: usize) -> String {
    if count == 1 { "label".to_owned() } else { format!("column {}", column + 1) }
}

/// A column of the table that the graph has too, with a different value in each row of both, and the graph's values.
fn shared_key(graph: &Graph, table: &RowTable) -> Option<(usize, Interner)> {
    table.columns.iter().enumerate().find_map(|(at, (name, column))| {
        let own = distinct_ids(graph.column(name.trim())?)?;
        let is_key = column.cells().any(|cell| own.find(&cell).is_some()) && distinct_ids(column).is_some();
        is_key.then_some((at, own))
    })
}

/// Joins by a column that both have, or by the table's ids or, if it has none that the graph knows, row by row.
pub(crate) fn join(mut graph: Graph, mut table: RowTable, path: &Path, notes: &mut Vec<Message>) -> Result<Graph> {
    let (nodes, is_numbered, file) = (graph.node_count(), is_numbered(&graph), path.display());
    let named = table.columns.iter().position(|(name, _)| is_id_name(name));
    let (shared, own) = (is_numbered || named.is_none()).then(|| shared_key(&graph, &table)).flatten().unzip();
    let is_numbered = is_numbered && shared.is_none();
    let index_of = |id: &str| own.as_ref().map_or_else(|| graph.index_of(id), |own| own.find(id));
    // pandas writes `3.0` in a column that has had gaps.
    let find = |id: &str| index_of(id).or_else(|| index_of(without_zero_fraction(id)?));
    let is_known = |column: &Column| column.cells().take(SAMPLE_ROWS).any(|id| find(&id).is_some());
    // Any small integers are numbers of rows, and pandas keeps those of an older order after shuffling.
    let is_key = |(name, column): &(String, Column)| match is_numbered {
        true => table.rows != nodes && may_number_rows(name) && is_known(column),
        // Classes and measures are among numeric ids by chance.
        false if table.rows == nodes && column.is_numeric() && !may_number_rows(name) && !is_noun(name) => false,
        false => !is_unnamed_counter(name, column) && is_known(column) && distinct_ids(column).is_some(),
    };
    let Some(key) = shared.or(named).or_else(|| table.columns.iter().position(is_key)) else {
        if table.rows != nodes {
            let (rows, nodes) = (counted(table.rows, "row"), counted(nodes, "node"));
            let reason = format!("it has {rows} for {nodes}; give it a row for each, or a column \"id\"");
            return Err(Error::parse(path, None, reason));
        }
        notes.extend((!is_numbered).then(|| message!("{file} has no column of the ids, so it is joined row by row")));
        return table.add_to(graph, None, notes);
    };
    let (name, ids) = table.columns.remove(key);
    let found: Vec<Option<u32>> = ids.cells().map(|id| find(&id)).collect();
    let unknown = found.iter().filter(|node| node.is_none()).count();
    if is_numbered && unknown > 0 && table.rows == nodes {
        notes.push(message!("the ids in {file} are not the numbers of the rows, so it is joined row by row"));
        match distinct_ids(&ids) {
            Some(distinct) => graph = with_ids(graph, distinct, &ids),
            None => table.columns.insert(key, (name, ids)),
        }
        return table.add_to(graph, None, notes);
    }
    let key_name = if is_unnamed(&name) { "index" } else { name.trim() };
    notes.push(message!("{file} is joined by its column {key_name:?}"));
    let mut rows = vec![u32::MAX; nodes];
    for (row, node) in (0..).zip(&found).filter_map(|(row, node)| Some((row, (*node)?))) {
        if std::mem::replace(&mut rows[node as usize], row) != u32::MAX {
            return Err(Error::parse(path, None, format!("a second row has the id {}", excerpt(&graph.id(node)))));
        }
    }
    let missed = rows.iter().filter(|&&row| row == u32::MAX).count();
    if let Some(row) = found.iter().position(Option::is_none) {
        let example = excerpt(&ids.text(row).unwrap_or_default());
        // Ids that are not all numbers of rows may be such numbers only by chance.
        if missed > 0 && (is_numbered || missed == nodes) {
            let (rows, nodes, own) = (counted(table.rows, "row"), counted(nodes, "node"), excerpt(&graph.id(0)));
            let reason = format!("it has {rows} for {nodes}, and ids like {example} where the nodes' are like {own}");
            return Err(Error::parse(path, None, reason));
        }
        notes.push(message!("skipped {} of {file} about no node, such as {example}", counted(unknown, "row")));
    }
    if let Some(node) = rows.iter().position(|&row| row == u32::MAX) {
        let example = excerpt(&graph.id(node as u32));
        notes.push(message!("{file} has no row for {}, such as {example}", counted(missed, "node")));
    }
    table.add_to(graph, Some(&rows), notes)
}

/// The cells as ids, if each row has one of its own.
pub(crate) fn distinct_ids(column: &Column) -> Option<Interner> {
    let mut ids = Interner::default();
    let is_new = |row: usize| column.text(row).is_some_and(|id| ids.intern(&id) as usize == row);
    (0..column.len()).all(is_new).then_some(ids)
}

/// The graph with `ids`, which are the cells of `column`.
pub(crate) fn with_ids(mut graph: Graph, ids: Interner, column: &Column) -> Graph {
    graph.id_type = column.file_type();
    graph.with_id_store(Ids::Text(ids))
}

fn is_unnamed_counter(name: &str, column: &Column) -> bool {
    is_unnamed(name)
        && (0..=1).any(|first| (0..column.len()).all(|row| column.integer(row) == Some(row as i128 + first)))
}

impl RowTable {
    /// Adds the columns to the graph's. Each node has the cells of its entry in `rows`, or else of its own number.
    pub(crate) fn add_to(self, mut graph: Graph, rows: Option<&[u32]>, notes: &mut Vec<Message>) -> Result<Graph> {
        let source = TypedSource::new(Path::new(""));
        let mut attributes = AttributeBuilder::new(&source);
        for (name, column) in self.columns.iter().filter(|(name, column)| !is_unnamed_counter(name, column)) {
            let field = attributes.add(if is_unnamed(name) { "index" } else { name.trim() });
            attributes.fill(field, column);
        }
        notes.extend(attributes.notes());
        for (name, column) in attributes.into_columns(self.rows)? {
            notes.extend(graph.column(&name).map(|_| message!("the table of nodes replaces the column {name:?}")));
            graph = graph.with_column(name, rows.map_or_else(|| column.clone(), |rows| column.select(rows)))?;
        }
        Ok(graph)
    }
}
