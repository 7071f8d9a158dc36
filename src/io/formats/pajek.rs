//! Pajek `.net` networks, and the first network of a `.paj` project with its partitions and vectors.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::markup;
use crate::Result;
use crate::graph::{CellType, parse_number};
use crate::io::table::Row;
use crate::io::{GraphBuilder, Origin, Source, excerpt, flip_y};

const SHAPES: [&str; 10] =
    ["ellipse", "circle", "box", "diamond", "triangle", "cross", "empty", "house", "man", "woman"];

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Start,
    Vertices,
    Edges {
        directed: bool,
    },
    Lists {
        directed: bool,
    },
    Matrix,
    /// A value for each node, for this field.
    Values(usize),
    Skipped,
}

/// A line and its words.
fn split<'a>(source: &Source, text: &'a str) -> Result<Row<'a>> {
    let (mut cells, mut rest) = (Vec::with_capacity(4), text);
    while !rest.is_empty() && !rest.starts_with("# ") {
        let (cell, after) = quoted(rest).unwrap_or_else(|| {
            let (word, after) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
            (word.into(), after)
        });
        if rest.starts_with('"') && !rest[1..].contains('"') {
            return Err(source.error(text, "a quote opens a label and is not closed"));
        }
        cells.push(cell);
        rest = after.trim_start();
    }
    Ok(Row { text, cells, place: source.offset_of(text), quoted: 0 })
}

