//! The camera, and the ways in which it moves.

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::state::{Shown, ViewerSet};
use crate::picture::style::TILT;
use crate::render::{KeepInView, Picking, ShownAs};
use crate::scene::live::CurrentSpec;

const RADIANS_PER_PIXEL: f32 = 0.006;
const ZOOM_PER_NOTCH: f32 = 1.2;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_camera).add_observer(fit_new_layout);
    app.add_systems(Update, face_layout.in_set(ViewerSet::Camera));
}

#[derive(QueryData)]
#[query_data(mutable)]
struct CameraView {
    entity: Entity,
    transform: &'static mut Transform,
    projection: &'static mut Projection,
}

/// The camera. It is orthographic in 3D too, as the pictures are.
#[derive(SystemParam)]
pub(super) struct CameraControl<'w, 's> {
    view: Single<'w, 's, CameraView, With<Camera>>,
    pub window: Single<'w, 's, &'static Window>,
    commands: Commands<'w, 's>,
}

impl CameraControl<'_, '_> {
    /// The move in the world that looks like `pixels` on the screen.
    pub(super) fn world_step(&self, pixels: Vec2) -> Vec3 {
        let scale = if let Projection::Orthographic(lens) = &*self.view.projection { lens.scale } else { 1.0 };
        self.view.transform.rotation * Vec3::new(pixels.x, -pixels.y, 0.0) * scale
    }

    pub(super) fn pan(&mut self, pixels: Vec2) {
        let step = self.world_step(pixels);
        self.look_at(self.view.transform.translation - step);
    }

    pub(super) fn look_at(&mut self, point: Vec3) {
        self.view.transform.translation = point;
        self.commands.entity(self.view.entity).remove::<KeepInView>();
    }

    /// What is under `anchor`, or else in the middle, stays there.
    pub(super) fn zoom(&mut self, notches: f32, anchor: Option<Vec2>) {
        let offset = anchor.map_or(Vec2::ZERO, |anchor| anchor - 0.5 * self.window.size());
        self.pan(-offset);
        if let Projection::Orthographic(lens) = &mut *self.view.projection {
            lens.scale = (lens.scale / ZOOM_PER_NOTCH.powf(notches)).clamp(1e-12, 1e15);
        }
        self.pan(offset);
    }

    pub(super) fn fit(&mut self, layout: Entity) {
        self.commands.entity(self.view.entity).insert(KeepInView(layout));
    }

    /// Turns about the point in the middle of the window that is as far away as `center`.
    pub(super) fn orbit(&mut self, pixels: Vec2, center: Vec3) {
        let transform = &mut self.view.transform;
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
fn face_layout(
    shown: Query<(Shown, &CurrentSpec)>,
    mut camera: CameraControl,
    mut faced: Local<usize>,
    mut model: Local<String>,
) {
    let Ok((layout, CurrentSpec(spec))) = shown.single() else { return };
    if *model != spec.kind.label {
        *model = spec.kind.label.into();
        camera.fit(layout.entity);
    }
    if let Some(dim) = layout.resources().map(|resources| resources.positions.dim).filter(|dim| *dim != *faced) {
        camera.view.transform.rotation =
            if dim == 3 { rotation(layout.picture.0.view.unwrap_or(TILT)) } else { default() };
        camera.view.transform.translation.z = 0.0;
        camera.fit(layout.entity);
        *faced = dim;
    }
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off, Picking::Cursor));
}

fn fit_new_layout(added: On<Add, ShownAs>, mut camera: CameraControl) {
    camera.fit(added.entity);
}
