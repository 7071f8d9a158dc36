//! Some rows of the picture, and opaque painting on them.

use std::ops::Range;

use glam::{Vec2, Vec3};

use crate::picture::style::{Rect, Rgb, channels, rounded};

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

    pub(super) fn load<'a>(&mut self, source: impl Iterator<Item = &'a [u8; 4]>) {
        for (pixel, &[red, green, blue, _]) in self.pixels.iter_mut().zip(source) {
            *pixel = channels([red, green, blue]);
        }
    }

    pub(super) fn store(&self, target: &mut [Rgb]) {
        for (target, pixel) in target.iter_mut().zip(&self.pixels) {
            *target = rounded(*pixel);
        }
    }
}

/// The pixels of `limits` that the interval from `low` to `high` touches.
#[inline]
pub(super) fn touched(low: f32, high: f32, limits: &Range<usize>) -> Range<usize> {
    (low as u32 as usize).max(limits.start)..((high + 1.0) as u32 as usize).min(limits.end)
}
