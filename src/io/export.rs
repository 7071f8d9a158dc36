//! A graph on its way into a file: the columns that each writer takes from, and the writing of rows.

use std::io::{self, Write};
use std::path::Path;

use hashbrown::HashSet;
use rayon::prelude::*;

use super::attributes::{Domain, unique_name};
use super::table::cells::is_number;
use super::words::{LENGTH_COLUMNS, WEIGHT_COLUMNS, direction_of, names_direction, names_weights};
use super::{Format, WriteOptions, counted};
use crate::graph::check_length;
use crate::message::{Message, message};
use crate::{Column, Graph, Result, WeightKind};

/// networkx passes attributes as keyword arguments, beside these of its own.
const NODE_ARGUMENTS: [&str; 2] = ["self", "node_for_adding"];
const EDGE_ARGUMENTS: [&str; 5] = ["self", "u_of_edge", "v_of_edge", "u_for_edge", "v_for_edge"];

pub(super) type Columns<'a> = Vec<(String, &'a Column)>;

/// The account of a file that was written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// What was replaced or renamed, and what the format has no place for.
    pub notes: Vec<Message>,
    /// The format has no place for some nodes or columns.
    pub(crate) is_partial: bool,
}

pub(super) struct Export<'a> {
    pub(super) graph: &'a Graph,
    pub(super) format: Format,
    pub(super) domain: Domain,
    pub(super) formula_guard: bool,
    pub(super) node_columns: Columns<'a>,
    pub(super) edge_columns: Columns<'a>,
    /// How many of the node columns, from the first, are computed.
    pub(super) computed: usize,
    pub(super) written: Written,
}

impl<'a> Export<'a> {
    pub(super) fn new(
        graph: &'a Graph,
        computed: &'a [(String, Column)],
        domain: Domain,
        options: &WriteOptions,
        path: Option<&Path>,
    ) -> Result<Self> {
        let format = match (options.format, path) {
            (Some(format), _) => format.for_writing()?,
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
                notes.push(message!("the computed column {name:?} replaces the input's"));
            } else if name == "z" && is_computed("x") && is_computed("y") {
                // With it, a flat layout would read back with the depths of an older one.
                notes.push("the input's column \"z\" is left out, as the new positions are flat".into());
            } else {
                node_columns.push((name.to_owned(), column));
            }
        }
        let edge_columns = graph.edge_columns().map(|(name, column)| (name.to_owned(), column)).collect();
        let (formula_guard, computed) = (options.formula_guard, computed.len());
        let written = Written { notes, is_partial: false };
        Ok(Self { graph, format, domain, formula_guard, node_columns, edge_columns, computed, written })
    }

    pub(super) fn note(&mut self, note: impl Into<Message>) {
        self.written.notes.push(note.into());
    }

    /// The name under which the weights are written, which tells a reader their kind.
    pub(super) fn weight_name(&self) -> &'static str {
        if self.graph.lengths().is_some() { "length" } else { "weight" }
    }

    /// Renames the columns whose names the format uses itself or, by `legal`, does not allow, and the edge columns that
    /// would be read back as the weights.
    pub(super) fn reserve(&mut self, domain: Domain, reserved: &[&str], legal: impl Fn(&str) -> String) {
        let (is_edges, kind) = (domain == Domain::Edges, self.graph.weight_kind());
        let weight = kind.filter(|_| is_edges).map(|_| self.weight_name());
        let mut used: HashSet<String> = reserved.iter().copied().chain(weight).map(String::from).collect();
        for (name, column) in if is_edges { &mut self.edge_columns } else { &mut self.node_columns } {
            let mut new = legal(if name.trim().is_empty() { "unnamed" } else { name });
            if used.contains(&new) || (is_edges && passes_for_weights(&new, column, kind)) {
                new = unique_name(&new, 2, |name| used.contains(name));
            }
            used.insert(new.clone());
            if new != *name {
                self.written.notes.push(message!("the column {name:?} is written as {new:?}"));
                *name = new;
            }
        }
    }

    /// As [`reserve`](Self::reserve) for a table of edges, which may have a column for the `direction`. Columns that a
    /// reader would take for the direction or the weights make way too.
    pub(super) fn reserve_in_edge_table(&mut self, direction: Option<&str>, legal: impl Fn(&str) -> String) {
        let is_misread = |name: &str, column: &Column| {
            let first = (0..column.len()).find_map(|row| column.text(row));
            (names_direction(name) && first.is_some_and(|cell| direction_of(&cell).is_some()))
                || (names_weights(name) && self.graph.strengths().is_none())
        };
        let misread = self.edge_columns.iter().filter(|(name, column)| is_misread(name, column));
        let misread: Vec<String> = misread.map(|(name, _)| legal(name)).collect();
        let reserved: Vec<&str> =
            misread.iter().map(String::as_str).chain(["source", "target"]).chain(direction).collect();
        self.reserve(Domain::Edges, &reserved, legal);
    }

    /// As [`reserve`](Self::reserve) for nodes and for edges, and also renames the columns on which networkx would fail.
    pub(super) fn reserve_for_networkx(&mut self, nodes: &[&str], edges: &[&str], legal: impl Fn(&str) -> String) {
        let keys = self.unfit_keys(&["key", "networkx_key"]);
        self.reserve(Domain::Nodes, &[nodes, &NODE_ARGUMENTS].concat(), &legal);
        self.reserve(Domain::Edges, &[edges, &EDGE_ARGUMENTS, &keys].concat(), &legal);
    }

    /// Those of these edge columns that do not tell parallel edges apart, which would merge if one were the key.
    pub(super) fn unfit_keys(&self, names: &[&'static str]) -> Vec<&'static str> {
        let graph = self.graph;
        let is_unfit = |name: &&str| {
            let Some((_, column)) = self.edge_columns.iter().find(|(known, _)| known == name) else { return false };
            let mut seen = HashSet::new();
            let is_new = |(edge, &[source, target]): (usize, &[u32; 2])| {
                let ends = if graph.is_directed() || source < target { [source, target] } else { [target, source] };
                // 1 and 1.0 are one key.
                let key =
                    column.number(edge).map(|number| (number + 0.0).to_string().into()).or_else(|| column.text(edge));
                key.is_some_and(|key| seen.insert((ends, key)))
            };
            graph.duplicate_edge_count() > 0 && !graph.edges().iter().enumerate().all(is_new)
        };
        names.iter().copied().filter(is_unfit).collect()
    }

    /// Takes out the column of this name if it `fits` a place that the format has for it.
    pub(super) fn take(&mut self, domain: Domain, name: &str, fits: impl Fn(&Column) -> bool) -> Option<&'a Column> {
        let columns = if domain == Domain::Nodes { &mut self.node_columns } else { &mut self.edge_columns };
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
        let Some(y) = self.take(Domain::Nodes, "y", fits) else { return Vec::new() };
        let [x, z] = ["x", "z"].map(|axis| self.take(Domain::Nodes, axis, fits));
        [x, Some(y), z].into_iter().flatten().collect()
    }

    /// Takes out the edges' `id` column if its cells are distinct, with an edge's number standing in for a missing one.
    pub(super) fn take_edge_ids(&mut self) -> Option<&'a Column> {
        self.take(Domain::Edges, "id", |column| {
            let mut ids = crate::graph::Interner::default();
            (0..column.len())
                .all(|edge| ids.intern(&column.text(edge).unwrap_or_else(|| edge.to_string().into())) as usize == edge)
        })
    }

    /// The first id, cell or name of a column that is `wanted`.
    pub(super) fn find_text(&self, wanted: impl Fn(&str) -> bool) -> Option<String> {
        let ids = self.graph.ids();
        let columns = || self.node_columns.iter().chain(&self.edge_columns);
        let texts = columns().filter(|(_, column)| !column.is_numeric());
        let cells = texts.flat_map(|(_, column)| (0..column.len()).filter_map(|row| column.text(row)));
        ids.chain(cells).chain(columns().map(|(name, _)| name.into())).find(|text| wanted(text)).map(String::from)
    }

    pub(super) fn direction(&self) -> &'static str {
        if self.graph.is_directed() { "directed" } else { "undirected" }
    }

    /// Tells the user what a format that holds only numbered nodes leaves out.
    pub(super) fn note_numbering(&mut self, first: usize) {
        if self.graph.ids().zip(first..).any(|(id, number)| id != number.to_string()) {
            self.note(format!("{} has no ids, so the nodes are numbered in order from {first}", self.format));
        }
        self.note_dropped(self.node_columns.len() + self.edge_columns.len(), "column");
    }

    /// Tells the user what a table of edges leaves out.
    pub(super) fn note_dropped_nodes(&mut self) {
        self.note_dropped(self.graph.degrees().iter().filter(|&&degree| degree == 0).count(), "isolated node");
        self.note_dropped(self.node_columns.len(), "node column");
    }

    pub(super) fn note_dropped(&mut self, count: usize, noun: &str) {
        if count > 0 {
            self.written.is_partial = true;
            let dropped = counted(count, noun);
            self.note(format!("the file has no place for {dropped}; .gexf and .graphml keep everything"));
        }
    }
}

