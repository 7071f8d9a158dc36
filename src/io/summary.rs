//! What was read, and how.

use std::fmt;

use serde::{Serialize, Serializer};

use super::builder::ReadNotes;
use super::{Format, counted};
use crate::message::{Message, message, option};
use crate::{Graph, Result, WeightKind};

/// What a file held and how it was understood. It prints as one line, and one more for each note.
///
/// It serializes with the counts of nodes, edges, loops and repeats, and the names of the columns that were taken.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The format that was read, or `None` for [`Graph::from_tables`].
    #[serde(serialize_with = "by_name")]
    pub format: Option<Format>,
    pub(crate) directed: bool,
    /// Set when neither the file nor an option gave the direction, so that edges are directed as listed.
    pub direction_assumed: bool,
    pub(crate) nodes: usize,
    /// The number of edges. An undirected edge among directed ones counts once here and twice in the graph.
    pub(crate) edges: usize,
    pub(crate) self_loops: usize,
    /// The number of edges that repeat an earlier one.
    pub(crate) duplicate_edges: usize,
    /// The number of the file's edges that became one with another.
    pub(crate) merged_edges: usize,
    pub(crate) weighted: bool,
    #[serde(serialize_with = "kind_by_name")]
    pub(crate) weights_are: Option<WeightKind>,
    pub(crate) source_column: Option<String>,
    pub(crate) target_column: Option<String>,
    pub(crate) weight_column: Option<String>,
    pub(crate) node_columns: Vec<String>,
    pub(crate) edge_columns: Vec<String>,
    /// Whatever was skipped, filled in or decided on weak evidence.
    pub notes: Vec<Message>,
}

pub(super) fn summarize(format: Option<Format>, graph: &Graph, notes: ReadNotes) -> Result<Summary> {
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

fn by_name<S: Serializer>(format: &Option<Format>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&format_name(*format))
}

pub(crate) fn format_name(format: Option<Format>) -> String {
    format.map_or("table".to_owned(), |format| format.to_string())
}

fn kind_by_name<S: Serializer>(kind: &Option<WeightKind>, serializer: S) -> Result<S::Ok, S::Error> {
    kind.map(|kind| kind.to_string()).serialize(serializer)
}

impl Summary {
    /// What it displays.
    pub(crate) fn message(&self) -> Message {
        let mut parts = vec![counted(self.nodes, "node"), counted(self.edges, "edge")];
        let odd = [(self.self_loops, "self-loop"), (self.duplicate_edges, "duplicate edge")];
        parts.extend(odd.into_iter().filter(|&(count, _)| count > 0).map(|(count, noun)| counted(count, noun)));
        parts.push(self.weights_are.map_or("unweighted".into(), |kind| format!("weighted by {kind}")));
        let undirected = option("directed").is(false);
        let direction = match (self.directed, self.direction_assumed) {
            (true, true) => message!("directed as listed (the file does not say; pass {} if it is not)", undirected),
            (true, false) => "directed".into(),
            (false, _) => "undirected".into(),
        };
        let roles = [("source", &self.source_column), ("target", &self.target_column), ("weight", &self.weight_column)];
        let roles: Vec<_> = roles.iter().filter_map(|(role, it)| Some(format!("{role} {:?}", it.as_ref()?))).collect();
        let (format, separator) = (format_name(self.format), if roles.is_empty() { "" } else { "; " });
        let line = message!("{format}: {}, {}{separator}{}", parts.join(", "), direction, roles.join(", "));
        self.notes.iter().fold(line, |text, note| message!("{}\nnote: {}", text, note.clone()))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message())
    }
}
