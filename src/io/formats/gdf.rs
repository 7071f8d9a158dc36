//! GDF, from GUESS and Gephi: a table of nodes under `nodedef>`, and one of edges under `edgedef>`.

use std::borrow::Cow;

use super::{color, xml};
use crate::Result;
use crate::io::table::cells;
use crate::io::{Domain, GraphBuilder, Origin, Source, excerpt};

const TYPES: [&str; 12] =
    ["varchar", "char", "text", "string", "boolean", "double", "float", "int", "integer", "tinyint", "bigint", "long"];

/// What a column holds.
#[derive(Clone, Copy)]
enum Role {
    /// A node's id, or an end of an edge.
    Id,
    Directed,
    Color(usize),
    Field(usize),
}

/// The table that this line opens, and its header.
fn heading(line: &str) -> Option<(Domain, &str)> {
    let is = |word: &str| line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    let domain = [("nodedef", Domain::Nodes), ("edgedef", Domain::Edges)].into_iter().find(|(word, _)| is(word))?.1;
    Some((domain, line["nodedef".len()..].trim_ascii_start().strip_prefix('>')?))
}

pub(in crate::io) fn is_start(source: &Source) -> bool {
    source.lines(&['#', '%']).next().and_then(heading).is_some()
}

pub(in crate::io) fn read(builder: &mut GraphBuilder) -> Result<()> {
    let source = builder.source;
    if !is_start(source) {
        return Err(source.fault("a GDF file starts with `nodedef>`"));
    }
    builder.directed = Some(false);
    let (mut domain, mut roles) = (Domain::Nodes, Vec::new());
    // An id may be a hashtag, so a comment in a table needs a space after its sign.
    let lines = source.lines(&[]).skip_while(|line| heading(line).is_none());
    for line in lines.filter(|line| *line != "#" && !line.starts_with("# ")) {
        match heading(line) {
            Some((opened, header)) => (domain, roles) = (opened, read_header(builder, opened, header)?),
            None => read_row(builder, domain, &roles, line)?,
        }
    }
    Ok(())
}

/// A column is `name [TYPE] [default VALUE]`, and its name may have spaces.
fn read_header(builder: &mut GraphBuilder, domain: Domain, header: &str) -> Result<Vec<Role>> {
    let ids = if domain == Domain::Nodes { 1 } else { 2 };
    let mut roles = Vec::new();
    for (index, column) in split_header(header).into_iter().enumerate() {
        let (column, default) = match column.to_ascii_lowercase().find(" default ") {
            Some(start) => (column[..start].trim(), unquote(&column[start + " default ".len()..])),
            None => (column.trim(), ""),
        };
        let typed = column.rsplit_once(' ').and_then(|(name, kind)| {
            let kind = kind.split('(').next()?.to_ascii_lowercase();
            TYPES.contains(&kind.as_str()).then(|| (name, kind.replace("tiny", "").replace("big", "")))
        });
        let (name, kind) = typed.map_or((column, None), |(name, kind)| (name, xml::cell_type(Some(&kind))));
        let name = unquote(name);
        let mut add = |name: &str, default: &str| builder.attributes(domain).declare(name, kind, default);
        roles.push(match (name.to_ascii_lowercase().as_str(), domain) {
            _ if index < ids => Role::Id,
            ("node1" | "node2", Domain::Edges) => {
                return Err(builder.source.error(header, "node1 and node2 must be the first two columns"));
            }
            ("directed", Domain::Edges) => {
                builder.directed = Some(default.eq_ignore_ascii_case("true"));
                Role::Directed
            }
            ("color", _) => Role::Color(add("color", &color_text(default))),
            ("width", Domain::Nodes) if !header.to_ascii_lowercase().contains("size") => {
                Role::Field(add("size", default))
            }
            (lower @ ("label" | "x" | "y" | "z"), _) => Role::Field(add(lower, default)),
            _ => Role::Field(add(name, default)),
        });
    }
    if roles.len() < ids {
        return Err(builder.source.error(header, "edges need the columns node1 and node2"));
    }
    Ok(roles)
}

