//! Labels for the largest nodes, placed greedily so that none overlaps another or leaves the picture.

use std::borrow::Cow;

use glam::Vec2;

use super::frame::ImageSize;
use super::marks::{Mark, Text};
use super::node::Node;
use super::palette::Palette;
use super::rect::{Rect, hypot};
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
const LED_LABELS: usize = 60;
/// The lengths of leader to try, in font sizes.
const LEADS: [f32; 8] = [0.0, 1.2, 2.4, 3.6, 5.0, 6.5, 8.0, 10.0];
/// Where a label may lie from its node, best first.
const SIDES: [[f32; 2]; 8] =
    [[1.0, 0.0], [-1.0, 0.0], [0.0, -1.0], [0.0, 1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [-1.0, 1.0]];

/// What each node is called.
pub(crate) struct Names<'a> {
    graph: &'a Graph,
    column: Option<&'a Column>,
}

impl<'a> Names<'a> {
    pub(crate) fn of(picture: &Picture, graph: &'a Graph) -> Result<Self> {
        let column = match &picture.label {
            Some(name) => Some(find_column(graph, "label", name)?),
            None => graph.columns().find(|(name, _)| name.eq_ignore_ascii_case("label")).map(|found| found.1),
        };
        Ok(Self { graph, column })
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

pub(super) struct Labeler<'a> {
    pub(super) graph: &'a Graph,
    pub(super) nodes: &'a [Node],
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
        marks: &mut Vec<Mark>,
        notes: &mut Vec<Message>,
    ) -> Result<()> {
        let names = Names::of(picture, self.graph)?;
        let ranking = largest(sizing.numbers, picture.labels.unwrap_or(0).max(AVOIDED_NODES));
        let count = self.nodes.len();
        let wanted = picture.labels.unwrap_or_else(|| names.worth_showing(&ranking)).min(count);
        let avoided: Vec<&Node> = ranking.iter().take(AVOIDED_NODES).map(|&node| &self.nodes[node]).collect();

        let cores =
            avoided.iter().take(wanted.min(LED_LABELS)).map(|node| Rect::around(node.center, 0.5 * node.radius));
        let mut taken = Taken { texts: marks.iter().map(Mark::bounds).collect(), points: cores.collect() };
        let base =
            (29.0 * (wanted.max(10) as f32).powf(-0.2)).clamp(7.0, if count > SMALL_GRAPH { 11.0 } else { 18.0 });
        let mut texts = Vec::new();
        for (rank, &index) in ranking[..wanted].iter().enumerate() {
            let node = &self.nodes[index];
            let size = self.image.font_size(base * (0.75 + 0.45 * node.radius / sizing.largest()));
            let text = Text::new(&names.get(index), MAX_LETTERS, size, self.palette.text, self.font);
            let leads = if rank < LED_LABELS { &LEADS[..] } else { &LEADS[..1] };
            let Some(spot) = leads.iter().find_map(|lead| self.best_spot(&text, node, lead * size, &taken, &avoided))
            else {
                continue;
            };
            if let Some(ends) = spot.leader {
                taken.points.extend(dots(ends, size));
                marks.push(Mark::Leader { ends, width: 0.06 * size, color: self.palette.text });
            }
            taken.texts.push(spot.text.bounds());
            texts.push(Mark::Text(spot.text));
        }
        if texts.len() < wanted && picture.labels.is_some() {
            notes.push(
                format!("{} of {wanted} labels fit; the rest would overlap or leave the picture", texts.len()).into(),
            );
        }
        marks.append(&mut texts);
        Ok(())
    }

    /// Of the free places `lead` away from `node`, the one that covers the least of other nodes and of edges.
    fn best_spot(&self, text: &Text, node: &Node, lead: f32, taken: &Taken, avoided: &[&Node]) -> Option<Spot> {
        let page = self.image.rect().grown(-0.3 * text.size);
        let nearby = Rect::around(node.center, node.radius + lead + text.width + 2.0 * text.size);
        let [texts, points] = [&taken.texts, &taken.points]
            .map(|rects| rects.iter().filter(|other| other.overlaps(&nearby)).collect::<Vec<_>>());
        let spot = |side: Vec2| {
            let out = |reach: f32| node.center + side * ((node.radius + reach) / hypot(side));
            let Vec2 { x, y } = out(lead + 0.3 * text.size);
            let text = text.clone().at(x + (side.x - 1.0) * text.width / 2.0, y + side.y * 0.5 * text.size);
            Spot { text, leader: (lead > 0.0).then(|| [out(0.0), out(lead)]) }
        };
        let is_free = |spot: &Spot| {
            let bounds = spot.text.bounds().grown(0.05 * text.size);
            let mut line = spot.leader.into_iter().flat_map(|ends| dots(ends, text.size));
            page.contains(&bounds)
                && !texts.iter().chain(&points).any(|other| other.overlaps(&bounds))
                && !line.any(|dot| texts.iter().any(|other| other.overlaps(&dot)))
        };
        let edges = if self.graph.edge_count() <= AVOIDED_EDGES { self.graph.edges() } else { &[] };
        let covered = |spot: &Spot| {
            let bounds = spot.text.bounds();
            let others = avoided.iter().filter(|other| !std::ptr::eq(**other, node));
            let lines = edges.iter().map(|ends| ends.map(|end| self.nodes[end as usize].center));
            others.map(|other| (other.radius - bounds.distance(other.center)).max(0.0).powi(2)).sum::<f32>()
                + 0.01 * text.size * lines.map(|line| bounds.length_of(line)).sum::<f32>()
        };
        let scored = SIDES.into_iter().map(Vec2::from).map(spot).filter(is_free).map(|spot| (covered(&spot), spot));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, spot)| spot)
    }
}

/// What a new label must not cover.
struct Taken {
    /// Other labels and the legend, which a leader must not cross either.
    texts: Vec<Rect>,
    /// Leaders, and the middles of the first nodes to be labelled.
    points: Vec<Rect>,
}

/// A place for a label, and the line that leads to it if it is not beside its node.
struct Spot {
    text: Text,
    leader: Option<[Vec2; 2]>,
}

/// Points along a line, too close together for a label of this font size to fit between.
fn dots([a, b]: [Vec2; 2], size: f32) -> impl Iterator<Item = Rect> {
    let count = (2.0 * hypot(b - a) / size).ceil() as u32;
    (1..=count).map(move |dot| Rect::around(a + (b - a) * dot as f32 / count as f32, 0.0))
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
