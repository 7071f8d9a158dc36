//! Reading a table that has a node in each row, and joining it to a graph.

use std::path::Path;

use hashbrown::HashSet;

use super::cells::is_missing;
use super::{TableReader, key, neo4j, two_mode};
use crate::graph::{Ids, Interner, MODE, parse_number};
use crate::io::attributes::AttributeBuilder;
use crate::io::{Origin, ReadOptions, counted, excerpt};
use crate::memory::tabulate;
use crate::message::{Message, message};
use crate::{Column, Error, Graph, Result};

pub(in crate::io) struct NodeTable<'a> {
    path: &'a Path,
    ids: Interner,
    columns: Vec<(String, Column)>,
    is_two_mode: bool,
    notes: Vec<Message>,
}

impl<'a> NodeTable<'a> {
    pub(in crate::io) fn read<'t>(
        path: &'a Path,
        source: &impl Origin,
        table: &mut impl TableReader<'t>,
        graph: &Graph,
        options: &ReadOptions,
    ) -> Result<Self> {
        let side = two_mode::side_of_table(path, source, table, graph, options)?;
        let (mut ids, attributes, notes) = read_rows(source, table, side.as_ref().map_or(graph, |it| &it.1), options)?;
        if let Some((mode, _)) = side {
            ids = ids.iter().map(|id| two_mode::prefixed(&mode, id)).collect();
        }
        let notes = notes.into_iter().chain(attributes.notes());
        let notes = notes.map(|note| message!("{}: {}", path.display().to_string(), note)).collect();
        Ok(Self { path, columns: attributes.into_columns(ids.len())?, ids, is_two_mode: options.two_mode, notes })
    }

    /// The ids of a table of positions, and its columns x, y and perhaps z.
    pub(in crate::io) fn coordinates<'t>(
        source: &impl Origin,
        table: &mut impl TableReader<'t>,
        graph: &Graph,
        options: &ReadOptions,
    ) -> Result<(Interner, Vec<Column>)> {
        let (ids, mut attributes, _) = read_rows(source, table, graph, options)?;
        let names = if table.header.is_some() { ["x", "y", "z"] } else { ["column 2", "column 3", "column 4"] };
        let fields: Vec<usize> = names.into_iter().map_while(|name| attributes.find(name)).collect();
        if fields.len() < 2 {
            let reason = format!("positions need the columns id, x and y, but there are {:?}", table.names());
            return Err(source.fault(reason));
        }
        let column = |field| {
            attributes.field(field).accept_decimal_commas(options.decimal_comma);
            attributes.field(field).numbers(source, ids.len(), &Message::default()).map(Column::from_numbers)
        };
        let columns = fields.into_iter().map(column).collect::<Result<_>>()?;
        Ok((ids, columns))
    }

    /// The graph with the table's nodes first, in its order, and with its columns.
    pub(in crate::io) fn join(mut self, graph: Graph, notes: &mut Vec<Message>) -> Result<Graph> {
        let (rows, path) = (self.ids.len(), self.path.display());
        let mut origins: Vec<u32> = tabulate(rows, |row| graph.index_of(self.ids.get(row as u32)).unwrap_or(u32::MAX));
        let mut listed = vec![false; graph.node_count()];
        origins.iter().filter(|&&node| node != u32::MAX).for_each(|&node| listed[node as usize] = true);
        for node in (0..graph.node_count() as u32).filter(|&node| !listed[node as usize]) {
            self.ids.intern(&graph.id(node));
            origins.push(node);
        }
        notes.append(&mut self.notes);
        if let Some(row) = origins.iter().position(|&node| node == u32::MAX) {
            let added = counted(origins.iter().filter(|&&node| node == u32::MAX).count(), "node");
            let example = excerpt(self.ids.get(row as u32));
            notes.push(message!("{path} adds {added} without edges, such as {example}"));
        }
        if let Some(&first) = origins.get(rows) {
            let (unlisted, example) = (origins.len() - rows, excerpt(&graph.id(first)));
            if unlisted == graph.node_count() && rows > 0 {
                let own = excerpt(self.ids.get(0));
                let reason = format!("no id is in the graph: the table has ids like {own}, the graph like {example}");
                return Err(Error::parse(self.path, None, reason));
            }
            // A table of one mode is not expected to have the other.
            let mode_of = |node: &u32| graph.column(MODE).filter(|_| self.is_two_mode)?.text(*node as usize);
            let modes: HashSet<_> = origins[..rows].iter().filter_map(mode_of).collect();
            let is_missed = |node: &&u32| mode_of(node).is_none_or(|mode| modes.contains(&mode));
            let missed = || origins[rows..].iter().filter(is_missed);
            notes.extend(missed().next().map(|&first| {
                let (nodes, example) = (counted(missed().count(), "node"), excerpt(&graph.id(first)));
                message!("{path} has no row for {nodes}, such as {example}")
            }));
        }
        let mut graph = graph.renumbered(&origins, Ids::Text(self.ids));
        let all_rows: Vec<u32> = (0..origins.len() as u32).collect();
        if self.is_two_mode {
            graph = two_mode::extend_to_rows(graph, rows)?;
        }
        for (mut name, column) in self.columns {
            if let Some(modes) = graph.column(MODE).filter(|_| self.is_two_mode && name == MODE) {
                if modes.cells().take(rows).eq(column.cells()) {
                    continue;
                }
                name = format!("{MODE}_2");
                notes.push(message!("the column {MODE:?} of {path} is read as {name:?}"));
            }
            if graph.column(&name).is_some() {
                notes.push(message!("the column {name:?} of {path} replaces the graph's"));
            }
            graph = graph.with_column(name, column.select(&all_rows))?;
        }
        Ok(graph)
    }
}

