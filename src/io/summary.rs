//! What was read, and how.

use std::fmt;

use serde::{Serialize, Serializer};

use super::Format;
use super::builder::ReadNotes;
use crate::{Graph, Result, WeightKind};

/// What a file held and how it was understood. It prints as one line, and one more for each note.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The format that was read.
    #[serde(serialize_with = "by_name")]
    pub format: Format,
    /// Whether the graph is directed.
    pub directed: bool,
    /// Set when neither the file nor an option gave the direction, so that edges are directed as listed.
    pub direction_assumed: bool,
    /// The number of nodes.
    pub nodes: usize,
    /// The number of edges. An undirected edge among directed ones counts once here and twice in the graph.
    pub edges: usize,
    /// The number of edges from a node to itself.
    pub self_loops: usize,
    /// The number of edges that repeat an earlier one.
    pub duplicate_edges: usize,
    /// The number of the file's edges that became one with another.
    pub merged_edges: usize,
    /// Whether the graph has weights.
    pub weighted: bool,
    /// What the weights mean.
    #[serde(serialize_with = "kind_by_name")]
    pub weights_are: Option<WeightKind>,
    /// The column of a table that was taken as the source.
    pub source_column: Option<String>,
    /// The column of a table that was taken as the target.
    pub target_column: Option<String>,
    /// The column or attribute that was taken as the weight.
    pub weight_column: Option<String>,
    /// The names of the graph's node columns.
    pub node_columns: Vec<String>,
    /// The names of the graph's edge columns.
    pub edge_columns: Vec<String>,
    /// Whatever was skipped, filled in or decided on weak evidence.
    pub notes: Vec<String>,
}

pub(super) fn summarize(format: Format, graph: &Graph, notes: ReadNotes) -> Result<Summary> {
    let edges = graph.edge_count() - notes.return_edges;
    let listed = match notes.return_edges {
        0 => graph.clone(),
        _ => Graph::new(graph.node_count(), graph.edges()[..edges].to_vec(), true)?,
    };
    let [source_column, target_column] = notes.end_columns.map_or([None, None], |names| names.map(Some));
    Ok(Summary {
        format,
        directed: graph.is_directed(),
        direction_assumed: notes.direction_assumed,
        nodes: graph.node_count(),
        edges,
        self_loops: listed.self_loop_count(),
        duplicate_edges: notes.duplicate_edges.unwrap_or_else(|| listed.duplicate_edge_count()),
        merged_edges: notes.merged_edges,
        weighted: graph.weights().is_some(),
        weights_are: graph.weight_kind(),
        source_column,
        target_column,
        weight_column: notes.weight_column,
        node_columns: graph.columns().map(|(name, _)| name.to_owned()).collect(),
        edge_columns: graph.edge_columns().map(|(name, _)| name.to_owned()).collect(),
        notes: notes.messages,
    })
}

fn by_name<S: Serializer>(format: &Format, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(format)
}

fn kind_by_name<S: Serializer>(kind: &Option<WeightKind>, serializer: S) -> Result<S::Ok, S::Error> {
    kind.map(|kind| kind.to_string()).serialize(serializer)
}

/// `1 node`, `2 nodes`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}, {}", self.format, counted(self.nodes, "node"), counted(self.edges, "edge"))?;
        for (count, noun) in [(self.self_loops, "self-loop"), (self.duplicate_edges, "duplicate edge")] {
            if count > 0 {
                write!(out, ", {}", counted(count, noun))?;
            }
        }
        match self.weights_are {
            Some(kind) => write!(out, ", weighted by {kind}")?,
            None => out.write_str(", unweighted")?,
        }
        out.write_str(match (self.directed, self.direction_assumed) {
            (true, true) => ", directed as listed (the file does not say; pass --undirected if it is not)",
            (true, false) => ", directed",
            (false, _) => ", undirected",
        })?;
        let roles = [("source", &self.source_column), ("target", &self.target_column), ("weight", &self.weight_column)];
        let mut separator = ';';
        for (role, column) in roles {
            if let Some(column) = column {
                write!(out, "{} {role} {column:?}", std::mem::replace(&mut separator, ','))?;
            }
        }
        self.notes.iter().try_for_each(|note| write!(out, "\nnote: {note}"))
    }
}
