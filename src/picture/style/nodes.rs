//! The part of a style that does not depend on where nodes are on the screen, for a picture that moves.

use glam::{UVec2, Vec2};
use rayon::prelude::*;

use super::color::Coloring;
use super::edges::EdgeFacts;
use super::frame::{Bounds, Canvas, Frame};
use super::projection::Projection;
use super::size::{Sizing, Spacing};
use super::values::Values;
use super::{EdgeStyle, Node, Palette, SpeckTone, crowding};
use crate::picture::Picture;
use crate::{Graph, Result};

/// Zooming in enlarges the largest node up to this radius, in units.
const LARGEST_ZOOMED: f32 = 36.0;
/// Edges in a layout are about this share of their length between random points.
const LAID_OUT_LENGTH: f32 = 0.1;

pub(crate) struct NodeStyles {
    pub(crate) palette: &'static Palette,
    /// The largest radius, in pixels of the picture that the styles were made for.
    pub(crate) largest: f32,
    peak_cover: f32,
    edges: EdgeFacts,
    /// Laid out downwards from the origin.
    #[cfg(feature = "cli")]
    pub(crate) legend: Vec<super::Mark>,
    /// The largest nodes, largest first, with their radii.
    #[cfg(feature = "cli")]
    pub(crate) prominent: Vec<(usize, f32)>,
}

/// The styles in a picture of some size, at some magnification.
pub(crate) struct Zoomed {
    /// Multiplies the radii at a magnification of 1.
    pub(crate) radius_scale: f32,
    /// How much magnifying enlarges them, and how much it can.
    pub(crate) growth: f32,
    pub(crate) most_growth: f32,
    pub(crate) edges: EdgeStyle,
    pub(crate) specks: SpeckTone,
}

impl NodeStyles {
    /// The styles, and each node's radius and colour. Without `positions` they are those of an even layout.
    pub(crate) fn new(
        picture: &Picture,
        graph: &Graph,
        positions: Option<&[f32]>,
        UVec2 { x: width, y: height }: UVec2,
    ) -> Result<(Self, Vec<Node>)> {
        picture.validate()?;
        let (palette, canvas) = (Palette::of(picture.theme), Canvas::sized(width, height));
        let points = match positions {
            Some(positions) => Projection::new(graph, positions, None)?.points,
            None => (0..graph.node_count()).into_par_iter().map(sunflower).collect(),
        };
        let bounds = Bounds::of_bulk(&points);
        let crowding = || positions.map_or_else(|| vec![0.4; points.len()], |_| crowding::crowding(&points, bounds));
        let coloring = Coloring::of(picture, graph, crowding)?;
        let size_values = Values::of(graph, "size", &picture.size)?;
        let spacing = Spacing::of(&points, Frame::fit(bounds, canvas.inside(0.0)).scale);
        let sizing = Sizing::new(&size_values, &spacing, canvas.unit, picture.node_scale)?;

        let frame = Frame::fit(bounds, canvas.inside(sizing.largest()));
        let node = |index: usize| Node {
            center: frame.place(points[index], canvas.rim()),
            radius: sizing.radius(index),
            color: coloring.colors[index],
        };
        let nodes: Vec<Node> = (0..points.len()).into_par_iter().map(node).collect();
        let mut edges = EdgeFacts::new(picture, graph, &nodes, &canvas, sizing.typical(), coloring.ticks.is_some());
        if positions.is_none() {
            edges.density *= LAID_OUT_LENGTH;
        }
        let styles = Self {
            palette,
            largest: sizing.largest(),
            peak_cover: spacing.peak_cover(sizing.typical()),
            edges,
            #[cfg(feature = "cli")]
            legend: super::Legend::new(&coloring, &sizing, &canvas, &super::Font::load(None)?, palette).marks,
            #[cfg(feature = "cli")]
            prominent: (super::labels::largest(sizing.numbers, 200).into_iter())
                .map(|node| (node, sizing.radius(node)))
                .collect(),
        };
        Ok((styles, nodes))
    }

    /// The width and height that a layout fills in a picture of this size, at a magnification of 1.
    pub(crate) fn room(&self, UVec2 { x: width, y: height }: UVec2) -> Vec2 {
        let canvas = Canvas::sized(width, height);
        canvas.inside(self.largest * canvas.unit / self.edges.unit).size().into()
    }

    pub(crate) fn zoomed(&self, UVec2 { x: width, y: height }: UVec2, zoom: f32) -> Zoomed {
        let (mut edges, unit) = (self.edges, Canvas::sized(width, height).unit);
        let radius_scale = unit / edges.unit;
        let most_growth = (LARGEST_ZOOMED * edges.unit / self.largest).max(1.5);
        // As `growth` in `render/view.wgsl`.
        let growth = zoom.sqrt().min(std::f32::consts::SQRT_2 * zoom).min(most_growth);
        // People zoom in on the crowded parts, so what they see thins out more slowly than the whole.
        let spread = zoom.min(zoom.sqrt());
        (edges.density, edges.radius, edges.unit) =
            (edges.density / (spread * radius_scale), edges.radius * radius_scale * growth, unit);
        let specks = SpeckTone::of(self.peak_cover * (growth / zoom).powi(2));
        Zoomed { radius_scale, growth, most_growth, edges: edges.style(), specks }
    }
}

/// Points that fill a disc evenly.
fn sunflower(index: usize) -> [f64; 2] {
    let (sin, cos) = (137.508f64.to_radians() * index as f64).sin_cos();
    [cos, sin].map(|part| part * (index as f64 + 0.5).sqrt())
}
