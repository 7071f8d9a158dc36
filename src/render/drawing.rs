//! Decides in each frame what each camera's picture of each layout needs: a new start, more edges, or nothing.

use std::sync::Arc;

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::canvas::{Canvas, Sheet};
use super::composite::{Layer, Layers, Place};
use super::kit::{Kit, SLICES};
use super::pace::EdgePace;
use super::source::Source;
use super::styling::Styled;
use super::survey::{Extent, Surveyed};
use super::view::{Sight, View};
use super::{FullyDrawn, Highlight};
use crate::gpu::Downloaded;
use crate::schedule::guest::Guest;
use crate::schedule::{Failed, Status};

/// Where nothing paces the app, frames would otherwise pile up on the device.
const MOST_IN_FLIGHT: usize = 4;

#[derive(Component, Default)]
pub(crate) struct Canvases {
    pub(super) by_camera: EntityHashMap<Easel>,
    /// Of the cameras that see the layout. The looks are made for it.
    pub(super) largest_view: Option<UVec2>,
    /// What the last camera multiplies the looks' radii by.
    pub magnification: f32,
}

impl Canvases {
    /// Whether a camera has no picture, and will get none as things are.
    #[cfg(feature = "cli")]
    pub(crate) fn has_failed(&self) -> bool {
        self.by_camera.values().any(|easel| easel.canvas.is_none())
    }
}

