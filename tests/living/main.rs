//! Graphs that change while their jobs run, in apps with no renderer.

mod anchors;
mod entities;
mod followers;
mod handover;
mod layouts;
mod lockstep;
mod progress;
mod steering;
mod support;
mod tuning;
