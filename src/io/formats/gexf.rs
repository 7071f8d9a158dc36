//! GEXF 1.1 to 1.3 with its viz module. Hierarchies are flattened, and a dynamic graph is read as all of its times.

use std::io::{self, Write};

use hashbrown::HashMap;

use super::color;
use super::xml::{self, Element, Escaped, Xml};
use crate::graph::CellType;
use crate::io::attributes::{Domain, unique_name};
use crate::io::{Columns, Export, GraphBuilder, Origin, cells, excerpt, push, write_rows};
use crate::{Column, Result};

/// Keeps labels and viz apart from declared attributes while reading. No XML text can hold it.
const OWN: char = '\0';
/// networkx fails on an edge attribute with this title. We write it under another, and this as its id.
const KEY: &str = "key";
const DIRECTIONS: [(&str, bool); 3] = [("directed", true), ("undirected", false), ("mutual", false)];

struct Reader<'a, 'b> {
    builder: &'b mut GraphBuilder<'a>,
    xml: Xml<'a>,
    /// The field of each attribute id, for nodes and for edges.
    attributes: [HashMap<String, usize>; 2],
}

pub(in crate::io) fn read(builder: &mut GraphBuilder) -> Result<()> {
    let mut reader = Reader { xml: Xml::open(builder.source, "gexf")?.0, builder, attributes: Default::default() };
    reader.children(None)?;
    [Domain::Nodes, Domain::Edges].into_iter().for_each(|domain| name_own_fields(builder, domain));
    if builder.directed.is_some() { Ok(()) } else { Err(builder.source.fault("there is no <graph>")) }
}

/// Gives what GEXF has its own place for the plain names, and numbers any declared attribute that had one of them.
fn name_own_fields(builder: &mut GraphBuilder, domain: Domain) {
    for name in ["label", "kind", "start", "end", "x", "y", "z", "size", "thickness", "shape", "color"] {
        let attributes = builder.attributes(domain);
        let Some(own) = attributes.find(&format!("{OWN}{name}")) else { continue };
        attributes.field(own).name = name.to_owned();
        if let Some(declared) =
            attributes.find(name).filter(|&found| found != own && attributes.get(found).name == name)
        {
            let new = unique_name(name, 2, |name| attributes.find(name).is_some());
            attributes.field(declared).name.clone_from(&new);
            builder.note(format!("the attribute {name:?} is read as {new:?}, since GEXF's own {name} is there too"));
        }
    }
}

impl Reader<'_, '_> {
    /// Reads the content of an element that holds the graph, its nodes or its edges.
    fn children(&mut self, parent: Option<&str>) -> Result<()> {
        let source = self.builder.source;
        while let Some(element) = self.xml.child()? {
            match element.name.as_str() {
                "graph" => {
                    self.builder.directed =
                        Some(element.choice("defaultedgetype", &DIRECTIONS, source)?.unwrap_or(false));
                    if element.get("mode") == Some("dynamic") {
                        self.builder.note(
                            "the graph is dynamic; all its nodes and edges are read, with each attribute's last value",
                        );
                    }
                    self.children(None)?;
                }
                "nodes" | "edges" => self.children(parent)?,
                "attributes" => {
                    self.declarations(if element.get("class") == Some("edge") { Domain::Edges } else { Domain::Nodes })?
                }
                "node" => {
                    let (id, parent) = (element.require("id", source)?, element.get("pid").or(parent));
                    let node = element.add_node(self.builder, id, parent)?;
                    self.content(&element, Domain::Nodes, node)?;
                }
                "edge" => {
                    let edge = element.add_edge(self.builder)?;
                    element
                        .choice("type", &DIRECTIONS, source)?
                        .inspect(|&directed| self.builder.direct_last(directed));
                    if let Some(weight) = element.get("weight") {
                        self.builder.weigh_last(weight.trim(), element.offset)?;
                    }
                    self.content(&element, Domain::Edges, edge)?;
                }
                _ => self.xml.skip()?,
            }
        }
        Ok(())
    }

    fn declarations(&mut self, domain: Domain) -> Result<()> {
        while let Some(attribute) = self.xml.child()? {
            let (id, default) = (attribute.require("id", self.builder.source)?, self.xml.default()?);
            let is_retitled =
                |title: &&str| id == KEY && title.strip_prefix("key_").is_some_and(|n| n.parse::<u32>().is_ok());
            let title = attribute.get("title").filter(|title| !is_retitled(title)).unwrap_or(id);
            let field = self.builder.attributes(domain).declare(title, xml::cell_type(attribute.get("type")), &default);
            self.attributes[domain as usize].insert(id.to_owned(), field);
        }
        Ok(())
    }

