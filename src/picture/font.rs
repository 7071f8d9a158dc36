//! Measures and rasterises one line of text.
//!
//! The built-in font is Inter, copyright The Inter Project Authors, under the SIL Open Font License 1.1.

use std::path::Path;

use ab_glyph::{Font as _, FontArc, FontRef, Glyph, ScaleFont, VariableFont, point};
use glam::{IVec2, Vec2};

use crate::{Error, Result};

/// How far a line of text reaches above its baseline, as a share of the font size.
pub(crate) const ASCENT: f32 = 0.95;
/// How far it reaches below.
pub(crate) const DESCENT: f32 = 0.25;
/// The distance from the baseline to the middle of a capital letter.
pub(crate) const MIDLINE: f32 = 0.36;
/// Medium, which holds up on a busy background.
pub(crate) const WEIGHT: f32 = 500.0;

pub(crate) struct Font(FontArc);

impl Font {
    pub(crate) fn load(path: Option<&Path>) -> Result<Self> {
        let font = match path {
            Some(path) => FontArc::try_from_vec(std::fs::read(path).map_err(|error| Error::io(path, error))?),
            None => FontRef::try_from_slice(damascene_fonts_inter::INTER_VARIABLE).map(|mut font| {
                font.set_variation(b"wght", WEIGHT);
                FontArc::new(font)
            }),
        };
        font.map(Self).map_err(|_| Error::invalid("font", "the file is not a TrueType or OpenType font"))
    }

    pub(crate) fn covers(&self, text: &str) -> bool {
        text.chars().all(|letter| self.0.glyph_id(letter).0 != 0)
    }

    pub(crate) fn width(&self, text: &str, size: f32) -> f32 {
        self.set(text, size, Vec2::ZERO, drop)
    }

    /// Calls `plot` with each pixel that `text` touches and the share of it that is covered.
    pub(crate) fn rasterize(&self, text: &str, size: f32, origin: Vec2, mut plot: impl FnMut(IVec2, f32)) {
        self.set(text, size, origin, |glyph| {
            if let Some(outline) = self.0.outline_glyph(glyph) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, cover| {
                    plot(IVec2::new(corner.x as i32 + x as i32, corner.y as i32 + y as i32), cover)
                });
            }
        });
    }

    /// Hands over each glyph at its place, and returns the width of the line.
    fn set(&self, text: &str, size: f32, origin: Vec2, mut place: impl FnMut(Glyph)) -> f32 {
        // ab_glyph scales by the line height, and SVG by the em.
        let font = self.0.as_scaled(size * self.0.height_unscaled() / self.0.units_per_em().unwrap_or(1000.0));
        text.chars().fold(0.0, |width, letter| {
            let id = font.glyph_id(letter);
            place(id.with_scale_and_position(font.scale(), point(origin.x + width, origin.y)));
            // An SVG viewer finds a missing letter in another font, where it is most often a full em wide.
            width + if id.0 == 0 { size } else { font.h_advance(id) }
        })
    }
}
