//! Turns a style into pixels.

mod band;
mod density;
mod gpu;
mod marks;
#[cfg(feature = "render")]
pub(crate) mod overlay;
mod paint;
mod png_file;
pub(crate) mod strokes;

pub(super) use gpu::EdgeLayer;
pub(super) use paint::paint;
pub(super) use png_file::encode;
