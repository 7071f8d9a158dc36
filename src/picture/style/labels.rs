//! Which nodes are labelled, with what, and in which order they get their places.

use std::borrow::Cow;

use hashbrown::HashSet;

use super::frame::ImageSize;
use super::label_spots::{Effort, Spots};
use super::marks::{Mark, Text};
use super::node::Node;
use super::palette::Palette;
use super::size::Sizing;
use super::values::find_column;
use crate::Result;
use crate::graph::{Column, Graph};
use crate::message::Message;
use crate::picture::Picture;
use crate::picture::font::Font;

const MAX_LETTERS: usize = 40;
/// By default a graph up to this size has every node labelled.
const SMALL_GRAPH: usize = 120;
/// Labels try not to cover this many of the largest nodes.
const AVOIDED_NODES: usize = 1000;
/// Labels try not to cover edges either, in a graph that has few enough to follow.
const AVOIDED_EDGES: usize = 1000;
/// This many labels may move away from a crowded node, at the end of a leader line.
const LED_LABELS: usize = 120;
/// The hubs are this many of the largest nodes, or as many as the user wants labelled.
const HUBS: usize = 30;
/// A route of more nodes has only its ends labelled.
const LABELLED_STOPS: usize = 12;
/// The most nodes that a note names.
const NAMED_IN_NOTE: usize = 5;

/// What each node is called.
pub(crate) struct Names<'a> {
    graph: &'a Graph,
    column: Option<&'a Column>,
}

impl<'a> Names<'a> {
    pub(crate) fn of(picture: &Picture, graph: &'a Graph) -> Result<Self> {
        let column = Self::column_of(picture, graph).map(|name| find_column(graph, "label", name)).transpose()?;
        Ok(Self { graph, column })
    }

    pub(crate) fn column_of<'n>(picture: &'n Picture, graph: &'n Graph) -> Option<&'n str> {
        let names = || graph.columns().map(|(name, _)| name);
        picture.label.as_deref().or_else(|| names().find(|name| name.eq_ignore_ascii_case("label")))
    }

    pub(crate) fn get(&self, node: usize) -> Cow<'a, str> {
        self.label(node).unwrap_or_else(|| self.graph.id(node as u32))
    }

    /// None for an entity that has no name, since its id means nothing to a reader.
    pub(crate) fn label(&self, node: usize) -> Option<Cow<'a, str>> {
        let label = self.column.and_then(|column| column.text(node)).filter(|label| !label.trim().is_empty());
        label.or_else(|| self.graph.entity(node as u32).is_none().then(|| self.graph.id(node as u32)))
    }

    /// How many labels suit the graph, given its largest nodes.
    pub(crate) fn worth_showing(&self, ranking: &[usize]) -> usize {
        match self.graph.node_count() {
            count @ ..=SMALL_GRAPH => count,
            // In a large graph, bare numbers are clutter.
            _ if ranking.iter().take(SMALL_GRAPH).all(|&node| self.get(node).parse::<u64>().is_ok()) => 0,
            _ => 30,
        }
    }
}

/// The nodes that `label_nodes` names.
pub(crate) fn listed_nodes(picture: &Picture, graph: &Graph) -> Result<Vec<usize>> {
    let column = picture.label.as_deref().and_then(|name| graph.column(name));
    let labelled = |name: &str| {
        let mut nodes =
            (0..graph.node_count()).filter(|&node| column.is_some_and(|it| it.text(node).is_some_and(|it| it == name)));
        nodes.next().filter(|_| nodes.next().is_none())
    };
    let find = |name: &str| graph.find_node(name).map(|node| node as usize).or_else(|| labelled(name));
    let require = |name: &str| find(name).map_or_else(|| Ok(graph.require_node("label_nodes", name)? as usize), Ok);
    let mut nodes = Vec::new();
    for entry in &picture.label_nodes {
        match find(entry) {
            Some(node) => nodes.push(node),
            None => {
                for name in entry.split(',').map(str::trim).filter(|name| !name.is_empty()) {
                    nodes.push(require(name)?);
                }
            }
        }
    }
    Ok(nodes)
}

pub(super) struct Labeler<'a> {
    pub(super) graph: &'a Graph,
    pub(super) nodes: &'a [Node],
    /// The nodes along the route, if there is one.
    pub(super) route: &'a [u32],
    pub(super) image: &'a ImageSize,
    pub(super) font: &'a Font,
    pub(super) palette: &'a Palette,
}

