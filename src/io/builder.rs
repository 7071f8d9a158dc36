//! A graph while it is being read. Every reader fills one, so direction and weights are settled in one place.

use rayon::prelude::*;

use super::ReadOptions;
use super::attributes::{AttributeBuilder, Domain, why_not_number};
use super::source::{Origin, Source, counted, excerpt};
use super::sparse_cells::parse_single;
use super::words::{LENGTH_COLUMNS, WEIGHT_COLUMNS, names_lengths};
use crate::graph::{Column, FileType, Ids, Interner};
use crate::message::{Message, message, option};
use crate::{Graph, Result, WeightKind};

fn weight_advice() -> Message {
    message!("; fix it, pick another column with {}, or pass {}", option("weight"), option("no_weights").is(true))
}

pub(super) struct GraphBuilder<'a, S = Source<'a>> {
    pub(super) source: &'a S,
    pub(super) options: &'a ReadOptions,
    pub(super) names: Interner,
    declared: Vec<bool>,
    /// The nodes and their count, for a file that numbers them in place of naming them.
    pub(super) numbered: Option<(Ids, usize)>,
    pub(super) edges: Vec<[u32; 2]>,
    /// The direction that the file states for its edges.
    pub(super) directed: Option<bool>,
    /// Directions that single edges state, as far as the last edge that does.
    edge_directions: Vec<Option<bool>>,
    /// Weights that have their own place in the format, as far as the last edge with one. NaN is a missing one.
    pub(super) weights: Vec<f64>,
    /// What the format says that its own weights mean.
    pub(super) weight_kind: Option<WeightKind>,
    pub(super) node_attributes: AttributeBuilder<'a>,
    pub(super) edge_attributes: AttributeBuilder<'a>,
    /// The edge attribute to take as the weight, if the reader knows better than its name tells.
    pub(super) weight_field: Option<usize>,
    pub(super) id_type: Option<FileType>,
    weight_type: Option<FileType>,
    pub(super) notes: ReadNotes,
}

/// What the summary says and the graph does not.
#[derive(Default)]
pub(super) struct ReadNotes {
    pub(super) direction_assumed: bool,
    /// Edges added to lead back along the undirected edges of a mixed graph.
    pub(super) return_edges: usize,
    /// The number of edges that repeat an earlier one, if it has been counted.
    pub(super) duplicate_edges: Option<usize>,
    pub(super) merged_edges: usize,
    pub(super) end_columns: Option<[String; 2]>,
    pub(super) weight_column: Option<String>,
    /// The numeric edge columns that were not needed.
    pub(super) unread_numbers: Vec<String>,
    pub(super) messages: Vec<Message>,
}

impl GraphBuilder<'_> {
    /// Declares the nodes 1 to `count`, as the header `line` does.
    pub(super) fn declare_numbered(&mut self, line: &str, count: u64) -> Result<()> {
        self.numbered = Some((Ids::Counted { first: 1 }, self.source.check_declared_nodes(line, count)?));
        Ok(())
    }

    /// The node that a word of `line` numbers from 1.
    pub(super) fn numbered_node(&self, line: &str, word: Option<&str>) -> Result<u32> {
        let (number, count) = (self.source.integer(line, word, "a node")?, self.node_count());
        if !(1..=count as u64).contains(&number) {
            let reason = format!("there is no node {number}; the header declares 1 to {count}");
            return Err(self.source.error(line, reason));
        }
        Ok(number as u32 - 1)
    }
}

impl<'a, S: Origin> GraphBuilder<'a, S> {
    pub(super) fn new(source: &'a S, options: &'a ReadOptions) -> Self {
        Self {
            source,
            options,
            names: Interner::default(),
            declared: Vec::new(),
            numbered: None,
            edges: Vec::new(),
            directed: None,
            edge_directions: Vec::new(),
            weights: Vec::new(),
            weight_kind: None,
            node_attributes: AttributeBuilder::new(source),
            edge_attributes: AttributeBuilder::new(source),
            weight_field: None,
            id_type: None,
            weight_type: None,
            notes: ReadNotes::default(),
        }
    }

