//! GraphML, with nested graphs flattened, Gephi's `r`, `g` and `b`, and yEd's geometry and labels.

use std::io::{self, Write};

use hashbrown::HashMap;

use super::xml::{self, Element, Escaped, Xml};
use super::{color, markup};
use crate::Result;
use crate::graph::CellType;
use crate::io::{Domain, Export, GraphBuilder, Origin, cells, excerpt, flip_y, push, write_rows};

struct Reader<'a, 'b> {
    builder: &'b mut GraphBuilder<'a>,
    xml: Xml<'a>,
    /// The field of each key, for nodes and for edges.
    keys: [HashMap<String, usize>; 2],
}

pub(in crate::io) fn read(builder: &mut GraphBuilder) -> Result<()> {
    let mut reader = Reader { xml: Xml::open(builder.source, "graphml")?.0, builder, keys: Default::default() };
    let mut has_graph = false;
    while let Some(element) = reader.xml.child()? {
        match element.name.as_str() {
            "key" => reader.key(&element)?,
            "graph" if !std::mem::replace(&mut has_graph, true) => reader.graph(&element, None)?,
            name => {
                if name == "graph" {
                    reader.builder.note_more_graphs();
                }
                reader.xml.skip()?;
            }
        }
    }
    // The keys under which Cytoscape and igraph write what they show.
    let shows_names = ["name", "v_name"].iter().any(|key| reader.keys[Domain::Nodes as usize].contains_key(*key));
    if shows_names {
        builder.node_attributes.label_by_name(builder.node_count())?;
    }
    if has_graph { merge_channels(builder) } else { Err(builder.source.fault("there is no <graph>")) }
}

impl Reader<'_, '_> {
    fn key(&mut self, key: &Element) -> Result<()> {
        let (id, default) = (key.require("id", self.builder.source)?, self.xml.default()?);
        for (domain, word) in [(Domain::Nodes, "node"), (Domain::Edges, "edge")] {
            if key.get("for").is_none_or(|stated| stated == word || stated == "all") {
                // networkx gives one name a key for each type that its values have.
                let field = self.builder.attributes(domain).index(key.get("attr.name").unwrap_or(id));
                self.builder.attributes(domain).field(field).declare(xml::cell_type(key.get("attr.type")), &default);
                self.keys[domain as usize].insert(id.to_owned(), field);
            }
        }
        Ok(())
    }

    fn graph(&mut self, graph: &Element, parent: Option<&str>) -> Result<()> {
        let source = self.builder.source;
        let stated = graph.choice("edgedefault", &[("directed", true), ("undirected", false)], source)?;
        self.builder.directed = self.builder.directed.or(stated);
        while let Some(element) = self.xml.child()? {
            match element.name.as_str() {
                "node" => {
                    let node = element.add_node(self.builder, element.require("id", source)?, parent)?;
                    self.content(&element, Domain::Nodes, node)?;
                }
                "edge" => {
                    let edge = element.add_edge(self.builder)?;
                    let own = element.choice("directed", &xml::FLAGS, source)?;
                    if let Some(directed) = own.or(stated).filter(|&directed| Some(directed) != self.builder.directed) {
                        self.builder.direct_last(directed);
                    }
                    self.content(&element, Domain::Edges, edge)?;
                }
                "hyperedge" => {
                    let reason = "hyperedges cannot be read; turn each into a node with an edge to every member";
                    return Err(source.error_at(element.offset, reason));
                }
                _ => self.xml.skip()?,
            }
        }
        Ok(())
    }

    fn content(&mut self, owner: &Element, domain: Domain, row: u32) -> Result<()> {
        let source = self.builder.source;
        owner.put(self.builder.attributes(domain), "label", row, owner.get("label"))?;
        while let Some(child) = self.xml.child()? {
            match child.name.as_str() {
                "graph" => self.graph(&child, owner.get("id"))?,
                "data" => {
                    let (key, mut text, mut seen) = (child.require("key", source)?, String::new(), Vec::new());
                    let mut is_plain = true;
                    while let Some(inner) = self.xml.next(Some(&mut text))? {
                        self.yed(&inner, domain, row, &mut seen)?;
                        is_plain = false;
                    }
                    if is_plain {
                        // Some tools use keys that they never declare.
                        let (known, attributes) =
                            (self.keys[domain as usize].get(key), self.builder.attributes(domain));
                        let field = known.copied().unwrap_or_else(|| attributes.index(key));
                        attributes.set(field, row, &text, child.offset)?;
                    } else if !text.trim().is_empty() {
                        let reason = format!("the data {} mixes text with tags; write < as &lt;", excerpt(key));
                        return Err(source.error_at(child.offset, reason));
                    }
                }
                _ => self.xml.skip()?,
            }
        }
        Ok(())
    }

