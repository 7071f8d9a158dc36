//! A small picture at a fixed place in a camera's view, such as a legend.

use bevy::prelude::*;

use crate::Result;
use crate::gpu::Buffer;
use crate::picture::Theme;
use crate::picture::font::Font;
use crate::picture::raster::overlay::paint_overlay;
use crate::picture::raster::strokes::packed;
use crate::picture::style::{Mark, Palette};
use crate::render::draw::{Layer, Layers, Place};
use crate::schedule::external::{Background, ExternalWork, Pending};

/// Sizes in logical pixels.
pub(crate) const FONT_SIZE: f32 = 13.0;
pub(crate) const MARGIN: f32 = 10.0;

/// Its last picture stays until the next is painted.
#[derive(Component, Default)]
#[require(Layers)]
pub(crate) struct Card {
    /// The camera, and the top left corner in physical pixels of its view. None hides it.
    pub place: Option<(Entity, Vec2)>,
    /// It covers labels, and the cards of a lower order.
    pub(super) order: u8,
    content: Option<Content>,
    is_stale: bool,
    painting: Option<Pending<Painted>>,
    painted: Option<Painted>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Content {
    /// From the origin down.
    pub marks: Vec<Mark>,
    pub padding: f32,
    /// The opacity of the theme's background behind the marks.
    pub backdrop: f32,
    pub theme: Theme,
}

struct Painted {
    pixels: Buffer<u32>,
    size: UVec2,
    theme: Theme,
}

impl Card {
    #[cfg(feature = "cli")]
    pub(crate) fn over(order: u8) -> Self {
        Self { order, ..default() }
    }

    pub(crate) fn set(&mut self, content: Content) {
        let content = Some(content).filter(|content| !content.marks.is_empty());
        if content.is_none() {
            (self.painting, self.painted) = (None, None);
        }
        self.is_stale = content.is_some() && (self.is_stale || content != self.content);
        self.content = content;
    }

    /// In physical pixels, once it is painted.
    pub(crate) fn size(&self) -> Option<Vec2> {
        self.painted.as_ref().map(|painted| painted.size.as_vec2())
    }

    pub(crate) fn is_painting(&self) -> bool {
        self.is_stale || self.painting.is_some()
    }
}

impl Content {
    /// The size, and each pixel's colour over the theme's background with its opacity.
    pub(super) fn paint(self, font: &Font) -> (UVec2, Vec<[u8; 4]>) {
        let reach = self.marks.iter().map(|mark| mark.bounds().max).fold(Vec2::ZERO, Vec2::max);
        let marks: Vec<_> = self.marks.into_iter().map(|mark| mark.moved(Vec2::splat(self.padding))).collect();
        let (size, background) = ((reach + 2.0 * self.padding).ceil().as_uvec2(), Palette::of(self.theme).background);
        (size, paint_overlay(&marks, size.as_usizevec2(), font, background, self.backdrop))
    }
}

/// It runs before cards are placed, which takes their sizes.
pub(super) fn receive_cards(mut cards: Query<&mut Card>) {
    for mut card in &mut cards {
        if let Some(painted) = card.painting.as_mut().and_then(Pending::take) {
            // With no memory even for this, the layout has failed and said so.
            (card.painting, card.painted) = (None, painted.ok());
        }
    }
}

pub(super) fn show_cards(mut cards: Query<(&mut Card, &mut Layers)>, background: Background, work: If<ExternalWork>) {
    for (mut card, mut layers) in &mut cards {
        if let Some(content) = card.content.as_ref().filter(|_| card.is_stale && card.painting.is_none()).cloned() {
            let (context, theme) = (work.context(), content.theme);
            let paint = move || -> Result<Painted> {
                let (size, pixels) = content.paint(&Font::load(None)?);
                Ok(Painted { pixels: context?.upload(&pixels)?.cast(), size, theme })
            };
            (card.painting, card.is_stale) = (Some(background.spawn(paint)), false);
        }
        layers.0.clear();
        layers.0.extend(card.place.zip(card.painted.as_ref()).map(|((camera, corner), painted)| Layer {
            camera,
            pixels: painted.pixels.clone(),
            size: painted.size,
            background: packed(Palette::of(painted.theme).background),
            place: Place::OnScreen { corner: corner.round().as_ivec2(), order: 1 + card.order },
        }));
    }
}
