//! Decides what a picture shows, in pixels, with no knowledge of how it is drawn.

mod color;
mod color_memory;
mod crowding;
mod curves;
mod edges;
mod frame;
mod jostle;
pub(crate) mod labels;
mod legend;
mod marks;
#[cfg(feature = "render")]
mod moving;
mod node;
mod overlap;
mod palette;
mod projection;
mod rect;
mod route;
mod sampling;
mod size;
mod still;
mod values;

pub(crate) use edges::{Edge, EdgeStyle, Stroke, WEIGHTED_WIDTHS};
pub(crate) use marks::{Mark, Text, one_line};
pub(crate) use node::{Node, SpeckTone};
pub(crate) use palette::{Hex, Rgb, blend, channels, mix, rounded};
#[cfg(all(feature = "render", feature = "cli"))]
pub(crate) use projection::TILT;
pub(crate) use rect::Rect;
pub(crate) use still::Style;
#[cfg(feature = "render")]
pub(crate) use {
    color_memory::ColorMemory, moving::NodeStyles, moving::Proportions, node::SPECK_RADIUS, palette::Palette,
};