impl Labeler<'_> {
    /// Adds labels that keep clear of `marks`, and returns the nodes that were to have one.
    pub(super) fn add(
        &self,
        picture: &Picture,
        sizing: &Sizing,
        marks: &mut Vec<Mark>,
        notes: &mut Vec<Message>,
    ) -> Result<Vec<u32>> {
        let (names, count) = (Names::of(picture, self.graph)?, self.nodes.len());
        let ranking = largest(sizing.numbers, picture.labels.unwrap_or(0).max(AVOIDED_NODES));
        let listed = listed_nodes(picture, self.graph)?;
        let by_size =
            picture.labels.unwrap_or_else(|| if listed.is_empty() { names.worth_showing(&ranking) } else { 0 });
        let stops = if listed.is_empty() && picture.labels != Some(0) { self.stops() } else { Vec::new() };
        let demanded: HashSet<usize> = listed.iter().chain(&stops).copied().collect();
        let mut seen = HashSet::new();
        let wanted = listed.iter().chain(&stops).chain(ranking.iter().take(by_size));
        let wanted: Vec<usize> = wanted.copied().filter(|&node| seen.insert(node)).collect();

        let edges = if self.graph.edge_count() <= AVOIDED_EDGES { self.graph.edges() } else { &[] };
        let legs = self.route.array_windows().take(AVOIDED_EDGES);
        let mut spots = Spots {
            nodes: self.nodes,
            page: self.image.map(),
            hubs: &ranking[..picture.labels.unwrap_or(0).max(HUBS).min(count)],
            labelled: &wanted,
            avoided: &ranking[..AVOIDED_NODES.min(count)],
            lines: edges.iter().chain(legs).map(|ends| ends.map(|end| self.nodes[end as usize].center)).collect(),
            texts: marks.iter().map(Mark::bounds).collect(),
            dots: Vec::new(),
        };
        let base = 29.0 * (wanted.len().max(10) as f32).powf(-0.2);
        let base = base.clamp(7.0, if count > SMALL_GRAPH { 11.0 } else { 18.0 });
        let (mut texts, mut lost) = (Vec::new(), Vec::new());
        for (rank, &node) in wanted.iter().enumerate() {
            let (effort, prominence) = match (demanded.contains(&node), self.nodes[node].radius / sizing.largest()) {
                (true, prominence) => (Effort::Anywhere, prominence.max(0.7)),
                (false, prominence) => (if rank < LED_LABELS { Effort::Near } else { Effort::Beside }, prominence),
            };
            let size = self.image.font_size(base * (0.75 + 0.45 * prominence));
            let text = Text::new(&names.get(node), MAX_LETTERS, size, self.palette.text, self.font);
            match spots.take(text, node, effort) {
                Some((text, leader)) => {
                    marks.extend(leader);
                    texts.push(Mark::Text(text));
                }
                None => lost.push(node),
            }
        }
        if !lost.is_empty() && (picture.labels.is_some() || !listed.is_empty()) {
            let some: Vec<_> = lost.iter().take(NAMED_IN_NOTE).map(|&node| format!("{:?}", names.get(node))).collect();
            let rest = if lost.len() > some.len() { " and others" } else { "" };
            let fit = format!("{} of {} labels fit", texts.len(), wanted.len());
            let remedy = "make the picture larger or the text smaller";
            notes.push(format!("{fit}; {}{rest} found no room by their nodes; {remedy}", some.join(", ")).into());
        }
        marks.append(&mut texts);
        Ok(wanted.iter().map(|&node| node as u32).collect())
    }

    /// The nodes of the route that are labelled, its ends first.
    fn stops(&self) -> Vec<usize> {
        let between = if self.route.len() <= LABELLED_STOPS { self.route } else { &[] };
        let ends = self.route.first().into_iter().chain(self.route.last());
        ends.chain(between).map(|&node| node as usize).collect()
    }
}

/// The nodes of the `count` largest values, largest first. Missing values come last.
pub(super) fn largest(values: &[f64], count: usize) -> Vec<usize> {
    let value = |node: usize| values[node].max(f64::NEG_INFINITY);
    let order = |a: &usize, b: &usize| value(*b).total_cmp(&value(*a)).then(a.cmp(b));
    let mut nodes: Vec<usize> = (0..values.len()).collect();
    if count < nodes.len() {
        nodes.select_nth_unstable_by(count, order);
        nodes.truncate(count);
    }
    nodes.sort_unstable_by(order);
    nodes
}
