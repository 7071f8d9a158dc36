//! The picture that a page shows while it opens, and where it cannot.

use glam::Vec3;

use crate::graph::Graph;
use crate::picture::style::{Rgb, Style, channels, rounded};
use crate::picture::vector::svg;
use crate::{Error, Result};

/// With up to this many nodes and edges, SVG is smaller than PNG.
const MOST_SHAPES: usize = 3000;
const LONGEST_SIDE: u32 = 1024;

pub(in crate::picture) struct Still {
    pub(super) media_type: &'static str,
    pub(super) bytes: Vec<u8>,
}

impl Still {
    pub(in crate::picture) fn of(graph: &Graph, style: &Style, pixels: impl FnOnce() -> Vec<Rgb>) -> Result<Self> {
        if graph.node_count() + graph.edge_count() <= MOST_SHAPES {
            return Ok(Self { media_type: "image/svg+xml", bytes: svg::document(graph, style)?.into_bytes() });
        }
        let bytes = small_png(&pixels(), style);
        let bytes = bytes.map_err(|error| Error::Compute(format!("cannot encode the page's picture: {error}")))?;
        Ok(Self { media_type: "image/png", bytes })
    }
}

/// Each pixel is the mean of a square, in 64 levels that include the background's.
fn small_png(pixels: &[Rgb], style: &Style) -> Result<Vec<u8>, png::EncodingError> {
    let side = style.width.max(style.height).div_ceil(LONGEST_SIDE).min(style.width.min(style.height)) as usize;
    let (stride, background) = (style.width as usize, channels(style.palette.background));
    let (width, height) = (stride / side, style.height as usize / side);
    let pixel = |at: usize| {
        let corner = (at / width * stride + at % width) * side;
        let sum: Vec3 = (0..side * side).map(|at| channels(pixels[corner + at / side * stride + at % side])).sum();
        rounded(background + 4.0 * ((sum / (side * side) as f32 - background) / 4.0).round())
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&(0..width * height).flat_map(pixel).collect::<Vec<_>>())?;
    writer.finish().map(|()| bytes)
}
