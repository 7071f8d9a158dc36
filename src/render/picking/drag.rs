//! Dragging a node with any of Bevy's pointers.

use bevy::picking::events::PointerState;
use bevy::picking::pointer::{PointerId, PointerMap};
use bevy::prelude::*;

use super::picked::Picked;
use crate::Graph;
use crate::entities::{Dragged, Leaders, NodeOf};
use crate::graph::NodeId;
use crate::layout::{LayoutPositions, Steering};
use crate::render::style::id_of;
use crate::schedule::OnGraph;

/// A press that moves less than this many logical pixels is a click, and steers nothing.
const SLACK: f32 = 3.0;

/// On a layout or on a node's entity, keeps pointers from dragging its nodes. They still get pointer events.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct NoDrag;

/// The nodes that are pressed or dragged, at most one for each pointer.
#[derive(Resource, Default)]
pub(super) struct Grips(Vec<Grip>);

struct Grip {
    pointer: PointerId,
    layout: Entity,
    camera: Entity,
    id: NodeId,
    /// Where the node was at the press, and the point that was hit, in the world.
    origin: Vec3,
    hit: Vec3,
    /// Where the pointer was at the press and is now, on the camera's target.
    from: Vec2,
    to: Vec2,
    /// From the node to the pointer, in the world. It is found at the press, as the camera may move.
    offset: Option<Vec3>,
    hold: Option<Hold>,
    dim: usize,
}

/// A node that has been pinned and moved.
struct Hold {
    position: Vec3,
    /// The app has pinned it too.
    stays_pinned: bool,
    /// The layout has taken this drag's pin, so any other is the app's.
    is_taken: bool,
}

/// It hears each entity that the press bubbles through, so a node can be held by a child's mesh.
pub(super) fn grip_node(
    press: On<Pointer<Press>>,
    layouts: Query<(Entity, &OnGraph, &LayoutPositions), Without<NoDrag>>,
    nodes: Query<(&NodeOf, &GlobalTransform)>,
    (graphs, fixed, leaders): (Query<&Graph>, Query<(), With<NoDrag>>, Res<Leaders>),
    mut grips: ResMut<Grips>,
) {
    let picked = press.hit.extra_as::<Picked>();
    let grip = || {
        let (layout, origin) = match picked {
            Some(picked) if picked.entity.unwrap_or(picked.layout) != press.entity => return None,
            Some(picked) => (layouts.get(picked.layout).ok()?, press.hit.position?),
            None => {
                let (NodeOf(graph), transform) = nodes.get(press.entity).ok()?;
                (layouts.get(leaders.of(*graph)?).ok()?, transform.translation())
            }
        };
        let (layout, graph, dim) = (layout.0, graphs.get(layout.1.0).ok()?, layout.2.dim);
        let id =
            picked.filter(|it| it.entity.is_none()).map_or(Some(press.entity.into()), |it| id_of(graph, it.node))?;
        let (pointer, camera, at) = (press.pointer_id, press.hit.camera, press.pointer_location.position);
        let hit = press.hit.position.unwrap_or(origin);
        Some(Grip { pointer, layout, camera, id, origin, hit, from: at, to: at, offset: None, hold: None, dim })
    };
    if press.button == PointerButton::Primary
        && !fixed.contains(press.entity)
        && let Some(grip) = grip()
        && grips
            .0
            .iter()
            .all(|other| other.pointer != grip.pointer && (other.layout, &other.id) != (grip.layout, &grip.id))
    {
        grips.0.push(grip);
    }
}

pub(super) fn follow_pointer(drag: On<Pointer<Drag>>, mut grips: ResMut<Grips>) {
    for grip in grips.0.iter_mut().filter(|grip| grip.pointer == drag.pointer_id) {
        grip.to = drag.pointer_location.position;
    }
}

