//! Which column of a table of nodes holds the ids, and whether they count from where the graph's do.

use hashbrown::HashSet;

use super::names::{is_filler, is_noun};
use super::{Preview, SAMPLE_ROWS, neo4j};
use crate::graph::{Interner, plain_integer};
use crate::io::{Origin, normalize};
use crate::{Graph, Result};

pub(crate) fn is_id_name(name: &str) -> bool {
    ["id", "nodeid"].contains(&normalize(name).as_str()) || neo4j::is_node_id(name)
}

/// The column called `id` or, if the graph knows none of its cells, the first one in which it knows the most.
pub(super) fn id_column(source: &impl Origin, table: &Preview, graph: &Graph) -> Result<usize> {
    // Labels count in the first column, which is where a table of names has them.
    let find = |column: usize, name: &str| match Some(column) == table.data_columns().next() {
        true => graph.find_node(name),
        false => graph.index_of(name),
    };
    let known = |column: usize| table.column(column).filter(|name| find(column, name).is_some()).count();
    let is_key =
        |column: usize| table.column(column).collect::<HashSet<_>>().len() == table.sample.len() && known(column) > 0;
    let named = table.data_columns().find(|&column| is_id_name(&table.name(column)));
    // Under our own header, the ids are first even if the graph has none of those at the top.
    let is_certain = named == Some(0) && table.has_own_header() && table.sample.len() + 1 >= SAMPLE_ROWS;
    let first = (!table.is_row_number(0)).then_some(0);
    if let Some(column) = named.or(first).filter(|&column| known(column) > 0 || is_certain) {
        return Ok(column);
    }
    let best = table.data_columns().rev().filter(|&column| is_key(column)).max_by_key(|&column| known(column));
    let Some(column) = best else { return Ok(named.unwrap_or(0)) };
    if !table.is_row_number(0) {
        return Ok(column);
    }
    // pandas and R put either the ids or the numbers of the rows into a first column without a name.
    let name = table.name(column);
    let is_named = is_noun(&name) || is_filler(&name);
    let is_numeric = table.column(column).all(|cell| plain_integer(cell.as_bytes()).is_some());
    let is_same = table.column(0).eq(table.column(column));
    // The numbers of the rows may be off by one.
    let is_alternative = known(0) > 0 && known(0) + 1 >= known(column);
    match table.width() {
        _ if known(0) > known(column) => Ok(0),
        _ if is_named || !is_alternative || !is_numeric => Ok(column),
        width if width == 2 || is_same => Ok(0),
        _ => Err(source.fault(format!("the ids could be in the first column or in {name:?}; call their column id"))),
    }
}

/// The ids of the nodes that the table names, if labels fit it at least as well as ids. networkx writes a node's name
/// as its label, even if that is a number, and numbers the ids itself.
pub(super) fn by_labels(names: &Interner, graph: &Graph) -> Option<Interner> {
    let all = || names.iter();
    let [as_ids, as_labels] =
        [Graph::index_of, Graph::labelled].map(|find| all().filter(|name| find(graph, name).is_some()).count());
    if as_labels < as_ids
        || all().all(|name| graph.labelled(name).is_none_or(|node| graph.index_of(name) == Some(node)))
    {
        return None;
    }
    let ids: Interner = all().map(|name| graph.labelled(name).map_or(name.into(), |node| graph.id(node))).collect();
    (ids.len() == names.len()).then_some(ids)
}

/// The table's ids as the graph counts them, if they are the numbers of its rows and count from the other of 0 and 1.
///
/// Any other ids that fit better when moved by one are refused, since each row would land on the wrong node.
pub(super) fn align(
    source: &impl Origin,
    ids: &Interner,
    is_row_number: bool,
    graph: &Graph,
) -> Result<Option<Interner>> {
    let step = match (ids.find("0"), graph.index_of("0")) {
        (Some(_), None) => 1,
        (None, Some(_)) if ids.find("1").is_some() => -1,
        _ => return Ok(None),
    };
    let numbers = ids.iter().map(|id| plain_integer(id.as_bytes()));
    let Some(numbers) = numbers.collect::<Option<Vec<u64>>>() else { return Ok(None) };
    let moved = |step: i64| numbers.iter().map(move |number| number.saturating_add_signed(step).to_string());
    let [as_given, when_moved] = [0, step].map(|step| moved(step).filter(|id| graph.index_of(id).is_some()).count());
    // A table may leave out node 0 by chance, but then it leaves out others too.
    if when_moved <= as_given || (step < 0 && when_moved < graph.node_count()) {
        return Ok(None);
    }
    if is_row_number && when_moved == ids.len() && when_moved == graph.node_count() {
        return Ok(Some(moved(step).collect()));
    }
    let (table, other, change) = if step > 0 { (0, 1, "add 1 to") } else { (1, 0, "take 1 from") };
    Err(source.fault(format!(
        "the table numbers the nodes from {table} and the graph from {other}, so each row would land on the wrong \
         node; {change} the table's ids"
    )))
}
