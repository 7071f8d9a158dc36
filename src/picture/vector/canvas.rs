//! What a vector format has to draw. Lengths are in pixels, from the top left corner.

use glam::Vec2;

use crate::picture::style::{Rect, Rgb, Text};

pub(super) trait Canvas {
    /// Starts a layer. Layers do not nest.
    fn begin(&mut self, layer: &Layer);
    fn end(&mut self, layer: &Layer);
    /// A viewer may show the `name` to one who points at the shape.
    fn shape(&mut self, shape: Shape, paint: Paint, name: Option<&str>);
    /// A bar that runs through evenly spaced colours from left to right.
    fn ramp(&mut self, rect: Rect, stops: &[Rgb]);
    /// Text on its halo.
    fn text(&mut self, text: &Text);
}

pub(super) struct Layer {
    pub(super) id: &'static str,
    /// None if it is opaque. Otherwise it may hold shapes, but no text and no ramp.
    pub(super) opacity: Option<Opacity>,
}

pub(super) struct Opacity {
    /// Of all its shapes together.
    pub(super) whole: f32,
    /// Of each shape within that.
    pub(super) stroke: f32,
    pub(super) fill: f32,
}

pub(super) enum Shape<'a> {
    Rect(Rect),
    Circle(Vec2, f32),
    Line([Vec2; 2]),
    /// A run of straight lines for each piece.
    Path(&'a [Vec<Vec2>]),
    Polygon(&'a [Vec2]),
}

#[derive(Clone, Copy)]
pub(super) struct Paint {
    pub(super) fill: Option<Rgb>,
    /// A colour and a width. Corners are round.
    pub(super) stroke: Option<(Rgb, f32)>,
    pub(super) has_round_ends: bool,
    /// Only a shape in an opaque layer may have less than 255.
    pub(super) alpha: u8,
}

impl Paint {
    pub(super) fn fill(color: Rgb) -> Self {
        Self { fill: Some(color), stroke: None, has_round_ends: false, alpha: u8::MAX }
    }

    pub(super) fn stroke(color: Rgb, width: f32) -> Self {
        Self { fill: None, stroke: Some((color, width)), ..Self::fill(color) }
    }
}
