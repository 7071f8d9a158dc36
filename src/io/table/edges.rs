//! Reading a table that has an edge in each row.

use super::cells::is_value;
use super::header::{self, EdgeHeader};
use super::integers::{self, Pairs};
use super::layout::{Layout, skipped_note};
use super::roles::{Roles, direction_of};
use super::{Delimiter, Row, checks, grid, matrix, neo4j};
use crate::Result;
use crate::io::builder::GraphBuilder;
use crate::io::export::push;
use crate::io::source::{Source, excerpt};
use crate::io::{Format, numbering, python};
use crate::message::{Message, message, option};

/// Reads the table, and returns the format that it turned out to have.
pub(in crate::io) fn read_edges(builder: &mut GraphBuilder) -> Result<Format> {
    let (source, options) = (builder.source, builder.options());
    let delimiter = options.delimiter.or((options.format == Some(Format::Tsv)).then_some('\t'));
    let mut layout = Layout::find(source, &EdgeHeader(options), options.header, delimiter)?;
    if source.text().trim().is_empty() {
        return Err(source.fault("the file is empty"));
    }
    let has_asked_ends = options.source_column.is_some() || options.target_column.is_some();
    if has_asked_ends || !matrix::read_if_labelled(builder, &mut layout)? {
        if layout.header.is_none() && options.header.is_none() {
            header::settle(builder, &mut layout)?;
        }
        neo4j::drop_types(&mut layout);
        if has_asked_ends {
            read_list(builder, &layout)?;
        } else if !neo4j::read_if_export(builder, &layout)? {
            grid::refuse(source, &layout)?;
            checks::brackets(builder, &layout)?;
            checks::dictionaries(builder, &layout)?;
            read_list(builder, &layout)?;
        }
    }
    Ok(match layout.delimiter {
        Delimiter::Spaces => Format::EdgeList,
        Delimiter::Byte(b'\t') if layout.header.is_none() => Format::EdgeList,
        Delimiter::Byte(_) => Format::Csv,
    })
}

fn read_list<'a>(builder: &mut GraphBuilder<'a>, layout: &Layout<'a>) -> Result<()> {
    let mut roles = Roles::find(builder, layout)?;
    if roles.prefixes.is_none() {
        roles.prefixes = neo4j::prefixes(builder.source, layout, &roles)?;
    }
    if layout.name(roles.ends[0]).starts_with(":START_ID") {
        builder.directed = Some(true);
    }
    builder.notes.end_columns = Some(roles.ends.map(|column| layout.name(column)));
    if !read_integers(builder, layout, &roles)? {
        read_rows(builder, layout, &roles)?;
        checks::commented_rows(builder, layout)?;
        checks::split_numbers(builder, layout, &roles)?;
        checks::missing_ids(builder);
    }
    if layout.header.is_none() && builder.options().header.is_none() && !layout.is_own_list {
        checks::count_line(builder, layout)?;
    }
    checks::kinds_of_node(builder, layout, &roles);
    if roles.has_times && !builder.options().no_weights {
        builder.note(message!(
            "the third column holds Unix times, and is kept as \"time\"; pass {} if they are weights",
            option("weight").is("3")
        ));
    }
    Ok(())
}

/// Tries the parallel parser, and says whether it read the table.
fn read_integers(builder: &mut GraphBuilder, layout: &Layout, roles: &Roles) -> Result<bool> {
    fn keep<T>(builder: &mut GraphBuilder, layout: &Layout, pairs: &mut Pairs<T>) {
        builder.weights = std::mem::take(&mut pairs.weights);
        builder.notes.messages.extend(layout.title_note.clone());
        builder.notes.messages.extend((pairs.comments > 0).then(|| skipped_note(pairs.comments, "comment line")));
    }
    let direction = roles.direction.filter(|&column| column + 1 == layout.width());
    let width = layout.width() - usize::from(direction.is_some());
    // A third column of lengths is the weight if every row has one, which this parser requires anyway.
    let is_length = width == 3 && layout.name(2) == "length" && builder.options().weight.is_none();
    let weighted = roles.weight == Some(2) || roles.has_times || (is_length && !builder.options().no_weights);
    // It also takes every line that starts with `#` for a comment.
    let has_hashtags = layout.column(0).any(|id| id.starts_with(['#', '%']));
    if roles.ends != [0, 1] || width != 2 + usize::from(weighted) || roles.prefixes.is_some() || has_hashtags {
        return Ok(false);
    }
    let last = direction.and_then(|column| layout.column(column).next()).unwrap_or_default();
    if let Some(mut pairs) = integers::parse_ending::<u32>(layout.body, layout.delimiter, weighted, last) {
        keep(builder, layout, &mut pairs);
        builder.numbered = Some(numbering::rank(pairs.ends.as_flattened_mut()));
        builder.edges = pairs.ends;
    } else if let Some(mut pairs) = integers::parse_ending::<u64>(layout.body, layout.delimiter, weighted, last) {
        keep(builder, layout, &mut pairs);
        builder.numbered = Some(numbering::rank(pairs.ends.as_flattened_mut()));
        builder.edges = pairs.ends.iter().map(|ends| ends.map(|node| node as u32)).collect();
    } else {
        return Ok(false);
    }
    builder.directed = direction_of(last).or(builder.directed);
    if roles.has_times {
        let (field, mut cell) = (builder.edge_attributes.add("time"), String::new());
        for (edge, time) in (0..).zip(std::mem::take(&mut builder.weights)) {
            cell.clear();
            // Whole numbers print several times as fast.
            if time.fract() == 0.0 {
                push!(&mut cell, "{}", time as i128)
            } else {
                push!(&mut cell, "{time}")
            }
            builder.edge_attributes.set(field, edge, &cell, 0)?;
        }
    } else {
        builder.notes.weight_column = weighted.then(|| layout.name(2));
    }
    Ok(true)
}

