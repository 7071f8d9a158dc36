//! Nearest neighbours against f64 code, and the jobs that run on their graph.

mod approximate;
mod exact;
mod graphs;
mod scenes;
mod support;
