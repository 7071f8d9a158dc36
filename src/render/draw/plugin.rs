//! The systems that draw, in their order.

use bevy::prelude::*;
use bevy::render::RenderApp;

use super::bounds::{BoundsReadback, measure_bounds, receive_bounds};
use super::cameras::{CameraPictures, draw_layouts, receive_frames};
use super::composite::{self, Layers};
use super::drawn::Drawn;
use super::extent::Extent;
use super::resources::Styling;
use super::styling::{Restyling, receive_styles, style_layouts};
use super::updates::{StyleUpdates, receive_updates, update_styles};
use crate::render::appearance::Appearance;
use crate::render::components::FullyDrawn;
use crate::render::positions::Source;
use crate::render::sets::{DrawStep, ReceiveReplies, RequestWork};
use crate::render::style::{EdgeStyle, Highlight, NodeStyle, name_indices, report_bad_styles};
use crate::schedule::{EngineSchedule, EngineSet};

/// Draws each layout that has an [`Appearance`], in an app that has Bevy's renderer.
pub struct DrawPlugin;

impl Plugin for DrawPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<Appearance>().register_type::<Highlight>();
        app.register_type::<NodeStyle>().register_type::<EdgeStyle>();
        app.add_systems(EngineSchedule, name_indices.before(EngineSet::Receive));
    }

    fn finish(&self, app: &mut App) {
        let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
        composite::install(render_app);
        let receive = (receive_styles, receive_updates, receive_bounds, receive_frames);
        let draw = (name_indices, report_bad_styles, style_layouts, update_styles, measure_bounds, draw_layouts);
        app.add_systems(RequestWork, draw.chain().in_set(DrawStep::Draw));
        app.add_systems(ReceiveReplies, receive.chain().in_set(DrawStep::Draw));
        app.add_observer(stop_drawing).add_observer(release_device);
    }
}

fn stop_drawing(removed: On<Remove, Appearance>, mut commands: Commands) {
    let mut layout = commands.entity(removed.entity);
    layout.try_remove::<(Styling, Restyling, StyleUpdates, BoundsReadback, Extent, CameraPictures, Layers)>();
    layout.try_remove::<(Drawn, FullyDrawn)>();
}

/// A lost device never answers what is still asked of it.
fn release_device(
    removed: On<Remove, Source>,
    mut layouts: Query<(&mut Styling, &mut StyleUpdates, &mut Drawn, &mut CameraPictures)>,
    mut commands: Commands,
) {
    if let Ok((mut styling, mut updates, mut drawn, mut pictures)) = layouts.get_mut(removed.entity) {
        (styling.resources, styling.arrived, styling.made_from) = (None, None, None);
        (*updates, *drawn) = default();
        pictures.by_camera.clear();
        commands.entity(removed.entity).try_remove::<(Restyling, BoundsReadback)>();
    }
}
