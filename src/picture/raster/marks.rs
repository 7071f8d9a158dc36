//! Paints the legend and the labels.

use super::band::{Band, distance, lerp};
use crate::picture::font::Font;
use crate::picture::style::{Mark, Rect, Rgb, Text};

/// A line of text, rasterised once for all the bands that it crosses.
pub(super) struct TextMask {
    corner: [f32; 2],
    size: [usize; 2],
    /// How much of each pixel the letters cover.
    letters: Vec<f32>,
    /// How far each pixel is from a letter.
    distances: Vec<f32>,
}

impl TextMask {
    pub(super) fn new(text: &Text, font: &Font) -> Self {
        let rect = text.bounds().grown(text.halo() + 2.0);
        let corner = rect.min.map(f32::floor);
        let [width, height] = rect.size().map(|side| side as usize + 2);
        let mut letters = vec![0.0f32; width * height];
        // A baseline between two rows would blur every letter.
        let origin = [text.origin[0] - corner[0], (text.origin[1] - corner[1]).round()];
        font.rasterize(&text.content, text.size, origin, |[x, y], cover| {
            if (0..width as i32).contains(&x) && (0..height as i32).contains(&y) {
                let pixel = &mut letters[y as usize * width + x as usize];
                *pixel = (*pixel + cover).min(1.0);
            }
        });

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
        Self { corner, size: [width, height], letters, distances }
    }

    fn paint(&self, band: &mut Band, text: &Text, background: Rgb) {
        let max = [0, 1].map(|axis| self.corner[axis] + self.size[axis] as f32 - 0.5);
        band.shade(Rect { min: self.corner, max }, |[x, y], under| {
            let at = (y - self.corner[1]) as usize * self.size[0] + (x - self.corner[0]) as usize;
            let halo = (text.halo() + 0.5 - self.distances[at]).clamp(0.0, 1.0);
            let under = lerp(under, background.map(f32::from), halo * Text::HALO_OPACITY);
            lerp(under, text.color.map(f32::from), self.letters[at])
        });
    }
}

pub(super) fn paint(band: &mut Band, mark: &Mark, mask: Option<&TextMask>, background: Rgb) {
    match mark {
        Mark::Text(text) => mask.into_iter().for_each(|mask| mask.paint(band, text, background)),
        Mark::Disc { center, radius, color } => band.disc(*center, *radius, *color, None),
        Mark::Leader { ends: [a, b], width, color } => band.shade(mark.bounds().grown(0.5), |at, under| {
            let [dx, dy] = [b[0] - a[0], b[1] - a[1]];
            let along = (((at[0] - a[0]) * dx + (at[1] - a[1]) * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
            let inside = 0.5 + width / 2.0 - distance(at, [a[0] + along * dx, a[1] + along * dy]);
            lerp(under, color.map(f32::from), inside.clamp(0.0, 1.0))
        }),
        Mark::Ramp { rect, stops } => band.shade(*rect, |[x, _], _| {
            let along = ((x - rect.min[0]) / rect.size()[0]).clamp(0.0, 1.0) * (stops.len() - 1) as f32;
            let [before, after] = [along.floor(), along.ceil()].map(|stop| stops[stop as usize].map(f32::from));
            lerp(before, after, along.fract())
        }),
    }
}
