//! Pictures, checked by their pixels and by parsing their SVG.

mod color;
mod edge_columns;
mod edges;
mod files;
mod framing;
mod gpu;
mod groups;
mod labels;
mod maps;
mod options;
mod overlap;
mod page;
mod panels;
#[cfg(all(feature = "pdf", feature = "system-fonts"))]
mod pdf;
mod print;
mod routes;
mod support;
#[cfg(feature = "system-fonts")]
mod text;
