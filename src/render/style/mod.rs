//! What an app says about single nodes and edges, over what the [`Appearance`](super::Appearance) gives them.

mod components;
mod entities;
mod graph_styles;
mod highlight;
mod ids;
mod naming;

pub use components::{EdgeStyle, NodeStyle};
pub use graph_styles::GraphStyles;
pub use highlight::{Highlight, HighlightNodes, HighlightPath};

pub(super) use entities::{ChangedEntities, StyledEntities, report_bad_styles};
pub(super) use graph_styles::StyleChanges;
pub(super) use highlight::{HighlightedId, NodeList};
pub(super) use ids::id_of;
pub(super) use naming::name_indices;
