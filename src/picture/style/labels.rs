//! Labels for the largest nodes, placed greedily so that none overlaps another or leaves the picture.

use super::frame::Canvas;
use super::size::Sizing;
use super::values::find_column;
use super::{Mark, Node, Palette, Rect, Text};
use crate::Result;
use crate::graph::Graph;
use crate::picture::Picture;
use crate::picture::font::Font;

const MAX_LETTERS: usize = 40;
/// By default a graph up to this size has every node labelled.
const SMALL_GRAPH: usize = 120;
/// Labels try not to cover this many of the largest nodes.
const AVOIDED_NODES: usize = 1000;
/// Where a label may lie from its node, best first.
const SIDES: [[f32; 2]; 8] =
    [[1.0, 0.0], [-1.0, 0.0], [0.0, -1.0], [0.0, 1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [-1.0, 1.0]];

pub(super) struct Labeler<'a> {
    pub(super) graph: &'a Graph,
    pub(super) nodes: &'a [Node],
    pub(super) canvas: &'a Canvas,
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
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let column = match &picture.label {
            Some(name) => Some(find_column(self.graph, "label", name)?),
            None => self.graph.columns().find(|(name, _)| name.eq_ignore_ascii_case("label")).map(|found| found.1),
        };
        let name = |node: usize| {
            let label = column.and_then(|column| column.text(node));
            label.filter(|label| !label.trim().is_empty()).unwrap_or_else(|| self.graph.id(node as u32))
        };
        let ranking = largest(sizing.numbers, picture.labels.unwrap_or(0).max(AVOIDED_NODES));
        let count = self.nodes.len();
        let wanted = picture.labels.unwrap_or_else(|| match count {
            ..=SMALL_GRAPH => count,
            // In a large graph, bare numbers are clutter.
            _ if ranking[..SMALL_GRAPH].iter().all(|&node| name(node).parse::<u64>().is_ok()) => 0,
            _ => 30,
        });
        let wanted = wanted.min(count);
        let avoided: Vec<&Node> = ranking.iter().take(AVOIDED_NODES).map(|&node| &self.nodes[node]).collect();

        let mut taken: Vec<Rect> = marks.iter().map(Mark::bounds).collect();
        let others = marks.len();
        let base =
            (27.0 * (wanted.max(10) as f32).powf(-0.2)).clamp(7.0, if count > SMALL_GRAPH { 12.0 } else { 17.0 });
        for &index in &ranking[..wanted] {
            let node = &self.nodes[index];
            let size = self.canvas.font_size(base * (0.75 + 0.45 * node.radius / sizing.largest()));
            let text = Text::new(&name(index), MAX_LETTERS, size, self.palette.text, self.font);
            if let Some(text) = self.best_side(text, node, &taken, &avoided) {
                taken.push(text.bounds());
                marks.push(Mark::Text(text));
            }
        }
        let placed = marks.len() - others;
        if placed < wanted && picture.labels.is_some() {
            notes.push(format!("{placed} of {wanted} labels fit; the rest would overlap or leave the picture"));
        }
        Ok(())
    }

    /// Of the free places round `node`, the one that covers other nodes least.
    fn best_side(&self, text: Text, node: &Node, taken: &[Rect], avoided: &[&Node]) -> Option<Text> {
        let page = self.canvas.rect().grown(-0.3 * text.size);
        let at = |[across, down]: [f32; 2]| {
            let reach = (node.radius + 0.25 * text.size) / across.hypot(down);
            let left = node.center[0] + across * reach + (across - 1.0) * text.width / 2.0;
            text.clone().at(left, node.center[1] + down * (reach + 0.45 * text.size))
        };
        let is_free = |text: &Text| {
            let bounds = text.bounds().grown(0.05 * text.size);
            page.contains(&bounds) && !taken.iter().any(|other| other.overlaps(&bounds))
        };
        let covered = |text: &Text| {
            let bounds = text.bounds();
            let others = avoided.iter().filter(|other| !std::ptr::eq(**other, node));
            others.map(|other| (other.radius - bounds.distance(other.center)).max(0.0).powi(2)).sum::<f32>()
        };
        let scored = SIDES.into_iter().map(at).filter(is_free).map(|text| (covered(&text), text));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, text)| text)
    }
}

/// The nodes of the `count` largest values, largest first. Missing values come last.
fn largest(values: &[f64], count: usize) -> Vec<usize> {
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
