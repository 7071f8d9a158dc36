//! Writing a graph or its node table, whatever the format.

use std::io::{self, Write};
use std::path::Path;

use super::formats::{dot, gexf, gml, graphml, json, matrix_market, npy};
use super::sheet::unique_name;
use super::summary::counted;
use super::{Format, WriteOptions, table, write_atomically};
use crate::graph::check_length;
use crate::{Column, Error, Graph, Result};

/// The account of a file that was written.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Written {
    /// What was replaced or renamed, and what the format has no place for.
    pub notes: Vec<String>,
}

/// Writes a graph with its columns. A table or an edge list gets the edges. The file appears whole or not at all.
pub fn write_graph(path: impl AsRef<Path>, graph: &Graph, options: &WriteOptions) -> Result<Written> {
    Export::new(graph, &[], Rows::Edges, options, Some(path.as_ref()))?.save(path.as_ref())
}

/// Writes a graph to a stream, as [`write_graph`] does to a file.
pub fn write_graph_to(out: impl Write, graph: &Graph, options: &WriteOptions) -> Result<Written> {
    Export::new(graph, &[], Rows::Edges, options, None)?.send(out)
}

/// Writes results for the nodes of a graph. The file appears whole or not at all.
///
/// A table gets `id`, the `computed` columns, then the graph's own node columns. A `.npy` file gets the computed
/// columns as a matrix, or as a vector if there is one. Any other format gets the whole graph, in which columns called
/// `x`, `y`, `z`, `size`, `color` and `label` go to the format's own places. A computed column replaces an
/// input column of the same name.
pub fn write_nodes(
    path: impl AsRef<Path>,
    graph: &Graph,
    computed: &[(String, Column)],
    options: &WriteOptions,
) -> Result<Written> {
    Export::new(graph, computed, Rows::Nodes, options, Some(path.as_ref()))?.save(path.as_ref())
}

/// Writes results for the nodes of a graph to a stream, as [`write_nodes`] does to a file.
pub fn write_nodes_to(
    out: impl Write,
    graph: &Graph,
    computed: &[(String, Column)],
    options: &WriteOptions,
) -> Result<Written> {
    Export::new(graph, computed, Rows::Nodes, options, None)?.send(out)
}

/// What the rows of a table stand for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rows {
    Nodes,
    Edges,
}

pub(super) type Columns<'a> = Vec<(String, &'a Column)>;

/// A graph on its way into a file.
pub(super) struct Export<'a> {
    pub(super) graph: &'a Graph,
    pub(super) format: Format,
    pub(super) rows: Rows,
    pub(super) formula_guard: bool,
    pub(super) node_columns: Columns<'a>,
    pub(super) edge_columns: Columns<'a>,
    /// How many of the node columns, from the first, are computed.
    pub(super) computed: usize,
    pub(super) notes: Vec<String>,
}

impl<'a> Export<'a> {
    fn new(
        graph: &'a Graph,
        computed: &'a [(String, Column)],
        rows: Rows,
        options: &WriteOptions,
        path: Option<&Path>,
    ) -> Result<Self> {
        let format = match (options.format, path) {
            (Some(format), _) if !format.is_writable() => {
                return Err(Error::invalid("format", format!("{format} can be read but not written")));
            }
            (Some(format), _) => format,
            (None, Some(path)) => Format::for_output(path)?,
            (None, None) => Format::Csv,
        };
        let (mut node_columns, mut notes) = (Columns::new(), Vec::new());
        for (name, column) in computed {
            check_length(&format!("column {name:?}"), column.len(), graph.node_count(), "nodes")?;
            node_columns.push((name.clone(), column));
        }
        let is_computed = |name: &str| computed.iter().any(|(known, _)| known == name);
        for (name, column) in graph.columns() {
            if is_computed(name) {
                notes.push(format!("the computed column {name:?} replaces the input's"));
            } else if name == "z" && is_computed("x") && is_computed("y") {
                // With it, a flat layout would read back with the depths of an older one.
                notes.push("the input's column \"z\" is left out, as the new positions are flat".to_owned());
            } else {
                node_columns.push((name.to_owned(), column));
            }
        }
        let edge_columns = graph.edge_columns().map(|(name, column)| (name.to_owned(), column)).collect();
        let (formula_guard, computed) = (options.formula_guard, computed.len());
        Ok(Self { graph, format, rows, formula_guard, node_columns, edge_columns, computed, notes })
    }

    fn save(mut self, path: &Path) -> Result<Written> {
        self.check()?;
        write_atomically(path, |out| self.write(out))?;
        Ok(Written { notes: self.notes })
    }

