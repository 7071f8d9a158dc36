//! Decides in each frame what each camera's picture of each layout needs: a new start, more edges, or nothing.

use std::sync::Arc;
use std::time::Duration;

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::bounds::BoundsReadback;
use super::composite::{Layer, Layers, Place};
use super::drawn::Drawn;
use super::extent::Extent;
use super::pass::{DrawPass, PixelBuffers};
use super::resources::{DrawResources, Styling};
use super::updates::{SentStyles, StyleUpdates};
use super::view::{NO_NODE, ViewInputs, ViewUniform};
use crate::gpu::{Downloaded, Gpu, Stopwatch};
use crate::render::components::FullyDrawn;
use crate::render::kernels::SLICES;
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
    /// As the appearance says.
    pub(super) has_discs: bool,
    /// Labels or a legend were not final in the last frame.
    pub(in crate::render) awaits_text: bool,
}

/// How far one camera's picture has come.
pub(in crate::render) struct CameraPicture {
    /// That of the picture that it has. It is absent after a failure.
    pub pass: Option<Arc<DrawPass>>,
    /// A failure is reported once, and is not tried again for the same resources and size.
    failed_for: Option<(Arc<DrawResources>, UVec2)>,
    /// The view, the version of the positions and the number of the styles that the picture shows.
    shown: Option<(ViewUniform, [u64; 2])>,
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
pub(super) struct DrawnLayout {
    entity: Entity,
    source: Option<&'static Source>,
    styling: &'static Styling,
    updates: &'static StyleUpdates,
    drawn: &'static mut Drawn,
    bounds: Option<(&'static Extent, &'static BoundsReadback)>,
    place: (&'static GlobalTransform, &'static InheritedVisibility, Option<&'static RenderLayers>),
    status: Option<&'static Status>,
    was_complete: Has<FullyDrawn>,
    pictures: &'static mut CameraPictures,
    layers: &'static mut Layers,
}

pub(super) fn draw_layouts(
    mut layouts: Query<DrawnLayout>,
    cameras: Query<(Entity, &Camera, &GlobalTransform, Option<&RenderLayers>), Or<(With<Camera2d>, With<Camera3d>)>>,
    mut external: If<ExternalWork>,
    mut commands: Commands,
) {
    for mut layout in &mut layouts {
        let (entity, (world_from_layout, visibility, layers)) = (layout.entity, layout.place);
        let has_discs = layout.pictures.has_discs;
        let views: Vec<_> = (cameras.iter().filter(|(_, camera, ..)| camera.is_active && visibility.get()))
            .filter(|(.., seen)| seen.unwrap_or_default().intersects(layers.unwrap_or_default()))
            .filter_map(|(entity, camera, world_from_view, _)| {
                let size = camera.physical_viewport_size().filter(|size| size.min_element() > 0)?;
                Some((entity, ViewInputs { camera, size, world_from_view, world_from_layout, has_discs }))
            })
            .collect();
        let pictures = &mut *layout.pictures;
        pictures.largest_view = views.iter().map(|(_, inputs)| inputs.size).max_by_key(|size| size.element_product());
        layout.layers.0.clear();

        let (mut old, mut is_complete) = (std::mem::take(&mut pictures.by_camera), false);
        if let (Some(sent), Some(source), Some((extent, readback))) =
            (&layout.updates.sent, layout.source, layout.bounds)
        {
            let is_at_rest = !matches!(layout.status, Some(Status::Waiting | Status::Running));
            let is_styled = !layout.styling.is_unsettled && sent.easing == 0;
            is_complete = is_at_rest && is_styled && readback.is_final() && !views.is_empty();
            for (camera, inputs) in &views {
                let mut picture = old.remove(camera).unwrap_or_else(|| CameraPicture::new(external.gpu()));
                let view = ViewUniform::new(sent, &layout.drawn.overrides, extent, inputs);
                let advanced = picture.advance(view, source.version, (sent, layout.updates), &mut external);
                is_complete &= advanced.unwrap_or_else(|error| {
                    if picture.fail(&sent.resources, inputs.size) {
                        commands.trigger(Failed { entity, error });
                    }
                    false
                });
                if let Some(pass) = &picture.pass {
                    layout.layers.0.push(Layer {
                        camera: *camera,
                        pixels: pass.buffers.pixels.cast(),
                        size: inputs.size,
                        background: view.background,
                        place: Place::InWorld { center: inputs.sorted_at(extent) },
                    });
                    if layout.drawn.resources.as_ref().is_none_or(|drawn| !Arc::ptr_eq(drawn, &pass.resources)) {
                        layout.drawn.resources = Some(pass.resources.clone());
                    }
                    if Arc::ptr_eq(&pass.resources, &sent.resources) && layout.drawn.remaining != sent.remaining {
                        layout.drawn.remaining = sent.remaining.clone();
                    }
                }
                pictures.by_camera.insert(*camera, picture);
            }
        }
        is_complete &= !std::mem::take(&mut pictures.awaits_text);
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
        for picture in pictures.by_camera.values_mut() {
            let Some(pass) = picture.pass.clone() else { continue };
            let mut fault = None;
            picture.in_flight.retain_mut(|(reply, arcs)| {
                match (reply.take(), &pass.buffers.stopwatch) {
                    (None, _) => return true,
                    (Some(Ok(downloaded)), Some(stopwatch)) => {
                        let times = stopwatch.times(&downloaded, 1);
                        times.iter().flatten().flatten().for_each(|&time| picture.budget.observe(*arcs, time));
                    }
                    (Some(Ok(_)), None) => {}
                    (Some(Err(error)), _) => fault = Some(error),
                }
                false
            });
            if let Some(error) = fault.filter(|_| picture.fail(&pass.resources, pass.buffers.size)) {
                commands.trigger(Failed { entity, error });
            }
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
    fn new(gpu: &Gpu) -> Self {
        let (budget, in_flight) = (EdgeBudget::new(gpu), Vec::new());
        Self { pass: None, failed_for: None, shown: None, written: None, number: 0, slices_drawn: 0, budget, in_flight }
    }

    /// The node of the pass's graph that a `Highlight` names.
    pub(in crate::render) fn highlighted(&self) -> Option<u32> {
        Some(self.written?.highlighted).filter(|&node| node != NO_NODE)
    }

    /// Gives the picture up. Returns whether that is news.
    fn fail(&mut self, resources: &Arc<DrawResources>, size: UVec2) -> bool {
        (self.pass, self.written) = (None, None);
        self.failed_for.replace((resources.clone(), size)).is_none_or(|(_, old_size)| old_size != size)
    }

    /// Draws what this frame has time for. Returns whether the picture was complete already.
    fn advance(
        &mut self,
        view: ViewUniform,
        version: u64,
        (sent, updates): (&SentStyles, &StyleUpdates),
        external: &mut ExternalWork,
    ) -> crate::Result<bool> {
        let (resources, versions) = (&sent.resources, [version, sent.number]);
        if self.failed_for.as_ref().is_some_and(|(old, size)| Arc::ptr_eq(old, resources) && *size == view.size) {
            return Ok(false);
        }
        let last = self.pass.take().filter(|pass| pass.buffers.size == view.size);
        if last.is_none() {
            (self.shown, self.in_flight) = (None, Vec::new());
        }
        let has_moved = self.shown.is_none_or(|(shown, of)| !shown.is_same(&view) || of != versions);
        let is_complete = !has_moved && self.slices_drawn == SLICES;
        if is_complete || self.in_flight.len() >= MOST_IN_FLIGHT {
            self.failed_for.take_if(|_| is_complete);
            self.pass = last;
            return Ok(is_complete);
        }
        let pass = self.pass.insert(match last {
            Some(pass) if Arc::ptr_eq(&pass.resources, resources) => pass,
            last => {
                let fresh = || PixelBuffers::new(&resources.context, view.size).map(Arc::new);
                let buffers = last.map_or_else(fresh, |last| Ok(last.buffers.clone()))?;
                Arc::new(DrawPass::new(resources.clone(), buffers, updates.tables.clone()))
            }
        });
        if has_moved {
            (self.shown, self.slices_drawn) = (Some((view, versions)), 0);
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
        let read =
            pass.buffers.stopwatch.as_ref().map_or_else(|| resources.context.control().cast(), Stopwatch::buffer);
        let (used, view) = (pass.clone(), *view);
        self.in_flight.push((external.submit(move |encoder| used.draw(encoder, &view), read, pass.clone()), arcs));
        Ok(false)
    }
}

impl EdgeBudget {
    /// A device with no sound timestamps keeps its first guess.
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
