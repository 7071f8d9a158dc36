//! Finding a node by its id or label.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use rayon::prelude::*;

use super::labels::NOWHERE;
use super::pointer::Rig;
use super::sticker::Row;
use super::{ShownReadOnlyItem, names_in};
use crate::picture::Picture;
use crate::render::{AtNode, Highlight, Kit};
use crate::schedule::guest::in_background;

#[derive(Resource, Default)]
pub(super) struct Search {
    text: String,
    /// The nodes that match, and the place of the one on show, from 1.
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
            Some((nodes, at)) => format!("{} of {}; Enter for the next, Esc closes", at, nodes.len()),
        };
        vec![Row::new("id or label", format!("{}|", self.text)).marked(true), Row::line(hint)]
    }

    pub(super) fn press(&mut self, press: &KeyboardInput, layout: &ShownReadOnlyItem, commands: &mut Commands) {
        match (&press.logical_key, &press.text) {
            (Key::Enter, _) if self.found.is_some() => self.show_next(layout.entity, commands),
            (Key::Enter, _) if self.text.trim().is_empty() => {}
            (Key::Enter, _) => {
                let Some(kit) = layout.kit().cloned() else { return };
                let (entity, picture, text) = (layout.entity, layout.picture.0.clone(), self.text.clone());
                let wanted = text.trim().to_lowercase();
                let deliver = move |world: &mut World, nodes: crate::Result<Vec<u32>>| {
                    world.resource_scope(|world, mut search: Mut<Self>| {
                        if search.text == text && search.found.is_none() {
                            search.found = nodes.ok().map(|nodes| (nodes, 0));
                            search.show_next(entity, &mut world.commands());
                        }
                    });
                };
                commands
                    .queue(|world: &mut World| in_background(world, move || matches(&wanted, &kit, &picture), deliver));
            }
            (Key::Backspace, _) => self.found = self.text.pop().and(None),
            (_, Some(typed)) => {
                self.text.extend(typed.chars().filter(|letter| !letter.is_control()));
                self.found = None;
            }
            _ => {}
        }
    }

    fn show_next(&mut self, layout: Entity, commands: &mut Commands) {
        let Some((nodes, place)) = self.found.as_mut().filter(|(nodes, _)| !nodes.is_empty()) else { return };
        *place = *place % nodes.len() + 1;
        let node = nodes[*place - 1];
        commands.entity(layout).try_insert(Highlight(node));
        commands.spawn((Scout, AtNode { layout, node }, Transform::from_xyz(NOWHERE, 0.0, 0.0)));
    }
}

/// Whole names come first, then those that begin with `text`, then those that hold it. `text` is in lower case.
fn matches(text: &str, kit: &Kit, picture: &Picture) -> crate::Result<Vec<u32>> {
    let (graph, names) = (&kit.measured.0, names_in(kit, picture)?);
    let rank = |name: &str| {
        let name = name.to_lowercase();
        name.find(text).map(|at| u8::from(at > 0) + u8::from(name.len() > text.len()))
    };
    let ranked =
        |node: u32| Some((rank(&graph.id(node)).into_iter().chain(rank(&names.get(node as usize))).min()?, node));
    let mut found: Vec<_> = (0..graph.node_count() as u32).into_par_iter().filter_map(ranked).collect();
    found.sort_unstable();
    Ok(found.into_iter().map(|(_, node)| node).collect())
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
