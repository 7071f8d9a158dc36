//! Which part of the layout is shown, how large the picture is, and the map from one to the other.

use glam::{DVec2, UVec2, Vec2};
use rayon::prelude::*;

use super::rect::Rect;
use super::sampling::{quantile, sample};
use crate::memory::{ITEMS_PER_TASK, concat};
use crate::picture::Picture;
use crate::picture::length::POINTS_PER_INCH;
use crate::picture::options::SIDES;

const DEFAULT_SIDE: f64 = 2048.0;
/// The smallest font size that is chosen, in pixels and on paper in points.
const LEAST_TEXT_PIXELS: f32 = 9.0;
const LEAST_TEXT_POINTS: f32 = 7.0;

/// An upright rectangle in the coordinates of the layout.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    min: DVec2,
    max: DVec2,
}

impl Bounds {
    const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    pub(super) fn of(points: &[DVec2]) -> Self {
        points.iter().copied().fold(Self::EMPTY, Self::with)
    }

    /// Of points on a map, in kilometres. Those that only rounding sets apart, such as at 0° and at 360°, are one place.
    pub(super) fn of_places(points: &[DVec2]) -> Self {
        let bounds = Self::of(points);
        if bounds.side() < 1e-6 { Self::of(&points[..points.len().min(1)]) } else { bounds }
    }

    /// Leaves out the farthest points where that magnifies the rest enough: one point in a hundred must gain a factor
    /// of 1.5, and one in ten, the most that is ever left out, a factor of 4.5.
    pub(super) fn of_bulk(points: &[DVec2]) -> Self {
        let center = DVec2::from([0, 1].map(|axis| {
            let mut some: Vec<f64> = sample(points.len(), 8192).map(|node| points[node][axis]).collect();
            [0.15, 0.85].map(|share| quantile(&mut some, share).unwrap_or(0.0) / 2.0).iter().sum::<f64>()
        }));
        let reach = |point: &DVec2| (*point - center).abs().max_element();
        let kept = points.len() - (points.len() + 4) / 10;
        if kept == points.len() {
            return Self::of(points);
        }
        // Only the points that may be left out need sorting. A sample tells how far out those begin.
        let mut reaches: Vec<f64> = sample(points.len(), 8192).map(|node| reach(&points[node])).collect();
        let (mut bounds, mut outer) = Self::within(points, quantile(&mut reaches, 0.87).unwrap_or(0.0), reach);
        if points.len() - outer.len() > kept {
            (bounds, outer) = Self::within(points, 0.0, reach);
        }
        outer.par_sort_by(|a, b| reach(a).total_cmp(&reach(b)));
        let (near, far) = outer.split_at(outer.len() - (points.len() - kept));

        bounds = near.iter().copied().fold(bounds, Self::with);
        let mut best = (f64::INFINITY, bounds);
        for (index, &point) in far.iter().enumerate() {
            let (left_out, wider) = (far.len() - index, bounds.with(point));
            // It is always better to keep a point that costs no room.
            if wider.side() > bounds.side() || left_out == 1 {
                let cost = bounds.side() * (0.28 + 12.0 * left_out as f64 / points.len() as f64).exp();
                if cost > 0.0 && cost < best.0 {
                    best = (cost, bounds);
                }
            }
            bounds = wider;
        }
        if best.0 < bounds.side() { best.1 } else { bounds }
    }

    /// The bounds of the points whose `reach` is under `limit`, and the other points.
    fn within(points: &[DVec2], limit: f64, reach: impl Fn(&DVec2) -> f64 + Sync) -> (Self, Vec<DVec2>) {
        let split = |points: &[DVec2]| {
            let (mut bounds, mut outer) = (Self::EMPTY, Vec::new());
            for &point in points {
                if reach(&point) < limit { bounds = bounds.with(point) } else { outer.push(point) }
            }
            (bounds, outer)
        };
        let (bounds, outer): (Vec<Self>, Vec<Vec<DVec2>>) = points.par_chunks(ITEMS_PER_TASK).map(split).unzip();
        let join = |a: Self, b: Self| Self { min: a.min.min(b.min), max: a.max.max(b.max) };
        (bounds.into_iter().fold(Self::EMPTY, join), concat(&outer))
    }

    /// How far across and up a point lies, from 0 to 1.
    pub(super) fn share(&self, point: DVec2) -> DVec2 {
        (point - self.min) / self.size()
    }

    pub(super) fn contains(&self, point: DVec2) -> bool {
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }

    fn with(self, point: DVec2) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    fn size(&self) -> DVec2 {
        (self.max - self.min).max(DVec2::ZERO)
    }

    pub(super) fn side(&self) -> f64 {
        self.size().max_element()
    }
}

/// The size of the picture.
#[derive(Clone)]
pub(super) struct ImageSize {
    pub(super) width: u32,
    pub(super) height: u32,
    /// About a thousandth of a side. Lengths are multiples of it, so a picture looks the same at any resolution.
    pub(super) unit: f32,
    /// The heights of the bands above and below the map.
    bands: [f32; 2],
    /// Whether a band adds to the height, where otherwise it takes from the map.
    is_height_free: bool,
    /// The font size that the user asked for, and the least one otherwise.
    text_size: Option<f32>,
    least_text_size: f32,
}