fn read_rows<'a>(builder: &mut GraphBuilder<'a>, layout: &Layout<'a>, roles: &Roles) -> Result<()> {
    let (source, options) = (builder.source, builder.options());
    let is_attribute =
        |column| !roles.ends.contains(&column) && roles.direction != Some(column) && !layout.is_row_number(column);
    let name = |column| if roles.has_times && column == 2 { "time".to_owned() } else { layout.name(column) };
    // Without a header, a third cell can first appear below the sample.
    let columns = 0..layout.width().max(if layout.header.is_none() { 3 } else { 0 });
    let fields: Vec<(usize, usize)> = columns
        .filter(|&column| is_attribute(column))
        .map(|column| (column, builder.edge_attributes.add(&name(column))))
        .collect();
    let late_weight = (layout.header.is_none() && layout.width() == 2).then_some(2);
    builder.weight_field =
        fields.iter().find(|&&(column, _)| roles.weight.or(late_weight) == Some(column)).map(|&(_, field)| field);

    let notes = layout.for_each_row(source, |row| {
        check_row(source, layout, roles, row)?;
        let (offset, [from, to]) = (source.offset_of(row.text), roles.ends.map(|column| row.cell(column)));
        let edge = match &roles.prefixes {
            Some([left, right]) => builder.add_named_edge(&format!("{left}{from}"), &format!("{right}{to}")),
            None => builder.add_named_edge(from, to),
        };
        if let Some(cell) = roles.direction.map(|column| row.cell(column)).filter(|cell| !cell.is_empty()) {
            let unknown =
                || source.error(row.text, format!("the type {} is neither Directed nor Undirected", excerpt(cell)));
            builder.direct_last(direction_of(cell).ok_or_else(unknown)?);
        }
        if let Some(entries) = python::entries(row.cell(2)).filter(|_| layout.header.is_none() && row.cells.len() == 3)
        {
            return entries
                .into_iter()
                .try_for_each(|(name, cell, kind)| builder.edge_attributes.put(name, edge, cell, kind, offset));
        }
        let mut filled = fields
            .iter()
            .take_while(|&&(column, _)| column < row.cells.len())
            .filter(|&&(column, _)| !row.cell(column).is_empty());
        filled.try_for_each(|&(column, field)| builder.edge_attributes.set(field, edge, row.cell(column), offset))
    })?;
    builder.notes.messages.extend(notes);
    // An empty third column must not hide the weights in the dictionaries.
    builder.weight_field =
        builder.weight_field.filter(|&field| late_weight.is_none() || builder.edge_attributes.get(field).has_cells());

    for &(column, field) in &fields {
        if layout.allows_decimal_commas(column) || options.decimal_comma || builder.weight_field == Some(field) {
            builder
                .edge_attributes
                .field(field)
                .accept_decimal_commas(options.decimal_comma || layout.delimiter == Delimiter::Byte(b';'));
        }
    }
    if let Some([left, right]) = &roles.prefixes {
        builder
            .note(format!("the two sides of the graph share their numbers, so the ids start with {left} and {right}"));
    }
    numbering::number_in_order(builder);
    Ok(())
}

fn check_row(source: &Source, layout: &Layout, roles: &Roles, row: &Row) -> Result<()> {
    let (cells, usual) = (row.cells.len(), layout.sample.first().map_or(2, |first| first.cells.len()));
    let is_spaced = layout.delimiter == Delimiter::Spaces;
    let advice = || match layout.header {
        None if is_spaced => {
            message!(
                "; for a node and its neighbours on each line, pass {}, and for other \
             separators {}",
                option("format").is_variant("AdjacencyList"),
                option("delimiter")
            )
        }
        _ => Message::default(),
    };
    let is_absent =
        |&column: &usize| row.cell(column).is_empty() && !(row.is_quoted(column) && layout.has_own_header());
    if let Some(end) = roles.ends.iter().position(is_absent) {
        let (role, column) = (["source", "target"][end], layout.name(roles.ends[end]));
        return Err(source.error(
            row.text,
            message!("the row {} has no {role} in {column:?}{}", excerpt(row.text.trim()), advice()),
        ));
    }
    // Only a weight may come and go. With spaces between them, any other missing cell shifts the rest.
    let third = || if cells == 2 { layout.sample.first().map_or("", |first| first.cell(2)) } else { row.cell(2) };
    let is_weight_optional = || cells.max(usual) == 3 && is_value(third());
    let is_uneven = || if is_spaced { cells != usual } else { cells > usual && cells > layout.width() };
    if layout.header.is_none() && is_uneven() && !is_weight_optional() {
        return Err(
            source.error(row.text, message!("the row has {cells} cells, but the first has {usual}{}", advice()))
        );
    }
    Ok(())
}
