//! Paints marks as a small translucent picture, to lie over one that moves.

use super::band::Band;
use super::marks::{TextMask, paint};
use crate::picture::font::Font;
use crate::picture::style::{Mark, Rgb};

/// Each pixel has its colour over `background`, and its opacity. A backdrop of that colour has the opacity `backdrop`.
pub(crate) fn paint_overlay(
    marks: &[Mark],
    [width, height]: [usize; 2],
    font: &Font,
    background: Rgb,
    backdrop: f32,
) -> Vec<[u8; 4]> {
    // The difference between two grounds is what shows through.
    let inverse = background.map(|part| part ^ 0x80);
    let mut bands = [background, inverse].map(|ground| Band::new(width, 0..height, ground));
    for mark in marks {
        let mask = if let Mark::Text(text) = mark { Some(TextMask::new(text, font)) } else { None };
        bands.iter_mut().for_each(|band| paint(band, mark, mask.as_ref(), background));
    }
    let pixel = |(&[red, green, blue], other): (&[f32; 3], &[f32; 3])| {
        let clear = (red - other[0]).abs() / 128.0 * (1.0 - backdrop);
        [red, green, blue, 255.0 * (1.0 - clear)].map(|part| (part + 0.5) as u8)
    };
    bands[0].pixels.iter().zip(&bands[1].pixels).map(pixel).collect()
}
