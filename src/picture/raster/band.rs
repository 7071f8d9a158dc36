//! Some rows of the picture, and opaque painting on them.

use std::ops::Range;

use super::touched;
use crate::picture::style::{Rect, Rgb};

pub(super) struct Band {
    width: usize,
    rows: Range<usize>,
    /// sRGB from 0 to 255. Blending in this space matches what SVG viewers do.
    pub(super) pixels: Vec<[f32; 3]>,
}

impl Band {
    pub(super) fn new(width: usize, rows: Range<usize>, background: Rgb) -> Self {
        Self { width, pixels: vec![background.map(f32::from); width * rows.len()], rows }
    }

    /// Lets `shade` change each pixel of the band that `rect` touches, given the pixel's centre.
    pub(super) fn shade(&mut self, rect: Rect, shade: impl Fn([f32; 2], [f32; 3]) -> [f32; 3]) {
        for y in touched(rect.min[1], rect.max[1], &self.rows) {
            for x in touched(rect.min[0], rect.max[0], &(0..self.width)) {
                let pixel = &mut self.pixels[(y - self.rows.start) * self.width + x];
                *pixel = shade([x as f32 + 0.5, y as f32 + 0.5], *pixel);
            }
        }
    }

    /// A disc, with a rim of some width and colour inside its radius.
    pub(super) fn disc(&mut self, center: [f32; 2], radius: f32, fill: Rgb, rim: Option<(f32, Rgb)>) {
        let (rim_width, rim) = rim.unwrap_or((0.0, fill));
        let (fill, rim) = (fill.map(f32::from), rim.map(f32::from));
        self.shade(Rect::around(center, radius + 0.5), |at, under| {
            let inside = radius + 0.5 - distance(at, center);
            let [outer, inner] = [inside, inside - rim_width].map(|cover| cover.clamp(0.0, 1.0));
            [0, 1, 2].map(|part| under[part] * (1.0 - outer) + rim[part] * (outer - inner) + fill[part] * inner)
        });
    }

    pub(super) fn load<'a>(&mut self, source: impl Iterator<Item = &'a [u8; 4]>) {
        for (pixel, &[red, green, blue, _]) in self.pixels.iter_mut().zip(source) {
            *pixel = [red.into(), green.into(), blue.into()];
        }
    }

    pub(super) fn store(&self, target: &mut [Rgb]) {
        for (target, pixel) in target.iter_mut().zip(&self.pixels) {
            *target = pixel.map(|part| (part + 0.5) as u8);
        }
    }
}

#[inline]
pub(super) fn lerp(from: [f32; 3], to: [f32; 3], share: f32) -> [f32; 3] {
    [0, 1, 2].map(|part| from[part] + (to[part] - from[part]) * share)
}

#[inline]
pub(super) fn distance([ax, ay]: [f32; 2], [bx, by]: [f32; 2]) -> f32 {
    ((ax - bx) * (ax - bx) + (ay - by) * (ay - by)).sqrt()
}
