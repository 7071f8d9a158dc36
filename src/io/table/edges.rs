//! Reading a table that has an edge in each row.

use super::roles::Roles;
use super::{Preview, TableReader, checks, edge_rows, grid, matrix, neo4j, two_mode};
use crate::Result;
use crate::io::{GraphBuilder, Origin, numbering};
use crate::message::{message, option};

/// Reads a table as an adjacency matrix, as Neo4j's export, or else as a list of edges.
pub(crate) fn read_edges<'a>(builder: &mut GraphBuilder<impl Origin>, table: &mut impl TableReader<'a>) -> Result<()> {
    let has_asked_ends = builder.options.source_column.is_some() || builder.options.target_column.is_some();
    let may_be_matrix = !has_asked_ends && builder.options.header != Some(false);
    let matrix = may_be_matrix.then(|| matrix::column_names(table)).flatten();
    table.find_header(builder, matrix.is_some())?;
    if let Some(names) = matrix {
        return matrix::read(builder, table, &names);
    }
    neo4j::drop_types(table);
    if !has_asked_ends {
        if neo4j::read_if_export(builder, table)? {
            return Ok(());
        }
        grid::refuse(builder.source, table)?;
        checks::brackets(builder.source, table)?;
        checks::dictionaries(builder.source, table)?;
    }
    read_list(builder, table)
}

fn read_list<'a>(builder: &mut GraphBuilder<impl Origin>, table: &impl TableReader<'a>) -> Result<()> {
    let mut roles = Roles::find(builder, table)?;
    let modes = builder.options.two_mode.then(|| two_mode::names(table, &mut roles));
    if roles.prefixes.is_none() && modes.is_none() {
        roles.prefixes = neo4j::prefixes(table, roles.ends)?;
    }
    if table.name(roles.ends[0]).starts_with(":START_ID") {
        builder.directed = Some(true);
    }
    builder.notes.end_columns = Some(roles.ends.map(|column| table.name(column)));
    let is_kept = |&column: &usize| table.keeps(column) && !roles.ends.contains(&column);
    table.load(&Vec::from_iter(table.data_columns().filter(is_kept).chain(roles.weight)))?;
    let [from, to] = roles.ends.map(|column| table.file_type(column));
    builder.id_type = from.clone().filter(|_| from == to);
    if !table.read_integers(builder, &roles)? {
        read_rows(builder, table, &roles)?;
        checks::commented_rows(builder, table)?;
        checks::split_numbers(builder, table, &roles)?;
        checks::missing_ids(builder);
    }
    if table.header.is_none() && builder.options.header.is_none() && !table.is_own_list {
        checks::count_line(builder, table)?;
    }
    match modes {
        Some(modes) => two_mode::split(builder, &modes)?,
        None => checks::kinds_of_node(builder, table, &roles),
    }
    if roles.has_times && !builder.options.no_weights {
        let kept = "the third column holds Unix times, and is kept as \"time\"";
        builder.note(message!("{kept}; pass {} if they are weights", option("weight").is("3")));
    }
    Ok(())
}

/// Makes attributes of the columns that are neither ends nor the direction, and returns each with its field.
pub(super) fn add_fields<'a>(
    builder: &mut GraphBuilder<impl Origin>,
    table: &impl TableReader<'a>,
    roles: &Roles,
) -> Result<Vec<(usize, usize)>> {
    let is_attribute = |&column: &usize| {
        !roles.ends.contains(&column) && roles.direction != Some(column) && !table.is_row_number(column)
    };
    let name = |column| (column, if roles.has_times && column == 2 { "time".to_owned() } else { table.name(column) });
    // Without a header, a third cell can first appear below the sample.
    let columns = 0..table.width().max(if table.header.is_none() { 3 } else { 0 });
    let fields = table.add_fields(&mut builder.edge_attributes, columns.filter(is_attribute).map(name))?;
    builder.weight_field = fields.iter().find(|&&(column, _)| roles.weight == Some(column)).map(|&(_, field)| field);
    Ok(fields)
}

pub(super) fn accept_decimal_commas(
    builder: &mut GraphBuilder<impl Origin>,
    table: &Preview,
    fields: &[(usize, usize)],
) {
    for &(column, field) in fields {
        if table.allows_decimal_commas(column) || builder.options.decimal_comma || builder.weight_field == Some(field) {
            builder.edge_attributes.field(field).accept_decimal_commas(table.states_decimal_commas(builder.options));
        }
    }
}

fn read_rows<'a>(builder: &mut GraphBuilder<impl Origin>, table: &impl TableReader<'a>, roles: &Roles) -> Result<()> {
    let fields = add_fields(builder, table, roles)?;
    let untyped: Vec<_> = fields.iter().copied().filter(|&(column, _)| table.typed_column(column).is_none()).collect();
    edge_rows::read(builder, table, roles, &untyped)?;
    // A third cell that first appears below the sample is a weight, but an empty column must not hide dictionaries.
    if table.header.is_none() && table.width() == 2 {
        let third = fields.iter().find(|&&(column, _)| column == 2).map(|&(_, field)| field);
        builder.weight_field =
            builder.weight_field.or(third).filter(|&field| builder.edge_attributes.get(field).has_cells());
    }
    accept_decimal_commas(builder, table, &fields);
    if let Some([left, right]) = &roles.prefixes {
        let ids = format!("the ids start with {left} and {right}");
        builder.note(format!("the two sides of the graph share their numbers, so {ids}"));
    }
    numbering::number_in_order(builder);
    Ok(())
}
