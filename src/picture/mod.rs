//! Pictures of a graph at given positions, as PNG, SVG, PDF or a live map in HTML.
//!
//! A [`Picture`] holds the options. [`Picture::draw`] settles where everything goes and returns a [`Drawing`], which
//! writes any of these.
//!
//! ```
//! use springfield::Graph;
//! use springfield::picture::{Picture, Theme};
//!
//! # fn main() -> springfield::Result<()> {
//! let graph = Graph::undirected(3, [(0, 1), (1, 2)])?;
//! let positions = [0.0, 0.0, 1.0, 1.0, 2.0, 0.0];
//! let drawing = Picture::default().theme(Theme::Light).width(600).draw(&graph, &positions)?;
//! assert!(drawing.svg()?.contains("<circle"));
//! # Ok(())
//! # }
//! ```

mod align;
pub(crate) mod color_text;
mod columns;
mod drawing;
pub(crate) mod font;
mod geo;
mod length;
mod options;
mod page;
pub(crate) mod raster;
mod scales;
pub(crate) mod style;
mod subject;
mod vector;

pub use drawing::Drawing;
pub use geo::MapProjection;
pub(crate) use geo::has_places;
pub use length::Length;
pub use options::{ColorScale, Framing, Overlap, Picture, Theme};
pub(crate) use page::PageColumn;
pub use scales::{Scales, Shared};

#[cfg(feature = "render")]
pub(crate) use options::{setters, within};
