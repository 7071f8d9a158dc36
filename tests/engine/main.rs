//! The schedule, the operators and the layouts, on a real adapter.

mod cases;
mod grid;
mod jobs;
mod operators;
mod options;
mod originals;
mod resources;
mod stages;
mod steering;
mod support;
mod tree;
