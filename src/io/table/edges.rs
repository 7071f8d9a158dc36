//! Reading a table that has an edge in each row.

use super::header::{EdgeHeader, named_ends, normalize, paired_columns};
use super::integers::{self, Pairs};
use super::layout::{Layout, is_number, skipped_note};
use super::{Delimiter, Row, matrix};
use crate::Result;
use crate::io::draft::Draft;
use crate::io::source::{Source, excerpt};
use crate::io::{Format, numbering, python};

/// What each column holds.
struct Roles {
    ends: [usize; 2],
    weight: Option<usize>,
    /// Gephi's `Type`, which says `Directed` or `Undirected`.
    direction: Option<usize>,
    /// KONECT numbers each side of a bipartite graph from 1, so the same id means two nodes.
    two_sided: bool,
}

/// Reads the table, and returns the format that it turned out to have.
pub(in crate::io) fn read_edges(draft: &mut Draft) -> Result<Format> {
    let (source, options) = (draft.source, draft.options());
    let delimiter = options.delimiter.or((options.format == Some(Format::Tsv)).then_some('\t'));
    let layout = Layout::find(source, &EdgeHeader(options), options.header, delimiter)?;
    if source.text().trim().is_empty() {
        return Err(source.fault("the file is empty"));
    }
    if !matrix::read_if_labelled(draft, &layout)? {
        let roles = Roles::find(draft, &layout)?;
        draft.findings.end_columns = Some(roles.ends.map(|column| layout.name(column)));
        if !read_integers(draft, &layout, &roles) {
            read_rows(draft, &layout, &roles)?;
        }
        if layout.header.is_none() && options.header.is_none() {
            note_possible_header(draft, &layout);
        }
    }
    Ok(match layout.delimiter {
        Delimiter::Spaces => Format::EdgeList,
        Delimiter::Byte(b'\t') if layout.header.is_none() => Format::EdgeList,
        Delimiter::Byte(_) => Format::Csv,
    })
}

impl Roles {
    fn find(draft: &mut Draft, layout: &Layout) -> Result<Self> {
        let (source, options) = (draft.source, draft.options());
        let asked = |flag, name: &Option<String>| {
            name.as_deref().map(|name| find_column(source, layout, flag, name)).transpose()
        };
        let asked_ends =
            [asked("--source-column", &options.source_column)?, asked("--target-column", &options.target_column)?];
        let named =
            layout.header.as_ref().map_or([None; 2], |header| match (named_ends(header), paired_columns(header)) {
                ([Some(source), Some(target)], _) => [Some(source), Some(target)],
                (_, Some((first, _))) => [Some(first), Some(first + 1)],
                _ => [None; 2],
            });
        let has_dictionary = layout.sample.first().is_some_and(|row| python::entries(row.cell(2)).is_some());
        let asked_weight = if has_dictionary { None } else { asked("--weight", &options.weight)? };
        let mut ends = asked_ends;
        for end in 0..2 {
            let is_free = |column: &usize| {
                !ends.contains(&Some(*column)) && asked_weight != Some(*column) && !layout.is_row_number(*column)
            };
            ends[end] = ends[end].or(named[end].filter(is_free)).or((0..).find(is_free));
        }
        let ends = ends.map(Option::unwrap_or_default);
        if ends[0] == ends[1] || asked_weight.is_some_and(|weight| ends.contains(&weight)) {
            return Err(source.fault("the source, the target and the weight must be different columns"));
        }
        let guessed = layout.header.as_ref().filter(|_| named == [None; 2] && asked_ends == [None; 2]);
        if let Some(header) = guessed.filter(|header| normalize(header.cell(0)) == "id" && header.cells.len() > 1) {
            let reason = "no column is named source or target, and the first is an id; if this is a table of nodes, \
                          pass it with --nodes, and if not, name the columns with --source-column and --target-column";
            return Err(source.error(header.text, reason));
        }

        let is_other = |column: &usize| !ends.contains(column);
        let named_column = |names: &[&str]| {
            (0..layout.width())
                .filter(is_other)
                .find(|&column| names.contains(&normalize(&layout.name(column)).as_str()))
        };
        let weight = asked_weight.or_else(|| match layout.header {
            Some(_) => named_column(&["weight", "weights", "edgeweight"]),
            None => Some(2).filter(|column| is_other(column) && layout.sample.iter().any(|row| is_number(row.cell(2)))),
        });
        let direction = named_column(&["type"]).filter(|&column| {
            layout.sample.iter().any(|row| direction_of(row.cell(column)).is_some())
                && layout
                    .sample
                    .iter()
                    .all(|row| row.cell(column).is_empty() || direction_of(row.cell(column)).is_some())
        });

        // SNAP and KONECT state in their first comment that a graph is undirected.
        let first = source.text().lines().next().unwrap_or_default();
        let two_sided = first.starts_with("% bip ");
        if two_sided || first.starts_with("% sym ") || first.starts_with("# Undirected graph") {
            draft.directed = Some(false);
        }
        Ok(Self { ends, weight, direction, two_sided })
    }
}