    pub(super) fn attributes(&mut self, domain: Domain) -> &mut AttributeBuilder<'a> {
        if domain == Domain::Nodes { &mut self.node_attributes } else { &mut self.edge_attributes }
    }

    pub(super) fn note(&mut self, note: impl Into<Message>) {
        let note = note.into();
        if !self.notes.messages.contains(&note) {
            self.notes.messages.push(note);
        }
    }

    pub(super) fn node_count(&self) -> usize {
        self.numbered.as_ref().map_or(self.names.len(), |&(_, count)| count)
    }

    /// The node of a node element, which must be the only one with its id.
    pub(super) fn declare(&mut self, id: &str, offset: usize) -> Result<u32> {
        let node = self.names.intern(id);
        self.declared.resize(self.names.len(), false);
        if std::mem::replace(&mut self.declared[node as usize], true) {
            return Err(self.source.error_at(offset, format!("a second node has the id {}", excerpt(id))));
        }
        Ok(node)
    }

    pub(super) fn add_edge(&mut self, ends: [u32; 2]) -> u32 {
        self.edges.push(ends);
        self.edges.len() as u32 - 1
    }

    pub(super) fn add_named_edge(&mut self, source: &str, target: &str) -> u32 {
        let ends = [source, target].map(|id| self.names.intern(id));
        self.add_edge(ends)
    }

    /// States the direction of the latest edge.
    pub(super) fn direct_last(&mut self, directed: bool) {
        self.edge_directions.resize(self.edges.len() - 1, None);
        self.edge_directions.push(Some(directed));
    }

    /// States the directions of the edges from `first` on, which come after all that have stated one.
    pub(super) fn direct_from(&mut self, first: usize, directions: &[Option<bool>]) {
        if !directions.is_empty() {
            self.edge_directions.resize(first, None);
            self.edge_directions.extend_from_slice(directions);
        }
    }

    /// Says that the file goes on after its first graph.
    pub(super) fn note_more_graphs(&mut self) {
        self.note("the file has several graphs; only the first is read");
    }

    /// Drops the weights of a matrix whose entries only say where the edges are.
    pub(super) fn drop_unit_weights(&mut self) {
        if self.weights.iter().all(|&weight| weight == 1.0) {
            self.weights.clear();
        }
    }

    /// Gives the latest edge the weight that is at `offset` in the file.
    pub(super) fn weigh_last(&mut self, text: &str, offset: usize) -> Result<()> {
        if !self.options.no_weights {
            let Some(weight) = parse_single(text) else {
                let (cell, advice) = (excerpt(text), option("no_weights").is(true));
                let reason = message!("the weight {cell} {}; fix it or pass {}", why_not_number(text), advice);
                return Err(self.source.error_at(offset, reason));
            };
            self.weights.resize(self.edges.len() - 1, f64::NAN);
            self.weights.push(weight);
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<(Graph, ReadNotes)> {
        let (node_count, edge_count) = (self.node_count(), self.edges.len());
        let declared = self.declared.iter().filter(|&&declared| declared).count();
        if declared > 0 && declared < node_count {
            let first = (0..node_count).find(|&node| self.declared.get(node) != Some(&true)).unwrap_or_default();
            let (nodes, id) = (counted(node_count - declared, "node"), excerpt(self.names.get(first as u32)));
            self.note(format!("added {nodes} that only edges name, such as {id}"));
        }
        let (weights, displaced) = self.resolve_weights()?;
        let weight_kind = self.resolve_weight_kind(!weights.is_empty())?;
        let (directed, two_way) = self.resolve_direction();
        let drops_direction = !directed && self.direction_in_file() != Some(false);
        let ids = self.numbered.map_or(Ids::Text(self.names), |(ids, _)| ids);
        let mut graph = Graph::new(node_count, self.edges, directed)?.with_id_store(ids);
        (graph.id_type, graph.weight_type) = (self.id_type, self.weight_type);
        self.notes.messages.extend(self.edge_attributes.notes());
        if !weights.is_empty() {
            graph = graph.with_exact_weights(weights)?.weights_are(weight_kind);
        }
        for (name, column) in self.node_attributes.into_columns(node_count)? {
            graph = graph.with_column(name, column)?;
        }
        let displaced = displaced.map(|column| ("weight".to_owned(), column));
        for (name, column) in displaced.into_iter().chain(self.edge_attributes.into_columns(edge_count)?) {
            graph = graph.with_edge_column(name, column)?;
        }
        if !two_way.is_empty() {
            self.notes.return_edges = two_way.len();
            graph = graph.with_return_edges(&two_way);
        }
        let listed = graph.edge_count();
        if drops_direction {
            graph = self.notes.join_reverse_edges(graph)?;
        }
        if self.options.merge_edges && self.notes.duplicate_edges != Some(0) {
            graph = self.notes.merge_repeats(graph)?;
        }
        self.notes.merged_edges = listed - graph.edge_count();
        Ok((graph, self.notes))
    }

    fn resolve_weight_kind(&self, is_weighted: bool) -> Result<WeightKind> {
        let name = self.notes.weight_column.as_deref();
        match self.options.weights_are {
            Some(kind) if !is_weighted && !self.edges.is_empty() => Err(self.source.fault(message!(
                "{} says {kind}, but no weights were read; name their column with {}",
                option("weights_are"),
                option("weight")
            ))),
            Some(kind) => Ok(kind),
            None if name.is_some_and(names_lengths) => Ok(WeightKind::Lengths),
            None => Ok(self.weight_kind.unwrap_or_default()),
        }
    }

    /// The attribute that holds the weights, if the format's own place for them does not.
    fn find_weight_field(&self) -> Result<Option<usize>> {
        let attributes = &self.edge_attributes;
        match &self.options.weight {
            _ if self.weight_field.is_some() => Ok(self.weight_field),
            Some(name)
                if !self.weights.is_empty()
                    && (name.eq_ignore_ascii_case("weight") || self.notes.weight_column.is_some()) =>
            {
                Ok(None)
            }
            Some(name) => attributes.find(name).map(Some).ok_or_else(|| {
                let names = attributes.names();
                self.source.fault(message!("{} names {name:?}, but the edges have only {names:?}", option("weight")))
            }),
            None if !self.weights.is_empty() => Ok(None),
            None => {
                let fields =
                    |name: &'static str| attributes.find(name).map(|index| (name, index, attributes.get(index)));
                let mut weights = WEIGHT_COLUMNS.into_iter().filter_map(fields);
                let weight = weights.find(|(name, _, it)| it.has_cells() && (*name != "value" || it.is_numeric()));
                // A column with gaps may be an attribute of some edges, and 1 is no guess at a missing length.
                let mut lengths = LENGTH_COLUMNS.into_iter().filter(|_| !self.options.no_weights).filter_map(fields);
                let length = || lengths.find(|(.., field)| field.is_numeric() && field.is_full(self.edges.len()));
                Ok(weight.or_else(length).map(|(_, index, _)| index))
            }
        }
    }

    /// A weight for every edge or for none, and the format's own weights if an attribute took their place.
    fn resolve_weights(&mut self) -> Result<(Vec<f64>, Option<Column>)> {
        let (edge_count, mut displaced) = (self.edges.len(), None);
        let field = self.find_weight_field()?.map(|index| self.edge_attributes.take(index));
        if self.options.no_weights {
            self.notes.weight_column = None;
            return Ok((Vec::new(), None));
        }
        let mut weights = std::mem::take(&mut self.weights);
        if !weights.is_empty() {
            weights.resize(edge_count, f64::NAN);
        }
        if let Some(field) = field.filter(|field| field.has_cells()) {
            let own = std::mem::replace(&mut weights, field.numbers(self.source, edge_count, &weight_advice())?);
            self.weight_type = field.file_type();
            displaced = (!own.is_empty()).then(|| Column::from_numbers(own));
            (self.notes.weight_column, self.weight_kind) =
                (Some(field.name), self.weight_kind.filter(|_| displaced.is_none()));
        }
        let missing = weights.par_iter_mut().filter(|weight| weight.is_nan()).map(|weight| *weight = 1.0).count();
        if let Some(column) = self.notes.weight_column.as_ref().filter(|_| missing > 0)
            && self.resolve_weight_kind(true)? == WeightKind::Lengths
        {
            let edges = counted(missing, "edge");
            return Err(self.source.fault(message!("{column:?} gives no length to {edges}{}", weight_advice())));
        }
        if missing > 0 {
            self.note(format!("{} without a weight got weight 1", counted(missing, "edge")));
        }
        let vanishing = weights.par_iter().filter(|&&weight| weight != 0.0 && weight as f32 == 0.0).count();
        if vanishing > 0 {
            self.note(format!("{} too small for single precision will count as 0", counted(vanishing, "weight")));
        }
        Ok((weights, displaced))
    }

    fn stated_direction(&self, edge: u32) -> Option<bool> {
        self.edge_directions.get(edge as usize).copied().flatten().or(self.directed)
    }

    fn direction_in_file(&self) -> Option<bool> {
        match self.edge_directions.is_empty() {
            true => self.directed,
            false => Some((0..self.edges.len() as u32).any(|edge| self.stated_direction(edge) != Some(false))),
        }
    }

    /// Whether the graph is directed, and if so which of its edges lead both ways.
    fn resolve_direction(&mut self) -> (bool, Vec<u32>) {
        let (stated, in_file) = (|edge| self.stated_direction(edge), self.direction_in_file());
        let edges = 0..if self.edge_directions.is_empty() { 0 } else { self.edges.len() as u32 };
        let directed = self.options.directed.or(in_file).unwrap_or(true);
        let is_loop = |edge: u32| matches!(self.edges[edge as usize], [source, target] if source == target);
        let mixed = directed && in_file == Some(true);
        let two_way: Vec<u32> = edges.filter(|&edge| mixed && stated(edge) == Some(false) && !is_loop(edge)).collect();
        self.notes.direction_assumed = self.options.directed.or(in_file).is_none();
        if !two_way.is_empty() {
            let edges = counted(two_way.len(), "undirected edge");
            self.note(format!("the graph is mixed, so {edges} will lead both ways"));
        } else if directed && in_file == Some(false) {
            self.note("the file is undirected; each of its edges now leads one way only, as listed");
        }
        (directed, two_way)
    }
}

impl ReadNotes {
    fn join_reverse_edges(&mut self, graph: Graph) -> Result<Graph> {
        // Most files have no two edges between the same nodes, and the summary needs this count anyway.
        let repeats = graph.repeats_by_node();
        let duplicates: usize = repeats.iter().map(|&count| count as usize).sum();
        if duplicates == 0 {
            self.duplicate_edges = Some(0);
            return Ok(graph);
        }
        let (joined, was_mirrored) = graph.join_reverse_edges(|node| repeats[node as usize] > 0)?;
        self.duplicate_edges = Some(duplicates - (graph.edge_count() - joined.edge_count()));
        let pairs = counted(graph.edge_count() - joined.edge_count(), "pair");
        let each = if graph.edge_count() - joined.edge_count() == 1 { "" } else { " each" };
        if was_mirrored {
            self.messages.push("the file lists each edge from both its ends, and one is kept".into());
        } else if joined.edge_count() < graph.edge_count() {
            self.messages
                .push(format!("{pairs} of opposite edges became one edge{each}{}", merging_rule(&graph)).into());
        }
        Ok(joined)
    }

    fn merge_repeats(&mut self, graph: Graph) -> Result<Graph> {
        let merged = graph.merge_edges()?;
        self.duplicate_edges = Some(0);
        if merged.edge_count() < graph.edge_count() {
            let repeats = counted(graph.edge_count() - merged.edge_count(), "repeated edge");
            self.messages.push(format!("merged {repeats}{}", merging_rule(&graph)).into());
            self.return_edges = 0;
        }
        Ok(merged)
    }
}

fn merging_rule(graph: &Graph) -> &'static str {
    match graph.weight_kind() {
        Some(WeightKind::Strengths) => ", adding their strengths",
        Some(WeightKind::Lengths) => ", keeping the shortest length",
        None => "",
    }
}
