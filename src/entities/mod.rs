//! An app's own entities as the nodes and edges of a graph, and transforms that follow its layout.

mod at_node;
mod components;
mod fit;

pub use at_node::{AtNode, Followers};
pub use components::{EdgeFrom, EdgeTo, EdgeWeight, EdgesFrom, EdgesTo, NodeOf, Nodes, Placed, edge};
pub use fit::Fit;
