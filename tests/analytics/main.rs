//! The sparse operators and the measures built on them.

mod cases;
#[path = "../common/mod.rs"]
mod common;
mod convergence;
mod example;
mod layout_windows;
mod networkx;
mod operators;
mod rankings;
#[path = "../common/sampling.rs"]
mod sampling;
mod sharing;
mod snippets;
mod support;
