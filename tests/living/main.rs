//! Graphs that change while their jobs run, in apps with no renderer.

mod entities;
mod followers;
mod lockstep;
mod progress;
mod support;