/// It runs after the app's systems, so that it sees what they have asked of the same node.
pub(super) fn drag_nodes(
    mut grips: ResMut<Grips>,
    mut layouts: Query<(&OnGraph, Option<&GlobalTransform>, Option<&mut Steering>, Has<NoDrag>)>,
    (graphs, cameras): (Query<&Graph>, Query<(&Camera, &GlobalTransform)>),
    (state, pointers, alive): (If<Res<PointerState>>, If<Res<PointerMap>>, Query<(), With<PointerId>>),
    marked: Query<Entity, With<Dragged>>,
    mut commands: Commands,
) {
    grips.0.retain_mut(|grip| {
        let Ok((graph, transform, mut steering, is_fixed)) = layouts.get_mut(grip.layout) else { return false };
        let Ok(graph) = graphs.get(graph.0) else { return false };
        let Some(node) = graph.node_of(&grip.id) else { return false };
        let is_pressed = pointers.get_entity(grip.pointer).is_some_and(|pointer| alive.contains(pointer))
            && state.get(grip.pointer, PointerButton::Primary).is_some_and(|button| !button.pressing.is_empty());
        let is_ours =
            !is_fixed && steering.as_ref().is_none_or(|steering| grip.is_left_alone(steering.asked_of(node, graph)));
        let world_from_layout = transform.copied().unwrap_or_default();
        let target = cameras.get(grip.camera).ok().and_then(|camera| grip.target(camera, &world_from_layout));

        let mut new = Steering::default();
        if let Some(position) =
            target.filter(|it| is_ours && grip.hold.as_ref().is_none_or(|hold| hold.position != *it))
        {
            grip.move_to(node, position, steering.as_deref_mut().unwrap_or(&mut new));
        }
        let goes_on = is_pressed && is_ours;
        if grip.hold.as_ref().is_some_and(|hold| !goes_on && !hold.stays_pinned) {
            steering.as_deref_mut().unwrap_or(&mut new).unpin(node);
        }
        if grip.hold.is_some() && steering.is_none() {
            commands.entity(grip.layout).try_insert(new);
        }
        goes_on
    });
    for layout in marked.iter().filter(|&layout| grips.0.iter().all(|grip| grip.layout != layout)) {
        commands.entity(layout).try_remove::<Dragged>();
    }
    for grip in grips.0.iter().filter(|grip| !marked.contains(grip.layout)) {
        commands.entity(grip.layout).try_insert(Dragged);
    }
}

impl Grip {
    /// Whether the app has neither moved the node nor unpinned it.
    fn is_left_alone(&mut self, (pin, position): (Option<bool>, Option<&[f32]>)) -> bool {
        let is_moved =
            position.is_some() && position != self.hold.as_ref().map(|hold| &hold.position.as_ref()[..self.dim]);
        if let Some(hold) = &mut self.hold {
            hold.stays_pinned |= pin == Some(true) && (hold.is_taken || is_moved);
            hold.is_taken |= pin.is_none();
        }
        !is_moved && pin != Some(false)
    }

    /// Where the node belongs in the layout's space, once the press has become a drag.
    fn target(&mut self, (camera, view): (&Camera, &GlobalTransform), layout: &GlobalTransform) -> Option<Vec3> {
        let layout = layout.affine();
        let normal = if self.dim == 2 { layout.x_axis.cross(layout.y_axis).into() } else { *view.back() };
        let (hit, normal) = (self.hit, normal.try_normalize()?);
        let under = |point| {
            let ray = camera.viewport_to_world(view, point).ok()?;
            let distance = (hit - ray.origin).dot(normal) / ray.direction.dot(normal);
            // Beyond the horizon, the plane is behind a camera with perspective. Others see behind themselves.
            let is_seen = distance > 0.0 || camera.clip_from_view().w_axis.w != 0.0;
            Some(ray.get_point(distance)).filter(|point| is_seen && point.is_finite())
        };
        let offset = *self.offset.get_or_insert(under(self.from)? - self.origin);
        let position = layout.inverse().transform_point3(under(self.to)? - offset);
        let is_drag = self.hold.is_some() || self.from.distance(self.to) >= SLACK;
        is_drag.then_some(if self.dim == 2 { position.with_z(0.0) } else { position })
    }

    fn move_to(&mut self, node: u32, position: Vec3, steering: &mut Steering) {
        let hold = self.hold.get_or_insert_with(|| {
            let stays_pinned = steering.is_pinned(node);
            steering.pin(node);
            Hold { position, stays_pinned, is_taken: false }
        });
        hold.position = position;
        steering.move_to(node, &position.to_array()[..self.dim]);
    }
}
