//! Which nodes are labelled, with what, and in which order they get their places.

use std::borrow::Cow;
use std::f32::consts::TAU;

use glam::Vec2;
use hashbrown::HashSet;
use rayon::prelude::*;

use super::frame::ImageSize;
use super::group_labels::{GroupLabeler, GroupName, some_of};
use super::groups::Groups;
use super::label_spots::{Effort, Spots};
use super::marks::{Mark, Text};
use super::node::Node;
use super::palette::Palette;
use super::size::Sizing;
use super::values::find_column;
use crate::graph::{Column, Graph};
use crate::memory::task_ranges;
use crate::message::{Message, message, option};
use crate::picture::Picture;
use crate::picture::font::Font;
use crate::{Error, Result};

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
/// A reader would miss the labels of so many of the largest nodes, so they may cover smaller ones.
const LEADERS: usize = 8;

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
    let require = |name: &str| find(name).ok_or_else(|| Error::invalid_option("label_nodes", graph.why_no_node(name)));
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

/// What a live page needs to label the map as the picture does.
pub(crate) struct Labelled {
    /// The nodes that were to have a label.
    pub(crate) nodes: Vec<u32>,
    pub(crate) groups: Vec<GroupName>,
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
    /// Adds labels that keep clear of `marks`.
    pub(super) fn add(
        &self,
        picture: &Picture,
        sizing: &Sizing,
        groups: Option<&Groups>,
        marks: &mut Vec<Mark>,
        notes: &mut Vec<Message>,
    ) -> Result<Labelled> {
        let (names, count) = (Names::of(picture, self.graph)?, self.nodes.len());
        let ranking = largest(sizing.numbers, picture.labels.unwrap_or(0).max(AVOIDED_NODES));
        if picture.label_groups && groups.is_none() {
            notes.push(message!(
                "no groups are labelled, as the colours show none; give {} a column of groups",
                option("color")
            ));
        }
        let (listed, mut groups) = (listed_nodes(picture, self.graph)?, groups.filter(|_| picture.label_groups));
        let by_size = match picture.labels {
            None if listed.is_empty() && groups.is_none() => names.worth_showing(&ranking),
            asked => asked.unwrap_or(0),
        };
        let stops = if listed.is_empty() && picture.labels != Some(0) { self.stops() } else { Vec::new() };
        let demanded = listed.iter().chain(&stops).map(|&node| (node, Effort::Anywhere));
        let (mut seen, largest) = (HashSet::new(), ranking.iter().copied().zip((0..by_size).map(effort_for)));
        let (wanted, efforts): (Vec<_>, Vec<_>) = demanded.chain(largest).filter(|it| seen.insert(it.0)).unzip();

        let mut spots = self.spots(picture, &ranking, &wanted, marks);
        let (font, palette) = (self.font, self.palette);
        let mut place_groups = |spots: &mut Spots| {
            let size = 1.15 * self.image.font_size(15.0);
            groups
                .take()
                .map_or_else(Vec::new, |groups| GroupLabeler { groups, size, font, palette }.place(spots, notes))
        };
        let base = 29.0 * (wanted.len().max(10) as f32).powf(-0.2);
        let base = base.clamp(7.0, if count > SMALL_GRAPH { 11.0 } else { 18.0 });
        let (mut texts, mut lost, mut of_groups) = (Vec::new(), Vec::new(), Vec::new());
        let mut room = self.room_for_labels(picture);
        for (&node, effort) in wanted.iter().zip(efforts) {
            // A group's name has more places to go than the label of a leading node, and matters more than the rest.
            if effort < Effort::OverOthers {
                of_groups.extend(place_groups(&mut spots));
                if room < 0.0 {
                    break;
                }
            }
            let least = if effort == Effort::Anywhere { 0.7 } else { 0.0 };
            let size =
                self.image.font_size(base * (0.75 + 0.45 * (self.nodes[node].radius / sizing.largest()).max(least)));
            let placed = spots.take(Text::new(&names.get(node), MAX_LETTERS, size, palette.text, font), node, effort);
            let Some((text, leader)) = placed else {
                lost.push((effort, names.get(node)));
                continue;
            };
            let is_listed = effort == Effort::Anywhere && stops.is_empty();
            marks.extend(leader.into_iter().chain(is_listed.then(|| ring(&self.nodes[node], &text))));
            room -= text.bounds().size().element_product();
            texts.push(text);
        }
        of_groups.extend(place_groups(&mut spots));
        let (fit, all) = (texts.len(), texts.len() + lost.len());
        marks.extend(texts.into_iter().chain(of_groups.iter().map(|name| name.text.clone())).map(Mark::Text));

        let is_missed = |(effort, _): &(Effort, _)| {
            picture.labels.is_some() || *effort == Effort::Anywhere || (*effort == Effort::OverOthers && fit > 0)
        };
        if lost.first().is_some_and(is_missed) {
            let lost = some_of(&lost.into_iter().map(|(_, name)| name).collect::<Vec<_>>());
            notes.push(message!(
                "{fit} of {all} labels fit; {lost} found no room; lower {}, or put some first with {}",
                option("text_size"),
                option("label_nodes")
            ));
        }
        Ok(Labelled { nodes: wanted[..all].iter().map(|&node| node as u32).collect(), groups: of_groups })
    }

