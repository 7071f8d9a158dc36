//! Graphs that change while their jobs run, in apps with no renderer.

mod support;
