//! GML: nested lists of keys and values.

use std::borrow::Cow;
use std::io::{self, Write};

use super::markup;
use crate::graph::{CellType, Interner, plain_integer};
use crate::io::{Columns, Domain, Export, GraphBuilder, Origin, Source, cells, excerpt, flip_y, push, write_rows};
use crate::{Column, Result};

/// GML ids are integers, so any other id travels under this key.
const TEXT_ID: &str = "original_id";
/// networkx needs a label of its own on every node, so a repeated or a missing one travels under this key.
const TRUE_LABEL: &str = "springfield_label";
/// How `Creator` starts for the programs in which y grows downwards.
const DOWNWARD: [&str; 4] = ["yfiles", "yed", "cytoscape", "ogdf"];
/// Keys in `graphics`, and the columns that they stand for.
const GRAPHICS: [(&str, &str); 6] =
    [("x", "x"), ("y", "y"), ("z", "z"), ("w", "size"), ("fill", "color"), ("width", "thickness")];

struct Tokens<'a> {
    source: &'a Source<'a>,
    rest: &'a str,
    /// The program that wrote the file, in lower case, once it has been passed.
    creator: String,
}

impl<'a> Tokens<'a> {
    fn new(source: &'a Source<'a>) -> Self {
        Self { source, rest: source.text(), creator: String::new() }
    }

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
                _ if key.eq_ignore_ascii_case("creator") => self.creator = unquote(value).to_ascii_lowercase(),
                _ => {}
            }
        }
        Ok(false)
    }
}

pub(in crate::io) fn is_start(source: &Source) -> bool {
    let mut tokens = Tokens::new(source);
    let is_preamble = |&(key, value): &(&str, &str)| {
        value.starts_with('"') || ["creator", "version"].contains(&key.to_ascii_lowercase().as_str())
    };
    let first = std::iter::from_fn(|| tokens.entry(0).ok()?).take(20).find(|entry| !is_preamble(entry));
    first.is_some_and(|(key, value)| key.eq_ignore_ascii_case("graph") && value == "[")
}

pub(in crate::io) fn read(builder: &mut GraphBuilder) -> Result<()> {
    let source = builder.source;
    let mut tokens = Tokens::new(source);
    if !tokens.find_graph()? {
        return Err(source.fault("there is no `graph [`"));
    }
    builder.directed = Some(false);
    let is_downward = tokens.creator == "y" || DOWNWARD.iter().any(|name| tokens.creator.starts_with(name));
    // The ids by which edges refer to the nodes, in the nodes' order. Edges may come first, so their ends wait.
    let (mut references, mut ends, mut values) = (Interner::default(), Vec::new(), Vec::new());
    while let Some((key, value)) = tokens.entry(1)? {
        values.clear();
        if value == "[" {
            tokens.flatten("", 2, &mut values)?;
        }
        let mut take =
            |name: &str| values.iter().position(|(known, _)| known == name).map(|index| values.remove(index).1);
        let missing = |name: &str| source.error(key, format!("the {key} has no {name}"));
        match key {
            "directed" => builder.directed = Some(is_set(&unquote(value))),
            "node" => {
                let id = take("id").ok_or_else(|| missing("id"))?;
                let node = builder.declare(&unquote(take(TEXT_ID).unwrap_or(id)), source.offset_of(key))?;
                if references.intern(&reference(id)) != node {
                    return Err(source.error(key, format!("a second node has the id {}", excerpt(&unquote(id)))));
                }
                let (label, y) = (take(TRUE_LABEL), is_downward.then(|| take("y")).flatten());
                // yEd shows the text of a label's graphics.
                let shown = values.iter().find(|(name, _)| is_downward && name == "LabelGraphics_text").map(|it| it.1);
                store(builder, Domain::Nodes, node, &values)?;
                let offset = source.offset_of(key);
                if let Some(label) = label.or(shown).map(unquote) {
                    let is_html = is_downward && label.starts_with("<html>");
                    let label = if is_html { markup::shown_text(&label).into() } else { label };
                    builder.node_attributes.put("label", node, &label, Some(CellType::Text), offset)?;
                }
                if let Some(y) = y.map(|y| flip_y(builder, &unquote(y))) {
                    builder.node_attributes.put("y", node, &y, Some(CellType::Real), offset)?;
                }
            }
            "edge" => {
                ends.extend([
                    take("source").ok_or_else(|| missing("source"))?,
                    take("target").ok_or_else(|| missing("target"))?,
                ]);
                let edge = builder.add_edge([0, 0]);
                take("directed").inspect(|flag| builder.direct_last(is_set(&unquote(flag))));
                store(builder, Domain::Edges, edge, &values)?;
            }
            _ => {}
        }
    }
    for (slot, id) in builder.edges.as_flattened_mut().iter_mut().zip(ends) {
        let known = references.find(&reference(id)).or_else(|| references.find(&unquote(id)));
        *slot = known.unwrap_or_else(|| builder.names.intern(&reference(id)));
    }
    if tokens.creator.starts_with("igraph") {
        builder.node_attributes.label_by_name(builder.node_count())?;
    }
    if tokens.find_graph()? {
        builder.note_more_graphs();
    }
    Ok(())
}

