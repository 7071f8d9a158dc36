//! Graphs that change while their jobs run, in apps with no renderer.

mod anchors;
mod edits;
mod entities;
mod followers;
mod handover;
mod layouts;
mod lockstep;
mod measures;
mod progress;
#[path = "../common/sampling.rs"]
mod sampling;
mod steering;
mod support;
mod tuning;
