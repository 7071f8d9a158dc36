//! Each layout has an entity for its labels and one for its legend, in each camera that sees it.

use bevy::prelude::*;

use crate::render::appearance::Appearance;
use crate::render::components::FullyDrawn;
use crate::render::draw::CameraPictures;

/// The picture that this entity lies over.
#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Subject {
    pub camera: Entity,
    pub layout: Entity,
}

pub(super) trait Overlay: Component + Default {
    fn is_wanted(appearance: &Appearance) -> bool;
}

/// An overlay ends with its picture, and so with the device that has its pixels.
pub(super) fn spawn_overlays<T: Overlay>(
    overlays: Query<(Entity, &Subject), With<T>>,
    layouts: Query<(Entity, &Appearance, &CameraPictures)>,
    mut commands: Commands,
) {
    let wanting = layouts.iter().filter(|(_, appearance, _)| T::is_wanted(appearance));
    let mut wanted: Vec<_> = wanting
        .flat_map(|(layout, _, pictures)| pictures.by_camera.keys().map(move |&camera| Subject { camera, layout }))
        .collect();
    for (entity, subject) in &overlays {
        match wanted.iter().position(|wanted| wanted == subject) {
            Some(at) => _ = wanted.swap_remove(at),
            None => commands.entity(entity).despawn(),
        }
    }
    for subject in wanted {
        commands.spawn((subject, T::default()));
    }
}

/// Drawing has judged this frame before its text was looked at.
pub(super) fn withdraw_fully_drawn(
    layouts: Query<(Entity, &CameraPictures), With<FullyDrawn>>,
    mut commands: Commands,
) {
    for (layout, _) in layouts.iter().filter(|(_, pictures)| pictures.awaits_text) {
        commands.entity(layout).try_remove::<FullyDrawn>();
    }
}
