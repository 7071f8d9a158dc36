//! Node-link JSON, as d3, networkx, graphology, Cytoscape, vis.js, VOSviewer and the JSON Graph Format have it.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::graph::{CellType, plain_integer, spell};
use crate::io::{Columns, Domain, Export, GraphBuilder, Origin, Source, cells, excerpt, flip_y, push, write_rows};
use crate::{Column, Result};

/// The members of an object, in order. Values stay as written, so a number keeps every digit.
struct Object<'a>(Vec<(String, &'a str)>);

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Object(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some((name, value)) = members.next_entry::<String, &RawValue>()? {
            self.0.push((name, value.get()));
        }
        Ok(self)
    }
}

impl<'a> Object<'a> {
    /// An object, with the members of the objects in which tools wrap attributes brought up beside its own.
    fn flat(source: &Source, text: &'a str) -> Result<Self> {
        let mut members = Vec::new();
        for (name, value) in parse::<Self>(source, text)?.0 {
            if value.starts_with('{') && ["attributes", "data", "position", "metadata"].contains(&name.as_str()) {
                members.extend(parse::<Self>(source, value)?.0);
            } else if value.starts_with('{') && ["weights", "scores"].contains(&name.as_str()) {
                let inner = parse::<Self>(source, value)?.0;
                members.extend(inner.into_iter().map(|(key, value)| (format!("{name}_{key}"), value)));
            } else {
                members.push((name, value));
            }
        }
        Ok(Self(members))
    }

    /// Removes the member with the first of these names that there is.
    fn take(&mut self, names: &[&str]) -> Option<&'a str> {
        let index =
            names.iter().find_map(|name| self.0.iter().position(|(known, _)| known.eq_ignore_ascii_case(name)))?;
        Some(self.0.remove(index).1)
    }

    fn get(&self, name: &str) -> Option<&'a str> {
        self.0.iter().find(|(known, _)| known == name).map(|&(_, value)| value)
    }

    /// The members of the object that is the member of this name, if there is one.
    fn inner(&self, source: &Source, name: &str) -> Result<Option<Self>> {
        self.get(name).filter(|value| value.starts_with('{')).map(|value| parse(source, value)).transpose()
    }

    fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    fn store(self, builder: &mut GraphBuilder, domain: Domain, row: u32) -> Result<()> {
        let source = builder.source;
        for (name, value) in self.0.into_iter().filter(|&(_, value)| value != "null") {
            let kind = match value.as_bytes()[0] {
                b't' | b'f' => CellType::Boolean,
                b'"' | b'[' | b'{' => CellType::Text,
                _ => CellType::Real,
            };
            let (cell, offset) = (text_of(source, value)?, source.offset_of(value));
            builder.attributes(domain).put(&name, row, &cell, Some(kind), offset)?;
        }
        Ok(())
    }
}

/// `text` is a slice of the source.
fn parse<'a, T: Deserialize<'a>>(source: &Source, text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let line = source.line_at(source.offset_of(text)) + error.line().saturating_sub(1) as u64;
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        let column = error.column();
        let rest =
            text.lines().nth(error.line().saturating_sub(1)).and_then(|line| line.get(column.saturating_sub(1)..));
        let reason = match rest.unwrap_or_default() {
            _ if error.is_data() => format!("the JSON is not a node-link graph: {cause}"),
            rest if rest.starts_with("NaN") || rest.starts_with("Infinity") => {
                "the JSON has NaN or Infinity, which JSON does not allow; write null for it".to_owned()
            }
            rest if rest.starts_with(['/', '`']) => "the JSON has a comment or a Markdown fence; remove it".to_owned(),
            _ => format!("the JSON is malformed: {cause}"),
        };
        crate::Error::parse(source.path, Some(line), format!("{reason}, at column {column}"))
    })
}

fn items<'a>(source: &Source, array: &'a str) -> Result<Vec<&'a str>> {
    Ok(parse::<Vec<&RawValue>>(source, array)?.into_iter().map(RawValue::get).collect())
}

