//! Draws layouts with compute kernels, and blends the pixels into the cameras' pictures.

mod bounds;
mod cameras;
mod composite;
mod drawn;
mod extent;
mod measures;
mod overrides;
mod pass;
mod plugin;
mod remaining;
mod resources;
mod styled;
mod styling;
mod tables;
mod updates;
mod view;

pub use drawn::Drawn;
pub use plugin::DrawPlugin;

pub(super) use cameras::CameraPicture;
pub(super) use composite::{Layer, Layers, Place};
pub(super) use pass::DrawPass;
pub(super) use view::ViewUniform;
pub(crate) use {
    cameras::CameraPictures,
    extent::Extent,
    resources::{DrawResources, Styling},
    updates::StyleUpdates,
};
