//! Motion towards a target that may move on, which is smooth and still ends exactly.

use glam::Vec3;

/// The time that is left for reaching a target.
#[derive(Clone, Copy, Default)]
pub(super) struct Easing {
    seconds_left: f32,
}

impl Easing {
    /// The target has moved.
    pub(super) fn restart(&mut self, seconds: f32) {
        self.seconds_left = seconds;
    }

    /// The share of the remaining way to go in a frame of `seconds`. The speed falls evenly to 0.
    pub(super) fn advance(&mut self, seconds: f32) -> f32 {
        let before = self.seconds_left;
        self.seconds_left = (before - seconds).max(0.0);
        if self.seconds_left > 0.0 { 1.0 - (self.seconds_left / before).powi(2) } else { 1.0 }
    }
}

/// Unlike `lerp`, it leaves a point that has arrived exactly where it is.
pub(super) fn approach(from: Vec3, to: Vec3, share: f32) -> Vec3 {
    if share < 1.0 { from + (to - from) * share } else { to }
}

/// A box whose sides lie along the axes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

impl Bounds {
    pub(super) fn of(point: Vec3) -> Self {
        Self { low: point, high: point }
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub(super) fn approach(self, to: Self, share: f32) -> Self {
        Self { low: approach(self.low, to.low, share), high: approach(self.high, to.high, share) }
    }
}
