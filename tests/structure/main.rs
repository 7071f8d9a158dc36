//! The measures of a graph's structure: paths, groups, neighbourhoods and centralities.

mod centralities;
#[cfg(feature = "cli")]
mod command_line;
#[path = "../common/mod.rs"]
mod common;
mod communities;
mod exact;
mod graphs;
mod groups;
mod inputs;
mod measure;
mod networkx;
mod paths;
mod properties;
mod questions;
mod reference;
#[path = "../common/sampling.rs"]
mod sampling;
mod shares;
#[expect(dead_code, reason = "the rankings' tests use the rest")]
#[path = "../analytics/support.rs"]
mod support;
mod windows;
