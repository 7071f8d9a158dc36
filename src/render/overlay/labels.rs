//! Labels for the largest nodes in view and for the highlighted one.
//!
//! The host decides which are shown and on which side, from where their nodes were a frame or two ago. A kernel then
//! draws each where its node is now.

use std::sync::Arc;

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

use super::atlas::Atlas;
use super::candidates::{Candidates, Label};
use super::card::Card;
use super::placement::Room;
use super::subject::{Overlay, Subject};
use crate::Result;
use crate::gpu::Buffer;
use crate::picture::Theme;
use crate::picture::raster::strokes::packed;
use crate::picture::style::Palette;
use crate::render::appearance::Appearance;
use crate::render::draw::{CameraPicture, CameraPictures, DrawPass, Layer, Layers, Place};
use crate::render::readbacks::Readbacks;
use crate::schedule::Failed;
use crate::schedule::external::{Background, ExternalWork, Pending};

/// One layout's labels in one camera's view.
#[derive(Component, Default)]
#[require(Layers)]
pub(super) struct Labels {
    candidates: Candidates,
    atlas: Option<Arc<Atlas>>,
    painting: Option<Pending<Atlas>>,
    /// The camera's whole view, clear but for the labels.
    canvas: Option<Buffer<u32>>,
    /// The number of the picture that the canvas lies over, and what is on it.
    drawn: Option<(u64, Vec<Stamp>)>,
    /// The discs of the labels with these serial numbers.
    discs: Readbacks<Vec4, Vec<u64>>,
    has_failed: bool,
}

/// `Label` of `render/labels.wgsl`.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Stamp {
    node: u32,
    first: u32,
    size: UVec2,
    side: Vec2,
}

impl Overlay for Labels {
    fn is_wanted(appearance: &Appearance) -> bool {
        appearance.labels > 0
    }
}

pub(super) fn draw_labels(
    mut overlays: Query<(&Subject, &mut Labels, &mut Layers)>,
    mut layouts: Query<(&Appearance, &mut CameraPictures)>,
    (cameras, cards): (Query<&Camera>, Query<&Card>),
    (background, mut external): (Background, If<ExternalWork>),
    mut commands: Commands,
) {
    let mut rooms = HashMap::new();
    for (&Subject { camera, layout }, mut labels, mut layers) in overlays.iter_mut().sort::<&Subject>() {
        layers.0.clear();
        let Ok((appearance, mut pictures)) = layouts.get_mut(layout) else { continue };
        let Some(picture) = pictures.by_camera.get(&camera).filter(|_| !labels.has_failed) else { continue };
        let Some(pass) = &picture.pass else { continue };
        let mut fail = |error| commands.trigger(Failed { entity: layout, error });
        labels.candidates.update(&pass.resources, picture.highlighted(), &appearance.label).unwrap_or_else(&mut fail);

        let room = rooms.entry(camera).or_insert_with(|| room_among(&cards, camera, pass.buffers.size));
        let scale = cameras.get(camera).ok().and_then(Camera::target_scaling_factor).unwrap_or(1.0);
        let drawn = labels.receive().and_then(|()| {
            let Labels { candidates, atlas, .. } = &mut *labels;
            let unpainted = candidates.place(room, appearance.labels, atlas.as_deref());
            labels.paint(&unpainted, (pass.resources.measured.1.theme, scale), pass, &background);
            labels.draw(picture, pass, &mut external)
        });
        if let Err(error) = drawn {
            *labels = Labels { has_failed: true, ..default() };
            fail(error);
        }
        layers.0.extend(labels.layer(camera, pass.buffers.size));
        pictures.awaits_text |= labels.painting.is_some() || labels.discs.in_flight() > 0;
    }
}

fn room_among(cards: &Query<&Card>, camera: Entity, size: UVec2) -> Room {
    let mut room = Room::new(size.as_vec2());
    for card in cards.iter().filter(|card| card.order == 0) {
        let corner = card.place.filter(|place| place.0 == camera).map(|place| place.1);
        corner.zip(card.size()).into_iter().for_each(|(min, size)| room.take(Rect { min, max: min + size }));
    }
    room
}

impl Labels {
    fn receive(&mut self) -> Result<()> {
        if let Some(atlas) = self.painting.as_mut().and_then(Pending::take) {
            (self.atlas, self.painting, self.drawn) = (Some(Arc::new(atlas?)), None, None);
        }
        if let Some((serials, discs)) = self.discs.newest()? {
            self.candidates.locate(serials, discs);
        }
        Ok(())
    }

    fn paint(&mut self, unpainted: &HashSet<u64>, style: (Theme, f32), pass: &DrawPass, background: &Background) {
        let is_restyled = self.atlas.as_ref().is_some_and(|atlas| atlas.style != style);
        if self.painting.is_some() || unpainted.is_empty() && !is_restyled {
            return;
        }
        let (old, context) = (self.atlas.clone(), pass.resources.context.clone());
        let is_kept = |label: &Label| old.as_ref().is_some_and(|old| old.images.contains_key(&label.serial));
        let wanted = self.candidates.labels.iter().filter(|label| is_kept(label) || unpainted.contains(&label.serial));
        let wanted = wanted.map(|label| (label.serial, label.text.clone())).collect();
        self.painting = Some(background.spawn(move || Atlas::new(&context, style, wanted, old.as_deref())));
    }

    fn draw(&mut self, picture: &CameraPicture, pass: &Arc<DrawPass>, external: &mut ExternalWork) -> Result<()> {
        let stamp = |label: &Label| {
            let image = self.atlas.as_ref().and_then(|atlas| atlas.images.get(&label.serial));
            match image.zip(label.side) {
                Some((image, side)) => Stamp { node: label.node, first: image.first, size: image.size, side },
                None => Stamp { node: label.node, ..default() },
            }
        };
        let drawn = (picture.number, self.candidates.labels.iter().map(stamp).collect::<Vec<_>>());
        if self.drawn.as_ref() == Some(&drawn) {
            return Ok(());
        }
        let stamps = self.drawn.insert(drawn).1.clone();
        let area = pass.buffers.size.element_product() as usize;
        let kept = self.canvas.take().filter(|canvas| canvas.len() == area);
        let canvas = self.canvas.insert(kept.map_or_else(|| pass.resources.context.zeroed(area), Ok)?).clone();
        let (atlas, serials) = (self.atlas.clone(), self.candidates.labels.iter().map(|label| label.serial).collect());
        self.discs.ask(external, pass, (serials, stamps.len()), move |pass, encoder, discs| {
            encoder.clear_buffer(canvas.raw(), 0, None);
            let labels = pass.resources.context.upload(&[&stamps[..], &[Stamp::default()]].concat())?;
            // With no atlas, no pixel is read.
            let atlas = atlas.filter(|atlas| !atlas.pixels.is_empty()).map_or(labels.cast(), |it| it.pixels.clone());
            let binder = pass.dispatch(&pass.resources.kernels.labels).bind("labels", &labels).bind("atlas", &atlas);
            let binder = binder.bind("canvas", &canvas).bind("discs", discs);
            Ok(vec![binder.param("label_count", stamps.len() as u32).groups(stamps.len().max(1))?])
        })
    }

    fn layer(&self, camera: Entity, size: UVec2) -> Option<Layer> {
        let background = packed(Palette::of(self.atlas.as_ref()?.style.0).background);
        let place = Place::OnScreen { corner: IVec2::ZERO, order: 0 };
        Some(Layer { camera, pixels: self.canvas.clone()?, size, background, place })
    }
}
