//! Neo4j's tables: APOC's export, with nodes and edges in one file, and the headers of `neo4j-admin import`.

use hashbrown::HashSet;

use super::{Preview, TableReader};
use crate::io::{Domain, GraphBuilder, Origin};
use crate::{Column, Result};

/// Whether a name marks the ids of a table of nodes, as `:ID` and `personId:ID(Person)` do.
pub(super) fn is_node_id(name: &str) -> bool {
    name.ends_with(":ID") || name.contains(":ID(") || name.contains(":ID{")
}

/// The kind of node in `:START_ID(Person)`.
pub(super) fn id_space(name: &str) -> Option<&str> {
    name.split_once("_ID(")?.1.strip_suffix(')')
}

/// Takes the types off the names, as in `weight:float`, if the header is Neo4j's.
pub(super) fn drop_types(table: &mut Preview) {
    let is_key = |name: &str| is_node_id(name) || name.contains(":START_ID") || name.contains(":END_ID");
    let Some(header) = &mut table.header else { return };
    if header.cells.iter().any(|name| is_key(name) || name == "_start:id") {
        for name in &mut header.cells {
            match name.rsplit_once(':') {
                Some((_, kind)) if is_key(name) && !is_node_id(name) => *name = format!(":{kind}").into(),
                Some(("", kind)) if !is_key(name) => *name = format!("_{}", kind.to_lowercase()).into(),
                Some((property, _)) if !is_key(name) => *name = property.to_owned().into(),
                _ => {}
            }
        }
    }
}

/// Prefixes that keep the ends apart, where the header says that they are two kinds of node and they share an id.
pub(super) fn prefixes<'a>(table: &impl TableReader<'a>, ends: [usize; 2]) -> Result<Option<[String; 2]>> {
    let names = ends.map(|column| table.name(column));
    let (Some(from), Some(to)) = (id_space(&names[0]), id_space(&names[1])) else { return Ok(None) };
    let mut ids = [HashSet::new(), HashSet::new()];
    if from != to {
        table.scan(&ends, |row| {
            for (ids, column) in ids.iter_mut().zip(ends) {
                ids.insert(row.cell(column).to_owned());
            }
            Ok(())
        })?;
    }
    Ok((!ids[0].is_disjoint(&ids[1])).then(|| [from, to].map(|kind| format!("{kind}-"))))
}

/// Reads the table if it is APOC's, and says whether it was. The columns before `_start` belong to the nodes.
pub(super) fn read_if_export<'a>(
    builder: &mut GraphBuilder<impl Origin>,
    table: &impl TableReader<'a>,
) -> Result<bool> {
    let (source, Some(header)) = (builder.source, &table.header) else { return Ok(false) };
    let find = |name: &str| header.cells.iter().position(|cell| cell == name);
    let (Some(id @ 0), Some(start), Some(end)) = (find("_id"), find("_start"), find("_end")) else { return Ok(false) };
    let domain = |column: usize| if column < start { Domain::Nodes } else { Domain::Edges };
    let add = |column: usize| {
        let kind = table.typed_column(column).map(Column::cell_type);
        (column, builder.attributes(domain(column)).declare(&table.name(column), kind, ""))
    };
    let is_property = |column: &usize| ![id, start, end].contains(column);
    let columns: Vec<usize> =
        (0..table.width()).filter(|column| !is_property(column) || table.keeps(*column)).collect();
    table.load(&columns)?;
    let fields: Vec<_> = columns.iter().copied().filter(is_property).map(add).collect();
    let notes = table.scan(&columns, |row| {
        let offset = row.place;
        let (kind, index) = match [id, start, end].map(|column| row.cell(column)) {
            [id, "", ""] if !id.is_empty() => (Domain::Nodes, builder.declare(id, offset)?),
            ["", from, to] if !from.is_empty() && !to.is_empty() => (Domain::Edges, builder.add_named_edge(from, to)),
            _ => return Err(source.error_at(row.place, "a row of Neo4j's has either an _id, or a _start and an _end")),
        };
        let mut filled = fields.iter().filter(|&&(column, _)| domain(column) == kind && !row.cell(column).is_empty());
        filled.try_for_each(|&(column, field)| builder.attributes(kind).set(field, index, row.cell(column), offset))
    })?;
    builder.notes.messages.extend(notes);
    builder.notes.end_columns = Some([start, end].map(|column| table.name(column)));
    builder.directed = Some(true);
    Ok(true)
}
