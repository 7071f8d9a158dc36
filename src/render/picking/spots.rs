//! Keeps on the host the discs that a pointer may be over, so that a press finds its node in the frame that it happens.
//!
//! Those of a small graph are all read back. In a large one, or with Bevy's picking off, the device searches for the
//! node under each point.

use bevy::camera::{NormalizedRenderTarget, RenderTarget};
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::picking::PickingSettings;
use bevy::picking::pointer::{Location, PointerId, PointerLocation};
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bytemuck::{Pod, Zeroable};

use crate::picture::style::SPECK_RADIUS;
use crate::render::draw::{CameraPicture, CameraPictures, ViewUniform};
use crate::render::kernels::REACH;
use crate::render::readbacks::Readbacks;
use crate::schedule::Failed;
use crate::schedule::external::ExternalWork;
use crate::{Graph, Result};

/// The most nodes that are all read back.
const SMALL_GRAPH: usize = 16_384;
const MOST_IN_FLIGHT: usize = 4;

/// On a camera, has each layout that it draws get a [`Picked`](super::Picked) while one of its nodes is under this point.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub enum Picking {
    /// The cursor in the camera's window.
    #[default]
    Cursor,
    /// A point in logical pixels from the top left corner of the camera's target.
    At(Vec2),
}

/// `Spot` of `render/pick.wgsl`: a node's disc.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Spot {
    /// In the layout's own space.
    pub position: Vec3,
    radius: f32,
    pub node: u32,
    /// The disc with the higher key covers the other. It is 0 for no node.
    key: u32,
}

/// A point over a camera's picture.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Point {
    /// None for the camera's [`Picking`].
    pub pointer: Option<PointerId>,
    /// In logical pixels of the target.
    pub on_target: Vec2,
    /// In physical pixels of the viewport.
    pixel: Vec2,
}

/// A layout's discs for each camera that points at it.
#[derive(Component, Default)]
pub(super) struct Spots(pub EntityHashMap<CameraSpots>);

#[derive(Default)]
pub(super) struct CameraSpots {
    pub newest: Option<Sample>,
    /// The picture that was last looked at, and the points.
    asked: Option<(u64, Vec<Point>)>,
    readbacks: Readbacks<Spot, (Graph, Vec<Point>)>,
    has_failed: bool,
}

pub(super) struct Sample {
    /// The graph that the indices are of.
    pub graph: Graph,
    /// Where the device searched. There are none if every node has a spot.
    points: Vec<Point>,
    spots: Vec<Spot>,
}

/// Finds what points at each camera.
#[derive(SystemParam)]
pub(super) struct Points<'w, 's> {
    cameras: Query<'w, 's, (&'static Camera, &'static RenderTarget, Option<&'static Picking>)>,
    pointers: Query<'w, 's, (&'static PointerId, &'static PointerLocation)>,
    windows: Query<'w, 's, &'static Window>,
    primary: Query<'w, 's, Entity, With<PrimaryWindow>>,
    settings: Option<Res<'w, PickingSettings>>,
}

impl Points<'_, '_> {
    /// The point of the camera's [`Picking`].
    pub(super) fn picking(&self, camera: Entity) -> Option<Point> {
        let (_, target, picking) = self.cameras.get(camera).ok()?;
        let target = target.normalize(self.primary.single().ok())?;
        let position = match (picking?, &target) {
            (Picking::At(point), _) => *point,
            (Picking::Cursor, NormalizedRenderTarget::Window(window)) => {
                self.windows.get(window.entity()).ok()?.cursor_position()?
            }
            (Picking::Cursor, _) => return None,
        };
        self.at(camera, None, &Location { target, position })
    }

    /// Those of Bevy's pointers that are in the camera's viewport.
    pub(super) fn pointers(&self, camera: Entity) -> impl Iterator<Item = Point> {
        let pointers = self.pointers.iter().filter(|_| self.has_pointers());
        pointers.filter_map(move |(id, place)| self.at(camera, Some(*id), place.location()?))
    }

    pub(super) fn location(&self, pointer: PointerId) -> Option<&Location> {
        self.pointers.iter().find(|(id, _)| **id == pointer)?.1.location()
    }

    /// Bevy's own test of a location fails in an app with no primary window.
    pub(super) fn at(&self, camera: Entity, pointer: Option<PointerId>, location: &Location) -> Option<Point> {
        let (camera, target, _) = self.cameras.get(camera).ok()?;
        let viewport = camera.logical_viewport_rect().filter(|viewport| viewport.contains(location.position))?;
        let pixel = (location.position - viewport.min) * camera.target_scaling_factor()?;
        let is_on_target = target.normalize(self.primary.single().ok())? == location.target;
        is_on_target.then_some(Point { pointer, on_target: location.position, pixel })
    }

    fn has_pointers(&self) -> bool {
        self.settings.as_ref().is_some_and(|settings| settings.is_enabled)
    }

