//! Cameras that follow layouts as they grow and move.

use bevy::camera::CameraUpdateSystems;
use bevy::math::Affine3A;
use bevy::prelude::*;

use super::draw::{Extent, Styling};
use super::sets::HostSet;
use crate::Graph;
use crate::entities::Dragged;
use crate::schedule::OnGraph;

/// The share of the way that is left after one second: as a layout unfolds, and once its graph has been edited.
const EASING: f32 = 1e-5;
const CALM_EASING: f32 = 0.02;
/// The view of an edited graph is made this many times as high as it needs to be, and stays while that is in the range.
const SPARE: f32 = 1.07;
const SUITABLE: std::ops::Range<f32> = 0.99..1.2;

/// Moves each camera that has [`KeepInView`] or [`KeepAllInView`].
pub(crate) fn plugin(app: &mut App) {
    let framing = keep_in_view.after(HostSet::AfterEngine).before(TransformSystems::Propagate);
    app.register_type::<KeepInView>().register_type::<KeepAllInView>();
    app.add_systems(PostUpdate, framing.before(CameraUpdateSystems)).add_observer(start_afresh);
}

/// On a camera, moves and zooms it so that this drawn layout fills its view. Its rotation is left to the app. Remove it
/// to let the user pan.
///
/// The camera holds still while a node is dragged. Once the graph has been edited, it leaves a little room to spare
/// and moves only when that no longer suits.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[require(Framing)]
pub struct KeepInView(#[entities] pub Entity);

/// As [`KeepInView`] for several layouts, each under its own `Transform`. Those that are not drawn are left out.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
#[require(Framing)]
pub struct KeepAllInView(#[entities] pub Vec<Entity>);

#[derive(Component, Default)]
struct Framing {
    /// Whether a graph has changed while it was in view.
    is_calm: bool,
    /// Where the camera is heading: the middle of the view in its parent's space, and its height.
    goal: Option<(Vec3, f32)>,
}

/// What must be in view, in a space that is turned with the camera.
struct Outline {
    /// Rectangles that face the camera: the centre of each, and half its size.
    parts: Vec<(Vec3, Vec2)>,
    /// The middle of them all.
    center: Vec3,
    /// The share of the view's height that their width and their height may take.
    room: Vec2,
    /// The height of the view of what has no size.
    least_height: f32,
}

type Layouts<'w, 's> =
    Query<'w, 's, (&'static Extent, &'static Styling, &'static GlobalTransform, &'static OnGraph, Has<Dragged>)>;

fn start_afresh(removed: On<Remove, (KeepInView, KeepAllInView)>, mut cameras: Query<&mut Framing>) {
    cameras.get_mut(removed.entity).into_iter().for_each(|mut framing| *framing = default());
}

fn keep_in_view(
    mut cameras: Query<(
        AnyOf<(&KeepInView, &KeepAllInView)>,
        (&Camera, Option<&ChildOf>),
        (&mut Framing, &mut Transform, &mut Projection),
    )>,
    layouts: Layouts,
    (parents, graphs): (Query<&GlobalTransform>, Query<Ref<Graph>>),
    time: Option<Res<Time<Real>>>,
) {
    for ((one, all), (camera, parent), (mut framing, mut transform, mut projection)) in &mut cameras {
        let framed = || one.map(|one| one.0).into_iter().chain(all.into_iter().flat_map(|all| all.0.iter().copied()));
        let mut graphs = graphs.iter_many(layouts.iter_many(framed()).map(|layout| layout.3.0));
        framing.is_calm |= graphs.any(|graph| graph.is_changed() && !graph.is_added());
        let is_calm = framing.is_calm;
        let Some(size) = camera.physical_viewport_size().filter(|size| size.min_element() > 0) else { continue };
        let parent = parent.and_then(|parent| parents.get(parent.parent()).ok()).copied().unwrap_or_default();
        let turned_from_world = Affine3A::from_quat(transform.rotation.inverse()) * parent.affine().inverse();
        let Some(outline) = Outline::of(framed(), &layouts, turned_from_world, size) else { continue };

        let height_per_unit = match &*projection {
            Projection::Orthographic(_) => 0.0,
            _ => 2.0 / camera.clip_from_view().y_axis.y,
        };
        let needed = |center| outline.height_from(center, height_per_unit);
        let suits = |&(center, height): &(Vec3, f32)| {
            [outline.center, transform.rotation.inverse() * center]
                .iter()
                .all(|at| SUITABLE.contains(&(height / needed(*at))))
        };
        let spare = if is_calm { SPARE } else { 1.0 };
        let exact = (transform.rotation * outline.center, spare * needed(outline.center));
        let (center, wanted) = framing.goal.filter(|goal| is_calm && suits(goal)).unwrap_or(exact);
        framing.goal = Some((center, wanted));

        let (back, offset) = (*transform.back(), transform.translation - center);
        let (distance, aside) = (offset.dot(back), offset.reject_from_normalized(back));
        let height = match &*projection {
            Projection::Orthographic(lens) => lens.area.height() * transform.scale.y,
            _ => distance * height_per_unit,
        };
        let gap = (height / wanted).ln().abs().max(aside.length() / wanted);
        if gap < 1e-4 && height > 0.0 || !wanted.is_normal() {
            continue;
        }
        let (easing, least_step) = if is_calm { (CALM_EASING, 0.05) } else { (EASING, 0.1) };
        let step = time.as_ref().map_or(1.0, |time| 1.0 - easing.powf(time.delta_secs())).max(least_step);
        // Easing is for small changes, and must come to an end.
        let step = if height > 0.0 && (2e-3..1.0).contains(&gap) { step } else { 1.0 };
        let eased = height.lerp(wanted, step);
        let distance = match &mut *projection {
            Projection::Orthographic(lens) => {
                lens.scale *= eased / height;
                distance
            }
            _ => eased / height_per_unit,
        };
        transform.translation = center + aside * (1.0 - step) + back * distance;
    }
}

impl Outline {
    /// None while nothing is drawn, or a node is dragged.
    fn of(framed: impl Iterator<Item = Entity>, layouts: &Layouts, from_world: Affine3A, size: UVec2) -> Option<Self> {
        let mut outline = Self { parts: Vec::new(), center: Vec3::ZERO, room: Vec2::INFINITY, least_height: 0.0 };
        let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        for (extent, styling, world_from_layout, _, is_dragged) in layouts.iter_many(framed) {
            let Some(resources) = &styling.resources else { continue };
            if is_dragged {
                return None;
            }
            let from_layout = from_world * world_from_layout.affine();
            let (center, stretch) = (from_layout.transform_point3(extent.center), from_layout.y_axis.length());
            let first = outline.parts.len();
            if extent.size.z > 0.0 {
                // It fits from any side, and its near side looks larger than its centre.
                let near = center + Vec3::Z * 0.2 * stretch * extent.size.z;
                outline.parts.push((near, Vec2::splat(0.5 * stretch * extent.diameter())));
            } else {
                let corners = [vec3(-0.5, -0.5, 0.0), vec3(-0.5, 0.5, 0.0), vec3(0.5, -0.5, 0.0), vec3(0.5, 0.5, 0.0)];
                outline
                    .parts
                    .extend(corners.map(|at| (center + from_layout.transform_vector3(at * extent.size), Vec2::ZERO)));
            }
            for (at, half) in &outline.parts[first..] {
                (low, high) = (low.min((at.xy() - half).extend(center.z)), high.max((at.xy() + half).extend(center.z)));
            }
            outline.room = outline.room.min(resources.styles.proportions.room(size) / size.y as f32);
            outline.least_height = outline.least_height.max(stretch * size.y as f32);
        }
        Some(Self { center: low.midpoint(high), ..outline }).filter(|outline| outline.center.is_finite())
    }

    /// The height that a view needs at `center`, where it grows by `height_per_unit` with the distance.
    fn height_from(&self, center: Vec3, height_per_unit: f32) -> f32 {
        let needed = |(at, half): &(Vec3, Vec2)| {
            let offset = at - center;
            (2.0 * (offset.xy().abs() + half) / self.room).max_element() + offset.z * height_per_unit
        };
        Some(self.parts.iter().map(needed).fold(0.0, f32::max)).filter(|it| *it > 0.0).unwrap_or(self.least_height)
    }
}
