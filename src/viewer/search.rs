//! Finding a node by its id or label.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use rayon::prelude::*;

use super::camera::CameraControl;
use super::panel::Row;
use super::state::{ShownReadOnlyItem, ViewerSet, names_in};
use crate::entities::{AtNode, Placed};
use crate::picture::Picture;
use crate::render::{DrawResources, Highlight, ShownAs};
use crate::schedule::external::{Background, Pending};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Search>();
    app.add_systems(Update, (receive_matches, center_on_match).chain().in_set(ViewerSet::Camera));
}

#[derive(Resource, Default)]
pub(super) struct Search {
    text: String,
    pending: Option<Pending<Vec<u32>>>,
    /// The nodes that match, and the place of the one on show, from 1.
    found: Option<(Vec<u32>, usize)>,
}

/// Fetches the position of a match for the camera.
#[derive(Component)]
struct Match;

impl Search {
    pub(super) fn rows(&self) -> Vec<Row> {
        let hint = match &self.found {
            None => "Enter finds it, Esc closes".to_owned(),
            Some((nodes, _)) if nodes.is_empty() => "no node has this in its id or label".to_owned(),
            Some((nodes, at)) => format!("{} of {}; Enter for the next, Esc closes", at, nodes.len()),
        };
        vec![Row::new("id or label", format!("{}|", self.text)).marked(true), Row::line(hint)]
    }

    pub(super) fn press(
        &mut self,
        press: &KeyboardInput,
        layout: &ShownReadOnlyItem,
        background: &Background,
        commands: &mut Commands,
    ) {
        match (&press.logical_key, &press.text) {
            (Key::Enter, _) if self.found.is_some() => self.show_next(layout.entity, commands),
            (Key::Enter, _) if self.text.trim().is_empty() => {}
            (Key::Enter, _) => {
                let Some(resources) = layout.resources().cloned() else { return };
                let (picture, wanted) = (layout.picture.0.clone(), self.text.trim().to_lowercase());
                self.pending = Some(background.spawn(move || matches(&wanted, &resources, &picture)));
            }
            (Key::Backspace, _) => (self.found, self.pending) = (self.text.pop().and(None), None),
            (_, Some(typed)) => {
                self.text.extend(typed.chars().filter(|letter| !letter.is_control()));
                (self.found, self.pending) = (None, None);
            }
            _ => {}
        }
    }

    fn show_next(&mut self, layout: Entity, commands: &mut Commands) {
        let Some((nodes, place)) = self.found.as_mut().filter(|(nodes, _)| !nodes.is_empty()) else { return };
        *place = *place % nodes.len() + 1;
        let node = nodes[*place - 1];
        commands.entity(layout).try_insert(Highlight(node));
        commands.spawn((Match, AtNode { layout, node }));
    }
}

/// Whole names come first, then those that begin with `text`, then those that hold it. `text` is in lower case.
fn matches(text: &str, resources: &DrawResources, picture: &Picture) -> crate::Result<Vec<u32>> {
    let (graph, names) = (&resources.measured.0, names_in(resources, picture)?);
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

fn receive_matches(mut search: ResMut<Search>, layout: Single<Entity, With<ShownAs>>, mut commands: Commands) {
    let Some(nodes) = search.pending.as_mut().and_then(Pending::take) else { return };
    (search.found, search.pending) = (nodes.ok().map(|nodes| (nodes, 0)), None);
    search.show_next(*layout, &mut commands);
}

fn center_on_match(
    found: Query<(Entity, &Transform), (With<Match>, With<Placed>, Without<Camera>)>,
    mut camera: CameraControl,
    mut commands: Commands,
) {
    for (entity, transform) in &found {
        camera.look_at(transform.translation);
        commands.entity(entity).despawn();
    }
}
