//! Adds up translucent shapes, so that none is lost however many cross a pixel.

use std::f32::consts::PI;
use std::ops::Range;

use super::band::{Band, distance, lerp};
use super::touched;
use crate::picture::style::{Node, Rect, Rgb};

/// An arrowhead counts as this many edges, to stand out from its own line.
const ARROW_INK: f32 = 3.0;
const FIXED_ONE: f32 = (1u64 << 32) as f32;

/// Red, green and blue weighted by coverage, then the coverage. One vector register.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Ink([f32; 4]);

impl Ink {
    #[inline(always)]
    fn of([red, green, blue]: Rgb) -> Self {
        Self([red.into(), green.into(), blue.into(), 1.0])
    }

    #[inline(always)]
    fn plus(self, Self(b): Self, times: f32) -> Self {
        let Self(a) = self;
        Self([a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times, a[3] + b[3] * times])
    }

    #[inline(always)]
    fn add(&mut self, ink: Self, times: f32) {
        *self = self.plus(ink, times);
    }
}

pub(super) struct Density {
    /// The columns and the rows that are held.
    limits: [Range<usize>; 2],
    /// The distance between rows. It is odd, or a steep line would keep hitting one set of the cache.
    stride: usize,
    sums: Vec<Ink>,
}

impl Density {
    pub(super) fn new(width: usize, rows: Range<usize>) -> Self {
        let stride = (width + 4) | 1;
        Self { sums: vec![Ink::default(); stride * rows.len()], stride, limits: [0..width, rows] }
    }

    /// Paints the sums on `band` and clears them. `tone` turns a mean colour and a coverage into a colour and opacity.
    pub(super) fn resolve(&mut self, band: &mut Band, tone: impl Fn([f32; 3], f32) -> ([f32; 3], f32)) {
        for (sums, pixels) in self.sums.chunks_mut(self.stride).zip(band.pixels.chunks_mut(self.limits[0].end)) {
            for (sum, pixel) in sums.iter_mut().zip(pixels) {
                let Ink([red, green, blue, cover]) = std::mem::take(sum);
                if cover > 1e-6 {
                    let (color, opacity) = tone([red / cover, green / cover, blue / cover], cover);
                    *pixel = lerp(*pixel, color, opacity);
                }
            }
        }
    }

    /// A line whose colour runs from one end's to the other's.
    #[inline]
    pub(super) fn line(&mut self, ends: [[f32; 2]; 2], colors: [Rgb; 2], width: f32) {
        let [[ax, ay], [bx, by]] = ends;
        if (bx - ax).abs() >= (by - ay).abs() {
            self.line_along::<0, 1>(ends, colors, width);
        } else {
            self.line_along::<1, 0>(ends, colors, width);
        }
    }

    /// Steps a pixel at a time along the `MAJOR` axis, and shares each step's area among the pixels across it.
    fn line_along<const MAJOR: usize, const MINOR: usize>(
        &mut self,
        ends: [[f32; 2]; 2],
        colors: [Rgb; 2],
        width: f32,
    ) {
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
            let crossing = |y: f32| a[0] + (y - a[1]) / slope;
            let (top, bottom) = (crossing(across.start as f32 - spread), crossing(across.end as f32 + spread));
            (low, high) = (low.max(top.min(bottom) - 1.0), high.min(top.max(bottom) + 1.0));
        }

        let (from, to) = (Ink::of(colors[first]), Ink::of(colors[1 - first]));
        let start = Ink::default().plus(from, thickness / spread);
        let change = Ink::default().plus(to.plus(from, -1.0), thickness / spread / run);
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
            let mut ink = start.plus(change, along);
            let mut near = fixed(a[MINOR] + slope * along - 0.5 - across.start as f32);
            let (rise, mut line) = (fixed(slope), offset(whole.start));
            for _ in whole.clone() {
                let (pixel, share) = ((near >> 32) as usize, near as u32 as f32 / FIXED_ONE);
                for (pixel, cover) in [(pixel, 1.0 - share), (pixel.wrapping_add(1), share)] {
                    if pixel < across.end - across.start {
                        sums[line + pixel * strides[MINOR]].add(ink, cover);
                    }
                }
                (ink, near, line) = (ink.plus(change, 1.0), near + rise, line + strides[MAJOR]);
            }
        }

        for step in (steps.start..whole.start).chain(whole.end..steps.end) {
            let at = step as u32 as f32 - a[MAJOR];
            let (enter, leave) = (greater(at, 0.0), lesser(at + 1.0, run));
            let along = 0.5 * (enter + leave);
            let ink = start.plus(change, along);
            let near = a[MINOR] + slope * along - 0.5 * spread;
            for pixel in touched(near, near + spread, &across) {
                let side = pixel as u32 as f32;
                let cover = lesser(side + 1.0, near + spread) - greater(side, near);
                sums[offset(step) + (pixel - across.start) * strides[MINOR]]
                    .add(ink, greater(cover * (leave - enter), 0.0));
            }
        }
    }

    /// A node of about a pixel, as a square of its area.
    pub(super) fn speck(&mut self, node: &Node) {
        let area = PI * node.radius * node.radius;
        let side = area.sqrt().max(1.0);
        self.add(Rect::around(node.center, side / 2.0), node.color, |at| {
            let overlap = |axis: usize| (0.5 + side / 2.0 - (at[axis] - node.center[axis]).abs()).clamp(0.0, 1.0);
            overlap(0) * overlap(1) * area / (side * side)
        });
    }

    pub(super) fn ring(&mut self, center: [f32; 2], radius: f32, width: f32, color: Rgb) {
        self.add(Rect::around(center, radius + width / 2.0 + 0.5), color, |at| {
            (0.5 + width / 2.0 - (distance(at, center) - radius).abs()).clamp(0.0, width.min(1.0))
        });
    }

    pub(super) fn arrowhead(&mut self, corners: [[f32; 2]; 3], color: Rgb) {
        let sides = [0, 1, 2].map(|side| (corners[side], corners[(side + 1) % 3]));
        let sides = sides.map(|(a, b)| (a, [a[1] - b[1], b[0] - a[0]].map(|part| part / distance(a, b).max(1e-6))));
        self.add(Rect::spanning(&corners).grown(0.5), color, |[x, y]| {
            let depths = sides.map(|(corner, inward)| (corner[0] - x) * inward[0] + (corner[1] - y) * inward[1]);
            ARROW_INK * depths.into_iter().map(|depth| (0.5 + depth).clamp(0.0, 1.0)).product::<f32>()
        });
    }

    /// Adds to each pixel that `rect` touches the coverage at its centre.
    #[inline]
    fn add(&mut self, rect: Rect, color: Rgb, cover: impl Fn([f32; 2]) -> f32) {
        for y in touched(rect.min[1], rect.max[1], &self.limits[1]) {
            for x in touched(rect.min[0], rect.max[0], &self.limits[0]) {
                let sum = &mut self.sums[(y - self.limits[1].start) * self.stride + x];
                sum.add(Ink::of(color), cover([x as f32 + 0.5, y as f32 + 0.5]));
            }
        }
    }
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