fn read_rows<'a, 't>(
    source: &'a impl Origin,
    table: &mut impl TableReader<'t>,
    graph: &Graph,
    options: &ReadOptions,
) -> Result<(Interner, AttributeBuilder<'a>, Vec<Message>)> {
    neo4j::drop_types(table);
    let (mut ids, mut attributes) = (Interner::default(), AttributeBuilder::new(source));
    let (key, width) = (key::id_column(source, table, graph)?, table.width());
    let columns = table.data_columns().filter(|&column| column != key).map(|column| (column, table.name(column)));
    let fields = table.add_fields(&mut attributes, columns)?;
    let untyped: Vec<_> = fields.iter().copied().filter(|&(column, _)| table.typed_column(column).is_none()).collect();
    let find =
        |axis: &str| fields.iter().map(|&(column, _)| column).find(|&at| table.name(at).eq_ignore_ascii_case(axis));
    let axes = match (find("x"), find("y")) {
        (Some(x), Some(y)) => [x, y].into_iter().chain(find("z")).collect(),
        _ => Vec::new(),
    };
    let mut notes = table.scan(&[key], |row| {
        let (id, rows) = (row.cell(key), ids.len());
        if id.is_empty() && !(row.is_quoted(key) && table.has_own_header()) {
            return Err(source.error_at(row.place, format!("the row has no id in {:?}", table.name(key))));
        } else if ids.intern(id) as usize != rows {
            return Err(source.error_at(row.place, format!("a second row has the id {}", excerpt(id))));
        } else if row.cells.len() > width {
            let reason = format!("the row has {} cells, and those at the top {width}", row.cells.len());
            return Err(source.error_at(row.place, reason));
        }
        let is_too_far = |&&axis: &&usize| parse_number(row.cell(axis)).is_some_and(|at| (at as f32).is_infinite());
        if let Some(&axis) = axes.iter().find(is_too_far) {
            let (id, name, cell) = (excerpt(id), table.name(axis), row.cell(axis));
            let reason = format!("the node {id} has {name} = {cell}, which is past the range of single precision");
            return Err(source.error_at(row.place, reason));
        }
        let mut present = untyped.iter().take_while(|&&(column, _)| column < row.cells.len());
        present.try_for_each(|&(column, field)| {
            let cell = Some(row.cell(column)).filter(|cell| !(axes.contains(&column) && is_missing(cell)));
            attributes.set(field, rows as u32, cell.unwrap_or_default(), row.place)
        })
    })?;
    for &(_, field) in fields.iter().filter(|it| options.decimal_comma || table.allows_decimal_commas(it.0)) {
        attributes.field(field).accept_decimal_commas(table.states_decimal_commas(options));
    }
    // A table that has the labels beside its ids, as ours do, means the ids.
    let has_labels =
        ["label", "name"].iter().any(|name| attributes.find(name).is_some() && graph.column(name).is_some());
    if !has_labels && let Some(labelled) = key::by_labels(&ids, graph) {
        notes.push("the rows are joined to the nodes by label".into());
        ids = labelled;
    } else if let Some(aligned) = key::align(source, &ids, table.is_row_number(key), graph)? {
        let (number, id) = (ids.get(0), aligned.get(0));
        notes.push(message!("the rows and the nodes are numbered from different starts, so row {number} is node {id}"));
        ids = aligned;
    }
    Ok((ids, attributes, notes))
}