    fn content(&mut self, owner: &Element, domain: Domain, row: u32) -> Result<()> {
        let (source, text) = (self.builder.source, Some(CellType::Text));
        for (name, kind) in [("label", text), ("kind", text), ("start", None), ("end", None)] {
            if let Some(cell) = owner.get(name) {
                self.builder.attributes(domain).put(&format!("{OWN}{name}"), row, cell, kind, owner.offset)?;
            }
        }
        while let Some(child) = self.xml.child()? {
            let mut put = |name: &str, cell: Option<&str>, kind| {
                cell.map_or(Ok(()), |cell| {
                    self.builder.attributes(domain).put(&format!("{OWN}{name}"), row, cell, kind, child.offset)
                })
            };
            match child.name.as_str() {
                "position" => {
                    ["x", "y", "z"].into_iter().try_for_each(|axis| put(axis, child.get(axis), Some(CellType::Real)))?
                }
                name @ ("size" | "thickness") => put(name, child.get("value"), Some(CellType::Real))?,
                "shape" => put("shape", child.get("value"), text)?,
                "color" => {
                    let unreadable =
                        || source.error_at(child.offset, "a colour needs r, g and b from 0 to 255, or hex");
                    put("color", Some(&color::to_hex(color_of(&child).ok_or_else(unreadable)?)), text)?;
                }
                "attvalues" => {
                    self.values(domain, row)?;
                    continue;
                }
                "nodes" | "edges" => {
                    self.children(owner.get("id"))?;
                    continue;
                }
                _ => {}
            }
            self.xml.skip()?;
        }
        Ok(())
    }

    fn values(&mut self, domain: Domain, row: u32) -> Result<()> {
        let source = self.builder.source;
        while let Some(value) = self.xml.child()? {
            // GEXF 1.0 and older exports say `id` where later ones say `for`.
            let id = value.get("id").map_or_else(|| value.require("for", source), Ok)?;
            let field = match self.attributes[domain as usize].get(id) {
                Some(&field) => field,
                // Gephi leaves its dynamic weight undeclared.
                None if id == "weight" => self.builder.attributes(domain).index(id),
                None => return Err(source.error_at(value.offset, format!("no <attribute> has the id {}", excerpt(id)))),
            };
            self.builder.attributes(domain).set(field, row, value.require("value", source)?, value.offset)?;
            self.xml.skip()?;
        }
        Ok(())
    }
}

fn color_of(element: &Element) -> Option<[u8; 4]> {
    let number = |name: &str| element.get(name)?.trim().parse::<f64>().ok();
    let channel =
        |name: &str| number(name).filter(|value| (0.0..=255.0).contains(value)).map(|value| value.round() as u8);
    let [red, green, blue, alpha] = match element.get("hex") {
        Some(hex) => color::parse(hex)?,
        None => [channel("r")?, channel("g")?, channel("b")?, u8::MAX],
    };
    Some([red, green, blue, number("a").or(number("alpha")).map_or(alpha, |alpha| (alpha * 255.0).round() as u8)])
}

/// The columns that have places of their own in GEXF, for nodes or for edges.
struct Viz<'a> {
    label: Option<&'a Column>,
    color: Option<&'a Column>,
    extent: (&'static str, Option<&'a Column>),
    shape: Option<&'a Column>,
    position: Vec<&'a Column>,
}

impl<'a> Viz<'a> {
    fn take(export: &mut Export<'a>, domain: Domain) -> Self {
        let (extent, shapes) = match domain {
            Domain::Nodes => ("size", ["disc", "square", "triangle", "diamond"]),
            Domain::Edges => ("thickness", ["solid", "dotted", "dashed", "double"]),
        };
        let is_shape = |column: &Column| column.cells().all(|cell| cell.is_empty() || shapes.contains(&&*cell));
        Self {
            label: export
                .take(domain, "label", |_| true)
                .or(export.graph.column("Label").filter(|_| domain == Domain::Nodes)),
            color: export.take(domain, "color", color::is_color_column),
            extent: (extent, export.take(domain, extent, Column::is_numeric)),
            shape: export.take(domain, "shape", is_shape),
            position: if domain == Domain::Nodes { export.take_position() } else { Vec::new() },
        }
    }

