//! XGMML, as Cytoscape writes it. Groups are flattened.

use super::xml::{self, Element, Xml};
use crate::Result;
use crate::io::{Domain, GraphBuilder, Origin, flip_y};

struct Reader<'a, 'b> {
    builder: &'b mut GraphBuilder<'a>,
    xml: Xml<'a>,
}

pub(in crate::io) fn read(builder: &mut GraphBuilder) -> Result<()> {
    let source = builder.source;
    let (xml, root) = Xml::open(source, "graph")?;
    builder.directed = root.choice("directed", &xml::FLAGS, source)?;
    Reader { builder, xml }.graph(None)?;
    builder.node_attributes.label_by_name(builder.node_count())
}

impl Reader<'_, '_> {
    fn graph(&mut self, parent: Option<&str>) -> Result<()> {
        let source = self.builder.source;
        while let Some(element) = self.xml.child()? {
            match element.name.as_str() {
                // A reference to what another group or network of the file defines.
                _ if element.get("xlink:href").is_some() && element.get("id").is_none() => self.xml.skip()?,
                "node" => {
                    let named = element.get("id").or(element.get("label"));
                    let id = named.map_or_else(|| element.require("id", source), Ok)?;
                    let node = element.add_node(self.builder, id, parent)?;
                    self.content(&element, Domain::Nodes, node)?;
                }
                "edge" => {
                    let edge = element.add_edge(self.builder)?;
                    if let Some(directed) = element.choice("cy:directed", &xml::FLAGS, source)? {
                        self.builder.direct_last(directed);
                    }
                    self.content(&element, Domain::Edges, edge)?;
                }
                "att" | "graph" => self.graph(parent)?,
                "nodes" | "edges" | "vertices" | "vertex" => {
                    return Err(source.error_at(element.offset, format!("XGMML has no <{}>", element.name)));
                }
                _ => self.xml.skip()?,
            }
        }
        Ok(())
    }

    fn content(&mut self, owner: &Element, domain: Domain, row: u32) -> Result<()> {
        for name in ["label", "name", "weight"] {
            owner.put(self.builder.attributes(domain), name, row, owner.get(name))?;
        }
        while let Some(child) = self.xml.child()? {
            match child.name.as_str() {
                "att" => self.attribute(&child, owner, domain, row)?,
                "graphics" => self.graphics(&child, domain, row)?,
                _ => self.xml.skip()?,
            }
        }
        Ok(())
    }

    /// A list becomes one cell of text.
    fn attribute(&mut self, attribute: &Element, owner: &Element, domain: Domain, row: u32) -> Result<()> {
        let mut values: Vec<String> = attribute.get("value").map(String::from).into_iter().collect();
        while let Some(child) = self.xml.child()? {
            if child.name == "graph" {
                self.graph(owner.get("id"))?;
            } else {
                values.extend(child.get("value").map(String::from));
                self.xml.skip()?;
            }
        }
        let Some(name) = attribute.get("name").filter(|_| !values.is_empty()) else { return Ok(()) };
        let kind = xml::cell_type(attribute.get("type"));
        self.builder.attributes(domain).put(name, row, &values.join(", "), kind, attribute.offset)
    }

    fn graphics(&mut self, graphics: &Element, domain: Domain, row: u32) -> Result<()> {
        graphics.put(self.builder.attributes(domain), "color", row, graphics.get("fill"))?;
        if domain == Domain::Edges {
            graphics.put(self.builder.attributes(domain), "thickness", row, graphics.get("width"))?;
            return self.xml.skip();
        }
        graphics.put(self.builder.attributes(domain), "size", row, graphics.get("w"))?;
        self.position(graphics, row)?;
        while let Some(child) = self.xml.child()? {
            if child.name == "center" {
                self.position(&child, row)?;
            } else if child.get("name") == Some("NODE_LABEL") {
                child.put(
                    self.builder.attributes(domain),
                    "label",
                    row,
                    child.get("value").filter(|label| !label.is_empty()),
                )?;
            }
            self.xml.skip()?;
        }
        Ok(())
    }

    /// Cytoscape's `z` is only the order of drawing.
    fn position(&mut self, element: &Element, node: u32) -> Result<()> {
        let y = element.get("y").map(|y| flip_y(self.builder, y));
        element.put(&mut self.builder.node_attributes, "x", node, element.get("x"))?;
        element.put(&mut self.builder.node_attributes, "y", node, y.as_deref())
    }
}
