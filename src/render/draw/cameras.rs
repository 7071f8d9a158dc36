//! Decides in each frame what each camera's picture of each layout needs: a new start, more edges, or nothing.

use std::sync::Arc;
use std::time::Duration;

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::bounds::BoundsReadback;
use super::composite::{Layer, Layers, Place};
use super::extent::Extent;
use super::pass::{DrawPass, PixelBuffers};
use super::resources::{DrawResources, SLICES, Styling};
use super::view::{ViewInputs, ViewUniform};
use crate::gpu::{Downloaded, Gpu};
use crate::render::components::{FullyDrawn, Highlight};
use crate::render::positions::Source;
use crate::schedule::external::{ExternalWork, Pending};
use crate::schedule::{Failed, Status};

/// Where nothing paces the app, frames would otherwise pile up on the device.
const MOST_IN_FLIGHT: usize = 4;
/// A graph of this many arcs is never thinned.
const FEWEST_ARCS: f32 = 16_384.0;

/// A layout's picture for each camera that sees it.
#[derive(Component, Default)]
#[require(Layers)]
pub(crate) struct CameraPictures {
    pub(in crate::render) by_camera: EntityHashMap<CameraPicture>,
    /// The styles are made for it.
    pub(super) largest_view: Option<UVec2>,
    /// What the last camera multiplies the styles' radii by.
    pub magnification: f32,
}

/// How far one camera's picture has come.
pub(in crate::render) struct CameraPicture {
    /// It is absent if it could not be made, which is not tried again for the same resources and size.
    pub pass: Option<Arc<DrawPass>>,
    made_for: (Arc<DrawResources>, UVec2),
    /// The view and the version of the positions that the picture shows.
    shown: Option<(ViewUniform, u64)>,
    /// The view as the kernels have it.
    pub written: Option<ViewUniform>,
    /// Counts the pictures that were begun.
    pub number: u64,
    slices_drawn: u32,
    budget: EdgeBudget,
    /// The frames on the device, each with the number of its arcs.
    in_flight: Vec<(Pending<Downloaded>, f32)>,
}

