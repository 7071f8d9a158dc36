//! The width and opacity of edges, and the shape of each.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::curves::pieces;
use super::frame::ImageSize;
use super::node::Node;
use super::palette::{Palette, Rgb, blend, channels, mix};
use super::rect::hypot;
use super::sampling::{sample, shuffle};
use crate::graph::Graph;
use crate::memory::ITEMS_PER_TASK;
use crate::picture::Picture;
use crate::picture::scales::EdgeKey;

/// The range of widths that weights may ask for, relative to an edge of mean weight.
pub(crate) const WEIGHTED_WIDTHS: [f32; 2] = [0.4, 3.5];

pub(crate) struct EdgeStyle {
    /// The width in pixels of an edge of mean weight.
    pub(crate) width: f32,
    /// The opacity that each edge adds.
    pub(crate) opacity: f32,
    /// The opacity that any number of edges stay below.
    pub(crate) ceiling: f32,
    /// What the number of edges over a pixel is multiplied by, to give its density.
    pub(crate) gain: f32,
    /// Density is raised to this power, at most 1, so that a few edges still show beside thousands.
    pub(crate) contrast: f32,
    /// A colour, and how far edges lean to it from the colours of their nodes.
    pub(crate) tint: Rgb,
    pub(crate) lean: f32,
    pub(crate) arrows: bool,
    /// 0 if all edges have one width.
    pub(crate) mean_weight: f32,
    /// Each edge's colour. It is empty if edges take those of their nodes.
    pub(crate) colors: Vec<Rgb>,
    /// Each edge's width in pixels. It is empty if widths follow the weights.
    pub(crate) widths: Vec<f32>,
    /// The edges from the bottom up, for a format in which they cover each other. It is empty for the graph's order.
    pub(crate) order: Vec<u32>,
}

/// One edge as it is drawn.
pub(crate) struct Edge {
    /// At its source and at its target.
    pub(crate) colors: [Rgb; 2],
    pub(crate) stroke: Stroke,
}

/// The shape of an edge.
pub(crate) enum Stroke {
    /// A line that stops where its arrowhead, if it has one, begins.
    Line { ends: [Vec2; 2], width: f32, arrow: Option<[Vec2; 3]> },
    /// As a line, but bent. It has two pieces if it leaves a map on one side and comes back on the other.
    Curve { pieces: Vec<Vec<Vec2>>, width: f32, arrow: Option<[Vec2; 3]> },
    /// A loop, as a ring that the node partly covers.
    Ring { center: Vec2, radius: f32, width: f32 },
}

/// What an [`EdgeStyle`] follows from. The first three depend on the scale of the picture.
#[derive(Clone, Copy)]
pub(super) struct EdgeInputs {
    pub(super) density: f32,
    /// Of a typical node.
    pub(super) radius: f32,
    pub(super) unit: f32,
    node_count: usize,
    pub(super) palette: &'static Palette,
    pub(super) on_ramp: bool,
    pub(super) opacity: Option<f32>,
    arrows: bool,
    pub(super) mean_weight: f32,
    /// Whether edges have colours, or widths, of their own. They then carry the message, and are drawn more strongly.
    pub(super) is_colored: bool,
    pub(super) is_sized: bool,
}

impl EdgeInputs {
    pub(super) fn new(
        picture: &Picture,
        graph: &Graph,
        nodes: &[Node],
        image: &ImageSize,
        radius: f32,
        on_ramp: bool,
    ) -> Self {
        // A long edge is no thicker for it.
        let weights = graph.strengths().unwrap_or_default();
        let sum = |weights: &[f32]| weights.iter().map(|&weight| f64::from(weight.abs())).sum::<f64>();
        let total: f64 = weights.par_chunks(ITEMS_PER_TASK).map(sum).collect::<Vec<_>>().iter().sum();
        Self {
            density: typical_density(graph.edges(), nodes, image),
            radius,
            unit: image.unit,
            node_count: nodes.len(),
            palette: Palette::of(picture.theme),
            on_ramp,
            opacity: picture.edge_opacity,
            arrows: picture.arrows && graph.is_directed(),
            mean_weight: (total / weights.len().max(1) as f64) as f32,
            is_colored: false,
            is_sized: false,
        }
    }

