//! Labels that follow the largest nodes and the highlighted one.

use bevy::prelude::*;

use super::overlay::{Anchor, Content, Overlay, PlaceOverlays};
use super::state::{Shown, ViewerSet};
use crate::entities::AtNode;
use crate::render::{CameraPictures, DrawSet};

/// How many are shown on request where the graph would have none.
const ON_REQUEST: usize = 30;
/// Where a label waits for its node's position.
pub(super) const NOWHERE: f32 = 1e30;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Labels>().add_systems(Update, spawn_labels.in_set(ViewerSet::Write));
    app.add_systems(Last, place_labels.after(DrawSet).before(PlaceOverlays));
}

#[derive(Resource, Default)]
pub(super) struct Labels {
    /// The user has asked for the opposite of what suits the graph.
    pub are_toggled: bool,
    spawned: Vec<(AtNode, String, Entity)>,
}

/// The radius of a label's node, at a magnification of 1.
#[derive(Component)]
struct Clearance(f32);

fn spawn_labels(shown: Query<Shown>, mut labels: ResMut<Labels>, mut commands: Commands) {
    let mut old = std::mem::take(&mut labels.spawned);
    if let Ok(layout) = shown.single()
        && let (Some(resources), Some(names)) = (layout.resources(), layout.names())
    {
        let ranking: Vec<_> = resources.styles.prominent.iter().map(|&(node, _)| node).collect();
        let count = match (layout.picture.0.labels.unwrap_or_else(|| names.worth_showing(&ranking)), labels.are_toggled)
        {
            (count, false) => count,
            (0, true) => ON_REQUEST,
            (_, true) => 0,
        };
        let highlighted = layout
            .highlight
            .map(|highlighted| highlighted.0 as usize)
            .filter(|&highlighted| highlighted < resources.positions.graph.node_count());
        let radius_of =
            |node| resources.styles.prominent.iter().find(|it| it.0 == node).or(resources.styles.prominent.last());
        for node in
            highlighted.into_iter().chain(ranking.into_iter().take(count).filter(|&node| Some(node) != highlighted))
        {
            let (at, name) = (AtNode { layout: layout.entity, node: node as u32 }, names.get(node).into_owned());
            let entity = match old.iter().position(|label| label.0 == at && label.1 == name) {
                Some(kept) => old.swap_remove(kept).2,
                None => {
                    let overlay = Overlay::new(Content::Label(name.clone()), 0);
                    commands.spawn((at, Transform::from_xyz(NOWHERE, 0.0, 0.0), overlay)).id()
                }
            };
            commands.entity(entity).insert(Clearance(radius_of(node).map_or(0.0, |it| it.1)));
            labels.spawned.push((at, name, entity));
        }
    }
    old.into_iter().for_each(|(.., entity)| commands.entity(entity).despawn());
}

/// Each goes to the right of its node or else to the left, unless a label of a larger node is there.
fn place_labels(
    labels: Res<Labels>,
    mut overlays: Query<(&mut Overlay, &Transform, &Clearance)>,
    camera: Single<(&Camera, &GlobalTransform)>,
    pictures: Single<&CameraPictures>,
    window: Single<&Window>,
) {
    let clip_from_world = camera.0.clip_from_view() * camera.1.to_matrix().inverse();
    let (room, mut taken) = (window.physical_size().as_vec2(), Vec::<Rect>::new());
    for (.., entity) in &labels.spawned {
        let Ok((mut overlay, transform, Clearance(radius))) = overlays.get_mut(*entity) else { continue };
        let center = (clip_from_world.project_point3(transform.translation).xy() * Vec2::new(0.5, -0.5) + 0.5) * room;
        let size = overlay.size().unwrap_or_default();
        let aside = Vec2::X * ((radius * pictures.magnification).max(4.0) + 0.5 * size.x);
        let spot = [center + aside, center - aside]
            .map(|middle| Rect::from_center_size(middle, size))
            .into_iter()
            .find(|spot| {
                let is_inside = spot.min.min_element() >= 0.0 && spot.max.cmple(room).all();
                is_inside && taken.iter().all(|other| other.intersect(spot.inflate(-0.2 * size.y)).is_empty())
            });
        overlay.anchor = spot.map(|spot| Anchor::At(spot.min));
        taken.extend(spot.map(|spot| spot.inflate(-0.15 * size.y)));
    }
}
