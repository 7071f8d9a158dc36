//! A GPU graph engine on `bevy_ecs` and `wgpu`.

mod error;

pub use error::{Error, Result};
