//! Decides what a picture shows, in pixels, with no knowledge of how it is drawn.

mod color;
mod crowding;
mod edges;
mod frame;
pub(crate) mod labels;
mod legend;
mod marks;
#[cfg(feature = "render")]
mod nodes;
mod overlap;
mod palette;
mod projection;
mod size;
mod values;

use rayon::prelude::*;

pub(crate) use edges::{EdgeStyle, EdgeTone, Stroke, WEIGHTED_WIDTHS};
pub(crate) use marks::{Mark, Rect, Text, one_line};
#[cfg(feature = "render")]
pub(crate) use nodes::NodeStyles;
pub(crate) use palette::{Palette, Rgb, mix};
#[cfg(all(feature = "render", feature = "cli"))]
pub(crate) use projection::TILT;

use super::font::Font;
use super::{Framing, Picture};
use crate::Result;
use crate::graph::Graph;
use color::Coloring;
use edges::EdgeFacts;
use frame::{Bounds, Canvas, Frame};
use legend::Legend;
use projection::Projection;
use size::Sizing;
use values::Values;

/// Nodes of a smaller radius, in pixels, are specks: they add up to a density, where larger ones cover each other.
pub(crate) const SPECK_RADIUS: f32 = 1.2;

/// One node as it is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub(crate) center: [f32; 2],
    pub(crate) radius: f32,
    pub(crate) color: Rgb,
}

impl Node {
    pub(crate) fn is_speck(&self) -> bool {
        self.radius < SPECK_RADIUS
    }

    /// The width of the darker rim, inside the radius, that sets a node off from those under it.
    pub(crate) fn rim(&self) -> f32 {
        0.11 * self.radius
    }
}

/// How the number of specks over a pixel becomes its opacity.
pub(crate) struct SpeckTone {
    /// The number that glows the most.
    pub(crate) peak: f32,
    /// The opacity of a speck on its own.
    pub(crate) lone: f32,
}

impl SpeckTone {
    pub(crate) fn of(peak_cover: f32) -> Self {
        // A lone speck is dimmed only as far as there are crowds to tell it from.
        Self { peak: (2.0 * peak_cover).clamp(6.0, 1e6), lone: 0.5 + 0.5 / (1.0 + peak_cover / 4.0) }
    }
}

/// Everything that a back end needs besides the graph's edges. The origin is the top left corner.
pub(crate) struct Style {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) palette: &'static Palette,
    pub(crate) font: Font,
    pub(crate) nodes: Vec<Node>,
    /// Pixels of a radius for each unit of the layout.
    pub(crate) scale: f64,
    /// The nodes that are not specks, from the bottom up.
    pub(crate) discs: Vec<u32>,
    /// How many nodes cover a pixel where they are densest.
    pub(crate) peak_cover: f32,
    pub(crate) edges: EdgeStyle,
    /// The legend, the caption and the labels, drawn last.
    pub(crate) marks: Vec<Mark>,
    pub(crate) notes: Vec<String>,
}