    /// Ends the start tag of a node or an edge, and adds its content.
    fn write(&self, text: &mut String, columns: &Columns, ids: &[String], row: usize) {
        let cell = |column: Option<&'a Column>| column?.text(row);
        cell(self.label).inspect(|label| push!(text, r#" label="{}""#, Escaped(label)));
        text.push('>');
        if cells(columns, row).next().is_some() {
            text.push_str("<attvalues>");
            cells(columns, row).for_each(|(index, cell)| {
                push!(text, r#"<attvalue for="{}" value="{}"/>"#, ids[index], Escaped(&cell))
            });
            text.push_str("</attvalues>");
        }
        if let Some([red, green, blue, alpha]) = self.color.and_then(|colors| color::at(colors, row)) {
            let alpha = (f32::from(alpha) / 0.255).round() / 1000.0;
            push!(text, r#"<viz:color r="{red}" g="{green}" b="{blue}" a="{alpha}"/>"#);
        }
        if let [Some(x), Some(y), z] = [0, 1, 2].map(|axis| cell(self.position.get(axis).copied())) {
            push!(text, r#"<viz:position x="{x}" y="{y}" z="{}"/>"#, z.unwrap_or("0".into()));
        }
        cell(self.extent.1).inspect(|extent| push!(text, r#"<viz:{} value="{extent}"/>"#, self.extent.0));
        cell(self.shape).inspect(|shape| push!(text, r#"<viz:shape value="{shape}"/>"#));
    }
}

/// Writes version 1.2, which every reader knows.
pub(in crate::io) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    xml::note_forbidden(export);
    let (node_viz, edge_viz, edge_ids) =
        (Viz::take(export, Domain::Nodes), Viz::take(export, Domain::Edges), export.take_edge_ids());
    let key = export.edge_columns.iter().position(|(name, _)| name == KEY);
    export.reserve_for_networkx(&[], &[KEY], str::to_owned);
    // GEXF's own weight is a strength to every tool.
    let (graph, mut edge_columns) = (export.graph, export.edge_columns.clone());
    let lengths = graph.lengths().map(|_| {
        let cells = (0..graph.edge_count()).filter_map(|edge| graph.weight_text(edge));
        Column::from_file(cells.collect(), Some(CellType::Real))
    });
    edge_columns.extend(lengths.as_ref().map(|lengths| (export.weight_name().to_owned(), lengths)));
    let (node_columns, edge_columns) = (&export.node_columns, &edge_columns);
    let [node_attributes, edge_attributes] = [(node_columns, None), (edge_columns, key)].map(|(columns, key)| {
        let id = |index: usize| if Some(index) == key { KEY.to_owned() } else { index.to_string() };
        (0..columns.len()).map(id).collect::<Vec<_>>()
    });

    let namespace = "http://www.gexf.net/1.2draft";
    writeln!(out, "{}\n<gexf xmlns=\"{namespace}\" xmlns:viz=\"{namespace}/viz\" version=\"1.2\">", xml::DECLARATION)?;
    writeln!(out, r#"  <graph mode="static" defaultedgetype="{}">"#, export.direction())?;
    let classes = [("node", node_columns, &node_attributes), ("edge", edge_columns, &edge_attributes)];
    for (class, columns, ids) in classes.into_iter().filter(|(_, columns, _)| !columns.is_empty()) {
        writeln!(out, r#"    <attributes class="{class}" mode="static">"#)?;
        for (id, (name, column)) in ids.iter().zip(columns) {
            let (name, kind) = (Escaped(name), xml::type_name(column.cell_type()));
            writeln!(out, r#"      <attribute id="{id}" title="{name}" type="{kind}"/>"#)?;
        }
        writeln!(out, "    </attributes>")?;
    }
    writeln!(out, "    <nodes>")?;
    write_rows(out, graph.node_count(), |node, text| {
        push!(text, r#"      <node id="{}""#, Escaped(&graph.id(node as u32)));
        node_viz.write(text, node_columns, &node_attributes, node);
        text.push_str("</node>\n");
    })?;
    writeln!(out, "    </nodes>\n    <edges>")?;
    write_rows(out, graph.edge_count(), |edge, text| {
        let [source, target] = graph.edges()[edge].map(|node| graph.id(node));
        let id = edge_ids.and_then(|ids| ids.text(edge)).unwrap_or_else(|| edge.to_string().into());
        push!(text, r#"      <edge id="{}" source="{}" target="{}""#, Escaped(&id), Escaped(&source), Escaped(&target));
        graph.strengths().and_then(|_| graph.weight_text(edge)).inspect(|weight| push!(text, r#" weight="{weight}""#));
        edge_viz.write(text, edge_columns, &edge_attributes, edge);
        text.push_str("</edge>\n");
    })?;
    writeln!(out, "    </edges>\n  </graph>\n</gexf>")
}
