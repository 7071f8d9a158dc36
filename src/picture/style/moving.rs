//! The part of a style that does not depend on where nodes are on the screen, for a picture that moves.

use glam::{DVec2, FloatExt, UVec2, Vec2};
use rayon::prelude::*;

use super::color::Coloring;
use super::color_memory::ColorMemory;
use super::crowding;
use super::edges::{EdgeInputs, EdgeStyle};
use super::frame::{Bounds, Frame, ImageSize};
use super::labels::largest;
use super::legend::Legend;
use super::marks::Mark;
use super::node::{Node, SpeckTone};
use super::palette::Palette;
use super::projection::Projection;
use super::size::Sizing;
use super::values::Values;
use crate::picture::Picture;
use crate::picture::font::Font;
use crate::{Graph, Result};

/// Zooming in enlarges the largest node up to this radius, in units.
const LARGEST_ZOOMED: f32 = 36.0;
/// Edges in a layout are about this share of their length between random points.
const LAID_OUT_LENGTH: f32 = 0.1;

/// What all nodes and edges are drawn in proportion to.
#[derive(Clone, Copy)]
pub(crate) struct Proportions {
    pub(crate) palette: &'static Palette,
    /// The largest radius, in pixels of the picture that the styles were made for.
    pub(crate) largest: f32,
    peak_cover: f32,
    edges: EdgeInputs,
}

pub(crate) struct NodeStyles {
    pub(crate) proportions: Proportions,
    /// Laid out downwards from the origin.
    pub(crate) legend: Vec<Mark>,
    /// The largest nodes, largest first.
    pub(crate) prominent: Vec<usize>,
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
        size: UVec2,
        memory: &mut ColorMemory,
    ) -> Result<(Self, Vec<Node>)> {
        picture.validate()?;
        let (palette, image) = (Palette::of(picture.theme), ImageSize::sized(size));
        let points = match positions {
            Some(positions) => Projection::new(graph, positions, None)?.points,
            None => (0..graph.node_count()).into_par_iter().map(sunflower).collect(),
        };
        let bounds = Bounds::of_bulk(&points);
        let crowding = || positions.map_or_else(|| vec![0.4; points.len()], |_| crowding::crowding(&points, bounds));
        let size_values = Values::of(graph, "size", &picture.size)?;
        let coloring = Coloring::of(picture, graph, Some(&size_values), crowding, memory)?;
        let sizing = Sizing::new(&size_values, &points, bounds, &image, picture.node_scale)?;

        let frame = Frame::fit(bounds, image.inside(sizing.largest()));
        let node = |index: usize| Node {
            center: frame.place(points[index], image.rim()),
            radius: sizing.radius(index),
            color: coloring.colors[index],
        };
        let nodes: Vec<Node> = (0..points.len()).into_par_iter().map(node).collect();
        let mut edges = EdgeInputs::new(picture, graph, &nodes, &image, sizing.typical(), coloring.ticks.is_some());
        if positions.is_none() {
            edges.density *= LAID_OUT_LENGTH;
        }
        let styles = Self {
            proportions: Proportions {
                palette,
                largest: sizing.largest(),
                peak_cover: sizing.peak_cover(sizing.typical()),
                edges,
            },
            legend: Legend::new(&coloring, &sizing, &image, &Font::load(None)?, palette).marks,
            prominent: largest(sizing.numbers, picture.labels.unwrap_or(0)),
        };
        Ok((styles, nodes))
    }
}

impl Proportions {
    pub(crate) fn typical_radius(&self) -> f32 {
        self.edges.radius
    }

    /// These, `share` of the way from `old` ones of the same picture.
    pub(crate) fn eased_from(mut self, old: &Self, share: f32) -> Self {
        let ease = |new: &mut f32, old: f32| *new = new.lerp(old, 1.0 - share);
        ease(&mut self.largest, old.largest);
        ease(&mut self.peak_cover, old.peak_cover);
        ease(&mut self.edges.density, old.edges.density);
        ease(&mut self.edges.radius, old.edges.radius);
        self
    }

    /// The width and height that a layout fills in a picture of this size, at a magnification of 1.
    pub(crate) fn room(&self, size: UVec2) -> Vec2 {
        let image = ImageSize::sized(size);
        image.inside(self.largest * image.unit / self.edges.unit).size()
    }

    pub(crate) fn zoomed(&self, size: UVec2, zoom: f32) -> Zoomed {
        let (mut edges, unit) = (self.edges, ImageSize::sized(size).unit);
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
fn sunflower(index: usize) -> DVec2 {
    DVec2::from_angle(137.508f64.to_radians() * index as f64) * (index as f64 + 0.5).sqrt()
}
