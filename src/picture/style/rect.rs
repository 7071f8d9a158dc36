//! Upright rectangles, in pixels.

use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
}

impl Rect {
    pub(crate) fn around(center: Vec2, radius: f32) -> Self {
        Self { min: center - radius, max: center + radius }
    }

    pub(super) fn centered(center: Vec2, size: Vec2) -> Self {
        Self { min: center - size / 2.0, max: center + size / 2.0 }
    }

    /// The smallest rectangle that holds `points`.
    pub(crate) fn spanning(points: &[Vec2]) -> Self {
        let empty = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
        points.iter().fold(empty, |rect, &point| Self { min: point.min(rect.min), max: point.max(rect.max) })
    }

    pub(crate) fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub(crate) fn size(&self) -> Vec2 {
        self.max - self.min
    }

    pub(crate) fn center(&self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmplt(other.max) & other.min.cmplt(self.max)).all()
    }

    pub(super) fn contains(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    /// How far `point` is from the nearest point of the rectangle.
    pub(super) fn distance(&self, point: Vec2) -> f32 {
        (self.min - point).max(point - self.max).max(Vec2::ZERO).length()
    }

    /// The length of the part of a line that lies inside.
    pub(super) fn length_of(&self, [from, to]: [Vec2; 2]) -> f32 {
        let [a, b] = [self.min, self.max].map(|corner| (corner - from) / (to - from));
        // A line along a side gives NaN, which these pass over and glam's would not.
        let enters = a.x.min(b.x).max(0.0).max(a.y.min(b.y));
        let leaves = a.x.max(b.x).min(1.0).min(a.y.max(b.y));
        (leaves - enters).max(0.0) * hypot(to - from)
    }
}

/// A vector's length, with less rounding than [`Vec2::length`].
pub(super) fn hypot(vector: Vec2) -> f32 {
    vector.x.hypot(vector.y)
}
