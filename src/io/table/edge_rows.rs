//! Making an edge of each row of a table, on many threads.

use super::cells::{dictionary, is_value};
use super::roles::Roles;
use super::{PartReader, Preview, Row, TableReader};
use crate::Result;
use crate::graph::{CellType, ShardedInterner, TextBatch, TextList, check_count};
use crate::io::sparse_cells::PartCells;
use crate::io::words::direction_of;
use crate::io::{GraphBuilder, Origin, excerpt};
use crate::memory::zeros;
use crate::message::{Message, message, option};

/// Gives an empty `builder` its nodes and edges. `untyped` are the columns whose text goes to a field, with that field.
pub(super) fn read<'a>(
    builder: &mut GraphBuilder<impl Origin>,
    table: &impl TableReader<'a>,
    roles: &Roles,
    untyped: &[(usize, usize)],
) -> Result<()> {
    let (mut names, mut edges) = (ShardedInterner::new(), 0);
    let mut columns: Vec<_> = untyped.iter().map(|_| Vec::new()).collect();
    let reader = EdgeReader { source: builder.source, table, roles, untyped, no_ends: names.empty_batch() };
    let needed: Vec<usize> = roles.ends.into_iter().chain(roles.direction).collect();
    let notes = table.scan_parts(&needed, &reader, |parts| {
        let mut batches = Vec::new();
        for Edges { ends, directions, cells, entries, entry_texts } in parts {
            let first = edges;
            edges += ends.len() / 2;
            check_count("the number of edges", edges as u64)?;
            builder.direct_from(first, &directions);
            cells.add_to(&mut columns, first as u32);
            for (at, Entry { edge, kind, place }) in entries.into_iter().enumerate() {
                let [name, cell] = [2 * at, 2 * at + 1].map(|text| entry_texts.get(text));
                builder.edge_attributes.put(name, first as u32 + edge, cell, kind, place)?;
            }
            batches.push(ends);
        }
        names.add(batches);
        Ok(())
    })?;
    builder.notes.messages.extend(notes);
    builder.edges = zeros(edges);
    builder.names = names.finish(builder.edges.as_flattened_mut());
    untyped.iter().zip(columns).try_for_each(|(&(_, field), parts)| builder.edge_attributes.set_parts(field, parts))
}

struct EdgeReader<'r, S> {
    source: &'r S,
    table: &'r Preview<'r>,
    roles: &'r Roles,
    untyped: &'r [(usize, usize)],
    no_ends: TextBatch,
}

/// The edges of consecutive rows, numbered from 0.
struct Edges {
    ends: TextBatch,
    /// As far as the last edge that states one.
    directions: Vec<Option<bool>>,
    cells: PartCells,
    /// Those of networkx's dictionaries, whose types depend on all that came before.
    entries: Vec<Entry>,
    /// The key and the value of each.
    entry_texts: TextList,
}

struct Entry {
    edge: u32,
    kind: Option<CellType>,
    place: usize,
}

impl<S: Origin> PartReader for EdgeReader<'_, S> {
    type Part = Edges;

    fn empty_part(&self) -> Edges {
        let (directions, cells, entries, entry_texts) = Default::default();
        Edges { ends: self.no_ends.clone(), directions, cells, entries, entry_texts }
    }

    fn read_row(&self, part: &mut Edges, row: &Row) -> Result<()> {
        let Self { source, table, roles, untyped, .. } = *self;
        check_row(source, table, roles, row)?;
        let (edge, place) = ((part.ends.len() / 2) as u32, row.place);
        for (end, column) in roles.ends.into_iter().enumerate() {
            match &roles.prefixes {
                Some(prefixes) => part.ends.push(&[&prefixes[end], row.cell(column)].concat()),
                None => part.ends.push(row.cell(column)),
            }
        }
        if let Some(cell) = roles.direction.map(|column| row.cell(column)).filter(|cell| !cell.is_empty()) {
            let unknown =
                || source.error_at(place, format!("the type {} is neither Directed nor Undirected", excerpt(cell)));
            let is_directed = direction_of(cell).ok_or_else(unknown)?;
            part.directions.resize(edge as usize, None);
            part.directions.push(Some(is_directed));
        }
        if let Some(entries) = dictionary(row.cell(2)).filter(|_| table.header.is_none() && row.cells.len() == 3) {
            for (name, cell, kind) in entries {
                part.entries.push(Entry { edge, kind, place });
                part.entry_texts.push(name);
                part.entry_texts.push(cell);
            }
            return Ok(());
        }
        let present = untyped.iter().map(|&(column, _)| column).take_while(|&column| column < row.cells.len());
        for (at, cell) in present.map(|column| row.cell(column)).enumerate().filter(|(_, cell)| !cell.is_empty()) {
            part.cells.push(at, edge, cell, place);
        }
        Ok(())
    }
}

fn check_row(source: &impl Origin, table: &Preview, roles: &Roles, row: &Row) -> Result<()> {
    let (cells, usual) = (row.cells.len(), table.sample.first().map_or(2, |first| first.cells.len()));
    let is_spaced = table.is_spaced();
    let advice = || match table.header {
        None if is_spaced => message!(
            "; for a node and its neighbours on each line, pass {}, and for other separators {}",
            option("format").set_to("AdjacencyList"),
            option("delimiter")
        ),
        _ => Message::default(),
    };
    let is_absent = |&column: &usize| row.cell(column).is_empty() && !(row.is_quoted(column) && table.has_own_header());
    if let Some(end) = roles.ends.iter().position(is_absent) {
        let (role, column) = (["source", "target"][end], table.name(roles.ends[end]));
        return Err(source.error_at(row.place, message!("{} has no {role} in {column:?}{}", row.describe(), advice())));
    }
    // Only a weight may come and go. With spaces between them, any other missing cell shifts the rest.
    let third = || if cells == 2 { table.sample.first().map_or("", |first| first.cell(2)) } else { row.cell(2) };
    let is_weight_optional = || cells.max(usual) == 3 && is_value(third());
    let is_uneven = || if is_spaced { cells != usual } else { cells > usual && cells > table.width() };
    if table.header.is_none() && is_uneven() && !is_weight_optional() {
        let reason = message!("the row has {cells} cells, but the first has {usual}{}", advice());
        return Err(source.error_at(row.place, reason));
    }
    Ok(())
}