    fn send(mut self, out: impl Write) -> Result<Written> {
        self.check()?;
        let mut out = io::BufWriter::new(out);
        self.write(&mut out)
            .and_then(|()| out.flush())
            .map_err(|error| Error::io(Path::new("the output stream"), error))?;
        Ok(Written { notes: self.notes })
    }

    /// Refuses what the format cannot hold, before anything is written.
    fn check(&self) -> Result<()> {
        match self.format {
            Format::Npy => npy::check(self),
            Format::MatrixMarket if self.computed > 0 => {
                Err(Error::invalid("output", "Matrix Market has no place for results on nodes; write .csv or .npy"))
            }
            _ => Ok(()),
        }
    }

    fn write(&mut self, out: &mut dyn Write) -> io::Result<()> {
        match self.format {
            Format::MatrixMarket => matrix_market::write(self, out),
            Format::GraphMl => graphml::write(self, out),
            Format::Gexf => gexf::write(self, out),
            Format::Gml => gml::write(self, out),
            Format::Dot => dot::write(self, out),
            Format::Json => json::write(self, out),
            Format::Npy => npy::write(self, out),
            _ => table::write(self, out),
        }
    }

    /// Renames the columns whose names the format uses itself or, by `legal`, does not allow.
    pub(super) fn reserve(&mut self, rows: Rows, reserved: &[&str], legal: impl Fn(&str) -> String) {
        let weight = rows == Rows::Edges && self.graph.weights().is_some();
        let mut used: hashbrown::HashSet<String> =
            reserved.iter().chain(weight.then_some(&"weight")).map(|&name| name.into()).collect();
        for (name, _) in if rows == Rows::Nodes { &mut self.node_columns } else { &mut self.edge_columns } {
            let mut new = legal(if name.trim().is_empty() { "unnamed" } else { name });
            if used.contains(&new) {
                new = unique_name(&new, 2, |name| used.contains(name));
            }
            used.insert(new.clone());
            if new != *name {
                self.notes.push(format!("the column {name:?} is written as {new:?}"));
                *name = new;
            }
        }
    }

    /// Takes out the column of this name if it `fits` a place that the format has for it.
    pub(super) fn take(&mut self, rows: Rows, name: &str, fits: impl Fn(&Column) -> bool) -> Option<&'a Column> {
        let columns = if rows == Rows::Nodes { &mut self.node_columns } else { &mut self.edge_columns };
        let index = columns.iter().position(|(known, column)| known == name && fits(column))?;
        Some(columns.remove(index).1)
    }

    /// Takes out `x`, `y` and, if it is there, `z`, provided that a node has either all of them or none.
    pub(super) fn take_position(&mut self) -> Vec<&'a Column> {
        let Some(&(_, x)) = self.node_columns.iter().find(|(name, x)| name == "x" && x.is_numeric()) else {
            return Vec::new();
        };
        let fits = |axis: &Column| {
            axis.is_numeric() && (0..x.len()).all(|row| axis.number(row).is_some() == x.number(row).is_some())
        };
        let Some(y) = self.take(Rows::Nodes, "y", fits) else { return Vec::new() };
        [self.take(Rows::Nodes, "x", fits), Some(y), self.take(Rows::Nodes, "z", fits)].into_iter().flatten().collect()
    }

    /// Takes out the edges' `id` column if its cells are distinct, with an edge's number standing in for a missing one.
    pub(super) fn take_edge_ids(&mut self) -> Option<&'a Column> {
        self.take(Rows::Edges, "id", |column| {
            let mut ids = crate::graph::Interner::default();
            (0..column.len())
                .all(|edge| ids.intern(&column.text(edge).unwrap_or_else(|| edge.to_string().into())) as usize == edge)
        })
    }

    pub(super) fn direction(&self) -> &'static str {
        if self.graph.is_directed() { "directed" } else { "undirected" }
    }

    /// Tells the user what a format that holds only numbered nodes leaves out.
    pub(super) fn note_numbering(&mut self, first: usize) {
        if (0..self.graph.node_count()).any(|node| self.graph.id(node as u32) != (node + first).to_string()) {
            self.notes.push(format!("{} has no ids, so the nodes are numbered in order from {first}", self.format));
        }
        self.note_dropped(self.node_columns.len() + self.edge_columns.len(), "column");
    }

    pub(super) fn note_dropped(&mut self, count: usize, noun: &str) {
        if count > 0 {
            self.notes.push(format!(
                "the file has no place for {}; .gexf and .graphml keep everything",
                counted(count, noun)
            ));
        }
    }
}

/// The cells of one row that are not missing, with the index of each one's column.
pub(super) fn cells<'a>(columns: &'a Columns, row: usize) -> impl Iterator<Item = (usize, std::borrow::Cow<'a, str>)> {
    columns.iter().enumerate().filter_map(move |(index, (_, column))| Some((index, column.text(row)?)))
}
