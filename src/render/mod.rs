//! Layouts in a Bevy app: drawn by its cameras straight from the simulation's buffers, on its own device.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use springfield::prelude::*;
//!
//! fn setup(mut commands: Commands) -> Result {
//!     let graph = commands.spawn(springfield::graph::generate::communities(5_000, 1)?).id();
//!     let layout = commands.spawn((ForceAtlas2::default(), OnGraph(graph), Appearance::default())).id();
//!     commands.spawn((Camera2d, KeepInView(layout)));
//!     Ok(())
//! }
//!
//! App::new().add_plugins((DefaultPlugins, SpringfieldPlugin::default())).add_systems(Startup, setup).run();
//! ```
//!
//! | component | on | for |
//! |---|---|---|
//! | [`Appearance`] | a layout job | drawing it |
//! | [`NodeStyle`], [`EdgeStyle`] | the entity of a node or an edge | its own colour, size and visibility |
//! | [`GraphStyles`] | a drawn layout | the same by id, for a graph without entities |
//! | [`Highlight`], [`HighlightNodes`], [`HighlightPath`] | a drawn layout | lighting up a node's neighbourhood, a set or a path |
//! | [`Drawn`] | a drawn layout | reading the graph and the colours that are on the screen |
//! | [`KeepInView`], [`KeepAllInView`] | a camera | framing drawn layouts |
//! | [`Picking`] | a camera | finding the node under the pointer, as [`Picked`] |
//! | [`NoDrag`] | a layout or a node | keeping pointers from dragging it |
//! | [`LiveScene`] | any entity | spawning a [`SceneAsset`], and following its reloads |

mod appearance;
mod asset;
mod components;
mod device;
mod draw;
pub(crate) mod framing;
mod kernels;
mod overlay;
mod picking;
mod plugin;
mod positions;
mod readbacks;
mod sets;
mod source;
mod style;

pub use appearance::Appearance;
pub use asset::{LiveScene, SceneAsset, SceneAssetPlugin};
pub use components::FullyDrawn;
pub use draw::{DrawPlugin, Drawn};
pub use framing::{KeepAllInView, KeepInView};
pub use overlay::LabelPlugin;
pub use picking::{NoDrag, NodePickingPlugin, Picked, Picking};
pub use sets::DrawSet;
pub use style::{EdgeStyle, GraphStyles, Highlight, HighlightNodes, HighlightPath, NodeStyle};

pub(crate) use components::JobRegistry;
pub(crate) use device::{SharedDevicePlugin, shares_device};
pub(crate) use plugin::BasePlugin;
pub(crate) use sets::HostSet;
#[cfg(feature = "cli")]
pub(crate) use {
    asset::ShownAs,
    draw::{CameraPictures, DrawResources, Extent, Styling},
    overlay::{Card, Content, FONT_SIZE, MARGIN},
    picking::PickedAt,
};
