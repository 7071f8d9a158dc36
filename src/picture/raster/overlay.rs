//! Paints marks as a small translucent picture, to lie over one that moves.

use glam::{USizeVec2, Vec3};

use super::band::Band;
use super::marks::{TextMask, paint};
use crate::picture::font::Font;
use crate::picture::style::{Mark, Rgb};

/// Each pixel has its colour over `background`, and its opacity. A backdrop of that colour has the opacity `backdrop`.
pub(crate) fn paint_overlay(
    marks: &[Mark],
    size: USizeVec2,
    font: &Font,
    background: Rgb,
    backdrop: f32,
) -> Vec<[u8; 4]> {
    // The difference between two grounds is what shows through.
    let inverse = background.map(|part| part ^ 0x80);
    let mut bands = [background, inverse].map(|ground| Band::new(size.x, 0..size.y, ground));
    for mark in marks {
        let mask = TextMask::of(mark, font);
        bands.iter_mut().for_each(|band| paint(band, mark, mask.as_ref(), background));
    }
    let pixel = |(color, other): (&Vec3, &Vec3)| {
        let clear = (color.x - other.x).abs() / 128.0 * (1.0 - backdrop);
        (color.extend(255.0 * (1.0 - clear)) + 0.5).as_u8vec4().to_array()
    };
    bands[0].pixels.iter().zip(&bands[1].pixels).map(pixel).collect()
}