impl ImageSize {
    pub(super) fn new(picture: &Picture, bounds: &Bounds) -> Self {
        let DVec2 { x: across, y: down } = bounds.size();
        let aspect = if bounds.side() > 0.0 { (1.1 * across / down).clamp(0.75, 16.0 / 9.0) } else { 1.0 };
        let sides = match picture.sides().into() {
            (Some(width), Some(height)) => [width, height],
            (Some(width), None) => [width, width / aspect],
            (None, Some(height)) => [height * aspect, height],
            (None, None) => [DEFAULT_SIDE * aspect.min(1.0), DEFAULT_SIDE / aspect.max(1.0)],
        };
        let point = picture.resolution().map(|dpi| (f64::from(dpi) / POINTS_PER_INCH) as f32);
        Self {
            is_height_free: picture.width.is_some() && picture.height.is_none(),
            text_size: picture.text_size.map(|points| points * point.unwrap_or(1.0)),
            least_text_size: point.map_or(LEAST_TEXT_PIXELS, |point| LEAST_TEXT_POINTS * point),
            ..Self::sized(sides.map(|side| (side.round() as u32).clamp(*SIDES.start(), *SIDES.end())).into())
        }
    }

    pub(super) fn sized(UVec2 { x: width, y: height }: UVec2) -> Self {
        let side = (width as f32 * height as f32).sqrt().min(1.4 * width.min(height) as f32);
        let (unit, least_text_size) = (side / 1000.0, LEAST_TEXT_PIXELS);
        Self { width, height, unit, bands: [0.0; 2], is_height_free: false, text_size: None, least_text_size }
    }

    pub(super) fn reserve_top(&mut self, height: f32) {
        self.reserve(0, height);
    }

    pub(super) fn reserve_bottom(&mut self, height: f32) {
        self.reserve(1, height);
    }

    /// Whether there is room to add a band as tall as one and a half times the picture.
    pub(super) fn can_grow(&self) -> bool {
        self.is_height_free && 5 * self.height <= 2 * SIDES.end()
    }

    fn reserve(&mut self, band: usize, height: f32) {
        self.bands[band] += height.ceil();
        if self.is_height_free {
            self.height = (self.height + height.ceil() as u32).min(*SIDES.end());
        }
    }

    /// The picture without its bands.
    pub(super) fn map(&self) -> Rect {
        Rect { min: Vec2::new(0.0, self.bands[0]), max: self.rect().max - Vec2::new(0.0, self.bands[1]) }
    }

    /// How far the title and the legend keep from the border.
    pub(super) fn margin(&self) -> f32 {
        28.0 * self.unit
    }

    pub(super) fn rect(&self) -> Rect {
        Rect { min: Vec2::ZERO, max: Vec2::new(self.width as f32, self.height as f32) }
    }

    /// Where the centres of nodes up to `radius` may lie.
    pub(super) fn inside(&self, radius: f32) -> Rect {
        self.map().grown(-(36.0 * self.unit + radius).min(0.4 * self.map().size().min_element()))
    }

    /// How far past that the far nodes may lie.
    pub(super) fn rim(&self) -> f32 {
        20.0 * self.unit
    }

    /// The font size that was asked for, or else one of `units` that is not too small to read.
    pub(super) fn font_size(&self, units: f32) -> f32 {
        self.text_size.unwrap_or((units * self.unit).max(self.least_text_size))
    }

    pub(super) fn title_size(&self) -> f32 {
        1.4 * self.font_size(17.0)
    }
}

/// The map from layout to pixels. It keeps the layout's proportions.
pub(super) struct Frame {
    bounds: Bounds,
    area: Rect,
    pub(super) scale: f64,
}

impl Frame {
    /// Centres `bounds` in `area`, as large as fits.
    pub(super) fn fit(bounds: Bounds, area: Rect) -> Self {
        let DVec2 { x: across, y: down } = area.size().as_dvec2() / bounds.size();
        Self { bounds, area, scale: Some(across.min(down)).filter(|scale| scale.is_finite()).unwrap_or(1.0) }
    }

    /// How many times too far from the centre `point` is to lie in the area, and 1 if it does.
    pub(super) fn excess(&self, point: DVec2) -> f64 {
        let excess = (self.offset(point).abs() / self.half()).max_element();
        // A panel's outermost node can be rounded to just outside the frame that it shares.
        if self.bounds.contains(point) || excess < 1.0 + 1e-5 { 1.0 } else { excess.max(1.0) }
    }

    /// Points outside the area keep their direction and their order, within a rim that is `rim` pixels deep. On the
    /// border itself they would draw a box.
    pub(super) fn place(&self, point: DVec2, rim: f32) -> Vec2 {
        let (offset, half, excess) = (self.offset(point), self.half(), self.excess(point));
        let (beyond, depth) = (excess - 1.0, f64::from(rim) / half.max_element());
        let shrink = if beyond > 0.0 { (1.0 + depth * beyond / (beyond + 4.0 * depth)) / excess } else { 1.0 };
        self.area.min + (half + offset * DVec2::new(shrink, -shrink)).as_vec2()
    }

    /// As [`place`](Self::place), but nothing is held back at the border.
    pub(super) fn exact(&self, point: DVec2) -> Vec2 {
        self.area.min + (self.half() + self.offset(point) * DVec2::new(1.0, -1.0)).as_vec2()
    }

    fn offset(&self, point: DVec2) -> DVec2 {
        (point - (self.bounds.min + self.bounds.max) / 2.0) * self.scale
    }

    fn half(&self) -> DVec2 {
        self.area.size().as_dvec2() / 2.0
    }
}