    pub(super) fn shared_key(&self) -> EdgeKey {
        EdgeKey { density: self.density * self.unit, radius: self.radius / self.unit, mean_weight: self.mean_weight }
    }

    pub(super) fn sharing(self, key: Option<EdgeKey>) -> Self {
        let Some(EdgeKey { density, radius, mean_weight }) = key else { return self };
        let mean_weight = if self.mean_weight > 0.0 && mean_weight > 0.0 { mean_weight } else { self.mean_weight };
        Self { density: density / self.unit, radius: radius * self.unit, mean_weight, ..self }
    }

    pub(super) fn style(self) -> EdgeStyle {
        let Self { density, radius, unit, palette, arrows, mean_weight, .. } = self;
        // Sparse edges are the picture, as in a road map, and are drawn bolder. Dense ones are hairlines.
        let least = unit * (0.4 + 0.6 / (1.0 + 2.0 * density * unit));
        let least = if density * unit > 20.0 { least.min(1.0) } else { least };
        let width = (0.12 * radius).clamp(least, 2.4 * unit);
        let layers = width * density;
        // In a very large graph edges merge to a fog, which must not drown nodes as small as a pixel.
        let fog = 0.8 + 1.5 * self.node_count as f32 / (200_000.0 + self.node_count as f32);
        let (sparse, fading, ceiling) = match (self.is_colored, self.is_sized) {
            (true, _) => (0.9, 0.5, 0.96),
            (false, true) => (0.65, 0.6, 0.85),
            (false, false) => (0.55, 0.8, palette.edge_ceiling),
        };
        let opacity = self.opacity.unwrap_or(sparse / (1.0 + fading * layers * fog));
        let ceiling = ceiling.max(opacity.sqrt());
        let lean = if self.is_colored {
            0.0
        } else if self.on_ramp {
            0.7
        } else {
            0.3
        };
        EdgeStyle {
            width,
            opacity,
            ceiling,
            gain: opacity.min(0.99) / (ceiling - opacity.min(0.99)),
            contrast: if self.opacity.is_some() { 1.0 } else { 1.0 - 0.25 * layers / (2.0 + layers) },
            // Where many edges cross, their colours would average to mud.
            tint: palette.haze,
            lean: lean * layers / (2.0 + layers),
            arrows,
            mean_weight,
            colors: Vec::new(),
            widths: Vec::new(),
            order: Vec::new(),
        }
    }
}

impl EdgeStyle {
    /// The colour and opacity of a pixel that `edges` edges of this mean colour cross. The opacity nears the ceiling so
    /// slowly that a hundredfold range of density stays readable.
    pub(crate) fn tone(&self, color: Vec3, edges: f32) -> (Vec3, f32) {
        // Less than one edge is a soft fringe, which fades evenly.
        let exposure = (self.gain * edges.max(1.0)).powf(self.contrast);
        let opacity = self.ceiling * exposure / (1.0 + exposure) * edges.min(1.0);
        (blend(color, channels(self.tint), self.lean), opacity)
    }

    /// The one colour of an edge, for a format that cannot run from one to another.
    pub(crate) fn flat_color(&self, edge: &Edge) -> Rgb {
        mix(mix(edge.colors[0], edge.colors[1], 0.5), self.tint, self.lean)
    }

    /// The width of an edge of `graph`, in pixels.
    #[inline]
    pub(crate) fn width_of(&self, graph: &Graph, edge: usize) -> f32 {
        let [thinnest, widest] = WEIGHTED_WIDTHS;
        let relative = |weights: &[f32]| (weights[edge].abs() / self.mean_weight).sqrt().clamp(thinnest, widest);
        let weighted = || self.width * graph.weights().filter(|_| self.mean_weight > 0.0).map_or(1.0, relative);
        self.widths.get(edge).copied().unwrap_or_else(weighted)
    }