/// Whether a reader would take this edge column before the graph's own weights, which are of `kind`.
fn passes_for_weights(name: &str, column: &Column, kind: Option<WeightKind>) -> bool {
    let name = name.trim().to_ascii_lowercase();
    if WEIGHT_COLUMNS.contains(&name.as_str()) {
        kind != Some(WeightKind::Strengths) && (name != "value" || has_only_numbers(column))
    } else {
        let is_full = || (0..column.len()).all(|row| column.text(row).is_some());
        kind.is_none() && LENGTH_COLUMNS.contains(&name.as_str()) && has_only_numbers(column) && is_full()
    }
}

/// Whether every cell could be read as a number, whatever type the column has.
fn has_only_numbers(column: &Column) -> bool {
    column.is_numeric() || column.cells().all(|cell| cell.trim().is_empty() || is_number(cell.trim()))
}

/// The cells of one row that are not missing, with the index of each one's column.
pub(super) fn cells<'a>(columns: &'a Columns, row: usize) -> impl Iterator<Item = (usize, std::borrow::Cow<'a, str>)> {
    columns.iter().enumerate().filter_map(move |(index, (_, column))| Some((index, column.text(row)?)))
}

/// Writes the text of each of `count` rows in order, formatting them in parallel.
pub(super) fn write_rows(out: &mut dyn Write, count: usize, row: impl Fn(usize, &mut String) + Sync) -> io::Result<()> {
    const ROWS_PER_TASK: usize = 4096;
    let starts: Vec<usize> = (0..count).step_by(ROWS_PER_TASK).collect();
    let format = |&start: &usize| {
        let mut text = String::new();
        (start..count.min(start + ROWS_PER_TASK)).for_each(|index| row(index, &mut text));
        text
    };
    for batch in starts.chunks(4 * rayon::current_num_threads()) {
        batch.par_iter().map(format).collect::<Vec<_>>().iter().try_for_each(|text| out.write_all(text.as_bytes()))?;
    }
    Ok(())
}

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! push {
    ($text:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt($text, format_args!($($format)*));
    }};
}
pub(super) use push;
