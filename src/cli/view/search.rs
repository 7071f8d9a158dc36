//! Finding a node by its id or label.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use rayon::prelude::*;

use super::ShownReadOnlyItem;
use super::labels::NOWHERE;
use super::pointer::Rig;
use super::sticker::Row;
use crate::render::{AtNode, Highlight};

#[derive(Resource, Default)]
pub(super) struct Search {
    text: String,
    /// The nodes that match, and the one on show.
    found: Option<(Vec<u32>, usize)>,
}

/// Fetches the position of a match for the camera.
#[derive(Component)]
pub(super) struct Scout;

impl Search {
    pub(super) fn rows(&self) -> Vec<Row> {
        let hint = match &self.found {
            None => "Enter finds it, Esc closes".to_owned(),
            Some((nodes, _)) if nodes.is_empty() => "no node has this in its id or label".to_owned(),
            Some((nodes, at)) => format!("{} of {}; Enter for the next, Esc closes", at + 1, nodes.len()),
        };
        vec![Row::new("id or label", format!("{}|", self.text)).marked(true), Row::line(hint)]
    }

    pub(super) fn press(&mut self, press: &KeyboardInput, layout: &ShownReadOnlyItem, commands: &mut Commands) {
        match (&press.logical_key, &press.text) {
            (Key::Enter, _) => {
                let (nodes, at) = match self.found.take() {
                    Some((nodes, at)) => (nodes, at + 1),
                    None => (matches(self.text.trim(), layout).unwrap_or_default(), 0),
                };
                let at = at % nodes.len().max(1);
                if let Some(&node) = nodes.get(at) {
                    commands.entity(layout.entity).insert(Highlight(node));
                    commands.spawn((
                        Scout,
                        AtNode { layout: layout.entity, node },
                        Transform::from_xyz(NOWHERE, 0.0, 0.0),
                    ));
                }
                self.found = Some((nodes, at));
            }
            (Key::Backspace, _) => self.found = self.text.pop().and(None),
            (_, Some(typed)) => {
                self.text.extend(typed.chars().filter(|letter| !letter.is_control()));
                self.found = None;
            }
            _ => {}
        }
    }
}

/// Whole names come first, then those that begin with `text`, then those that hold it. Case does not matter.
fn matches(text: &str, layout: &ShownReadOnlyItem) -> Option<Vec<u32>> {
    let (graph, names, text) = (&layout.kit()?.measured.0, layout.names()?, text.to_lowercase());
    let rank = |name: &str| {
        let name = name.to_lowercase();
        name.find(&text).map(|at| u8::from(at > 0) + u8::from(name.len() > text.len()))
    };
    let ranked =
        |node: u32| Some((rank(&graph.id(node)).into_iter().chain(rank(&names.get(node as usize))).min()?, node));
    let mut found: Vec<_> = (0..graph.node_count() as u32).into_par_iter().filter_map(ranked).collect();
    found.sort_unstable();
    (!text.is_empty()).then(|| found.into_iter().map(|(_, node)| node).collect())
}

pub(super) fn center_on_match(
    scouts: Query<(Entity, &Transform), (With<Scout>, Without<Camera>)>,
    mut rig: Rig,
    mut commands: Commands,
) {
    for (scout, transform) in scouts.iter().filter(|(_, transform)| transform.translation.x != NOWHERE) {
        rig.look_at(transform.translation);
        commands.entity(scout).despawn();
    }
}
