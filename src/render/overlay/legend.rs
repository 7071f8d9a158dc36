//! Legends, side by side from the bottom left corner of each camera's view.

use bevy::prelude::*;

use super::card::{Card, Content, FONT_SIZE, MARGIN};
use super::subject::{Overlay, Subject};
use crate::render::appearance::Appearance;
use crate::render::draw::{CameraPictures, Styling};

#[derive(Component, Default)]
#[require(Card)]
pub(super) struct Legend;

impl Overlay for Legend {
    fn is_wanted(appearance: &Appearance) -> bool {
        appearance.legend
    }
}

pub(super) fn update_legends(
    mut legends: Query<(&Subject, &mut Card), With<Legend>>,
    mut layouts: Query<(&Styling, &mut CameraPictures)>,
    cameras: Query<&Camera>,
) {
    let mut last = (Entity::PLACEHOLDER, 0.0);
    for (subject, mut card) in legends.iter_mut().sort::<&Subject>() {
        let (Ok((Styling { resources: Some(resources), .. }, mut pictures)), Ok(camera)) =
            (layouts.get_mut(subject.layout), cameras.get(subject.camera))
        else {
            continue;
        };
        let (scale, room) = (camera.target_scaling_factor().unwrap_or(1.0), camera.physical_viewport_size());
        let (marks, theme) = (resources.styles.legend.clone(), resources.measured.1.theme);
        card.set(Content { marks, padding: 0.6 * FONT_SIZE * scale, backdrop: 0.93, theme });
        pictures.awaits_text |= card.is_painting();

        let (margin, size) = (MARGIN * scale, card.size().unwrap_or_default());
        let left = margin + if last.0 == subject.camera { last.1 } else { 0.0 };
        let corner = Vec2::new(left, room.unwrap_or_default().y as f32 - margin - size.y);
        card.place = Some((subject.camera, corner.max(Vec2::ZERO)));
        last = (subject.camera, left + size.x);
    }
}
