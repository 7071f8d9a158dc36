//! Cytoscape's SIF: a node, a kind of interaction and the nodes that it leads to on each line, or a node alone.

use hashbrown::HashSet;

use crate::Result;
use crate::graph::{CellType, Interner, parse_number};
use crate::io::{Format, GraphBuilder, Origin, Source, counted, excerpt};
use crate::message::{message, option};

/// The interactions that Cytoscape's manual names.
const INTERACTIONS: [&str; 8] = ["pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp"];
/// SIF has no header, so a file with one of these as its first or its second field is a table, whatever its name.
const HEADERS: [&[&str]; 2] =
    [&["source", "from", "id", "node1"], &["interaction", "interaction_type", "relation", "type"]];

/// A tab anywhere makes spaces part of the names.
fn fields(line: &str, has_tabs: bool) -> Vec<&str> {
    line.split(if has_tabs { '\t' } else { ' ' }).map(str::trim_ascii).filter(|field| !field.is_empty()).collect()
}

/// SIF has no signature, so the top of the file must show it. It is an error if the file could also be a table.
pub(in crate::io) fn fits(source: &Source) -> Result<bool> {
    let lines = || source.lines(&['#']).take(1000);
    let has_tabs = lines().any(|line| line.contains('\t'));
    let rows: Vec<Vec<&str>> = lines().map(|line| fields(line, has_tabs)).collect();
    let links: Vec<&[&str]> = rows.iter().map(Vec::as_slice).filter(|row| row.len() > 2).collect();
    let has_other_delimiter = !has_tabs && lines().any(|line| line.contains([',', ';', '|', '"']));
    let is_named = Format::of_extension(source.path) == Some(Format::Sif);
    let Some((first, others)) = links.split_first() else { return Ok(is_named && !has_other_delimiter) };
    let is_heading = |(field, names): (&&str, &[&str])| names.iter().any(|name| field.eq_ignore_ascii_case(name));
    let is_header = is_heading((&first[0], HEADERS[0]))
        || (is_heading((&first[1], HEADERS[1])) && others.iter().all(|row| row[1] != first[1]));
    if is_header || !(is_named || (!has_other_delimiter && has_interactions(&rows, &links))) {
        return Ok(false);
    }
    // Fields that every line has after the third are more likely a weight or a date than further nodes.
    let is_even = first.len() > 3 && rows.iter().all(|row| row.len() == first.len());
    if is_even && (!is_named || rows.iter().all(|row| is_name(&row[0]) && !is_name(&row[3]))) {
        let reason = message!(
            "the fields after the third could be nodes of SIF or columns of a table; pass {}, or {} with {}",
            option("format").set_to("Sif"),
            option("source_column").is("1"),
            option("target_column").is("3")
        );
        return Err(source.fault(reason));
    }
    Ok(true)
}

fn is_name(field: &&str) -> bool {
    parse_number(field).is_none()
}

/// Whether the second field is never a node, and is a known code or has the same names on both sides of it.
fn has_interactions(rows: &[Vec<&str>], links: &[&[&str]]) -> bool {
    if rows.iter().any(|row| row.len() == 2) || !links.iter().all(|row| is_name(&row[1])) {
        return false;
    }
    let sources: HashSet<&str> = rows.iter().filter_map(|row| row.first().copied()).collect();
    let targets: HashSet<&str> = links.iter().flat_map(|row| &row[2..]).copied().collect();
    // Numbers after names are the weights of an edge list.
    let has_weights = !targets.iter().any(is_name) && sources.iter().any(is_name);
    let are_known = links.iter().all(|row| INTERACTIONS.contains(&row[1])) && !has_weights;
    // No name of a header comes again.
    let starts_with_data = links[1..].iter().any(|row| row.iter().any(|field| links[0][..3].contains(field)));
    (are_known || (starts_with_data && sources.intersection(&targets).any(is_name)))
        && !links.iter().any(|row| sources.contains(row[1]) || targets.contains(row[1]))
}

pub(in crate::io) fn read(builder: &mut GraphBuilder) -> Result<()> {
    let source = builder.source;
    let has_tabs = source.lines(&['#']).any(|line| line.contains('\t'));
    let (mut interactions, mut seen, mut repeats) = (Interner::default(), HashSet::new(), 0);
    for line in source.lines(&['#']) {
        let fields = fields(line, has_tabs);
        let Some(node) = fields.first().map(|id| builder.names.intern(id)) else { continue };
        if let [_, interaction] = fields[..] {
            let reason = message!(
                "the interaction {} leads to no node; if this is an edge list, pass {}",
                excerpt(interaction),
                option("format").set_to("EdgeList")
            );
            return Err(source.error(line, reason));
        } else if has_tabs
            && fields.len() == 1
            && line.split(' ').nth(1).is_some_and(|word| INTERACTIONS.contains(&word))
        {
            return Err(source.error(line, "the line has spaces between its fields, and other lines have tabs"));
        }
        for target in fields.iter().skip(2) {
            let ends = [node, builder.names.intern(target)];
            if seen.insert((ends, interactions.intern(fields[1]))) {
                let (edge, offset) = (builder.add_edge(ends), source.offset_of(line));
                builder.edge_attributes.put("interaction", edge, fields[1], Some(CellType::Text), offset)?;
            } else {
                repeats += 1;
            }
        }
    }
    if repeats > 0 {
        builder.note(format!("skipped {}, as SIF lists each once", counted(repeats, "repeated interaction")));
    }
    Ok(())
}
