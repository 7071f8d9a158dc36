//! The styles of a layout's nodes and edges on the device.
//!
//! The thread that encodes keeps them: it follows each frame's changes, carries them over to the next version of the
//! graph, and binds. The main thread only says what has changed.

mod edges;
mod lights;
mod nodes;
mod update;
mod work;

pub(super) use edges::{EdgeChange, EdgeKey};
pub(super) use lights::Lights;
pub(super) use update::{Bindings, StyleTables, StyleUpdate};