/// A canvas, and how far its picture has come.
pub(super) struct Easel {
    /// It is absent if it could not be made, which is not tried again for the same kit and size.
    pub canvas: Option<Arc<Canvas>>,
    made_for: (Arc<Kit>, UVec2),
    /// The view and the version of the positions that the picture shows.
    shown: Option<(View, u64)>,
    /// The view as the kernels have it.
    pub written: Option<View>,
    /// Counts the pictures that were begun.
    pub pictures: u64,
    slices_drawn: u32,
    pace: EdgePace,
    /// Each frame on the device holds a clone.
    in_flight: Arc<()>,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Drawn {
    entity: Entity,
    source: Option<&'static Source>,
    styled: &'static Styled,
    survey: Option<(&'static Extent, &'static Surveyed)>,
    place: (&'static GlobalTransform, &'static InheritedVisibility, Option<&'static RenderLayers>),
    highlight: Option<&'static Highlight>,
    status: Option<&'static Status>,
    was_complete: Has<FullyDrawn>,
    canvases: &'static mut Canvases,
    layers: &'static mut Layers,
}

pub(super) fn draw_layouts(
    mut layouts: Query<Drawn>,
    cameras: Query<(Entity, &Camera, &GlobalTransform, Option<&RenderLayers>), Or<(With<Camera2d>, With<Camera3d>)>>,
    mut guest: If<Guest>,
    mut commands: Commands,
) {
    for mut layout in &mut layouts {
        let (entity, (world_from_layout, visibility, layers)) = (layout.entity, layout.place);
        let sights: Vec<_> = (cameras.iter().filter(|(_, camera, ..)| camera.is_active && visibility.get()))
            .filter(|(.., seen)| seen.unwrap_or_default().intersects(layers.unwrap_or_default()))
            .filter_map(|(entity, camera, world_from_view, _)| {
                let size = camera.physical_viewport_size().filter(|size| size.min_element() > 0)?;
                Some((entity, Sight { camera, size, world_from_view, world_from_layout }))
            })
            .collect();
        let canvases = &mut *layout.canvases;
        canvases.largest_view = sights.iter().map(|(_, sight)| sight.size).max_by_key(|size| size.element_product());
        layout.layers.0.clear();

        let kit = layout.styled.kit.as_ref().filter(|kit| kit.positions.gpu.is_same(guest.gpu()));
        let (mut easels, mut is_complete) = (std::mem::take(&mut canvases.by_camera), false);
        if let (Some(kit), Some(source), Some((extent, surveyed))) = (kit, layout.source, layout.survey) {
            let is_at_rest = !matches!(layout.status, Some(Status::Waiting | Status::Running));
            is_complete = is_at_rest && layout.styled.is_final() && surveyed.is_final() && !sights.is_empty();
            for (camera, sight) in &sights {
                let (mut easel, made) = Easel::for_kit(easels.remove(camera), kit, sight.size);
                let (view, magnification) = View::new(kit, extent, sight, layout.highlight.map(|node| node.0));
                if let Err(error) = made {
                    commands.trigger(Failed { entity, error });
                }
                is_complete &= easel.advance(view, source.version, [entity, *camera], &mut guest);
                layout.layers.0.extend(easel.canvas.as_ref().map(|canvas| Layer {
                    camera: *camera,
                    pixels: canvas.sheet.pixels.cast(),
                    size: sight.size,
                    background: view.background,
                    place: Place::InWorld { center: world_from_layout.transform_point(extent.center) },
                }));
                canvases.magnification = magnification;
                canvases.by_camera.insert(*camera, easel);
            }
        }
        match (layout.was_complete, is_complete) {
            (false, true) => _ = commands.entity(entity).try_insert(FullyDrawn),
            (true, false) => _ = commands.entity(entity).try_remove::<FullyDrawn>(),
            _ => {}
        }
    }
}

impl Easel {
    /// An easel that keeps as much of `old` as it can, and whether its canvas could be made.
    fn for_kit(old: Option<Self>, kit: &Arc<Kit>, size: UVec2) -> (Self, crate::Result<()>) {
        let (sheet, pace, pictures) = match old {
            Some(old) if Arc::ptr_eq(&old.made_for.0, kit) && old.made_for.1 == size => return (old, Ok(())),
            Some(old) if old.made_for.0.positions.gpu.is_same(&kit.positions.gpu) => (
                old.canvas.map(|canvas| canvas.sheet.clone()).filter(|sheet| sheet.size == size),
                old.pace,
                old.pictures,
            ),
            _ => (None, EdgePace::new(&kit.positions.gpu), 0),
        };
        let sheet = sheet.map_or_else(|| Sheet::new(&kit.context, size).map(Arc::new), Ok);
        let made = sheet.and_then(|sheet| Canvas::new(kit.clone(), sheet).map(Arc::new));
        let (canvas, made_for, in_flight) = (made.as_ref().ok().cloned(), (kit.clone(), size), Arc::default());
        (
            Self { canvas, made_for, shown: None, written: None, pictures, slices_drawn: 0, pace, in_flight },
            made.map(drop),
        )
    }

    /// Draws what this frame has time for. Returns whether the picture was complete already.
    fn advance(&mut self, view: View, version: u64, [layout, camera]: [Entity; 2], guest: &mut Guest) -> bool {
        let Some(canvas) = &self.canvas else { return false };
        let has_moved = self.shown.is_none_or(|(shown, of)| !shown.is_same(&view) || of != version);
        if !has_moved && self.slices_drawn == SLICES || Arc::strong_count(&self.in_flight) > MOST_IN_FLIGHT {
            return !has_moved && self.slices_drawn == SLICES;
        }
        if has_moved {
            (self.shown, self.slices_drawn) = (Some((view, version)), 0);
            self.pictures += 1;
        }
        let arc_count = canvas.kit.positions.rows.arc_count();
        let slices = if view.gain > 0.0 { self.pace.slices(arc_count).min(SLICES - self.slices_drawn) } else { SLICES };
        let view = self.written.insert(view);
        (view.first_slice, view.slice_count) = (self.slices_drawn, slices);
        self.slices_drawn += slices;
        view.thinning = SLICES as f32 / self.slices_drawn as f32;

        let arcs = if view.gain > 0.0 { arc_count as f32 * slices as f32 / SLICES as f32 } else { 0.0 };
        // Something must come back, to tell that the frame has run.
        let gauge = canvas.stopwatch.as_ref().map_or_else(|| canvas.picked.clone(), |stopwatch| stopwatch.buffer());
        let (drawn, view, held) = (canvas.clone(), *view, (canvas.clone(), self.in_flight.clone()));
        let reply = move |world: &mut World, downloaded: crate::Result<Downloaded>| {
            let (canvas, _in_flight) = held;
            let easel = world.get_mut::<Canvases>(layout).and_then(|all| all.into_inner().by_camera.get_mut(&camera));
            let Some(easel) = easel else { return };
            match (downloaded, &canvas.stopwatch) {
                (Ok(downloaded), Some(stopwatch)) => {
                    stopwatch.times(&downloaded, 1).iter().flatten().for_each(|&time| easel.pace.observe(arcs, time));
                }
                (Ok(_), None) => {}
                (Err(_), _) => drop(easel.canvas.take_if(|current| Arc::ptr_eq(current, &canvas))),
            }
        };
        guest.send(layout, move |encoder| drawn.draw(encoder, &view), gauge, reply);
        false
    }
}
