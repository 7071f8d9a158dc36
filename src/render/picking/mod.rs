//! The nodes under pointers: for a camera's [`Picking`], for `bevy_picking`, and for dragging.

mod backend;
mod drag;
mod picked;
mod plugin;
mod spots;

pub use drag::NoDrag;
pub use picked::Picked;
pub use plugin::NodePickingPlugin;
pub use spots::Picking;

#[cfg(feature = "cli")]
pub(crate) use picked::PickedAt;