    /// In square pixels. By default, text that does not shrink with the picture must leave the map to be seen.
    fn room_for_labels(&self, picture: &Picture) -> f32 {
        let is_limited = picture.labels.is_none() && (picture.text_size.is_some() || picture.resolution().is_some());
        let share = if self.nodes.len() > SMALL_GRAPH { 0.035 } else { 0.06 };
        if is_limited { share * self.image.map().size().element_product() } else { f32::INFINITY }
    }

    fn spots<'s>(&'s self, picture: &Picture, ranking: &'s [usize], wanted: &'s [usize], marks: &[Mark]) -> Spots<'s> {
        let edges = if self.graph.edge_count() <= AVOIDED_EDGES { self.graph.edges() } else { &[] };
        let legs = self.route.array_windows().take(AVOIDED_EDGES).map(|leg| (leg, 0.5));
        let lines = edges.iter().map(|edge| (edge, 0.01)).chain(legs);
        Spots {
            nodes: self.nodes,
            page: self.image.map(),
            hubs: &ranking[..picture.labels.unwrap_or(0).max(HUBS).min(ranking.len())],
            labelled: wanted,
            avoided: &ranking[..AVOIDED_NODES.min(ranking.len())],
            lines: lines.map(|(ends, width)| (ends.map(|end| self.nodes[end as usize].center), width)).collect(),
            texts: marks.iter().map(Mark::bounds).collect(),
            dots: Vec::new(),
        }
    }

    /// The nodes of the route that are labelled, its ends first.
    fn stops(&self) -> Vec<usize> {
        let between = if self.route.len() <= LABELLED_STOPS { self.route } else { &[] };
        let ends = self.route.first().into_iter().chain(self.route.last());
        ends.chain(between).map(|&node| node as usize).collect()
    }
}

/// For the node that has this rank by size.
fn effort_for(rank: usize) -> Effort {
    match rank {
        ..LEADERS => Effort::OverOthers,
        LEADERS..HUBS => Effort::OnNode,
        HUBS..LED_LABELS => Effort::Led,
        _ => Effort::Beside,
    }
}

/// Picks out a listed node, which may be one of many small ones.
fn ring(node: &Node, label: &Text) -> Mark {
    const CORNERS: u32 = 48;
    let radius = node.radius.max(0.14 * label.size);
    let corner = |corner: u32| node.center + radius * Vec2::from_angle(TAU * corner as f32 / CORNERS as f32);
    Mark::Path { points: (0..=CORNERS).map(corner).collect(), width: 0.07 * label.size, color: label.color }
}

/// The nodes of the `count` largest values, largest first. Missing values come last.
pub(super) fn largest(values: &[f64], count: usize) -> Vec<usize> {
    let value = |node: usize| values[node].max(f64::NEG_INFINITY);
    let order = |a: &usize, b: &usize| value(*b).total_cmp(&value(*a)).then(a.cmp(b));
    let first_of = |mut nodes: Vec<usize>| {
        if count < nodes.len() {
            nodes.select_nth_unstable_by(count, order);
            nodes.truncate(count);
            nodes.shrink_to_fit();
        }
        nodes
    };
    let mut nodes = first_of(task_ranges(values.len()).flat_map_iter(|nodes| first_of(nodes.collect())).collect());
    nodes.sort_unstable_by(order);
    nodes
}