/// How many arcs a frame has time for.
struct EdgeBudget {
    arcs: f32,
    time: Duration,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Drawn {
    entity: Entity,
    source: Option<&'static Source>,
    styling: &'static Styling,
    is_restyling: Has<Pending<DrawResources>>,
    bounds: Option<(&'static Extent, &'static BoundsReadback)>,
    place: (&'static GlobalTransform, &'static InheritedVisibility, Option<&'static RenderLayers>),
    highlight: Option<&'static Highlight>,
    status: Option<&'static Status>,
    was_complete: Has<FullyDrawn>,
    pictures: &'static mut CameraPictures,
    layers: &'static mut Layers,
}

pub(super) fn draw_layouts(
    mut layouts: Query<Drawn>,
    cameras: Query<(Entity, &Camera, &GlobalTransform, Option<&RenderLayers>), Or<(With<Camera2d>, With<Camera3d>)>>,
    mut external: If<ExternalWork>,
    mut commands: Commands,
) {
    for mut layout in &mut layouts {
        let (entity, (world_from_layout, visibility, layers)) = (layout.entity, layout.place);
        let views: Vec<_> = (cameras.iter().filter(|(_, camera, ..)| camera.is_active && visibility.get()))
            .filter(|(.., seen)| seen.unwrap_or_default().intersects(layers.unwrap_or_default()))
            .filter_map(|(entity, camera, world_from_view, _)| {
                let size = camera.physical_viewport_size().filter(|size| size.min_element() > 0)?;
                Some((entity, ViewInputs { camera, size, world_from_view, world_from_layout }))
            })
            .collect();
        let pictures = &mut *layout.pictures;
        pictures.largest_view = views.iter().map(|(_, inputs)| inputs.size).max_by_key(|size| size.element_product());
        layout.layers.0.clear();

        let (mut old, mut is_complete) = (std::mem::take(&mut pictures.by_camera), false);
        if let (Some(resources), Some(source), Some((extent, readback))) =
            (&layout.styling.resources, layout.source, layout.bounds)
        {
            let is_at_rest = !matches!(layout.status, Some(Status::Waiting | Status::Running));
            let is_styled = !layout.is_restyling && layout.styling.waiting_since.is_none();
            is_complete = is_at_rest && is_styled && readback.is_final() && !views.is_empty();
            for (camera, inputs) in &views {
                let (mut picture, made) =
                    CameraPicture::new(old.remove(camera), resources, inputs.size, external.gpu());
                let (view, magnification) =
                    ViewUniform::new(resources, extent, inputs, layout.highlight.map(|node| node.0));
                if let Err(error) = made {
                    commands.trigger(Failed { entity, error });
                }
                is_complete &= picture.advance(view, source.version, &mut external);
                layout.layers.0.extend(picture.pass.as_ref().map(|pass| Layer {
                    camera: *camera,
                    pixels: pass.buffers.pixels.cast(),
                    size: inputs.size,
                    background: view.background,
                    place: Place::InWorld { center: world_from_layout.transform_point(extent.center) },
                }));
                pictures.magnification = magnification;
                pictures.by_camera.insert(*camera, picture);
            }
        }
        match (layout.was_complete, is_complete) {
            (false, true) => _ = commands.entity(entity).try_insert(FullyDrawn),
            (true, false) => _ = commands.entity(entity).try_remove::<FullyDrawn>(),
            _ => {}
        }
    }
}

/// Learns from the frames that have run how many edges the next ones have time for.
pub(super) fn receive_frames(mut layouts: Query<(Entity, &mut CameraPictures)>, mut commands: Commands) {
    for (entity, mut pictures) in &mut layouts {
        for CameraPicture { pass, budget, in_flight, .. } in pictures.by_camera.values_mut() {
            in_flight.retain_mut(|(reply, arcs)| {
                match (reply.take(), pass.as_ref().and_then(|pass| pass.stopwatch.as_ref())) {
                    (None, _) => return true,
                    (Some(Ok(downloaded)), Some(stopwatch)) => {
                        stopwatch.times(&downloaded, 1).iter().flatten().for_each(|&time| budget.observe(*arcs, time));
                    }
                    (Some(Ok(_)), None) => {}
                    (Some(Err(error)), _) => {
                        *pass = None;
                        commands.trigger(Failed { entity, error });
                    }
                }
                false
            });
        }
    }
}

impl CameraPictures {
    /// Whether a camera has no picture, and will get none as things are.
    #[cfg(feature = "cli")]
    pub(crate) fn has_failed(&self) -> bool {
        self.by_camera.values().any(|picture| picture.pass.is_none())
    }
}

impl CameraPicture {
    /// A picture that keeps as much of `old` as it can, and whether its pass could be made.
    fn new(old: Option<Self>, resources: &Arc<DrawResources>, size: UVec2, gpu: &Gpu) -> (Self, crate::Result<()>) {
        let (buffers, budget, number) = match old {
            Some(old) if Arc::ptr_eq(&old.made_for.0, resources) && old.made_for.1 == size => return (old, Ok(())),
            Some(old) => (
                old.pass.map(|pass| pass.buffers.clone()).filter(|buffers| buffers.size == size),
                old.budget,
                old.number,
            ),
            None => (None, EdgeBudget::new(gpu), 0),
        };
        let buffers = buffers.map_or_else(|| PixelBuffers::new(&resources.context, size).map(Arc::new), Ok);
        let made = buffers.and_then(|buffers| DrawPass::new(resources.clone(), buffers).map(Arc::new));
        let (pass, made_for, in_flight) = (made.as_ref().ok().cloned(), (resources.clone(), size), Vec::new());
        (
            Self { pass, made_for, shown: None, written: None, number, slices_drawn: 0, budget, in_flight },
            made.map(drop),
        )
    }

    /// Draws what this frame has time for. Returns whether the picture was complete already.
    fn advance(&mut self, view: ViewUniform, version: u64, external: &mut ExternalWork) -> bool {
        let Some(pass) = &self.pass else { return false };
        let has_moved = self.shown.is_none_or(|(shown, of)| !shown.is_same(&view) || of != version);
        let is_complete = !has_moved && self.slices_drawn == SLICES;
        if is_complete || self.in_flight.len() >= MOST_IN_FLIGHT {
            return is_complete;
        }
        if has_moved {
            (self.shown, self.slices_drawn) = (Some((view, version)), 0);
            self.number += 1;
        }
        let arc_count = pass.resources.positions.rows.arc_count();
        let slices =
            if view.gain > 0.0 { self.budget.slices(arc_count).min(SLICES - self.slices_drawn) } else { SLICES };
        let view = self.written.insert(view);
        (view.first_slice, view.slice_count) = (self.slices_drawn, slices);
        self.slices_drawn += slices;
        view.thinning = SLICES as f32 / self.slices_drawn as f32;

        let arcs = if view.gain > 0.0 { arc_count as f32 * slices as f32 / SLICES as f32 } else { 0.0 };
        // Something must come back, to tell that the frame has run.
        let read = pass.stopwatch.as_ref().map_or_else(|| pass.picked.clone(), |stopwatch| stopwatch.buffer());
        let (used, view) = (pass.clone(), *view);
        self.in_flight.push((external.submit(move |encoder| used.draw(encoder, &view), read, pass.clone()), arcs));
        false
    }
}

impl EdgeBudget {
    /// A device with no timestamps keeps its first guess.
    fn new(gpu: &Gpu) -> Self {
        match gpu.info().device_type {
            wgpu::DeviceType::Cpu => Self { arcs: FEWEST_ARCS, time: Duration::from_millis(40) },
            wgpu::DeviceType::DiscreteGpu => Self { arcs: 1e6, time: Duration::from_millis(5) },
            _ => Self { arcs: 2e5, time: Duration::from_millis(5) },
        }
    }

    fn slices(&self, arc_count: usize) -> u32 {
        ((SLICES as f32 * self.arcs / arc_count.max(1) as f32).ceil() as u32).clamp(1, SLICES)
    }

    /// A small change is not followed, since another sample of the edges would flicker.
    fn observe(&mut self, arcs: f32, time: Duration) {
        let fitting = arcs * self.time.as_secs_f32() / time.as_secs_f32().max(1e-6);
        // The last slices of a picture can be too few to time.
        if arcs >= 0.25 * self.arcs && !(0.85..1.3).contains(&(fitting / self.arcs)) {
            self.arcs = fitting.clamp(FEWEST_ARCS, 2.0 * self.arcs).min(1e8);
        }
    }
}
