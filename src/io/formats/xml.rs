//! What the XML formats share: walking elements, and escaping text.

use std::borrow::Cow;
use std::fmt;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::graph::CellType;
use crate::io::attributes::AttributeBuilder;
use crate::io::{Export, GraphBuilder, Origin, Source, excerpt};
use crate::{Error, Result};

pub(super) const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
pub(super) const FLAGS: [(&str, bool); 4] = [("true", true), ("false", false), ("1", true), ("0", false)];
/// Starts the reference to a stand-in. The zeros tell it from the same character in the user's text.
const STAND_IN: &str = "&#x0000";

/// The name of the root element if the text is XML, which a table of `<iri>` cells is not.
pub(in crate::io) fn root_name(text: &str) -> Option<&str> {
    let mut reader = Reader::from_str(text.starts_with('<').then_some(text)?);
    let name = loop {
        match reader.read_event().ok()? {
            Event::Start(start) | Event::Empty(start) => {
                break start.local_name().as_ref().to_owned();
            }
            Event::Eof => return None,
            _ => {}
        }
    };
    let known = ["graphml", "gexf", "html", "HTML"].into_iter().find(|known| *known == name);
    let is_closed = text.trim_ascii_end().rsplit_once("</").is_some_and(|(_, end)| end.starts_with(&name));
    let is_xml =
        is_closed || ["<?xml", "<!DOCTYPE"].iter().any(|start| text.starts_with(start)) || text.contains("<node ");
    known.or_else(|| is_xml.then(|| text.find(&name).map(|start| &text[start..start + name.len()]))?)
}

/// A start tag. Names are taken without their prefix, since real files misspell and omit their namespaces.
pub(super) struct Element {
    pub(super) name: String,
    pub(super) offset: usize,
    attributes: Vec<(String, String)>,
}

impl Element {
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub(super) fn require(&self, name: &str, source: &Source) -> Result<&str> {
        self.get(name).ok_or_else(|| source.error_at(self.offset, format!("<{}> has no {name}", self.name)))
    }

    /// Sets a cell that this element gives, if it gives one. Names and colours are text whatever they spell.
    pub(super) fn put(&self, to: &mut AttributeBuilder, name: &str, row: u32, cell: Option<&str>) -> Result<()> {
        let kind = matches!(name, "id" | "parent" | "label" | "color").then_some(CellType::Text);
        cell.map_or(Ok(()), |cell| to.put(name, row, cell, kind, self.offset))
    }

    /// Adds the node of a `<node>` that has this id.
    pub(super) fn add_node(&self, builder: &mut GraphBuilder, id: &str, parent: Option<&str>) -> Result<u32> {
        let node = builder.declare(id, self.offset)?;
        self.put(&mut builder.node_attributes, "parent", node, parent).map(|()| node)
    }

    /// Adds the edge of an `<edge>`, and keeps its id unless that is only its number.
    pub(super) fn add_edge(&self, builder: &mut GraphBuilder) -> Result<u32> {
        let [source, target] = ["source", "target"].map(|end| self.require(end, builder.source));
        let edge = builder.add_named_edge(source?, target?);
        let id = self.get("id").filter(|&id| id != edge.to_string());
        self.put(&mut builder.edge_attributes, "id", edge, id).map(|()| edge)
    }

    /// The entry of `choices` that an attribute names, if the element has that attribute.
    pub(super) fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)], source: &Source) -> Result<Option<T>> {
        let Some(value) = self.get(name) else { return Ok(None) };
        let chosen =
            choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(value.trim())).map(|&(_, choice)| choice);
        let words = || choices.iter().map(|&(word, _)| word).collect::<Vec<_>>().join(", ");
        chosen.map(Some).ok_or_else(|| {
            source.error_at(self.offset, format!("{name} is {}, and not one of {}", excerpt(value), words()))
        })
    }
}

pub(super) struct Xml<'a> {
    source: &'a Source<'a>,
    reader: Reader<&'a [u8]>,
    depth: usize,
}

impl<'a> Xml<'a> {
    /// Reads as far as the inside of the root element, which it returns.
    pub(super) fn open(source: &'a Source<'a>, root: &str) -> Result<(Self, Element)> {
        let mut xml = Self { source, reader: Reader::from_str(source.text()), depth: 0 };
        xml.reader.config_mut().expand_empty_elements = true;
        match xml.child()? {
            Some(element) if element.name == root => Ok((xml, element)),
            _ => Err(source.fault(format!("the root element is not <{root}>"))),
        }
    }

    /// The next child of the open element, which becomes the open one, or `None` once that has ended.
    pub(super) fn child(&mut self) -> Result<Option<Element>> {
        self.next(None)
    }

    /// Passes over the rest of the open element.
    pub(super) fn skip(&mut self) -> Result<()> {
        while self.child()?.is_some() {
            self.skip()?;
        }
        Ok(())
    }

