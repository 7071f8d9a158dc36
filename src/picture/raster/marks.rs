//! Paints the legend and the labels.

use glam::{USizeVec2, Vec2};

use super::band::Band;
use crate::picture::font::Font;
use crate::picture::style::{Mark, Rect, Rgb, Text, blend, channels};

/// A line of text, rasterised once for all the bands that it crosses.
pub(super) struct TextMask {
    corner: Vec2,
    size: USizeVec2,
    /// How much of each pixel the letters cover.
    letters: Vec<f32>,
    /// How far each pixel is from a letter.
    distances: Vec<f32>,
}

impl TextMask {
    /// None for a mark that is no text.
    pub(super) fn of(mark: &Mark, font: &Font) -> Option<Self> {
        let Mark::Text(text) = mark else { return None };
        let rect = text.bounds().grown(text.halo() + 2.0);
        let (corner, size) = (rect.min.floor(), rect.size().as_usizevec2() + 2);
        // A baseline between two rows would blur every letter.
        let origin = Vec2::new(text.origin.x - corner.x, (text.origin.y - corner.y).round());
        let (letters, width) = (text.line(font).rasterize(text.size, origin, size), size.x);

        // A chamfer distance: one sweep down the rows and one back.
        let mut distances: Vec<f32> =
            letters.iter().map(|&cover| if cover > 0.05 { 0.5 - cover } else { 1e9 }).collect();
        let diagonal = std::f32::consts::SQRT_2;
        for _ in 0..2 {
            for at in width + 1..distances.len() {
                let steps = [(1, 1.0), (width - 1, diagonal), (width, 1.0), (width + 1, diagonal)];
                distances[at] =
                    steps.iter().fold(distances[at], |least, (back, step)| least.min(distances[at - back] + step));
            }
            distances.reverse();
        }
        Some(Self { corner, size, letters, distances })
    }

    fn paint(&self, band: &mut Band, text: &Text, background: Rgb) {
        let max = self.corner + self.size.as_vec2() - 0.5;
        band.shade(Rect { min: self.corner, max }, |at, under| {
            let pixel = (at - self.corner).as_usizevec2();
            let at = pixel.y * self.size.x + pixel.x;
            let halo = (text.halo() + 0.5 - self.distances[at]).clamp(0.0, 1.0);
            let under = blend(under, channels(background), halo * Text::HALO_OPACITY);
            blend(under, channels(text.color), self.letters[at])
        });
    }
}

pub(super) fn paint(band: &mut Band, mark: &Mark, mask: Option<&TextMask>, background: Rgb) {
    match mark {
        Mark::Text(text) => mask.into_iter().for_each(|mask| mask.paint(band, text, background)),
        Mark::Disc { center, radius, color } => band.disc(*center, *radius, *color, None, u8::MAX),
        Mark::Leader { ends: [a, b], width, color } => band.shade(mark.bounds().grown(0.5), |at, under| {
            let line = b - a;
            let along = ((at - a).dot(line) / line.length_squared()).clamp(0.0, 1.0);
            let inside = 0.5 + width / 2.0 - at.distance(a + along * line);
            blend(under, channels(*color), inside.clamp(0.0, 1.0))
        }),
        Mark::Path { points, width, color } => band.path(points, *width, *color),
        Mark::Ramp { rect, stops } => band.shade(*rect, |at, _| {
            let along = ((at.x - rect.min.x) / rect.size().x).clamp(0.0, 1.0) * (stops.len() - 1) as f32;
            let [before, after] = [along.floor(), along.ceil()].map(|stop| channels(stops[stop as usize]));
            blend(before, after, along.fract())
        }),
    }
}
