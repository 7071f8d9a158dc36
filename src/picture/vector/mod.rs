//! Turns a style into shapes, for SVG and PDF alike.

mod canvas;
#[cfg(feature = "pdf")]
pub(super) mod pdf;
pub(super) mod svg;
mod trace;

pub(super) use trace::check_size;
