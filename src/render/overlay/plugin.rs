//! The systems of labels, legends and cards, in their order.

use bevy::prelude::*;

use super::card::{receive_cards, show_cards};
use super::labels::{Labels, draw_labels};
use super::legend::{Legend, update_legends};
use super::subject::{spawn_overlays, withdraw_fully_drawn};
use crate::render::sets::{DrawStep, RequestWork};

/// Draws the labels and the legend that an [`Appearance`](crate::render::Appearance) asks for, over what the
/// [`DrawPlugin`](crate::render::DrawPlugin) has drawn.
pub struct LabelPlugin;

impl Plugin for LabelPlugin {
    fn build(&self, app: &mut App) {
        let spawn = (spawn_overlays::<Legend>, spawn_overlays::<Labels>);
        app.add_systems(PreUpdate, receive_cards);
        let systems = (spawn, update_legends, show_cards, draw_labels, withdraw_fully_drawn);
        app.add_systems(RequestWork, systems.chain().in_set(DrawStep::Label));
    }
}
