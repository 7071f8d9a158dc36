//! A GPU graph engine on `bevy_ecs` and `wgpu`.

mod error;
pub mod graph;
pub mod io;
pub mod picture;

pub use error::{Error, Result};
pub use graph::{Column, Graph, View};
