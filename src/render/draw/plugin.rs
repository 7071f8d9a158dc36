//! The systems that draw, in their order.

use bevy::prelude::*;
use bevy::render::RenderApp;

use super::bounds::{BoundsReadback, measure_bounds, receive_bounds};
use super::cameras::{CameraPictures, draw_layouts, receive_frames};
use super::composite::{self, Layers};
use super::extent::Extent;
use super::resources::{DrawResources, Styling};
use super::styling::{receive_resources, style_layouts};
use crate::render::appearance::Appearance;
use crate::render::components::{FullyDrawn, Highlight};
use crate::render::positions::Source;
use crate::render::sets::{DrawStep, ReceiveReplies};
use crate::schedule::external::Pending;

/// Draws each layout that has an [`Appearance`], in an app that has Bevy's renderer.
pub struct DrawPlugin;

impl Plugin for DrawPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<Appearance>().register_type::<Highlight>();
    }

    fn finish(&self, app: &mut App) {
        let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
        composite::install(render_app);
        let receive = (receive_resources, receive_bounds, receive_frames);
        app.add_systems(Last, (style_layouts, measure_bounds, draw_layouts).chain().in_set(DrawStep::Draw));
        app.add_systems(ReceiveReplies, receive.chain().in_set(DrawStep::Draw));
        app.add_observer(stop_drawing).add_observer(release_device);
    }
}

fn stop_drawing(removed: On<Remove, Appearance>, mut commands: Commands) {
    let mut layout = commands.entity(removed.entity);
    layout
        .try_remove::<(Styling, Pending<DrawResources>, BoundsReadback, Extent, CameraPictures, Layers, FullyDrawn)>();
}

/// A lost device never answers what is still asked of it.
fn release_device(
    removed: On<Remove, Source>,
    mut layouts: Query<(&mut Styling, &mut CameraPictures)>,
    mut commands: Commands,
) {
    if let Ok((mut styling, mut pictures)) = layouts.get_mut(removed.entity) {
        (styling.resources, styling.made_from) = (None, None);
        pictures.by_camera.clear();
        commands.entity(removed.entity).try_remove::<(Pending<DrawResources>, BoundsReadback)>();
    }
}