    fn may_point_at(&self, camera: Entity) -> bool {
        self.has_pointers() || self.cameras.get(camera).is_ok_and(|(.., picking)| picking.is_some())
    }
}

impl Sample {
    /// The point nearest in time to `point` that this has the whole answer for.
    pub(super) fn answered(&self, point: Point) -> Option<Point> {
        match self.points.is_empty() {
            true => Some(point),
            false => self.points.iter().find(|searched| searched.pointer == point.pointer).copied(),
        }
    }

    /// The discs over `point` from the top down, and then those within reach from the nearest.
    pub(super) fn under(&self, point: Point, view: &ViewUniform) -> Vec<Spot> {
        let ranked = |spot: &Spot| {
            let (offset, reach) = (view.pixel_of(spot.position)? - point.pixel, spot.radius + REACH);
            let gap = (offset.length_squared() < reach * reach).then(|| offset.length() - spot.radius)?;
            let is_over = gap < 0.0 && spot.radius >= SPECK_RADIUS;
            Some((if is_over { f32::MIN } else { gap }, *spot))
        };
        let mut found: Vec<_> = self.spots.iter().filter(|spot| spot.key != 0).filter_map(ranked).collect();
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.key.cmp(&a.1.key)));
        found.dedup_by_key(|(_, spot)| spot.node);
        found.into_iter().map(|(_, spot)| spot).collect()
    }
}

pub(super) fn ask_for_spots(
    mut layouts: Query<(Entity, &CameraPictures, Option<&mut Spots>)>,
    points: Points,
    mut external: If<ExternalWork>,
    mut commands: Commands,
) {
    for (entity, pictures, spots) in &mut layouts {
        let Some(mut spots) = spots else {
            commands.entity(entity).try_insert(Spots::default());
            continue;
        };
        spots.0.retain(|camera, _| pictures.by_camera.contains_key(camera) && points.may_point_at(*camera));
        for (&camera, picture) in pictures.by_camera.iter().filter(|(camera, _)| points.may_point_at(**camera)) {
            let spots = spots.0.entry(camera).or_default();
            let asked = points.picking(camera).into_iter().chain(points.pointers(camera));
            if let Err(error) = spots.ask(picture, asked, points.has_pointers(), &mut external) {
                spots.has_failed = true;
                commands.trigger(Failed { entity, error });
            }
        }
    }
}

pub(super) fn receive_spots(mut layouts: Query<(Entity, &mut Spots)>, mut commands: Commands) {
    for (entity, mut spots) in &mut layouts {
        for camera in spots.0.values_mut() {
            match camera.readbacks.newest() {
                Ok(Some(((graph, points), mut spots))) => {
                    spots.truncate(spot_count(&graph, &points));
                    camera.newest = Some(Sample { graph, points, spots });
                }
                Ok(None) => {}
                Err(error) => {
                    *camera = CameraSpots { has_failed: true, ..default() };
                    commands.trigger(Failed { entity, error });
                }
            }
        }
    }
}

fn spot_count(graph: &Graph, searched: &[Point]) -> usize {
    if searched.is_empty() { graph.node_count() } else { searched.len() }
}

impl CameraSpots {
    fn ask(
        &mut self,
        picture: &CameraPicture,
        points: impl Iterator<Item = Point>,
        has_pointers: bool,
        external: &mut ExternalWork,
    ) -> Result<()> {
        let Some(pass) = picture.pass.as_ref().filter(|_| !self.has_failed) else { return Ok(()) };
        let graph = &pass.resources.positions.graph;
        let (node_count, searches) = (graph.node_count(), graph.node_count() > SMALL_GRAPH || !has_pointers);
        let asked = (picture.number, points.filter(|_| searches).collect::<Vec<_>>());
        if searches && asked.1.is_empty() {
            *self = Self::default();
            return Ok(());
        }
        if self.asked.as_ref() == Some(&asked) || self.readbacks.in_flight() >= MOST_IN_FLIGHT {
            return Ok(());
        }
        let points = self.asked.insert(asked).1.clone();
        // `Point` of `render/pick.wgsl`.
        let searched: Vec<_> = points.iter().map(|point| point.pixel.extend(0.0)).collect();
        let count = spot_count(graph, &points);
        self.readbacks.ask(external, pass, ((graph.clone(), points), count), move |pass, _, spots| {
            let points = pass.resources.context.upload(if searches { &searched[..] } else { &[Vec3::ZERO] })?;
            let dispatch = |kernel, threads| {
                let binder = pass.dispatch(kernel).bind("points", &points).bind("spots", spots);
                binder.param("point_count", searched.len() as u32).threads(threads)
            };
            let [search, report] = &pass.resources.kernels.pick;
            searches.then(|| dispatch(search, node_count)).into_iter().chain([dispatch(report, count)]).collect()
        })
    }
}