    /// Takes the first geometry, fill and label from yEd's drawing of a node or an edge.
    fn yed(&mut self, element: &Element, domain: Domain, row: u32, seen: &mut Vec<&'static str>) -> Result<()> {
        let wanted = ["Geometry", "Fill", "NodeLabel", "EdgeLabel"]
            .into_iter()
            .find(|name| *name == element.name && !seen.contains(name));
        seen.extend(wanted);
        let number = |name: &str| element.get(name)?.parse::<f64>().ok();
        let middle =
            |corner: &str, extent: &str| Some((number(corner)? + number(extent).unwrap_or(0.0) / 2.0).to_string());
        let found = match wanted {
            None => {
                while let Some(child) = self.xml.child()? {
                    self.yed(&child, domain, row, seen)?;
                }
                return Ok(());
            }
            Some("Geometry") => vec![
                ("x", middle("x", "width")),
                ("y", middle("y", "height").map(|y| flip_y(self.builder, &y))),
                ("size", element.get("width").map(Into::into)),
            ],
            Some("Fill") => vec![("color", element.get("color").map(Into::into))],
            Some(_) => Vec::new(),
        };
        let label = self.xml.text()?.trim().to_owned();
        let label = Some(if label.starts_with("<html>") { markup::shown_text(&label) } else { label })
            .filter(|label| !label.is_empty());
        let mut cells = found.into_iter().chain([("label", label)]);
        cells.try_for_each(|(name, cell)| element.put(self.builder.attributes(domain), name, row, cell.as_deref()))
    }
}

/// Replaces Gephi's `r`, `g` and `b` by a `color`, unless they are something else or there is another colour.
fn merge_channels(builder: &mut GraphBuilder) -> Result<()> {
    let (nodes, attributes) = (builder.node_count(), &mut builder.node_attributes);
    let [Some(red), Some(green), Some(blue)] = ["r", "g", "b"].map(|name| attributes.find(name)) else { return Ok(()) };
    let [reds, greens, blues] = [red, green, blue].map(|field| attributes.get(field).dense(nodes));
    let merge = |((red, green), blue): ((&str, &str), &str)| match [red, green, blue] {
        ["", "", ""] => Some(None),
        _ => Some(Some([red.parse().ok()?, green.parse().ok()?, blue.parse().ok()?, u8::MAX])),
    };
    let Some(colors) = reds.zip(greens).zip(blues).map(merge).collect::<Option<Vec<Option<[u8; 4]>>>>() else {
        return Ok(());
    };
    if let Some(field) = attributes.find("color") {
        let opaque = |cell| color::parse(cell).map(|[red, green, blue, _]| [red, green, blue, u8::MAX]);
        if !attributes.get(field).dense(nodes).map(opaque).eq(colors) {
            return Ok(());
        }
    } else {
        for (node, color) in (0..).zip(colors) {
            let Some(color) = color else { continue };
            attributes.put("color", node, &color::to_hex(color), Some(CellType::Text), 0)?;
        }
    }
    for field in [red, green, blue] {
        attributes.take(field);
    }
    Ok(())
}

pub(in crate::io) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    xml::note_forbidden(export);
    let edge_ids = export.take_edge_ids();
    export.reserve_for_networkx(&[], &[], str::to_owned);
    if export.graph.index_of("").is_some() {
        export.note("a node's id is empty, which igraph cannot read");
    }
    let Export { graph, node_columns, edge_columns, .. } = &*export;
    let has_channels = node_columns.iter().any(|(name, _)| matches!(name.as_str(), "r" | "g" | "b"));
    let colors =
        node_columns.iter().find(|(name, column)| name == "color" && !has_channels && color::is_color_column(column));

    writeln!(out, "{}\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">", xml::DECLARATION)?;
    let mut key = |id: &str, domain: &str, name: &str, kind: &str| {
        writeln!(out, r#"  <key id="{id}" for="{domain}" attr.name="{}" attr.type="{kind}"/>"#, Escaped(name))
    };
    for (domain, columns) in [("node", node_columns), ("edge", edge_columns)] {
        for (index, (name, column)) in columns.iter().enumerate() {
            key(&format!("{}{index}", &domain[..1]), domain, name, xml::type_name(column.cell_type()))?;
        }
    }
    if colors.is_some() {
        ["r", "g", "b"].into_iter().try_for_each(|channel| key(channel, "node", channel, "int"))?;
    }
    if graph.weights().is_some() {
        key("weight", "edge", export.weight_name(), "double")?;
    }
    writeln!(out, r#"  <graph edgedefault="{}">"#, export.direction())?;
    write_rows(out, graph.node_count(), |node, text| {
        push!(text, r#"    <node id="{}">"#, Escaped(&graph.id(node as u32)));
        cells(node_columns, node)
            .for_each(|(index, cell)| push!(text, r#"<data key="n{index}">{}</data>"#, Escaped(&cell)));
        if let Some([red, green, blue, _]) = colors.and_then(|(_, colors)| color::at(colors, node)) {
            push!(text, r#"<data key="r">{red}</data><data key="g">{green}</data><data key="b">{blue}</data>"#);
        }
        text.push_str("</node>\n");
    })?;
    write_rows(out, graph.edge_count(), |edge, text| {
        let [source, target] = graph.edges()[edge].map(|node| graph.id(node));
        text.push_str("    <edge");
        edge_ids.and_then(|ids| ids.text(edge)).inspect(|id| push!(text, r#" id="{}""#, Escaped(id)));
        push!(text, r#" source="{}" target="{}">"#, Escaped(&source), Escaped(&target));
        graph.weight_text(edge).inspect(|weight| push!(text, r#"<data key="weight">{weight}</data>"#));
        cells(edge_columns, edge)
            .for_each(|(index, cell)| push!(text, r#"<data key="e{index}">{}</data>"#, Escaped(&cell)));
        text.push_str("</edge>\n");
    })?;
    writeln!(out, "  </graph>\n</graphml>")
}
