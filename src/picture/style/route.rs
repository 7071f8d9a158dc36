//! A path through the graph, drawn over everything else.

use glam::Vec2;

use super::marks::Mark;
use super::node::Node;
use super::palette::Palette;
use super::values::find_column;
use crate::message::Message;
use crate::{Error, Graph, Result};

/// The width of the line, in units, on a route of a few steps and on one of very many.
const WIDTHS: [f32; 2] = [4.4, 3.4];

/// The legend cuts the names of the ends here.
const END_LETTERS: usize = 14;

#[derive(Default)]
pub(crate) struct Route {
    /// In the order of their steps.
    pub(crate) nodes: Vec<u32>,
    /// The pairs of nodes whose steps follow one another.
    pub(crate) legs: Vec<[u32; 2]>,
    /// From the first node to the last.
    steps: u64,
    /// The line and the nodes on it, from the bottom up.
    pub(crate) marks: Vec<Mark>,
}

impl Route {
    /// The route that a column numbers. It has no marks yet.
    pub(super) fn of(graph: &Graph, name: Option<&str>, notes: &mut Vec<Message>) -> Result<Self> {
        let Some(name) = name else { return Ok(Self::default()) };
        let column = find_column(graph, "route", name)?;
        let refusal = |fault: String| {
            let reason =
                format!("{fault}; the column `{name}` must number the route's nodes 0, 1, 2 and be empty elsewhere");
            Error::invalid_option("route", reason)
        };
        let mut steps = Vec::new();
        for (node, cell) in (0..graph.node_count() as u32).filter_map(|node| Some((node, column.text(node as usize)?)))
        {
            let step = cell.trim().parse::<f64>().ok().filter(|step| step.fract() == 0.0 && *step >= 0.0);
            steps.push((step.ok_or_else(|| refusal(format!("node `{}` has {cell:?}", graph.id(node))))? as u64, node));
        }
        steps.sort_unstable();
        if let Some(&[(step, a), (_, b)]) = steps.array_windows().find(|[a, b]| a.0 == b.0) {
            return Err(refusal(format!("nodes `{}` and `{}` are both step {step}", graph.id(a), graph.id(b))));
        }
        let legs: Vec<_> = steps.array_windows().filter(|[a, b]| a.0 + 1 == b.0).map(|[a, b]| [a.1, b.1]).collect();
        if steps.is_empty() {
            notes.push(format!("no route is drawn, as the column `{name}` is empty").into());
        } else if legs.len() + 1 < steps.len() {
            notes.push("the route is broken where the picture lacks the node of a step".into());
        }
        let length = steps.first().zip(steps.last()).map_or(0, |(first, last)| last.0 - first.0);
        Ok(Self { nodes: steps.into_iter().map(|(_, node)| node).collect(), legs, steps: length, marks: Vec::new() })
    }

    /// Its ends and its length, for the legend. One node alone is only marked.
    pub(crate) fn description(&self, name_of: impl Fn(usize) -> String) -> Option<String> {
        let short = |node: &u32| match name_of(*node as usize) {
            name if name.chars().nth(END_LETTERS).is_some() => {
                name.chars().take(END_LETTERS - 1).chain(['…']).collect()
            }
            name => name,
        };
        let (first, last, steps) = (short(self.nodes.first()?), short(self.nodes[1..].last()?), self.steps);
        Some(format!("{first} → {last}, {steps} {}", if steps == 1 { "step" } else { "steps" }))
    }

    /// The width of the line, in pixels.
    pub(super) fn width(&self, unit: f32) -> f32 {
        let share = (self.legs.len() as f32 / 40.0).min(1.0);
        (unit * (WIDTHS[0] + (WIDTHS[1] - WIDTHS[0]) * share)).max(2.0)
    }

    /// Makes the marks. `course` gives the unbroken pieces of the way between two nodes.
    pub(super) fn trace(
        &mut self,
        nodes: &[Node],
        course: impl Fn([u32; 2]) -> Vec<Vec<Vec2>>,
        unit: f32,
        palette: &Palette,
    ) {
        let mut lines: Vec<Vec<Vec2>> = Vec::new();
        for piece in self.legs.iter().flat_map(|&leg| course(leg)) {
            match lines.last_mut().filter(|line| line.last() == piece.first()) {
                Some(line) => line.extend(&piece[1..]),
                None => lines.push(piece),
            }
        }
        // In the colour of the text, which no group has, and cased in the background's, so that it shows on anything.
        let width = self.width(unit);
        let (casing, ring) = (0.55 * width, 0.55 * width);
        let stops = self.nodes.iter().enumerate().filter_map(|(step, &node)| {
            let (node, is_end) = (nodes[node as usize], step == 0 || step + 1 == self.nodes.len());
            let least = if is_end { 1.7 * width } else { 0.9 * width };
            // On a long route of small nodes, rings would hide the line.
            (is_end || self.nodes.len() <= 30 || node.radius >= 3.0 * width)
                .then_some(Node { radius: node.radius.max(least), ..node })
        });
        for (grown, color) in [(casing, palette.background), (0.0, palette.text)] {
            let line = |points: &Vec<Vec2>| Mark::Path { points: points.clone(), width: width + 2.0 * grown, color };
            let disc = |node: Node| Mark::Disc { center: node.center, radius: node.radius + ring + grown, color };
            self.marks.extend(lines.iter().map(line).chain(stops.clone().map(disc)));
        }
        self.marks.extend(stops.map(|Node { center, radius, color }| Mark::Disc { center, radius, color }));
    }
}