    /// As [`Self::child`], and appends the text before that tag to `text`.
    pub(super) fn next(&mut self, mut text: Option<&mut String>) -> Result<Option<Element>> {
        loop {
            let offset = self.reader.buffer_position() as usize;
            let event = self.reader.read_event();
            let event = event.map_err(|error| self.malformed(self.reader.error_position() as usize, error))?;
            match (event, text.as_deref_mut()) {
                (Event::Start(start), _) => {
                    self.depth += 1;
                    self.source.check_depth(self.depth, offset)?;
                    return self.element(&start, offset).map(Some);
                }
                (Event::End(_), _) => {
                    self.depth -= 1;
                    return Ok(None);
                }
                (Event::Eof, _) => {
                    return Err(self.source.error_at(offset, "the file ends inside an element; is it cut short?"));
                }
                (Event::Text(part), Some(text)) => *text += &part.replace("\r\n", "\n"),
                (Event::CData(part), Some(text)) => *text += &part.replace("\r\n", "\n"),
                (Event::GeneralRef(name), Some(text)) => *text += &self.unescape(&format!("&{};", &*name), offset)?,
                _ => {}
            }
        }
    }

    /// The text of the open element, up to its end, without that of its children.
    pub(super) fn text(&mut self) -> Result<String> {
        let mut text = String::new();
        while self.next(Some(&mut text))?.is_some() {
            self.skip()?;
        }
        Ok(text)
    }

    /// The text of the open element's `<default>`, or nothing.
    pub(super) fn default(&mut self) -> Result<String> {
        let mut default = String::new();
        while let Some(child) = self.child()? {
            let text = self.text()?;
            if child.name == "default" {
                default = text;
            }
        }
        Ok(default)
    }

    fn element(&self, start: &BytesStart, offset: usize) -> Result<Element> {
        let mut attributes = Vec::new();
        // The check for repeated names takes quadratic time.
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| self.malformed(offset, error))?;
            let value = self.unescape(&attribute.value, offset)?.into_owned();
            attributes.push((attribute.key.as_ref().to_owned(), value));
        }
        Ok(Element { name: start.local_name().as_ref().to_owned(), offset, attributes })
    }

    fn unescape<'t>(&self, text: &'t str, offset: usize) -> Result<Cow<'t, str>> {
        if text.contains('&')
            && let Some(restored) = self.restore(text, offset)?
        {
            return Ok(restored.into());
        }
        quick_xml::escape::unescape(text).map_err(|_| {
            let reason = "has an entity other than XML's own five, which are the only ones expanded; write & as &amp;";
            self.source.error_at(offset, format!("{} {reason}", excerpt(text)))
        })
    }

    /// The text with the forbidden characters that [`Escaped`] wrote stand-ins for, if it has any.
    fn restore(&self, text: &str, offset: usize) -> Result<Option<String>> {
        let (mut restored, mut start) = (String::new(), 0);
        for (index, _) in text.match_indices(STAND_IN) {
            let code = text[index + STAND_IN.len()..].get(..5).and_then(|code| code.strip_suffix(';'));
            let code = code.and_then(|code| u32::from_str_radix(code, 16).ok());
            let mut forbidden = ('\0'..' ').chain(['\u{fffe}', '\u{ffff}']);
            if let Some(character) = forbidden.find(|&character| Some(stand_in(character)) == code) {
                restored += &self.unescape(&text[start..index], offset)?;
                restored.push(character);
                start = index + STAND_IN.len() + 5;
            }
        }
        Ok(if start == 0 { None } else { Some(restored + &self.unescape(&text[start..], offset)?) })
    }

    fn malformed(&self, offset: usize, error: impl fmt::Display) -> Error {
        self.source.error_at(offset, format!("the XML is malformed: {error}"))
    }
}

/// The type that a file means by this name. A column with none declared is guessed from its cells.
pub(super) fn cell_type(name: Option<&str>) -> Option<CellType> {
    Some(match name?.to_ascii_lowercase().as_str() {
        "int" | "integer" | "long" | "short" | "byte" | "biginteger" => CellType::Integer,
        "float" | "real" | "double" | "bigdecimal" => CellType::Real,
        "boolean" => CellType::Boolean,
        _ => CellType::Text,
    })
}

pub(super) fn type_name(cell_type: CellType) -> &'static str {
    match cell_type {
        CellType::Integer => "long",
        CellType::Real => "double",
        CellType::Boolean => "boolean",
        CellType::Text => "string",
    }
}

fn is_forbidden(character: char) -> bool {
    matches!(character, '\0'..' ' | '\u{fffe}' | '\u{ffff}') && !matches!(character, '\t' | '\n' | '\r')
}

/// What is written for a character that XML forbids: for a control character, its picture.
fn stand_in(forbidden: char) -> u32 {
    if forbidden < ' ' { 0x2400 + u32::from(forbidden) } else { u32::from(forbidden) - 2 }
}

/// Tells the user if any text cannot be written as it is.
pub(super) fn note_forbidden(export: &mut Export) {
    if let Some(text) = export.find_text(|text| text.contains(is_forbidden)).map(|text| excerpt(&text)) {
        export.note(format!("XML has no control characters, so other tools will see stand-ins in text such as {text}"));
    }
}

/// Text that is safe in an element or in a quoted attribute.
pub(super) struct Escaped<'a>(pub(super) &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '"' => out.write_str("&quot;"),
            '\t' | '\n' | '\r' => write!(out, "&#{};", u32::from(character)),
            _ if is_forbidden(character) => write!(out, "{STAND_IN}{:04x};", stand_in(character)),
            _ => fmt::Write::write_char(out, character),
        })
    }
}
