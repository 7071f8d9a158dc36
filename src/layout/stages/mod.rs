//! The stages of one iteration. Each has a file with its component, which holds its dispatches, and the system that
//! adds them to a job's step. The other files hold what several stages share.

pub(super) mod attraction;
pub(super) mod balance;
pub(super) mod centroids;
pub(super) mod exact;
pub(super) mod far_field;
pub(super) mod keys;
pub(super) mod movement;
pub(super) mod near_field;
pub(super) mod packing;
pub(super) mod pyramid;
pub(super) mod ranges;
pub(super) mod resize;
pub(super) mod sort;
pub(super) mod speed;
pub(super) mod statistics;
pub(super) mod stress;

mod arcs;
mod bodies;
mod components;
mod grid;
mod inputs;
mod iteration;
pub(super) mod slots;
mod small_components;
mod stage;
mod summaries;
mod tree;

pub(super) use arcs::Arcs;
pub(super) use components::ComponentBuffers;
pub(super) use inputs::StageInputs;
pub(super) use iteration::Iteration;
pub use stage::{LayoutStage, OwnForce};