    /// The shape of an edge between two nodes.
    #[inline]
    pub(super) fn stroke(&self, [from, to]: &[Node; 2], is_loop: bool, width: f32, bends: &[Vec2]) -> Stroke {
        if is_loop {
            let radius = 0.75 * from.radius;
            return Stroke::Ring { center: from.center + Vec2::new(radius, -radius), radius, width };
        }
        let (mut ends, mut bends, mut arrow) = ([from.center, to.center], bends, None);
        let room = || 0.6 * (hypot(from.center - to.center) - from.radius - to.radius);
        let head = if self.arrows { self.head_length(width).min(room()) } else { 0.0 };
        if head > 0.0 {
            // The head points from the last bend that it does not cover.
            let is_clear = |bend: &Vec2| bend.distance(to.center) > to.radius + head;
            let last = bends.iter().rposition(|bend| bend.is_nan() || is_clear(bend));
            let behind = last.map(|last| if bends[last].is_nan() { last + 1 } else { last });
            let along = behind.map_or(from.center, |behind| bends[behind]) - to.center;
            let length = hypot(along).max(1e-6);
            let point =
                |back: f32, aside: f32| to.center + (along * (back + to.radius) + along.perp() * aside) / length;
            arrow = Some([point(0.0, 0.0), point(head, 0.38 * head), point(head, -0.38 * head)]);
            (ends[1], bends) = (point(head, 0.0), &bends[..last.map_or(0, |last| last + 1)]);
        }
        match bends {
            [] => Stroke::Line { ends, width, arrow },
            _ => Stroke::Curve { pieces: pieces(ends, bends), width, arrow },
        }
    }

    /// How far a stroke may stray from the line between its nodes, unless it is a loop.
    pub(crate) fn reach(&self) -> f32 {
        if self.arrows { self.head_length(self.widest()) } else { self.widest() }
    }

    pub(crate) fn widest(&self) -> f32 {
        let weighted = || self.width * if self.mean_weight > 0.0 { WEIGHTED_WIDTHS[1] } else { 1.0 };
        self.widths.iter().copied().reduce(f32::max).unwrap_or_else(weighted)
    }

    fn head_length(&self, width: f32) -> f32 {
        6.0 * self.width + 2.5 * width
    }
}

/// The length of edge in a square pixel, at a typical place that has edges.
fn typical_density(edges: &[[u32; 2]], nodes: &[Node], image: &ImageSize) -> f32 {
    const STOPS: u64 = 8;
    let cell = 20.0 * image.unit;
    let [columns, rows] = image.rect().max.to_array().map(|side| (side / cell) as usize + 1);
    let mut lengths = vec![0.0; columns * rows];
    let some = sample(edges.len(), 50_000);
    let share = some.len() as f32 / edges.len() as f32;
    let with_ends = |edge: usize| (edge, edges[edge].map(|node| nodes[node as usize].center));
    for (edge, [a, b]) in Vec::from_iter(some).into_par_iter().with_min_len(1024).map(with_ends).collect::<Vec<_>>() {
        let length = hypot(b - a);
        let stops = STOPS.max((length / cell) as u64);
        let phase = (shuffle(edge as u64) % 1024) as f32 / 1024.0;
        for along in (0..stops).map(|stop| (stop as f32 + phase) / stops as f32) {
            let at = (a + along * (b - a)) / cell;
            lengths[(at.y as usize).min(rows - 1) * columns + (at.x as usize).min(columns - 1)] +=
                length / stops as f32;
        }
    }
    // The cell at which a third of all length lies in sparser cells: cores may saturate, so that outskirts show.
    lengths.sort_by(f32::total_cmp);
    let mut left = lengths.iter().sum::<f32>() / 3.0;
    let typical = lengths.into_iter().find(|length| {
        left -= length;
        left < 0.0
    });
    typical.map_or(0.0, |length| length / share / (cell * cell))
}