/// What an id stands for: `01`, `+1` and `1.0` are all the number 1.
fn reference(value: &str) -> Cow<'_, str> {
    let whole = value.split_once('.').filter(|(_, zeros)| zeros.bytes().all(|digit| digit == b'0'));
    match whole.map_or(value, |(whole, _)| whole).parse::<i128>() {
        Ok(number) if plain_integer(value.as_bytes()).is_none() => number.to_string().into(),
        _ => unquote(value),
    }
}

fn is_set(flag: &str) -> bool {
    !matches!(flag, "0" | "false")
}

/// A key that is repeated at once makes a list, which becomes one cell of text.
fn store(builder: &mut GraphBuilder, domain: Domain, row: u32, values: &[(Cow<str>, &str)]) -> Result<()> {
    for run in values.chunk_by(|first, second| first.0 == second.0) {
        let ((name, first), offset) = (&run[0], builder.source.offset_of(run[0].1));
        let kind = if run.len() > 1 || first.starts_with('"') { CellType::Text } else { CellType::Real };
        let cell = run.iter().map(|(_, value)| unquote(value)).collect::<Vec<_>>().join(", ");
        builder.attributes(domain).put(name, row, &cell, Some(kind), offset)?;
    }
    Ok(())
}

fn unquote(value: &str) -> Cow<'_, str> {
    markup::decode_entities(value.trim_matches('"'))
}

fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    text.chars().for_each(|character| match character {
        '"' => quoted.push_str("&quot;"),
        '&' => quoted.push_str("&amp;"),
        ' '..='~' => quoted.push(character),
        _ => push!(&mut quoted, "&#{};", u32::from(character)),
    });
    quoted + "\""
}

/// networkx needs a decimal point before an exponent, and igraph a digit on each side of a point.
fn number(text: &str) -> Cow<'_, str> {
    let Some(first) = text.find(['.', 'e', 'E']) else { return text.into() };
    let (whole, rest) = text.split_at(first);
    let rest = rest.trim_start_matches('.');
    let [before, after] = [whole.chars().next_back(), rest.chars().next()]
        .map(|beside| if beside.is_some_and(|digit| digit.is_ascii_digit()) { "" } else { "0" });
    format!("{whole}{before}.{after}{rest}").into()
}

/// A label for each node that no other has: its own or its id, and after the first use with its id added.
fn distinct_labels(export: &mut Export, labels: Option<&Column>) -> Interner {
    let graph = export.graph;
    let wanted = |node: u32| labels.and_then(|labels| labels.text(node as usize)).unwrap_or_else(|| graph.id(node));
    let all: Interner = (0..graph.node_count() as u32).map(wanted).collect();
    let (mut distinct, mut changed) = (Interner::default(), None);
    for node in 0..graph.node_count() as u32 {
        let mut label = wanted(node);
        // networkx reads these as a list and a tuple.
        if distinct.find(&label).is_some() || label == "[]" || label == "()" {
            while all.find(&label).or_else(|| distinct.find(&label)).is_some() {
                label = format!("{label} ({})", graph.id(node)).into();
            }
            changed.get_or_insert_with(|| excerpt(&label));
        }
        distinct.intern(&label);
    }
    if let Some(label) = changed {
        export.note(format!("networkx needs distinct labels in GML, so other tools will see labels such as {label}"));
    }
    distinct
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
    let reserved = ["id", "label", "graphics", TEXT_ID, TRUE_LABEL];
    export.reserve_for_networkx(&reserved, &["source", "target", "graphics", "directed"], legal_key);
    let (distinct, weight_name) = (distinct_labels(export, labels), export.weight_name());
    let is_integer = |node: u32| plain_integer(graph.id(node).as_bytes()).is_some_and(|id| id <= i32::MAX as u64);
    let has_integer_ids = (0..graph.node_count() as u32).all(is_integer);
    let reference = |node: u32| if has_integer_ids { graph.id(node) } else { node.to_string().into() };

    writeln!(out, "graph [\n  directed {}", u8::from(graph.is_directed()))?;
    if graph.duplicate_edge_count() > 0 {
        writeln!(out, "  multigraph 1")?;
    }
    write_rows(out, graph.node_count(), |node, text| {
        let id = graph.id(node as u32);
        let label = distinct.get(node as u32);
        push!(text, "  node [\n    id {}\n    label {}\n", reference(node as u32), quote(label));
        if let Some(own) = labels.map(|labels| labels.text(node).unwrap_or_default()).filter(|own| own != label) {
            push!(text, "    {TRUE_LABEL} {}\n", quote(&own));
        }
        if !has_integer_ids {
            push!(text, "    {TEXT_ID} {}\n", quote(&id));
        }
        write_cells(text, &export.node_columns, &node_graphics, node);
    })?;
    write_rows(out, graph.edge_count(), |edge, text| {
        let [source, target] = graph.edges()[edge].map(reference);
        push!(text, "  edge [\n    source {source}\n    target {target}\n");
        graph.weight_text(edge).inspect(|weight| push!(text, "    {weight_name} {}\n", number(weight)));
        write_cells(text, &export.edge_columns, &edge_graphics, edge);
    })?;
    writeln!(out, "]")
}
