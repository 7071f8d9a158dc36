//! Draws layouts with compute kernels, and blends the pixels into the cameras' pictures.

mod bounds;
mod cameras;
mod composite;
mod drawn;
mod extent;
mod kernels;
mod measures;
mod overrides;
mod pass;
mod plugin;
mod resources;
mod styled;
mod styling;
mod tables;
mod updates;
mod view;

pub use drawn::Drawn;
pub use plugin::DrawPlugin;

pub(super) use view::NO_NODE;
pub(crate) use {cameras::CameraPictures, extent::Extent, resources::Styling, updates::StyleUpdates};
#[cfg(feature = "cli")]
pub(crate) use {
    composite::{Layer, Layers, Place},
    resources::DrawResources,
};
