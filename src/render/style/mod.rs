//! What an app says about single nodes and edges, over what the [`Appearance`](super::Appearance) gives them.

mod components;
mod graph_styles;
mod highlight;
mod node_ref;

pub use components::{EdgeStyle, NodeStyle};
pub use graph_styles::GraphStyles;
pub use highlight::{HighlightNodes, HighlightPath};
