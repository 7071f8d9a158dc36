//! Adds up translucent shapes, so that none is lost however many cross a pixel.

use std::f32::consts::PI;
use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};

use super::band::{Band, Cover, covers, touched};
use crate::picture::style::{Node, Rect, Rgb, blend, channels, mix};

/// An arrowhead counts as this many edges, to stand out from its own line.
const ARROW_INK: f32 = 3.0;
const FIXED_ONE: f32 = (1u64 << 32) as f32;

pub(super) struct Density {
    /// The columns and the rows that are held.
    limits: [Range<usize>; 2],
    /// The distance between rows. It is odd, or a steep line would keep hitting one set of the cache.
    stride: usize,
    /// Red, green and blue weighted by coverage, then the coverage.
    sums: Vec<Vec4>,
}

impl Density {
    pub(super) fn new(width: usize, rows: Range<usize>) -> Self {
        let stride = (width + 4) | 1;
        Self { sums: vec![Vec4::ZERO; stride * rows.len()], stride, limits: [0..width, rows] }
    }

    /// Paints the sums on `band` and clears them. `tone` turns a mean colour and a coverage into a colour and opacity.
    pub(super) fn resolve(&mut self, band: &mut Band, tone: impl Fn(Vec3, f32) -> (Vec3, f32)) {
        for (sums, pixels) in self.sums.chunks_mut(self.stride).zip(band.pixels.chunks_mut(self.limits[0].end)) {
            for (sum, pixel) in sums.iter_mut().zip(pixels) {
                let sum = std::mem::take(sum);
                if sum.w > 1e-6 {
                    let (color, opacity) = tone(sum.truncate() / sum.w, sum.w);
                    *pixel = blend(*pixel, color, opacity);
                }
            }
        }
    }

    /// A line whose colour runs from one end's to the other's.
    #[inline]
    pub(super) fn line(&mut self, ends: [Vec2; 2], colors: [Rgb; 2], width: f32) {
        let span = (ends[1] - ends[0]).abs();
        if span.x >= span.y {
            self.line_along::<0, 1>(ends, colors, width);
        } else {
            self.line_along::<1, 0>(ends, colors, width);
        }
    }

    /// As [`line`](Self::line), through the points of each piece.
    pub(super) fn curve(&mut self, pieces: &[Vec<Vec2>], [from, to]: [Rgb; 2], width: f32) {
        let whole =
            pieces.iter().flat_map(|piece| piece.array_windows()).map(|&[a, b]| a.distance(b)).sum::<f32>().max(1e-6);
        let mut passed = 0.0;
        for piece in pieces {
            let is_steep = |[a, b]: &[Vec2; 2]| (a.x - b.x).abs() < (a.y - b.y).abs();
            // A wide line's ends are cut along the other axis, which would leave a notch where it turns steep.
            let is_round =
                width > 1.5 && piece.array_windows().map(is_steep).any(|it| it != is_steep(&[piece[0], piece[1]]));
            let color = |length: f32| mix(from, to, length / whole);
            if is_round {
                for Cover { pixel: [y, x], cover, along } in covers(piece, width, &self.limits) {
                    self.sums[(y - self.limits[1].start) * self.stride + x] += ink_of(color(passed + along)) * cover;
                }
            }
            for &[a, b] in piece.array_windows() {
                let start = passed;
                passed += a.distance(b);
                let rows = touched(a.y.min(b.y) - width - 1.0, a.y.max(b.y) + width + 1.0, &self.limits[1]);
                if !is_round && !rows.is_empty() {
                    self.line([a, b], [start, passed].map(color), width);
                }
            }
        }
    }

