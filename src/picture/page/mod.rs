//! Writes a drawing as one HTML file: its data, the code of `web/map` that shows it, and a still picture.

mod blocks;
mod colors;
mod columns;
mod data;
mod document;
mod edges;
mod order;
mod script;
mod still;

pub(crate) use columns::PageColumn;
pub(super) use data::{data, note_on_omissions};
pub(super) use document::document;
pub(super) use still::Still;
