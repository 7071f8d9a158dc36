//! The mouse: it moves the camera, and clicks and drags nodes.

use std::collections::VecDeque;

use bevy::input::mouse::MouseScrollUnit;
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::camera::CameraControl;
use super::state::{Notice, Shown, ViewerSet};
use crate::render::{Extent, Highlight, PickedAt, Picking};

/// A press that moves less than this many pixels is a click.
const SLACK: f32 = 4.0;
const PIXELS_PER_NOTCH: f32 = 50.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Gestures>();
    app.add_systems(Update, (read_pointer, follow_gesture).chain().in_set(ViewerSet::Pointer));
}

/// Oldest first. On a slow device several can begin and end within one frame.
#[derive(Resource, Default, Deref, DerefMut)]
struct Gestures(VecDeque<Gesture>);

/// From a press to its release.
struct Gesture {
    button: MouseButton,
    from: Vec2,
    /// How far it has been followed, and how far it has come.
    followed: Vec2,
    to: Vec2,
    is_drag: bool,
    is_over: bool,
    /// The node that it began on and where that was, once the device has answered.
    grabbed: Option<Option<(u32, Vec3)>>,
}

fn read_pointer(
    mut events: MessageReader<WindowEvent>,
    mut gestures: ResMut<Gestures>,
    mut camera: CameraControl,
    mut cursor: Local<Vec2>,
) {
    for event in events.read() {
        let held = gestures.back_mut().filter(|gesture| !gesture.is_over);
        match (event, held) {
            (WindowEvent::CursorMoved(moved), held) => {
                *cursor = moved.position;
                if let Some(gesture) = held {
                    gesture.to = moved.position;
                    gesture.is_drag |= gesture.from.distance(gesture.to) > SLACK;
                }
            }
            (WindowEvent::MouseButtonInput(input), Some(gesture)) => gesture.is_over = input.button == gesture.button,
            (WindowEvent::MouseButtonInput(input), None) if input.state.is_pressed() => {
                let (button, at) = (input.button, *cursor);
                gestures.push_back(Gesture {
                    button,
                    from: at,
                    followed: at,
                    to: at,
                    is_drag: false,
                    is_over: false,
                    grabbed: None,
                });
            }
            (WindowEvent::MouseWheel(wheel), _) => {
                let notches = if wheel.unit == MouseScrollUnit::Line { wheel.y } else { wheel.y / PIXELS_PER_NOTCH };
                camera.zoom(notches, Some(*cursor));
            }
            _ => {}
        }
    }
}

fn follow_gesture(
    mut gestures: ResMut<Gestures>,
    mut shown: Query<(Shown, &Extent, Option<&PickedAt>)>,
    mut picking: Single<&mut Picking>,
    mut camera: CameraControl,
    mut notice: ResMut<Notice>,
    mut commands: Commands,
) {
    **picking = Picking::Cursor;
    let Ok((mut layout, extent, picked_at)) = shown.single_mut() else { return gestures.clear() };
    let Some(gesture) = gestures.front_mut() else { return };
    if gesture.grabbed.is_none() && picked_at.is_some_and(|at| at.0 == gesture.from) {
        gesture.grabbed = Some(layout.picked.map(|picked| (picked.node, picked.position)));
    }
    let is_in_window = Rect::from_corners(Vec2::ZERO, camera.window.size()).contains(gesture.from);
    let Some(grabbed) = gesture.grabbed.or((!is_in_window).then_some(None)) else {
        return **picking = Picking::At(gesture.from);
    };
    let dim = layout.styling.resources.as_ref().map_or(2, |resources| resources.positions.dim);
    let step = gesture.to - gesture.followed;
    match (gesture.is_drag, gesture.button, grabbed) {
        (true, ..) if step == Vec2::ZERO => {}
        (true, MouseButton::Left, Some((node, origin))) => {
            let position = origin + camera.world_step(gesture.to - gesture.from);
            layout.steering.pin(node).move_to(node, &position.to_array()[..dim]);
            // The camera must hold still under the node.
            camera.pan(Vec2::ZERO);
        }
        (true, MouseButton::Left, None) if dim == 3 => camera.orbit(step, extent.center),
        (true, ..) => camera.pan(step),
        (false, ..) if !gesture.is_over => {}
        (false, MouseButton::Left, Some((node, _))) if layout.highlight != Some(&Highlight(node)) => {
            commands.entity(layout.entity).insert(Highlight(node));
        }
        (false, MouseButton::Left, _) => _ = commands.entity(layout.entity).remove::<Highlight>(),
        (false, MouseButton::Right, Some((node, _))) if layout.steering.is_pinned(node) => {
            layout.steering.unpin(node);
            notice.tell("unpinned");
        }
        (false, ..) => {}
    }
    if gesture.is_drag {
        gesture.followed = gesture.to;
    }
    gestures.pop_front_if(|gesture| gesture.is_over);
}