/// The quoted word at the start of `text`, and the rest. A quote in it is `\"`, `""`, `&#34;` or one of a bare pair.
fn quoted(text: &str) -> Option<(Cow<'_, str>, &str)> {
    let inner = text.strip_prefix('"')?;
    let ends_word = |&end: &usize| inner[end + 1..].chars().next().is_none_or(char::is_whitespace);
    let is_bare = |&end: &usize| inner[..end].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 0;
    let quotes = || inner.match_indices('"').map(|(end, _)| end).take(1000);
    let end = quotes().filter(is_bare).step_by(2).find(ends_word).or_else(|| quotes().find(ends_word))?;
    let word = &inner[..end];
    let word = if word.contains(['\\', '"', '&']) {
        let parts = word.split(r"\\").map(|part| part.replace("\"\"", "\"").replace("\\\"", "\""));
        markup::decode_entities(&parts.collect::<Vec<_>>().join(r"\")).into_owned().into()
    } else {
        word.into()
    };
    Some((word, &inner[end + 1..]))
}

struct Reader<'a, 'b> {
    builder: &'b mut GraphBuilder<'a>,
    section: Section,
    /// The number of nodes in the first mode of a two-mode network.
    first_mode: Option<usize>,
    relation: String,
    /// The name of each relation that a heading has numbered.
    relations: HashMap<String, String>,
    /// The coordinates of each node that has any, and where they are in the file.
    points: Vec<(u32, Vec<String>, usize)>,
    /// How many values of a matrix or a vector have been read.
    values: usize,
}

pub(in crate::io) fn read(builder: &mut GraphBuilder) -> Result<()> {
    let source = builder.source;
    builder.directed = Some(false);
    let (relation, relations, points) = Default::default();
    let mut reader =
        Reader { builder, section: Section::Start, first_mode: None, relation, relations, points, values: 0 };
    for line in source.lines(&['%', '#']).filter(|line| !line.starts_with("// ")) {
        let row = split(source, line)?;
        let keyword = row.cell(0).strip_prefix('*').map(str::to_ascii_lowercase);
        match keyword.as_deref() {
            Some("network") if reader.section != Section::Start => {
                reader.builder.note("the project has several networks; only the first is read");
                break;
            }
            Some(keyword) => reader.open(keyword, &row)?,
            None => reader.line(row)?,
        }
    }
    reader.close(source.text().len())?;
    reader.place()?;
    if reader.section == Section::Start { Err(source.fault("there is no *Vertices line")) } else { Ok(()) }
}

impl Reader<'_, '_> {
    fn open(&mut self, keyword: &str, row: &Row) -> Result<()> {
        let source = self.builder.source;
        self.close(row.place)?;
        let is_relation = row.cell(1).starts_with(':');
        self.relation = if is_relation { row.cell(row.cells.len() - 1).trim_start_matches(':') } else { "" }.to_owned();
        if is_relation && row.cells.len() > 2 {
            self.relations.insert(row.cell(1)[1..].to_owned(), self.relation.clone());
        }
        self.section = match (keyword, self.section) {
            ("network", _) | ("vertices", Section::Values(_) | Section::Skipped) => self.section,
            ("vertices", Section::Start) => {
                self.declare(row)?;
                Section::Vertices
            }
            ("vertices", _) => return Err(source.error(row.text, "this is a second *Vertices line")),
            (_, Section::Start) => return Err(source.error(row.text, "*Vertices must come first")),
            ("arcs" | "links", _) => Section::Edges { directed: true },
            ("edges", _) => Section::Edges { directed: false },
            ("arcslist", _) => Section::Lists { directed: true },
            ("edgeslist", _) => Section::Lists { directed: false },
            ("matrix", _) => Section::Matrix,
            ("partition" | "vector", _) => {
                let name = if row.cells.len() > 1 { row.cells[1..].join(" ") } else { keyword.to_owned() };
                Section::Values(self.builder.node_attributes.add(&name))
            }
            ("permutation" | "cluster" | "hierarchy", _) => {
                self.builder.note(format!("skipped the section *{keyword}"));
                Section::Skipped
            }
            _ => return Err(source.error(row.text, format!("{} is not a Pajek section", excerpt(row.cell(0))))),
        };
        Ok(())
    }

    fn declare(&mut self, row: &Row) -> Result<()> {
        let (source, word) = (self.builder.source, |index: usize| row.cells.get(index).map(AsRef::as_ref));
        let count = source.integer(row.text, word(1), "the number of nodes")?;
        self.builder.declare_numbered(row.text, count)?;
        if word(2).is_some() {
            let first_mode = source.integer(row.text, word(2), "the number of nodes in the first mode")?;
            if first_mode > count {
                return Err(source.error(row.text, "the first mode has more nodes than the network"));
            }
            self.first_mode = Some(first_mode as usize);
            self.builder.node_attributes.add_modes(first_mode as u32)?;
        }
        Ok(())
    }

    /// The matrix's rows, its columns, and the node of its first column.
    fn matrix_shape(&self) -> [usize; 3] {
        let nodes = self.builder.node_count();
        self.first_mode.map_or([nodes, nodes, 0], |first| [first, nodes - first, first])
    }

    fn close(&mut self, offset: usize) -> Result<()> {
        let ([rows, columns, _], values) = (self.matrix_shape(), std::mem::take(&mut self.values));
        if self.section == Section::Matrix && values != rows * columns {
            let reason = format!("the matrix ends after {values} of its {rows} by {columns} values");
            return Err(self.builder.source.error_at(offset, reason));
        }
        Ok(())
    }

    fn line(&mut self, mut row: Row) -> Result<()> {
        // A line may name its own relation, as in `2: 1 3`.
        let has_edges = matches!(self.section, Section::Edges { .. } | Section::Lists { .. });
        let Some(number) = row.cell(0).strip_suffix(':').filter(|_| has_edges) else { return self.content(&row) };
        let own = self.relations.get(number).map_or(number, String::as_str).to_owned();
        let outer = std::mem::replace(&mut self.relation, own);
        row.cells.remove(0);
        self.content(&row)?;
        self.relation = outer;
        Ok(())
    }

    fn content(&mut self, row: &Row) -> Result<()> {
        let (source, offset) = (self.builder.source, row.place);
        // A minus sign marks a negative choice in old sociometric files, and names the same node.
        let word = |index: usize| row.cells.get(index).map(|word| word.strip_prefix('-').unwrap_or(word));
        let node = |builder: &GraphBuilder, index: usize| builder.numbered_node(row.text, word(index));
        match self.section {
            Section::Start => return Err(source.error(row.text, "*Vertices must come first")),
            Section::Skipped => {}
            Section::Vertices => self.vertex(node(self.builder, 0)?, row, offset)?,
            Section::Edges { directed } => {
                let edge = self.edge([node(self.builder, 0)?, node(self.builder, 1)?], directed, offset)?;
                let has_weight = row.cells.len() > 2
                    && !row.cell(2).starts_with(|first: char| first.is_alphabetic() || first == '[');
                if has_weight {
                    self.builder.weigh_last(row.cell(2), offset)?;
                }
                for pair in row.cells[2 + usize::from(has_weight)..].chunks_exact(2) {
                    self.builder.edge_attributes.put(column_name(&pair[0]), edge, &pair[1], None, offset)?;
                }
            }
            Section::Lists { directed } => {
                for index in 1..row.cells.len() {
                    self.edge([node(self.builder, 0)?, node(self.builder, index)?], directed, offset)?;
                }
            }
            Section::Matrix => row.cells.iter().try_for_each(|cell| self.matrix_value(cell, offset))?,
            Section::Values(field) => {
                if self.values >= self.builder.node_count() {
                    return Err(source.error(row.text, "there are more values than nodes"));
                }
                self.builder.node_attributes.set(field, self.values as u32, row.cell(0), offset)?;
                self.values += 1;
            }
        }
        Ok(())
    }

    fn edge(&mut self, ends: [u32; 2], directed: bool, offset: usize) -> Result<u32> {
        let edge = self.builder.add_edge(ends);
        self.builder.direct_last(directed);
        if !self.relation.is_empty() {
            self.builder.edge_attributes.put("relation", edge, &self.relation, None, offset)?;
        }
        Ok(edge)
    }

    fn matrix_value(&mut self, cell: &str, offset: usize) -> Result<()> {
        let [rows, columns, first_column] = self.matrix_shape();
        if self.values >= rows * columns {
            let reason = format!("the matrix has more than {rows} by {columns} values");
            return Err(self.builder.source.error_at(offset, reason));
        }
        let ends = [self.values / columns, first_column + self.values % columns].map(|node| node as u32);
        if parse_number(cell) != Some(0.0) {
            self.edge(ends, self.first_mode.is_none(), offset)?;
            self.builder.weigh_last(cell, offset)?;
        }
        self.values += 1;
        Ok(())
    }

    /// After the label come coordinates, a shape and named parameters, which tools put in any order.
    fn vertex(&mut self, node: u32, row: &Row, offset: usize) -> Result<()> {
        let attributes = &mut self.builder.node_attributes;
        attributes.put("label", node, row.cell(1), Some(CellType::Text), offset)?;
        let (mut point, mut words) = (Vec::new(), row.cells.iter().skip(2));
        while let Some(word) = words.next() {
            let cell = match word.as_ref() {
                word if parse_number(word).is_some() => {
                    point.push(word.to_owned());
                    None
                }
                word if SHAPES.contains(&word) => Some(("shape", word)),
                word if word.starts_with('[') => Some(("time", word)),
                name => words.next().map(|value| (column_name(name), value.as_ref())),
            };
            cell.map(|(name, cell)| attributes.put(name, node, cell, None, offset)).transpose()?;
        }
        self.points.extend((!point.is_empty()).then_some((node, point, offset)));
        Ok(())
    }

    /// Pajek draws in the unit square, from the top left. Other coordinates come from tools that pass on their own.
    fn place(&mut self) -> Result<()> {
        // networkx writes this for a node without a position.
        let is_filler = |point: &Vec<String>| point == &["0.0", "0.0"];
        if self.points.iter().filter(|(_, point, _)| is_filler(point)).count() > 1 {
            self.points.retain(|(_, point, _)| !is_filler(point));
        }
        let is_inside = |cell: &String| parse_number(cell).is_some_and(|value| (0.0..=1.0).contains(&value));
        let is_downward = self.points.iter().all(|(_, point, _)| point.iter().take(2).all(is_inside));
        for (node, point, offset) in std::mem::take(&mut self.points) {
            for (axis, cell) in ["x", "y", "z"].into_iter().zip(point) {
                let cell = if axis == "y" && is_downward { flip_y(self.builder, &cell) } else { cell };
                self.builder.node_attributes.put(axis, node, &cell, None, offset)?;
            }
        }
        Ok(())
    }
}

fn column_name(parameter: &str) -> &str {
    match parameter {
        "ic" | "c" => "color",
        "l" => "label",
        "w" => "thickness",
        other => other,
    }
}