impl Style {
    pub(crate) fn new(picture: &Picture, graph: &Graph, positions: &[f32], apart: bool) -> Result<Self> {
        let palette = Palette::of(picture.theme);
        let font = Font::load(picture.font.as_deref())?;
        let Projection { points, nearness } = Projection::new(graph, positions, picture.view)?;

        let size_values = Values::of(graph, "size", &picture.size)?;

        let bounds = if picture.framing == Framing::All { Bounds::of(&points) } else { Bounds::of_bulk(&points) };
        let coloring = Coloring::of(picture, graph, || crowding::crowding(&points, bounds))?;
        let canvas = Canvas::new(picture, &bounds);
        let spacing = size::Spacing::of(&points, Frame::fit(bounds, canvas.inside(0.0)).scale);
        let sizing = Sizing::new(&size_values, &spacing, canvas.unit, picture.node_scale)?;
        let mut area = canvas.inside(sizing.largest());

        let (mut marks, mut notes) = (Vec::new(), Vec::new());
        if picture.legend && !points.is_empty() {
            let legend = Legend::new(&coloring, &sizing, &canvas, &font, palette);
            match legend.place(&points, bounds, &canvas, &mut area, sizing.largest()) {
                Some(placed) => marks.extend(placed),
                None => notes.push("the legend is left out; make the picture larger to fit it".to_owned()),
            }
        }

        let frame = Frame::fit(bounds, area);
        let strays = points.par_iter().filter(|point| frame.excess(**point) > 1.0).count();
        if strays > 0 {
            let caption = if strays == 1 { "1 far node is".to_owned() } else { format!("{strays} far nodes are") };
            let caption = format!("{caption} drawn at the border");
            notes.push(format!("{caption}; set framing to All for true positions"));
            marks.extend(legend::caption(caption, &canvas, &font, palette));
        }
        let node = |index: usize| {
            let near = nearness.get(index).copied().unwrap_or(1.0);
            Node {
                center: frame.place(points[index], canvas.rim()),
                radius: sizing.radius(index) * (0.7 + 0.3 * near),
                color: mix(palette.background, coloring.colors[index], 0.45 + 0.55 * near),
            }
        };
        let mut nodes: Vec<Node> = (0..points.len()).into_par_iter().map(node).collect();
        let (mut scale, mut typical) = (frame.scale, sizing.typical());
        if apart {
            let overlap::Shrinking { drawn, in_place } = overlap::remove(&mut nodes, area.grown(canvas.rim()));
            (scale, typical) = (scale * f64::from(drawn / in_place), typical * drawn);
            legend::shrink_key(&mut marks, palette, drawn);
        }

        let mut discs: Vec<u32> = (0..nodes.len() as u32).filter(|&node| !nodes[node as usize].is_speck()).collect();
        let height = |node: u32| nearness.get(node as usize).copied().unwrap_or(nodes[node as usize].radius);
        // Ties are shuffled, or the group that comes last in the file would hide the others.
        discs.par_sort_by(|&a, &b| height(a).total_cmp(&height(b)).then(shuffle(a.into()).cmp(&shuffle(b.into()))));

        if picture.arrows && !graph.is_directed() {
            notes.push("no arrows are drawn, as the graph is undirected".to_owned());
        }
        let labeler = labels::Labeler { graph, nodes: &nodes, canvas: &canvas, font: &font, palette };
        labeler.add(picture, &sizing, &mut marks, &mut notes)?;
        if marks.iter().any(|mark| matches!(mark, Mark::Text(text) if !font.covers(&text.content))) {
            notes.push("the font lacks some letters, which a PNG shows as boxes; set font, or write SVG".to_owned());
        }

        let edges = EdgeFacts::new(picture, graph, &nodes, &canvas, typical, coloring.ticks.is_some()).style();
        let peak_cover = spacing.peak_cover(typical);
        let (width, height) = (canvas.width, canvas.height);
        Ok(Self { width, height, palette, font, nodes, scale, discs, peak_cover, edges, marks, notes })
    }
}

/// A fixed, well-mixed permutation of the integers.
fn shuffle(value: u64) -> u64 {
    let value = (value ^ (value >> 31)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (value ^ (value >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(32)
}

/// At most `limit` distinct indices below `count`: one from each of as many equal runs, so no period in the data shows.
fn sample(count: usize, limit: usize) -> impl ExactSizeIterator<Item = usize> {
    let (count, taken) = (count as u64, count.min(limit) as u64);
    (0..taken as usize).map(move |run| {
        let [start, end] = [run, run + 1].map(|run| run as u64 * count / taken);
        (start + shuffle(run as u64) % (end - start)) as usize
    })
}

/// The value that `share` of `values` lie below. Reorders them.
fn quantile(values: &mut [f64], share: f64) -> Option<f64> {
    let last = values.len().checked_sub(1)?;
    Some(*values.select_nth_unstable_by((share * last as f64).round() as usize, f64::total_cmp).1)
}
