//! The schedule, the operators and the layouts, on a real adapter.

mod balanced_forces;
mod balanced_layouts;
mod cases;
mod finish;
mod grid;
mod jobs;
mod operators;
mod options;
mod originals;
mod own_force;
mod quality;
mod resources;
#[path = "../common/sampling.rs"]
mod sampling;
mod small_components;
mod stages;
mod start;
mod steering;
mod support;
mod tree;
mod weights;