fn direction_of(cell: &str) -> Option<bool> {
    [("directed", true), ("undirected", false)]
        .into_iter()
        .find_map(|(word, directed)| cell.eq_ignore_ascii_case(word).then_some(directed))
}

fn find_column(source: &Source, layout: &Layout, flag: &str, name: &str) -> Result<usize> {
    let names: Vec<String> = (0..layout.width()).map(|column| layout.name(column)).collect();
    let exact = names.iter().position(|known| known == name);
    exact
        .or_else(|| names.iter().position(|known| normalize(known) == normalize(name)))
        .or_else(|| name.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < names.len()))
        .ok_or_else(|| source.fault(format!("{flag} names {name:?}, but the columns are {names:?}")))
}

/// Tries the parallel parser, and says whether it read the table.
fn read_integers(draft: &mut Draft, layout: &Layout, roles: &Roles) -> bool {
    fn keep<T>(draft: &mut Draft, layout: &Layout, pairs: &mut Pairs<T>) {
        draft.weights = std::mem::take(&mut pairs.weights);
        draft.findings.notes.extend(layout.title_note.clone());
        draft.findings.notes.extend((pairs.comments > 0).then(|| skipped_note(pairs.comments, "comment line")));
    }
    let weighted = roles.weight == Some(2);
    if roles.ends != [0, 1] || layout.width() != 2 + usize::from(weighted) || roles.two_sided {
        return false;
    }
    if let Some(mut pairs) = integers::parse::<u32>(layout.body, layout.delimiter, weighted) {
        keep(draft, layout, &mut pairs);
        draft.numbered = Some(numbering::rank(pairs.ends.as_flattened_mut()));
        draft.edges = pairs.ends;
    } else if let Some(mut pairs) = integers::parse::<u64>(layout.body, layout.delimiter, weighted) {
        keep(draft, layout, &mut pairs);
        draft.numbered = Some(numbering::rank(pairs.ends.as_flattened_mut()));
        draft.edges = pairs.ends.iter().map(|ends| ends.map(|node| node as u32)).collect();
    } else {
        return false;
    }
    draft.findings.weight_column = weighted.then(|| layout.name(2));
    true
}

