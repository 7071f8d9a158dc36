//! Reading a table that has a node in each row, and joining it to a graph.

use std::path::Path;

use super::cells::{is_missing, is_number};
use super::layout::{HeaderRule, Layout};
use super::{Delimiter, Row, key, neo4j};
use crate::graph::{Ids, Interner, parse_number};
use crate::io::ReadOptions;
use crate::io::attributes::AttributeBuilder;
use crate::io::input;
use crate::io::source::{Source, excerpt};
use crate::io::summary::counted;
use crate::message::{Message, message};
use crate::{Column, Error, Graph, Result};

pub(in crate::io) struct NodeTable<'a> {
    path: &'a Path,
    ids: Interner,
    columns: Vec<(String, Column)>,
    notes: Vec<Message>,
}

struct NodeHeader<'a>(&'a Graph);

impl HeaderRule for NodeHeader<'_> {
    const MIN_WIDTH: usize = 1;

    fn is_named(&self, row: &Row, _: &[Row]) -> bool {
        // `ID` could be Idaho or Indonesia, in a table that has no header.
        let is_data = || self.0.index_of(row.cell(0)).is_some() && row.cell(0) != "id";
        row.cells.iter().any(|cell| key::is_id_name(cell)) && !is_data()
    }
}

/// The first row is a header unless it starts with a node or a number.
fn find_layout<'a>(source: &'a Source<'a>, graph: &Graph, has_header: Option<bool>) -> Result<Layout<'a>> {
    let mut layout = Layout::find(source, &NodeHeader(graph), has_header, None)?;
    let is_header = |first: &Row| {
        let start = first.cell(0);
        // R quotes the names of the rows, and has no cell above them.
        let is_short =
            first.is_quoted(0) && layout.sample.get(1).is_some_and(|row| row.cells.len() > first.cells.len());
        start.is_empty() || is_short || (graph.find_node(start).is_none() && !is_number(start))
    };
    if layout.header.is_none() && has_header.is_none() && layout.sample.first().is_some_and(is_header) {
        layout.take_header();
    }
    let is_named = |row: &Row, width: usize| row.is_quoted(0) && row.cells.len() == width + 1;
    if let Some(header) = layout.header.as_mut().filter(|header| header.is_quoted(0) && !layout.sample.is_empty())
        && layout.sample.iter().all(|row| is_named(row, header.cells.len()))
    {
        header.cells.insert(0, "".into());
    }
    neo4j::drop_types(&mut layout);
    Ok(layout)
}

impl<'a> NodeTable<'a> {
    pub(in crate::io) fn read(
        path: &'a Path,
        graph: &Graph,
        options: &ReadOptions,
        has_header: Option<bool>,
    ) -> Result<Self> {
        let bytes = input::load(path)?;
        let path = input::name_of(path);
        let source = Source::decode(path, &bytes, options.encoding.as_deref())?;
        let layout = find_layout(&source, graph, has_header)?;
        let (ids, attributes, notes) = read_rows(&source, &layout, graph, options)?;
        let notes = notes.into_iter().map(|note| message!("{}: {}", path.display().to_string(), note)).collect();
        Ok(Self { path, columns: attributes.into_columns(ids.len())?, ids, notes })
    }

    /// The ids of a table of positions, and its columns x, y and perhaps z.
    pub(in crate::io) fn coordinates(
        source: &Source,
        graph: &Graph,
        options: &ReadOptions,
    ) -> Result<(Interner, Vec<Column>)> {
        let layout = find_layout(source, graph, None)?;
        let (ids, mut attributes, _) = read_rows(source, &layout, graph, options)?;
        let names = if layout.header.is_some() { ["x", "y", "z"] } else { ["column 2", "column 3", "column 4"] };
        let fields: Vec<usize> = names.into_iter().map_while(|name| attributes.find(name)).collect();
        if fields.len() < 2 {
            return Err(source.fault(format!(
                "positions need the columns id, x and y, but beside the id there are {:?}",
                attributes.names()
            )));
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
        let rows = self.ids.len();
        let mut origins: Vec<u32> =
            (0..rows as u32).map(|row| graph.index_of(self.ids.get(row)).unwrap_or(u32::MAX)).collect();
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
            notes.push(format!("{} adds {added} without edges, such as {example}", self.path.display()).into());
        }
        if let Some(&first) = origins.get(rows) {
            let (unlisted, example) = (origins.len() - rows, excerpt(&graph.id(first)));
            if unlisted == graph.node_count() && rows > 0 {
                let reason = format!(
                    "no id is in the graph: the table has ids like {}, the graph like {example}",
                    excerpt(self.ids.get(0))
                );
                return Err(Error::parse(self.path, None, reason));
            }
            notes.push(
                format!("{} has no row for {}, such as {example}", self.path.display(), counted(unlisted, "node"))
                    .into(),
            );
        }
        let mut graph = graph.renumbered(&origins, Ids::Text(self.ids));
        let all_rows: Vec<u32> = (0..origins.len() as u32).collect();
        for (name, column) in self.columns {
            if graph.column(&name).is_some() {
                notes.push(format!("the column {name:?} of {} replaces the graph's", self.path.display()).into());
            }
            graph = graph.with_column(name, column.select(&all_rows))?;
        }
        Ok(graph)
    }
}