/// Splits at the commas that are in no quoted name or default.
fn split_header(header: &str) -> Vec<&str> {
    let (mut quote, mut previous) = (None, ' ');
    let is_between = |character: char| {
        if quote == Some(character) {
            quote = None;
        } else if quote.is_none() && matches!(character, '\'' | '"') && matches!(previous, ' ' | ',') {
            quote = Some(character);
        }
        previous = character;
        character == ',' && quote.is_none()
    };
    header.trim_end_matches(',').split(is_between).collect()
}

fn unquote(text: &str) -> &str {
    cells::unquote(text.trim()).unwrap_or(text.trim())
}

/// A colour is a name or `r,g,b`.
fn color_text(cell: &str) -> Cow<'_, str> {
    color::parse(&format!("rgb({cell})")).map_or(cell.into(), |color| color::to_hex(color).into())
}

fn read_row(builder: &mut GraphBuilder, domain: Domain, roles: &[Role], line: &str) -> Result<()> {
    let (source, offset) = (builder.source, builder.source.offset_of(line));
    let cells = split_row(line).ok_or_else(|| source.error(line, "a quote opens a cell and is not closed"))?;
    if cells.len() > roles.len() {
        return Err(source.error(line, format!("the row has {} cells, and its header {}", cells.len(), roles.len())));
    }
    let id = |index: usize| {
        cells.get(index).filter(|id| !id.is_empty()).ok_or_else(|| source.error(line, "the row lacks a node's name"))
    };
    let row = match domain {
        _ if cells.is_empty() => return Ok(()),
        Domain::Nodes => builder.declare(id(0)?, offset)?,
        Domain::Edges => builder.add_named_edge(id(0)?, id(1)?),
    };
    for (role, cell) in roles.iter().zip(&cells).filter(|(_, cell)| !cell.is_empty()) {
        match *role {
            Role::Id => {}
            Role::Directed => match cell.to_ascii_lowercase().as_str() {
                "true" | "1" => builder.direct_last(true),
                "false" | "0" => builder.direct_last(false),
                _ => return Err(source.error(line, format!("directed is {}, and not true or false", excerpt(cell)))),
            },
            Role::Color(field) => builder.attributes(domain).set(field, row, &color_text(cell), offset)?,
            Role::Field(field) => builder.attributes(domain).set(field, row, cell, offset)?,
        }
    }
    Ok(())
}

/// The cells without the empty ones at the end. Writers do not escape an apostrophe, so only a quote that ends a cell
/// closes it.
fn split_row(line: &str) -> Option<Vec<Cow<'_, str>>> {
    let (mut cells, mut rest) = (Vec::<Cow<str>>::new(), line);
    while !rest.is_empty() {
        let (cell, after) = match rest.chars().next().filter(|first| matches!(first, '\'' | '"')) {
            Some(quote) => {
                let (inner, mut doubled) = (&rest[1..], false);
                let (end, _) = inner.match_indices(quote).find(|&(end, _)| {
                    let after = &inner[end + 1..];
                    let is_second = std::mem::take(&mut doubled);
                    doubled = !is_second && after.starts_with(quote);
                    let ends_cell = matches!(after.trim_ascii_start().bytes().next(), None | Some(b','));
                    ends_cell && !is_second && !inner[..end].ends_with('\\')
                })?;
                let single = quote.to_string();
                let cell = inner[..end].replace(&single.repeat(2), &single).replace(&format!("\\{quote}"), &single);
                (cell.into(), inner[end + 1..].split_once(',').map_or("", |(_, after)| after))
            }
            None => {
                let (cell, after) = rest.split_once(',').unwrap_or((rest, ""));
                (cell.trim_ascii().into(), after)
            }
        };
        cells.push(cell);
        rest = after.trim_ascii_start();
    }
    while cells.last().is_some_and(|cell| cell.is_empty()) {
        cells.pop();
    }
    Some(cells)
}
