//! An app's own entities as the nodes and edges of a graph, and transforms that follow its layout. It needs no renderer.
//!
//! | component | on | for |
//! |---|---|---|
//! | [`NodeOf`], [`Cells`] | any entity | being a node, with data of its own |
//! | [`edge`], [`EdgeWeight`] | any entity | being an edge |
//! | [`AtNode`] | any entity | following a node without being it |
//! | [`Placed`] | a node or a follower | knowing that it stands at its position |
//! | [`FollowLayout`] | a graph | choosing among its layouts |
//! | [`Fit`] | a layout job | filling a rectangle or a box |
//! | [`LivePositions`] | a layout job | reading all its positions while it runs |

mod at_node;
mod cells;
mod changes;
mod components;
mod dragged;
mod easing;
mod fit;
mod follower;
mod gather;
mod leaders;
mod live_positions;
mod members;
mod plugin;
mod reader;
mod reading;
mod space;
mod transforms;

pub use at_node::{AtNode, Followers};
pub use cells::Cells;
pub use components::{EdgeFrom, EdgeTo, EdgeWeight, EdgesFrom, EdgesTo, NodeOf, Nodes, edge};
pub use fit::Fit;
pub use follower::Placed;
pub use leaders::FollowLayout;
pub use live_positions::LivePositions;

pub(crate) use plugin::plugin;
#[cfg(feature = "render")]
pub(crate) use {dragged::Dragged, leaders::Leaders};
