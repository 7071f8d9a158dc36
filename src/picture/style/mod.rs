//! Decides what a picture shows, in pixels, with no knowledge of how it is drawn.

mod choices;
mod color;
mod color_memory;
mod communities;
mod crowding;
mod curves;
mod edge_columns;
mod edges;
mod explaining;
mod frame;
mod group_labels;
mod groups;
mod jostle;
mod keys;
mod label_spots;
pub(crate) mod labels;
mod legend;
mod legend_places;
mod map_grid;
mod marks;
mod meaning;
#[cfg(feature = "render")]
mod moving;
mod node;
mod numbers;
mod overlap;
mod own_colors;
mod painter;
mod palette;
mod paper;
mod placing;
mod projection;
mod rect;
mod route;
mod sampling;
mod sharing;
mod size;
mod span;
mod still;
mod title;
mod values;

pub(crate) use color::Coloring;
pub(crate) use edge_columns::EdgeColumns;
pub(crate) use edges::{Edge, EdgeStyle, Stroke, WEIGHTED_WIDTHS};
pub(crate) use marks::{Mark, Text, one_line};
#[cfg(any(feature = "render", all(test, feature = "cli")))]
pub(crate) use node::SPECK_RADIUS;
pub(crate) use node::{Node, SpeckTone};
pub(crate) use own_colors::COLOR_COLUMNS;
pub(crate) use palette::{Hex, Palette, Rgb, blend, channels, mix, rounded};
pub(crate) use paper::Paper;
#[cfg(all(feature = "render", feature = "cli"))]
pub(crate) use projection::TILT;
pub(crate) use rect::Rect;
pub(crate) use size::Sizing;
pub(crate) use span::Span;
pub(crate) use still::Style;
#[cfg(feature = "render")]
pub(crate) use {color_memory::ColorMemory, moving::NodeStyles, moving::Proportions};
