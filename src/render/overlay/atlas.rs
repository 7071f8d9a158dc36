//! The pixels of a layout's labels, in one buffer.

use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::card::{Content, FONT_SIZE};
use crate::Result;
use crate::gpu::{Buffer, Context};
use crate::picture::Theme;
use crate::picture::font::Font;
use crate::picture::style::{Mark, Palette, Text};

const MOST_LETTERS: usize = 40;

pub(super) struct Atlas {
    /// The theme, and the physical pixels in a logical one.
    pub style: (Theme, f32),
    /// By the label's serial number, so that one whose text has changed is shown as it was until the next atlas.
    pub images: HashMap<u64, LabelImage>,
    pub pixels: Buffer<[u8; 4]>,
}

#[derive(Clone)]
pub(super) struct LabelImage {
    pub text: Arc<str>,
    pub first: u32,
    pub size: UVec2,
    pixels: Arc<[[u8; 4]]>,
}

impl Atlas {
    /// Paints the labels that `old` does not have as they are now.
    pub(super) fn new(
        context: &Context,
        style: (Theme, f32),
        labels: Vec<(u64, Arc<str>)>,
        old: Option<&Self>,
    ) -> Result<Self> {
        let (font, old) = (Font::load(None)?, old.filter(|old| old.style == style));
        let (mut images, mut pixels) = (HashMap::new(), Vec::new());
        for (serial, text) in labels {
            let kept = old.and_then(|old| old.images.get(&serial)).filter(|image| image.text == text);
            let image = kept.cloned().unwrap_or_else(|| LabelImage::new(text, style, &font));
            let first = pixels.len() as u32;
            pixels.extend_from_slice(&image.pixels);
            images.insert(serial, LabelImage { first, ..image });
        }
        Ok(Self { style, images, pixels: context.upload(&pixels)? })
    }
}

impl LabelImage {
    fn new(text: Arc<str>, (theme, scale): (Theme, f32), font: &Font) -> Self {
        let em = FONT_SIZE * scale;
        let line = Text::new(&text, MOST_LETTERS, em, Palette::of(theme).text, font).at(0.0, 0.6 * em);
        let (size, pixels) =
            Content { marks: vec![Mark::Text(line)], padding: 0.3 * em, backdrop: 0.0, theme }.paint(font);
        Self { text, first: 0, size, pixels: pixels.into() }
    }
}