fn read_rows<'a>(
    source: &'a Source<'a>,
    layout: &Layout<'a>,
    graph: &Graph,
    options: &ReadOptions,
) -> Result<(Interner, AttributeBuilder<'a>, Vec<Message>)> {
    let (mut ids, mut attributes, key) =
        (Interner::default(), AttributeBuilder::new(source), key::id_column(source, layout, graph)?);
    let columns = (0..layout.width()).filter(|&column| column != key && !layout.is_row_number(column));
    let fields: Vec<(usize, usize)> = columns.map(|column| (column, attributes.add(&layout.name(column)))).collect();
    let width = layout.width();
    let find =
        |axis: &str| fields.iter().map(|&(column, _)| column).find(|&at| layout.name(at).eq_ignore_ascii_case(axis));
    let axes = match (find("x"), find("y")) {
        (Some(x), Some(y)) => [x, y].into_iter().chain(find("z")).collect(),
        _ => Vec::new(),
    };
    let mut notes = layout.for_each_row(source, |row| {
        let (id, rows) = (row.cell(key), ids.len());
        if id.is_empty() && !(row.is_quoted(key) && layout.has_own_header()) {
            return Err(source.error(row.text, format!("the row has no id in {:?}", layout.name(key))));
        } else if ids.intern(id) as usize != rows {
            return Err(source.error(row.text, format!("a second row has the id {}", excerpt(id))));
        } else if row.cells.len() > width {
            return Err(
                source.error(row.text, format!("the row has {} cells, and those at the top {width}", row.cells.len()))
            );
        }
        let is_too_far = |&&axis: &&usize| parse_number(row.cell(axis)).is_some_and(|at| (at as f32).is_infinite());
        if let Some(&axis) = axes.iter().find(is_too_far) {
            let (id, name, cell) = (excerpt(id), layout.name(axis), row.cell(axis));
            let reason = format!("the node {id} has {name} = {cell}, which is past the range of single precision");
            return Err(source.error(row.text, reason));
        }
        let mut present = fields.iter().take_while(|&&(column, _)| column < row.cells.len());
        present.try_for_each(|&(column, field)| {
            let cell = Some(row.cell(column)).filter(|cell| !(axes.contains(&column) && is_missing(cell)));
            attributes.set(field, rows as u32, cell.unwrap_or_default(), source.offset_of(row.text))
        })
    })?;
    let certain = options.decimal_comma || layout.delimiter == Delimiter::Byte(b';');
    for &(_, field) in
        fields.iter().filter(|&&(column, _)| options.decimal_comma || layout.allows_decimal_commas(column))
    {
        attributes.field(field).accept_decimal_commas(certain);
    }
    // A table that has the labels beside its ids, as ours do, means the ids.
    let has_labels =
        ["label", "name"].iter().any(|name| attributes.find(name).is_some() && graph.column(name).is_some());
    if !has_labels && let Some(labelled) = key::by_labels(&ids, graph) {
        notes.push("the rows are joined to the nodes by label".into());
        ids = labelled;
    } else if let Some(aligned) = key::align(source, &ids, layout.is_row_number(key), graph)? {
        let (number, id) = (ids.get(0), aligned.get(0));
        notes.push(message!("the rows and the nodes are numbered from different starts, so row {number} is node {id}"));
        ids = aligned;
    }
    Ok((ids, attributes, notes))
}
