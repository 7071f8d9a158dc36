//! Cameras that follow a layout as it grows and moves.

use bevy::camera::CameraUpdateSystems;
use bevy::prelude::*;

use super::draw::{Extent, Styling};
use super::sets::HostSet;

/// The share of the way that is left after one second.
const EASING: f32 = 1e-5;

/// Moves each camera that has [`KeepInView`].
pub(crate) fn plugin(app: &mut App) {
    let framing = keep_in_view.after(HostSet::AfterEngine).before(TransformSystems::Propagate);
    app.register_type::<KeepInView>().add_systems(PostUpdate, framing.before(CameraUpdateSystems));
}

/// On a camera, moves and zooms it so that this drawn layout fills its view. Its rotation is left to the app. Remove it
/// to let the user pan.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct KeepInView(#[entities] pub Entity);

fn keep_in_view(
    mut cameras: Query<(&KeepInView, &Camera, &mut Transform, &mut Projection, Option<&ChildOf>)>,
    layouts: Query<(&Extent, &Styling, &GlobalTransform)>,
    parents: Query<&GlobalTransform>,
    time: Option<Res<Time<Real>>>,
) {
    let step = time.map_or(1.0, |time| 1.0 - EASING.powf(time.delta_secs())).max(0.1);
    for (KeepInView(layout), camera, mut transform, mut projection, parent) in &mut cameras {
        let Ok((extent, Styling { resources: Some(resources), .. }, world_from_layout)) = layouts.get(*layout) else {
            continue;
        };
        let Some(size) = camera.physical_viewport_size().filter(|size| size.min_element() > 0) else { continue };
        let parent = parent.and_then(|parent| parents.get(parent.parent()).ok()).copied().unwrap_or_default();
        let parent_from_layout = parent.affine().inverse() * world_from_layout.affine();
        let center = parent_from_layout.transform_point3(extent.center);
        let stretch = parent_from_layout.y_axis.length();
        // The height of the view, at the layout's centre.
        let wanted = stretch * size.y as f32 / extent.scale_in(resources.styles.proportions.room(size));

        let (back, offset) = (*transform.back(), transform.translation - center);
        let (distance, aside) = (offset.dot(back), offset.reject_from_normalized(back));
        // The near side of a deep layout looks larger than its centre.
        let bulge = 0.2 * stretch * extent.size.z;
        let height_per_unit = 2.0 / camera.clip_from_view().y_axis.y;
        let height = match &*projection {
            Projection::Orthographic(lens) => lens.area.height() * transform.scale.y,
            _ => (distance - bulge) * height_per_unit,
        };
        let gap = (height / wanted).ln().abs().max(aside.length() / wanted);
        if gap < 1e-4 || !wanted.is_normal() {
            continue;
        }
        // Easing is for small changes, and must come to an end.
        let step = if height > 0.0 && (2e-3..1.0).contains(&gap) { step } else { 1.0 };
        let eased = height.lerp(wanted, step);
        let distance = match &mut *projection {
            Projection::Orthographic(lens) => {
                lens.scale *= eased / height;
                distance
            }
            _ => eased / height_per_unit + bulge,
        };
        transform.translation = center + aside * (1.0 - step) + back * distance;
    }
}
