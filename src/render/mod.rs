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
//! | [`Highlight`] | a drawn layout | lighting up a node and its neighbours |
//! | [`KeepInView`] | a camera | framing a drawn layout |
//! | [`Picking`] | a camera | finding the node under the pointer, as [`Picked`] |
//! | [`AtNode`] | any entity | following a node with its `Transform` |
//! | [`LiveScene`] | any entity | spawning a [`SceneAsset`], and following its reloads |

mod appearance;
mod asset;
mod canvas;
mod composite;
mod device;
mod drawing;
mod follow;
mod framing;
mod kit;
mod pace;
mod picking;
mod reflect;
mod source;
mod styling;
mod survey;
mod view;

use bevy::camera::CameraUpdateSystems;
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
use bevy::render::RenderApp;

pub use appearance::{Appearance, FullyDrawn, Highlight};
pub use asset::{LiveScene, SceneAsset};
pub use follow::{AtNode, Followers};
pub use framing::KeepInView;
pub use picking::{Picked, Picking};

pub(crate) use device::shares_device;
#[cfg(feature = "cli")]
pub(crate) use {
    asset::ShownAs, composite::Layer, composite::Layers, composite::Place, drawing::Canvases, kit::Kit,
    picking::PickedAt, styling::Styled, survey::Extent,
};

use crate::scene::Registry;
use crate::schedule::Failed;

/// The systems that draw, pick and follow nodes: in `Last`, and in the render app's `ExtractSchedule`, where they also
/// hand over the frame's work. A system in `Last` that moves a camera or changes an [`Appearance`] belongs before them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DrawSet;

/// The systems that run the engine in the app's schedule.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RunEngine;

/// The kinds of job that scenes and appearances can name.
#[derive(Resource)]
pub(crate) struct Kinds(pub Registry);

/// Adds what the app has the plugins for. An engine that takes the renderer's device gives its `host_schedule`.
pub(crate) fn install(app: &mut App, registry: &Registry, host_schedule: Option<InternedScheduleLabel>) {
    app.insert_resource(Kinds(registry.clone()));
    app.add_observer(|failed: On<Failed>| warn!("{}: {}", failed.entity, failed.error));
    app.configure_sets(Last, DrawSet.after(RunEngine));
    app.add_systems(Last, (source::track_sources, follow::gather_positions).chain().in_set(DrawSet));
    reflect::register(app);
    asset::install(app, registry);
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    if let Some(schedule) = host_schedule {
        device::share(app, schedule);
    }
    let framing = framing::keep_in_view.after(RunEngine).before(TransformSystems::Propagate);
    app.add_systems(PostUpdate, framing.before(CameraUpdateSystems));
    let drawing = (styling::style_layouts, survey::survey_layouts, drawing::draw_layouts, picking::pick_nodes);
    app.add_systems(Last, drawing.chain().after(follow::gather_positions).in_set(DrawSet));
    app.add_observer(appearance::stop_drawing);
    composite::install(app);
}
