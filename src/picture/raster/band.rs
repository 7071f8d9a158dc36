//! Some rows of the picture, and opaque painting on them.

use std::ops::Range;

use glam::{Vec2, Vec3};

use crate::picture::style::{Rect, Rgb, blend, channels, rounded};

pub(super) struct Band {
    width: usize,
    rows: Range<usize>,
    /// sRGB from 0 to 255. Blending in this space matches what SVG viewers do.
    pub(super) pixels: Vec<Vec3>,
}

impl Band {
    pub(super) fn new(width: usize, rows: Range<usize>, background: Rgb) -> Self {
        Self { width, pixels: vec![channels(background); width * rows.len()], rows }
    }

    /// Lets `shade` change each pixel of the band that `rect` touches, given the pixel's centre.
    pub(super) fn shade(&mut self, rect: Rect, shade: impl Fn(Vec2, Vec3) -> Vec3) {
        for y in touched(rect.min.y, rect.max.y, &self.rows) {
            for x in touched(rect.min.x, rect.max.x, &(0..self.width)) {
                let pixel = &mut self.pixels[(y - self.rows.start) * self.width + x];
                *pixel = shade(Vec2::new(x as f32, y as f32) + 0.5, *pixel);
            }
        }
    }

    /// A disc, with a rim of some width and colour inside its radius.
    pub(super) fn disc(&mut self, center: Vec2, radius: f32, fill: Rgb, rim: Option<(f32, Rgb)>, alpha: u8) {
        let (rim_width, rim) = rim.unwrap_or((0.0, fill));
        let (fill, rim) = (channels(fill), channels(rim));
        let opacity = f32::from(alpha) / 255.0;
        self.shade(Rect::around(center, radius + 0.5), |at, under| {
            let inside = radius + 0.5 - at.distance(center);
            let [outer, inner] = [inside, inside - rim_width].map(|cover| opacity * cover.clamp(0.0, 1.0));
            under * (1.0 - outer) + rim * (outer - inner) + fill * inner
        });
    }

    /// A line with round ends and corners.
    pub(super) fn path(&mut self, points: &[Vec2], width: f32, color: Rgb) {
        for Cover { pixel: [y, x], cover, .. } in covers(points, width, &[0..self.width, self.rows.clone()]) {
            let pixel = &mut self.pixels[(y - self.rows.start) * self.width + x];
            *pixel = blend(*pixel, channels(color), cover);
        }
    }

    /// Lays pixels over the band that were drawn on a plain `background`, each with the opacity of what was drawn.
    pub(super) fn load<'a>(&mut self, source: impl Iterator<Item = &'a [u8; 4]>, background: Rgb) {
        for (pixel, &[red, green, blue, opacity]) in self.pixels.iter_mut().zip(source) {
            let showing = (*pixel - channels(background)) * (1.0 - f32::from(opacity) / 255.0);
            *pixel = channels([red, green, blue]) + showing;
        }
    }

    pub(super) fn store(&self, target: &mut [Rgb]) {
        for (target, pixel) in target.iter_mut().zip(&self.pixels) {
            *target = rounded(*pixel);
        }
    }
}

/// How much of a pixel a line covers.
pub(super) struct Cover {
    /// The row, then the column.
    pub pixel: [usize; 2],
    pub cover: f32,
    /// How far along the line it lies.
    pub along: f32,
}

/// The pixels of some columns and rows that a line with round ends and corners covers, each once.
pub(super) fn covers(points: &[Vec2], width: f32, [columns, rows]: &[Range<usize>; 2]) -> Vec<Cover> {
    // Short stretches keep the boxes round a slanting line small.
    const STRETCH: f32 = 16.0;
    let (reach, mut covers, mut passed) = (0.5 + width / 2.0, Vec::new(), 0.0);
    for &[a, b] in points.array_windows() {
        let (line, length, start) = (b - a, a.distance(b), passed);
        passed += length;
        if touched(a.y.min(b.y) - reach, a.y.max(b.y) + reach, rows).is_empty() {
            continue;
        }
        let count = (length / STRETCH) as u32 + 1;
        for stretch in 0..count {
            let ends = [stretch, stretch + 1].map(|end| a.lerp(b, end as f32 / count as f32));
            let Rect { min, max } = Rect::spanning(&ends).grown(reach);
            for y in touched(min.y, max.y, rows) {
                for x in touched(min.x, max.x, columns) {
                    let at = Vec2::new(x as f32, y as f32) + 0.5 - a;
                    let share = (at.dot(line) / (length * length).max(1e-12)).clamp(0.0, 1.0);
                    let cover = (reach - at.distance(share * line)).min(width).min(1.0);
                    covers.extend((cover > 0.0).then_some(Cover {
                        pixel: [y, x],
                        cover,
                        along: start + share * length,
                    }));
                }
            }
        }
    }
    covers.sort_by(|a, b| a.pixel.cmp(&b.pixel).then(b.cover.total_cmp(&a.cover)));
    covers.dedup_by_key(|cover| cover.pixel);
    covers
}

/// The pixels of `limits` that the interval from `low` to `high` touches.
#[inline]
pub(super) fn touched(low: f32, high: f32, limits: &Range<usize>) -> Range<usize> {
    (low as u32 as usize).max(limits.start)..((high + 1.0) as u32 as usize).min(limits.end)
}
