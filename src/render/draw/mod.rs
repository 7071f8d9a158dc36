//! Draws layouts with compute kernels, and blends the pixels into the cameras' pictures.

mod bounds;
mod cameras;
mod composite;
mod extent;
mod pass;
mod plugin;
mod resources;
mod styling;
mod view;

pub use plugin::DrawPlugin;

pub(super) use view::NO_NODE;
pub(crate) use {cameras::CameraPictures, extent::Extent, resources::Styling};
#[cfg(feature = "cli")]
pub(crate) use {
    composite::{Layer, Layers, Place},
    resources::DrawResources,
};
