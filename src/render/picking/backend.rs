//! Tells `bevy_picking` which nodes are under each of its pointers.

use bevy::picking::backend::{HitData, PointerHits};
use bevy::picking::events::PointerState;
use bevy::picking::hover::HoverMap;
use bevy::picking::pointer::{Location, PointerAction, PointerId, PointerInput};
use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::picked::{Picked, Target};
use super::spots::{Points, Spots};
use crate::Graph;

/// A pointer that has moved this many pixels since its press may be over another node.
const SLACK: f32 = 8.0;

/// The presses that came before the device had searched where they were.
#[derive(Default)]
pub(super) struct EarlyPresses(Vec<(PointerId, PointerButton, Location)>);

pub(super) fn report_hits(
    layouts: Query<(Target, &GlobalTransform)>,
    (graphs, alive): (Query<&Graph>, Query<()>),
    cameras: Query<(&Camera, &GlobalTransform)>,
    pickables: Query<&Pickable>,
    points: Points,
    mut hits: If<MessageWriter<PointerHits>>,
) {
    let pickable = |entity| pickables.get(entity).copied().unwrap_or_default();
    for (layout, world_from_layout) in layouts.iter().filter(|(it, _)| pickable(it.entity) != Pickable::IGNORE) {
        let Ok(graph) = graphs.get(layout.graph.0) else { continue };
        for &camera in layout.spots.0.keys() {
            let Ok((lens, world_from_view)) = cameras.get(camera) else { continue };
            for point in points.pointers(camera) {
                let Ok(ray) = lens.viewport_to_world(world_from_view, point.on_target) else { continue };
                let (mut picks, mut depth) = (Vec::<(Entity, HitData)>::new(), 0.0f32);
                for picked in layout.nodes_under(camera, point, graph, &alive).unwrap_or_default() {
                    let target = picked.entity.unwrap_or(layout.entity);
                    let position = world_from_layout.transform_point(picked.position);
                    // Bevy sorts by depth, which must not put a node that is only within reach over one that is hit.
                    depth = depth.max((position - ray.origin).dot(*ray.direction));
                    if picks.iter().all(|(other, _)| *other != target) {
                        picks.push((target, HitData::new_with_extra(camera, depth, Some(position), None, picked)));
                    }
                    if pickable(target).should_block_lower {
                        break;
                    }
                }
                if let Some(pointer) = point.pointer.filter(|_| !picks.is_empty()) {
                    hits.write(PointerHits::new(pointer, picks, lens.order as f32));
                }
            }
        }
    }
}

/// In a large graph a node is found some frames after the pointer has come to it, which for a touch is after its press.
/// The node gets that press then, and Bevy goes on from there to the click or the drag.
pub(super) fn repeat_early_presses(
    mut input: If<MessageReader<PointerInput>>,
    layouts: Query<&Spots>,
    points: Points,
    (hovered, mut state): (If<Res<HoverMap>>, If<ResMut<PointerState>>),
    mut early: Local<EarlyPresses>,
    mut commands: Commands,
) {
    let is_searching = |pointer: PointerId, location: &Location| {
        layouts.iter().flat_map(|spots| &spots.0).any(|(&camera, spots)| {
            let point = points.at(camera, Some(pointer), location);
            point.is_some() && spots.newest.as_ref().zip(point).and_then(|(it, point)| it.answered(point)) != point
        })
    };
    let is_waiting = |(pointer, ..): &(PointerId, PointerButton, Location)| {
        points.location(*pointer).is_some_and(|location| is_searching(*pointer, location))
    };
    for PointerInput { pointer_id, location, action } in input.read() {
        early.0.retain(|(pointer, _, from)| match action {
            PointerAction::Move { .. } => pointer != pointer_id || from.position.distance(location.position) < SLACK,
            _ => pointer != pointer_id,
        });
        if let PointerAction::Press(button) = action {
            early.0.extend(Some((*pointer_id, *button, location.clone())).filter(is_waiting));
        }
    }
    early.0.retain(|press| {
        let (pointer, button, location) = press;
        let pressing = &mut state.get_mut(*pointer, *button).pressing;
        let is_node = |hit: &HitData| hit.extra_as::<Picked>().is_some();
        if pressing.values().any(|(.., hit)| is_node(hit)) {
            return false;
        }
        for (&entity, hit) in hovered.get(pointer).into_iter().flatten().filter(|(_, hit)| is_node(hit)) {
            pressing.insert(entity, (location.clone(), Instant::now(), hit.clone()));
            let event = Press { button: *button, hit: hit.clone(), count: 1 };
            let event = Pointer::new(*pointer, location.clone(), event, entity);
            commands.trigger(event.clone());
            commands.write_message(event);
        }
        is_waiting(press)
    });
}