/// A string's text, or any other value as written but on one line.
fn text_of<'a>(source: &Source, value: &'a str) -> Result<Cow<'a, str>> {
    Ok(match value.strip_prefix('"') {
        Some(_) if value.contains('\\') => parse::<String>(source, value)?.into(),
        Some(rest) => rest[..rest.len() - 1].into(),
        None if value.contains('\n') => value.lines().map(str::trim).collect::<String>().into(),
        None => value.into(),
    })
}

pub(in crate::io) fn read(builder: &mut GraphBuilder) -> Result<()> {
    let (source, text) = (builder.source, builder.source.text().trim_ascii());
    if text.starts_with('[') {
        return read_elements(builder, text);
    }
    let mut top: Object = parse(source, text)?;
    let mut is_cytoscape = false;
    while !["nodes", "links", "edges"].iter().any(|name| top.has(name)) {
        is_cytoscape = top.has("elements");
        let inner = match (top.take(&["elements", "graph", "network"]), top.take(&["graphs"])) {
            (Some(elements), _) if is_cytoscape && elements.starts_with('[') => {
                builder.directed = top.get("directed").and_then(|flag| flag.parse().ok());
                return read_elements(builder, elements);
            }
            (Some(inner), _) => inner,
            (None, Some(graphs)) => first_graph(builder, graphs)?,
            (None, None) => break,
        };
        source.spend(8 * inner.len())?;
        top.0.extend(parse::<Object>(source, inner)?.0);
    }
    if let Some(nodes) = top.get("items").filter(|_| !top.has("nodes")) {
        return read_vosviewer(builder, nodes, top.get("links"));
    }
    let options = top.take(&["options"]).and_then(|options| parse::<Object>(source, options).ok()?.take(&["type"]));
    builder.directed = match (top.take(&["directed"]), options) {
        (Some("true"), _) | (_, Some(r#""directed""# | r#""mixed""#)) => Some(true),
        (Some("false"), _) | (_, Some(r#""undirected""#)) => Some(false),
        _ => None,
    };
    let edges = top.take(&["links", "edges"]);
    if edges.is_none() && !is_cytoscape {
        return Err(source.fault("the JSON has neither \"links\" nor \"edges\""));
    }
    let names = match top.take(&["nodes"]) {
        Some(nodes) if nodes.starts_with('{') => read_node_map(builder, nodes).map(|()| Vec::new())?,
        Some(nodes) => read_nodes(builder, items(source, nodes)?)?,
        None => Vec::new(),
    };
    read_edges(builder, items(source, edges.unwrap_or("[]"))?, &names)
}

fn first_graph<'a>(builder: &mut GraphBuilder, graphs: &'a str) -> Result<&'a str> {
    let graphs = items(builder.source, graphs)?;
    if graphs.len() > 1 {
        builder.note_more_graphs();
    }
    graphs.first().copied().ok_or_else(|| builder.source.fault("the list of graphs is empty"))
}

/// An array of edges, among which Cytoscape also has the nodes.
fn read_elements(builder: &mut GraphBuilder, array: &str) -> Result<()> {
    let (source, mut nodes, mut edges) = (builder.source, Vec::new(), Vec::new());
    for text in items(source, array)? {
        let mut is_node = false;
        if text.starts_with('{') && text.contains(r#""data""#) {
            let element: Object = parse(source, text)?;
            let has_end =
                |object: &Object| ["source", "target", "from", "to"].iter().filter(|end| object.has(end)).count() > 1;
            is_node = match element.get("group") {
                Some(group @ (r#""nodes""# | r#""edges""#)) => group == r#""nodes""#,
                _ => {
                    element.inner(source, "data")?.is_some_and(|data| data.has("id") && !has_end(&data))
                        && !has_end(&element)
                }
            };
        }
        if is_node { &mut nodes } else { &mut edges }.push(text);
    }
    let names = read_nodes(builder, nodes)?;
    read_edges(builder, edges, &names)
}

/// VOSviewer's links have no direction, and their weight is `strength`.
fn read_vosviewer(builder: &mut GraphBuilder, nodes: &str, links: Option<&str>) -> Result<()> {
    let source = builder.source;
    let nodes = items(source, nodes)?;
    if links.is_none() && !nodes.first().is_some_and(|node| node.contains(r#""label""#)) {
        return Err(source.fault("the JSON has neither \"links\" nor \"edges\""));
    }
    read_nodes(builder, nodes)?;
    builder.directed = Some(false);
    read_edges(builder, items(source, links.unwrap_or("[]"))?, &[])?;
    builder.weight_field = builder.edge_attributes.find("strength").filter(|_| builder.options.weight.is_none());
    Ok(())
}

fn read_node_map(builder: &mut GraphBuilder, nodes: &str) -> Result<()> {
    let source = builder.source;
    parse::<Object>(source, nodes)?.0.into_iter().try_for_each(|(id, node)| {
        let row = builder.declare(&id, source.offset_of(node))?;
        Object::flat(source, node)?.store(builder, Domain::Nodes, row)
    })
}

/// Returns the `name` of each node that has no id, by which links may refer to it.
fn read_nodes<'a>(builder: &mut GraphBuilder, nodes: Vec<&'a str>) -> Result<Vec<(Cow<'a, str>, u32)>> {
    let (source, mut names, mut shows_names) = (builder.source, Vec::new(), false);
    for (index, node) in (0u32..).zip(nodes) {
        let mut members =
            if node.starts_with('{') { Object::flat(source, node)? } else { Object(vec![("id".into(), node)]) };
        let id = members.take(&["id", "key"]).map(|id| text_of(source, id)).transpose()?;
        if let Some(name) = members.get("name").filter(|_| id.is_none()) {
            names.push((text_of(source, name)?, index));
        }
        let row = builder.declare(&id.unwrap_or_else(|| index.to_string().into()), source.offset_of(node))?;
        members.store(builder, Domain::Nodes, row)?;
        // Cytoscape wraps a node's attributes in `data`. It shows the name, and its y grows downwards.
        let element = (node.starts_with('{') && node.contains(r#""data""#)).then(|| parse::<Object>(source, node));
        if let Some(element) =
            element.transpose()?.filter(|it| it.get("data").is_some_and(|data| data.starts_with('{')))
        {
            shows_names = true;
            let position = element.inner(source, "position")?;
            for (axis, value) in
                position.into_iter().flat_map(|position| position.0).filter(|(_, value)| *value != "null")
            {
                let cell = text_of(source, value)?;
                let cell = if axis == "y" { flip_y(builder, &cell).into() } else { cell };
                builder.node_attributes.put(&axis, row, &cell, None, source.offset_of(value))?;
            }
        }
    }
    if shows_names || !names.is_empty() {
        builder.node_attributes.label_by_name(builder.node_count())?;
    }
    names.sort();
    Ok(names)
}

fn read_edges(builder: &mut GraphBuilder, edges: Vec<&str>, names: &[(Cow<str>, u32)]) -> Result<()> {
    let (source, declared, mut ends) = (builder.source, builder.node_count(), Vec::new());
    for text in edges {
        let mut members = match text.starts_with('[') {
            true => {
                Object(["source", "target", "weight"].map(String::from).into_iter().zip(items(source, text)?).collect())
            }
            false => Object::flat(source, text)?,
        };
        for role in [["source", "from", "source_id"], ["target", "to", "target_id"]] {
            let missing = || source.error(text, format!("the edge {} has no {}", excerpt(text), role[0]));
            let end = members.take(&role).filter(|&end| end != "null").ok_or_else(missing)?;
            // A d3 simulation replaces each end by the node itself.
            ends.push(if end.starts_with('{') {
                parse::<Object>(source, end)?.take(&["id", "index"]).ok_or_else(missing)?
            } else {
                end
            });
        }
        let edge = builder.add_edge([0, 0]);
        let is_direction = |(name, value): &(String, &str)| {
            matches!(name.as_str(), "directed" | "undirected") && matches!(*value, "true" | "false")
        };
        if let Some(flag) = members.0.iter().position(is_direction) {
            let (name, value) = members.0.remove(flag);
            builder.direct_last((name == "directed") == (value == "true"));
        }
        members.store(builder, Domain::Edges, edge)?;
    }
    // Older d3 files refer to nodes by their place in the array, even if the nodes have ids.
    let index_of = |end: &str| plain_integer(end.as_bytes()).filter(|&index| index < declared as u64);
    let by_index =
        ends.iter().all(|end| index_of(end).is_some()) && ends.iter().any(|end| builder.names.find(end).is_none());
    if by_index {
        builder.note("the edges do not use the nodes' ids, so their ends are taken as places in the array of nodes");
    }
    for (slot, end) in builder.edges.as_flattened_mut().iter_mut().zip(ends) {
        let id = text_of(source, end)?;
        let named = names.binary_search_by(|(name, _)| name.cmp(&id)).ok().filter(|_| end.starts_with('"'));
        *slot = match (index_of(end).filter(|_| by_index), named) {
            (Some(index), _) => index as u32,
            (None, Some(found)) => names[found].1,
            (None, None) => builder.names.intern(&id),
        };
    }
    Ok(())
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Writes networkx's form. Ids are strings, since JavaScript would round a long number.
pub(in crate::io) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    export.reserve_for_networkx(&["id"], &["source", "target", "directed", "undirected"], str::to_owned);
    let (graph, weight_name) = (export.graph, export.weight_name());
    let end_node = row_writer(&export.node_columns, graph.node_count());
    let end_edge = row_writer(&export.edge_columns, graph.edge_count());
    let multigraph = graph.duplicate_edge_count() > 0;
    writeln!(out, r#"{{"directed": {}, "multigraph": {multigraph}, "graph": {{}}, "nodes": ["#, graph.is_directed())?;
    write_rows(out, graph.node_count(), |node, text| {
        push!(text, r#"  {{"id": {}"#, quoted(&graph.id(node as u32)));
        end_node(text, node);
    })?;
    writeln!(out, r#"], "edges": ["#)?;
    write_rows(out, graph.edge_count(), |edge, text| {
        let [source, target] = graph.edges()[edge].map(|node| quoted(&graph.id(node)));
        push!(text, r#"  {{"source": {source}, "target": {target}"#);
        graph.weight_text(edge).inspect(|weight| push!(text, r#", "{weight_name}": {weight}"#));
        end_edge(text, edge);
    })?;
    writeln!(out, "]}}")
}

/// What adds a row's cells and ends its object.
fn row_writer(columns: &Columns, rows: usize) -> impl Fn(&mut String, usize) {
    let names_and_types: Vec<_> = columns.iter().map(|(name, column)| (quoted(name), column.cell_type())).collect();
    move |text, row| {
        for (index, cell) in cells(columns, row) {
            match &names_and_types[index] {
                (name, CellType::Text) => push!(text, ", {name}: {}", quoted(&cell)),
                (name, CellType::Boolean) => push!(text, ", {name}: {cell}"),
                (name, _) => push!(text, ", {name}: {}", json_number(columns[index].1, row, cell)),
            }
        }
        text.push_str(if row + 1 < rows { "},\n" } else { "}\n" });
    }
}

/// The cell as it is spelled, unless that is a form such as `.5` that JSON lacks.
fn json_number<'a>(column: &Column, row: usize, cell: Cow<'a, str>) -> Cow<'a, str> {
    match column.number(row) {
        Some(number) if cell.parse::<serde_json::Number>().is_err() => spell(number, false).into(),
        _ => cell,
    }
}
