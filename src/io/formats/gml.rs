//! GML: nested lists of keys and values.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::graph::{CellType, Interner, parse_number, plain_integer};
use crate::io::draft::Draft;
use crate::io::export::{Columns, Export, cells, push, write_rows};
use crate::io::sheet::Domain;
use crate::io::source::{Source, excerpt};
use crate::{Column, Result};

/// GML ids are integers, so any other id travels under this key.
const TEXT_ID: &str = "original_id";
/// Keys in `graphics`, and the columns that they stand for.
const GRAPHICS: [(&str, &str); 6] =
    [("x", "x"), ("y", "y"), ("z", "z"), ("w", "size"), ("fill", "color"), ("width", "thickness")];
/// The entities of ISO 8859-1, from U+00A0.
const LATIN_ENTITIES: &str = "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr \
    deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute \
    Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute \
    Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring \
    aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide \
    oslash ugrave uacute ucirc uuml yacute thorn yuml";

struct Tokens<'a> {
    source: &'a Source<'a>,
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    /// A bracket, a word or a string with its quotes. Empty at the end.
    fn next(&mut self) -> Result<&'a str> {
        self.rest = self.rest.trim_ascii_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..].trim_ascii_start();
        }
        let length = match self.rest.as_bytes().first() {
            Some(b'[' | b']') => 1,
            Some(b'"') => {
                self.rest[1..].find('"').ok_or_else(|| self.source.error(self.rest, "a string is never closed"))? + 2
            }
            _ => self
                .rest
                .bytes()
                .position(|byte| byte.is_ascii_whitespace() || b"[]\"".contains(&byte))
                .unwrap_or(self.rest.len()),
        };
        let (token, rest) = self.rest.split_at(length);
        self.rest = rest;
        Ok(token)
    }

    /// The next key and its value, which is `[` for a list. `None` at the end of a list or, at depth 0, of the file.
    fn entry(&mut self, depth: usize) -> Result<Option<(&'a str, &'a str)>> {
        let key = self.next()?;
        self.source.check_depth(depth, self.source.offset_of(key))?;
        match key {
            _ if key == if depth == 0 { "" } else { "]" } => Ok(None),
            "" => Err(self.source.error(key, "the file ends inside a list; is it cut short?")),
            _ if !key.starts_with(|first: char| first.is_alphabetic() || first == '_') => {
                Err(self.source.error(key, format!("expected a key but found {}", excerpt(key))))
            }
            _ => match self.next()? {
                "" | "]" => Err(self.source.error(key, format!("the key {} has no value", excerpt(key)))),
                value => Ok(Some((key, value))),
            },
        }
    }

    /// Adds the values in the open list to `values`, with a nested key under the name `outer_inner`.
    fn flatten(&mut self, prefix: &str, depth: usize, values: &mut Vec<(Cow<'a, str>, &'a str)>) -> Result<()> {
        while let Some((key, value)) = self.entry(depth)? {
            self.source.spend(prefix.len())?;
            let name = match GRAPHICS.iter().find(|(known, _)| prefix == "graphics" && *known == key) {
                Some(&(_, column)) => column.into(),
                None if prefix.is_empty() => key.into(),
                None => Cow::from(format!("{prefix}_{key}")),
            };
            if value == "[" {
                self.flatten(&name, depth + 1, values)?;
            } else {
                values.push((name, value));
            }
        }
        Ok(())
    }

    /// Reads top-level entries until the graph's list opens, and says whether one did.
    fn find_graph(&mut self) -> Result<bool> {
        while let Some((key, value)) = self.entry(0)? {
            match value {
                "[" if key.eq_ignore_ascii_case("graph") => return Ok(true),
                "[" => self.flatten("", 1, &mut Vec::new())?,
                _ => {}
            }
        }
        Ok(false)
    }
}