fn read_rows<'a>(draft: &mut Draft<'a>, layout: &Layout<'a>, roles: &Roles) -> Result<()> {
    let (source, options) = (draft.source, draft.options());
    let is_attribute =
        |column| !roles.ends.contains(&column) && roles.direction != Some(column) && !layout.is_row_number(column);
    // Without a header, a third cell can first appear below the sample.
    let columns = 0..layout.width().max(if layout.header.is_none() { 3 } else { 0 });
    let fields: Vec<(usize, usize)> = columns
        .filter(|&column| is_attribute(column))
        .map(|column| (column, draft.edge_sheet.add(&layout.name(column))))
        .collect();
    let late_weight = (layout.header.is_none() && layout.width() == 2).then_some(2);
    draft.weight_field =
        fields.iter().find(|&&(column, _)| roles.weight.or(late_weight) == Some(column)).map(|&(_, field)| field);

    let notes = layout.for_each_row(source, |row| {
        check_row(source, layout, roles, row)?;
        let (offset, [from, to]) = (source.offset_of(row.text), roles.ends.map(|column| row.cell(column)));
        let edge = match roles.two_sided {
            true => draft.add_named_edge(&format!("left-{from}"), &format!("right-{to}")),
            false => draft.add_named_edge(from, to),
        };
        if let Some(cell) = roles.direction.map(|column| row.cell(column)).filter(|cell| !cell.is_empty()) {
            let unknown =
                || source.error(row.text, format!("the type {} is neither Directed nor Undirected", excerpt(cell)));
            draft.direct_last(direction_of(cell).ok_or_else(unknown)?);
        }
        if let Some(entries) = python::entries(row.cell(2)).filter(|_| layout.header.is_none() && row.cells.len() == 3)
        {
            return entries
                .into_iter()
                .try_for_each(|(name, cell, kind)| draft.edge_sheet.put(name, edge, cell, kind, offset));
        }
        let mut filled = fields
            .iter()
            .take_while(|&&(column, _)| column < row.cells.len())
            .filter(|&&(column, _)| !row.cell(column).is_empty());
        filled.try_for_each(|&(column, field)| draft.edge_sheet.set(field, edge, row.cell(column), offset))
    })?;
    draft.findings.notes.extend(notes);

    for &(_, field) in &fields {
        if layout.delimiter != Delimiter::Byte(b',') || options.decimal_comma || draft.weight_field == Some(field) {
            draft
                .edge_sheet
                .field(field)
                .accept_decimal_commas(options.decimal_comma || layout.delimiter == Delimiter::Byte(b';'));
        }
    }
    if roles.two_sided {
        draft.note("the two sides of the graph share their numbers, so the ids start with left- and right-");
    }
    numbering::number_in_order(draft);
    Ok(())
}

fn check_row(source: &Source, layout: &Layout, roles: &Roles, row: &Row) -> Result<()> {
    let (cells, usual) = (row.cells.len(), layout.sample.first().map_or(2, |first| first.cells.len()));
    let is_spaced = layout.delimiter == Delimiter::Spaces;
    let advice = match layout.header {
        None if is_spaced => {
            "; for a node and its neighbours on each line, pass --format adjacency-list, and for other \
             separators --delimiter"
        }
        _ => "",
    };
    if let Some(end) = roles.ends.iter().position(|&column| row.cell(column).is_empty()) {
        let (role, column) = (["source", "target"][end], layout.name(roles.ends[end]));
        return Err(
            source.error(row.text, format!("the row {} has no {role} in {column:?}{advice}", excerpt(row.text.trim())))
        );
    }
    // Only a weight may come and go. With spaces between them, any other missing cell shifts the rest.
    let is_weight_optional = cells.max(usual) == 3 && (cells == 2 || is_number(row.cell(2)));
    let is_uneven = if is_spaced { cells != usual } else { cells > layout.width() };
    if layout.header.is_none() && is_uneven && !is_weight_optional {
        return Err(source.error(row.text, format!("the row has {cells} cells, but the first has {usual}{advice}")));
    }
    Ok(())
}

/// Says so if the first edge may be a header: words that no other edge touches, or the counts of nodes and edges.
fn note_possible_header(draft: &mut Draft, layout: &Layout) {
    let (Some(first), [ends, others @ ..]) = (layout.sample.first(), &draft.edges[..]) else { return };
    let is_suspect = if first.cells.iter().any(|cell| is_number(cell)) {
        others.len() > 5 && first.cells[1..].last().is_some_and(|count| count.parse() == Ok(others.len()))
    } else {
        others.len() > 1 && others.as_flattened().iter().all(|node| !ends.contains(node))
    };
    if is_suspect {
        draft.note(format!(
            "the first row, {}, is read as an edge; pass --header if it is none",
            excerpt(first.text.trim())
        ));
    }
}
