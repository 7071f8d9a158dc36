//! Measures that put each node in a group.

mod communities;
mod components;
mod earlier;
mod label_propagation;
mod partition;
mod strong_components;

pub use communities::Communities;
pub(super) use communities::modularity;
pub use components::Components;
pub use label_propagation::{LabelPropagation, Labels};
pub use partition::Partition;
pub use strong_components::StrongComponents;
