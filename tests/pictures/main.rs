//! Pictures, checked by their pixels and by parsing their SVG.

mod color;
mod edge_columns;
mod edges;
mod files;
mod framing;
mod gpu;
mod groups;
mod labels;
mod options;
mod overlap;
mod routes;
mod support;