pub(in crate::io) fn is_start(source: &Source) -> bool {
    let mut tokens = Tokens { source, rest: source.text() };
    let is_preamble = |&(key, value): &(&str, &str)| {
        value.starts_with('"') || ["creator", "version"].contains(&key.to_ascii_lowercase().as_str())
    };
    let first = std::iter::from_fn(|| tokens.entry(0).ok()?).take(20).find(|entry| !is_preamble(entry));
    first.is_some_and(|(key, value)| key.eq_ignore_ascii_case("graph") && value == "[")
}

pub(in crate::io) fn read(draft: &mut Draft) -> Result<()> {
    let source = draft.source;
    let mut tokens = Tokens { source, rest: source.text() };
    if !tokens.find_graph()? {
        return Err(source.fault("there is no `graph [`"));
    }
    draft.directed = Some(false);
    // The ids by which edges refer to the nodes, in the nodes' order. Edges may come first, so their ends wait.
    let (mut references, mut ends, mut values) = (Interner::default(), Vec::new(), Vec::new());
    while let Some((key, value)) = tokens.entry(1)? {
        values.clear();
        if value == "[" {
            tokens.flatten("", 2, &mut values)?;
        }
        let mut take = |name: &str| {
            values.iter().position(|(known, _)| known == name).map(|index| unquote(values.remove(index).1))
        };
        let missing = |name: &str| source.error(key, format!("the {key} has no {name}"));
        match key {
            "directed" => draft.directed = Some(is_set(&unquote(value))),
            "node" => {
                let id = take("id").ok_or_else(|| missing("id"))?;
                let node = draft.declare(&take(TEXT_ID).unwrap_or_else(|| id.clone()), source.offset_of(key))?;
                if references.intern(&id) != node {
                    return Err(source.error(key, format!("a second node has the id {}", excerpt(&id))));
                }
                store(draft, Domain::Nodes, node, &values)?;
            }
            "edge" => {
                ends.extend([
                    take("source").ok_or_else(|| missing("source"))?,
                    take("target").ok_or_else(|| missing("target"))?,
                ]);
                let edge = draft.add_edge([0, 0]);
                take("directed").inspect(|flag| draft.direct_last(is_set(flag)));
                store(draft, Domain::Edges, edge, &values)?;
            }
            _ => {}
        }
    }
    for (slot, id) in draft.edges.as_flattened_mut().iter_mut().zip(ends) {
        *slot = references.find(&id).unwrap_or_else(|| draft.names.intern(&id));
    }
    if tokens.find_graph()? {
        draft.note("the file has several graphs; only the first is read");
    }
    Ok(())
}

fn is_set(flag: &str) -> bool {
    !matches!(flag, "0" | "false")
}

/// A key that is repeated at once makes a list, which becomes one cell of text.
fn store(draft: &mut Draft, domain: Domain, row: u32, values: &[(Cow<str>, &str)]) -> Result<()> {
    for run in values.chunk_by(|first, second| first.0 == second.0) {
        let ((name, first), offset) = (&run[0], draft.source.offset_of(run[0].1));
        let kind = if run.len() > 1 || first.starts_with('"') { CellType::Text } else { CellType::Real };
        let cell = run.iter().map(|(_, value)| unquote(value)).collect::<Vec<_>>().join(", ");
        draft.sheet(domain).put(name, row, &cell, Some(kind), offset)?;
    }
    Ok(())
}

/// A value without its quotes and entities. An `&` that starts no entity is itself.
fn unquote(value: &str) -> Cow<'_, str> {
    let text = value.trim_matches('"');
    if !text.contains('&') {
        return text.into();
    }
    let mut parts = text.split('&');
    let mut decoded = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest))) {
            Some((character, rest)) => push!(&mut decoded, "{character}{rest}"),
            None => push!(&mut decoded, "&{part}"),
        }
    }
    decoded.into()
}

fn entity(name: &str) -> Option<char> {
    match name.strip_prefix('#') {
        Some(code) => char::from_u32(
            code.strip_prefix('x').map_or_else(|| code.parse(), |hex| u32::from_str_radix(hex, 16)).ok()?,
        ),
        None => match quick_xml::escape::resolve_xml_entity(name) {
            Some(text) => text.chars().next(),
            None => {
                LATIN_ENTITIES.split(' ').position(|known| known == name).map(|index| char::from(0xa0 + index as u8))
            }
        },
    }
}

fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    text.chars().for_each(|character| match character {
        ' '..='~' if !matches!(character, '"' | '&') => quoted.push(character),
        _ => push!(&mut quoted, "&#{};", u32::from(character)),
    });
    quoted + "\""
}

/// A number with an exponent needs a decimal point in GML.
fn number(text: &str) -> Cow<'_, str> {
    match text.find(['e', 'E']) {
        Some(exponent) if !text.contains('.') && parse_number(text).is_some() => {
            format!("{}.0{}", &text[..exponent], &text[exponent..]).into()
        }
        _ => text.into(),
    }
}

fn legal_key(name: &str) -> String {
    let key = name.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
    if key.starts_with(|first: char| first.is_ascii_alphabetic()) { key } else { format!("a{key}") }
}

fn take_graphics<'a>(export: &mut Export<'a>, domain: Domain) -> Columns<'a> {
    let fits = |key: &str, column: &Column| column.is_numeric() != (key == "fill");
    GRAPHICS
        .iter()
        .filter_map(|&(key, name)| Some((key.to_owned(), export.take(domain, name, |column| fits(key, column))?)))
        .collect()
}

/// Adds a row's cells and ends its list.
fn write_cells(text: &mut String, columns: &Columns, graphics: &Columns, row: usize) {
    let write = |text: &mut String, columns: &Columns, indent: &str| {
        for (index, cell) in cells(columns, row) {
            let (key, column) = &columns[index];
            push!(text, "{indent}{key} {}\n", if column.is_numeric() { number(&cell) } else { quote(&cell).into() });
        }
    };
    write(text, columns, "    ");
    if cells(graphics, row).next().is_some() {
        text.push_str("    graphics [\n");
        write(text, graphics, "      ");
        text.push_str("    ]\n");
    }
    text.push_str("  ]\n");
}

pub(in crate::io) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    let (graph, labels) = (export.graph, export.take(Domain::Nodes, "label", |_| true));
    let (node_graphics, edge_graphics) = (take_graphics(export, Domain::Nodes), take_graphics(export, Domain::Edges));
    export.reserve(Domain::Nodes, &["id", "label", "graphics", TEXT_ID], legal_key);
    export.reserve(Domain::Edges, &["source", "target", "graphics", "directed"], legal_key);
    let is_integer = |node: u32| plain_integer(graph.id(node).as_bytes()).is_some_and(|id| id <= i32::MAX as u64);
    let has_integer_ids = (0..graph.node_count() as u32).all(is_integer);
    let reference = |node: u32| if has_integer_ids { graph.id(node) } else { node.to_string().into() };

    writeln!(out, "graph [\n  directed {}", u8::from(graph.is_directed()))?;
    if graph.duplicate_edge_count() > 0 {
        writeln!(out, "  multigraph 1")?;
    }
    write_rows(out, graph.node_count(), |node, text| {
        let id = graph.id(node as u32);
        // networkx needs a label on every node.
        let label = labels.and_then(|labels| labels.text(node)).unwrap_or_else(|| id.clone());
        push!(text, "  node [\n    id {}\n    label {}\n", reference(node as u32), quote(&label));
        if !has_integer_ids {
            push!(text, "    {TEXT_ID} {}\n", quote(&id));
        }
        write_cells(text, &export.node_columns, &node_graphics, node);
    })?;
    write_rows(out, graph.edge_count(), |edge, text| {
        let [source, target] = graph.edges()[edge].map(reference);
        push!(text, "  edge [\n    source {source}\n    target {target}\n");
        graph.weight_text(edge).inspect(|weight| push!(text, "    weight {}\n", number(weight)));
        write_cells(text, &export.edge_columns, &edge_graphics, edge);
    })?;
    writeln!(out, "]")
}