    /// Steps a pixel at a time along the `MAJOR` axis, and shares each step's area among the pixels across it.
    fn line_along<const MAJOR: usize, const MINOR: usize>(&mut self, ends: [Vec2; 2], colors: [Rgb; 2], width: f32) {
        let first = usize::from(ends[0][MAJOR] > ends[1][MAJOR]);
        let (a, b) = (ends[first], ends[1 - first]);
        let run = b[MAJOR] - a[MAJOR];
        if run < 1e-6 {
            return;
        }
        let slope = (b[MINOR] - a[MINOR]) / run;
        let thickness = width * (1.0 + slope * slope).sqrt();
        // A hairline is spread over one pixel's width, and is fainter for it.
        let spread = if width <= 1.0 { 1.0 } else { thickness };
        let (mut low, mut high) = (a[MAJOR], b[MAJOR]);
        let across = self.limits[MINOR].clone();
        if MINOR == 1 && slope.abs() > 1e-6 {
            let crossing = |y: f32| a.x + (y - a.y) / slope;
            let (top, bottom) = (crossing(across.start as f32 - spread), crossing(across.end as f32 + spread));
            (low, high) = (low.max(top.min(bottom) - 1.0), high.min(top.max(bottom) + 1.0));
        }

        let (from, to) = (ink_of(colors[first]), ink_of(colors[1 - first]));
        let start = from * (thickness / spread);
        let change = (to - from) * (thickness / spread / run);
        let strides = [1, self.stride];
        let steps = touched(low, high, &self.limits[MAJOR]);
        let offset = |step: usize| (step - self.limits[MAJOR].start) * strides[MAJOR];
        let sums = self.sums.as_mut_slice();

        // Most of the time of a large picture goes to whole steps of hairlines, so they have their own loop.
        let mut whole = steps.start.max(a[MAJOR] as u32 as usize + 1)..steps.end.min(b[MAJOR] as u32 as usize);
        if width > 1.0 || whole.is_empty() {
            whole = steps.end..steps.end;
        } else {
            let along = whole.start as f32 + 0.5 - a[MAJOR];
            let mut ink = start + change * along;
            let mut near = fixed(a[MINOR] + slope * along - 0.5 - across.start as f32);
            let (rise, mut line) = (fixed(slope), offset(whole.start));
            for _ in whole.clone() {
                let (pixel, share) = ((near >> 32) as usize, near as u32 as f32 / FIXED_ONE);
                for (pixel, cover) in [(pixel, 1.0 - share), (pixel.wrapping_add(1), share)] {
                    if pixel < across.end - across.start {
                        sums[line + pixel * strides[MINOR]] += ink * cover;
                    }
                }
                (ink, near, line) = (ink + change, near + rise, line + strides[MAJOR]);
            }
        }

        for step in (steps.start..whole.start).chain(whole.end..steps.end) {
            let at = step as u32 as f32 - a[MAJOR];
            let (enter, leave) = (greater(at, 0.0), lesser(at + 1.0, run));
            let along = 0.5 * (enter + leave);
            let ink = start + change * along;
            let near = a[MINOR] + slope * along - 0.5 * spread;
            for pixel in touched(near, near + spread, &across) {
                let side = pixel as u32 as f32;
                let cover = lesser(side + 1.0, near + spread) - greater(side, near);
                sums[offset(step) + (pixel - across.start) * strides[MINOR]] +=
                    ink * greater(cover * (leave - enter), 0.0);
            }
        }
    }

    /// A node of about a pixel, as a square of its area.
    pub(super) fn speck(&mut self, (node, alpha): (Node, u8)) {
        let area = PI * node.radius * node.radius;
        let (side, opacity) = (area.sqrt().max(1.0), f32::from(alpha) / 255.0);
        self.add(Rect::around(node.center, side / 2.0), node.color, |at| {
            let overlap = (0.5 + side / 2.0 - (at - node.center).abs()).clamp(Vec2::ZERO, Vec2::ONE);
            opacity * overlap.element_product() * area / (side * side)
        });
    }

    pub(super) fn ring(&mut self, center: Vec2, radius: f32, width: f32, color: Rgb) {
        self.add(Rect::around(center, radius + width / 2.0 + 0.5), color, |at| {
            (0.5 + width / 2.0 - (at.distance(center) - radius).abs()).clamp(0.0, width.min(1.0))
        });
    }

    pub(super) fn arrowhead(&mut self, corners: [Vec2; 3], color: Rgb) {
        let sides = [0, 1, 2].map(|side| (corners[side], corners[(side + 1) % 3]));
        let sides = sides.map(|(a, b)| (a, (b - a).perp() / a.distance(b).max(1e-6)));
        self.add(Rect::spanning(&corners).grown(0.5), color, |at| {
            let depths = sides.map(|(corner, inward)| (corner - at).dot(inward));
            ARROW_INK * depths.into_iter().map(|depth| (0.5 + depth).clamp(0.0, 1.0)).product::<f32>()
        });
    }

    /// Adds to each pixel that `rect` touches the coverage at its centre.
    #[inline]
    fn add(&mut self, rect: Rect, color: Rgb, cover: impl Fn(Vec2) -> f32) {
        for y in touched(rect.min.y, rect.max.y, &self.limits[1]) {
            for x in touched(rect.min.x, rect.max.x, &self.limits[0]) {
                let sum = &mut self.sums[(y - self.limits[1].start) * self.stride + x];
                *sum += ink_of(color) * cover(Vec2::new(x as f32, y as f32) + 0.5);
            }
        }
    }
}

/// What one whole shape over a pixel adds to its sums.
#[inline(always)]
fn ink_of(color: Rgb) -> Vec4 {
    channels(color).extend(1.0)
}

/// Fixed point with 32 bits of fraction, where the pixel and the share of it are a shift and a mask away.
#[inline(always)]
fn fixed(value: f32) -> i64 {
    (value * FIXED_ONE) as i64
}

// One instruction each, where `f32::min` and `f32::max` take several to handle NaN.
#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
