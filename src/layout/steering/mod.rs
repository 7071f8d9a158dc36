//! Pinning, moving, anchoring and reheating a layout while it runs.

mod anchor;
pub(super) mod anchoring;
pub(super) mod follow;
mod names;
mod requests;
pub(super) mod send;

pub use anchor::NodeAnchor;
pub use names::{Coordinates, NodeRef};
pub use requests::Steering;
pub(super) use send::{LastPlaces, Steerable};
