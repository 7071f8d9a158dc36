//! The mouse: it moves the camera, and clicks and drags nodes.

use std::collections::VecDeque;

use bevy::ecs::system::SystemParam;
use bevy::input::mouse::MouseScrollUnit;
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::{Notice, Shown};
use crate::render::{Extent, Highlight, KeepInView, PickedAt, Picking};
use crate::scene::live::Runs;

/// A press that moves less than this many pixels is a click.
const SLACK: f32 = 4.0;
const RADIANS_PER_PIXEL: f32 = 0.006;
const ZOOM_PER_NOTCH: f32 = 1.2;
const PIXELS_PER_NOTCH: f32 = 50.0;
/// Where a layout with depth is first seen from, in degrees.
const TILT: (f32, f32) = (24.0, 16.0);

/// The camera. It is orthographic in 3D too, as the pictures are.
#[derive(SystemParam)]
pub(super) struct Rig<'w, 's> {
    camera: Single<'w, 's, (Entity, &'static mut Transform, &'static mut Projection), With<Camera>>,
    window: Single<'w, 's, &'static Window>,
    commands: Commands<'w, 's>,
}

impl Rig<'_, '_> {
    /// The move in the world that looks like `pixels` on the screen.
    fn world_step(&self, pixels: Vec2) -> Vec3 {
        let scale = if let Projection::Orthographic(lens) = &*self.camera.2 { lens.scale } else { 1.0 };
        self.camera.1.rotation * Vec3::new(pixels.x, -pixels.y, 0.0) * scale
    }

    pub(super) fn pan(&mut self, pixels: Vec2) {
        let step = self.world_step(pixels);
        self.look_at(self.camera.1.translation - step);
    }

    pub(super) fn look_at(&mut self, point: Vec3) {
        self.camera.1.translation = point;
        self.commands.entity(self.camera.0).remove::<KeepInView>();
    }

    /// What is under `anchor`, or else in the middle, stays there.
    pub(super) fn zoom(&mut self, notches: f32, anchor: Option<Vec2>) {
        let offset = anchor.map_or(Vec2::ZERO, |anchor| anchor - 0.5 * self.window.size());
        self.pan(-offset);
        if let Projection::Orthographic(lens) = &mut *self.camera.2 {
            lens.scale = (lens.scale / ZOOM_PER_NOTCH.powf(notches)).clamp(1e-12, 1e15);
        }
        self.pan(offset);
    }

    pub(super) fn fit(&mut self, layout: Entity) {
        self.commands.entity(self.camera.0).insert(KeepInView(layout));
    }

    /// Turns about the point in the middle of the window that is as far away as `center`.
    fn orbit(&mut self, pixels: Vec2, center: Vec3) {
        let transform = &mut self.camera.1;
        let (azimuth, elevation) = angles(transform);
        let pivot = transform.translation + (center - transform.translation).project_onto(*transform.back());
        let turn = (pixels * RADIANS_PER_PIXEL).map(f32::to_degrees);
        (transform.translation, transform.rotation) = (pivot, rotation((azimuth - turn.x, elevation + turn.y)));
    }
}

/// As [`Picture::view`](crate::picture::Picture::view) has them.
pub(super) fn angles(camera: &Transform) -> (f32, f32) {
    let (yaw, pitch, _) = camera.rotation.to_euler(EulerRot::YXZ);
    (yaw.to_degrees(), -pitch.to_degrees())
}

fn rotation((azimuth, elevation): (f32, f32)) -> Quat {
    Quat::from_euler(EulerRot::YXZ, azimuth.to_radians(), -elevation.clamp(-89.0, 89.0).to_radians(), 0.0)
}

/// Turns the camera when the layout gains or loses its depth, and fits it again to another model, which has another size.
pub(super) fn face_layout(
    shown: Query<(Shown, &Runs)>,
    mut rig: Rig,
    mut faced: Local<usize>,
    mut model: Local<String>,
) {
    let Ok((layout, Runs(run))) = shown.single() else { return };
    if *model != run.kind.label {
        *model = run.kind.label.into();
        rig.fit(layout.entity);
    }
    if let Some(dim) = layout.kit().map(|kit| kit.positions.dim).filter(|dim| *dim != *faced) {
        rig.camera.1.rotation = if dim == 3 { rotation(layout.picture.0.view.unwrap_or(TILT)) } else { default() };
        rig.camera.1.translation.z = 0.0;
        rig.fit(layout.entity);
        *faced = dim;
    }
}

/// From a press to its release. On a slow device several can begin and end within one frame.
pub(super) struct Gesture {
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

pub(super) fn move_pointer(
    mut events: MessageReader<WindowEvent>,
    mut shown: Query<(Shown, &Extent, Option<&PickedAt>)>,
    mut picking: Single<&mut Picking>,
    mut rig: Rig,
    mut notice: ResMut<Notice>,
    (mut cursor, mut gestures): (Local<Vec2>, Local<VecDeque<Gesture>>),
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
                rig.zoom(notches, Some(*cursor));
            }
            _ => {}
        }
    }
    **picking = Picking::Cursor;
    let Ok((mut layout, extent, picked_at)) = shown.single_mut() else { return gestures.clear() };
    let Some(gesture) = gestures.front_mut() else { return };
    if gesture.grabbed.is_none() && picked_at.and_then(|search| search.answered) == Some(gesture.from) {
        gesture.grabbed = Some(layout.picked.map(|picked| (picked.node, picked.position)));
    }
    let is_in_window = Rect::from_corners(Vec2::ZERO, rig.window.size()).contains(gesture.from);
    let Some(grabbed) = gesture.grabbed.or((!is_in_window).then_some(None)) else {
        return **picking = Picking::At(gesture.from);
    };
    let dim = layout.styled.kit.as_ref().map_or(2, |kit| kit.positions.dim);
    let step = gesture.to - gesture.followed;
    match (gesture.is_drag, gesture.button, grabbed) {
        (true, ..) if step == Vec2::ZERO => {}
        (true, MouseButton::Left, Some((node, origin))) => {
            let position = origin + rig.world_step(gesture.to - gesture.from);
            layout.steering.pin(node).move_to(node, &position.to_array()[..dim]);
            // The camera must hold still under the node.
            rig.pan(Vec2::ZERO);
        }
        (true, MouseButton::Left, None) if dim == 3 => rig.orbit(step, extent.center),
        (true, ..) => rig.pan(step),
        (false, ..) if !gesture.is_over => {}
        (false, MouseButton::Left, Some((node, _))) if layout.highlight != Some(&Highlight(node)) => {
            rig.commands.entity(layout.entity).insert(Highlight(node));
        }
        (false, MouseButton::Left, _) => _ = rig.commands.entity(layout.entity).remove::<Highlight>(),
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
