//! A node as it is drawn, and the tone of those that are too small to be discs.

use glam::{Vec2, Vec3};

use super::palette::{Rgb, blend};

/// Nodes of a smaller radius, in pixels, are specks: they add up to a density, where larger ones cover each other.
pub(crate) const SPECK_RADIUS: f32 = 1.2;

/// One node as it is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub(crate) center: Vec2,
    pub(crate) radius: f32,
    pub(crate) color: Rgb,
}

impl Node {
    pub(crate) fn is_speck(&self) -> bool {
        self.radius < SPECK_RADIUS
    }

    /// The width of the darker rim, inside the radius, that sets a node off from those under it.
    pub(crate) fn rim(&self) -> f32 {
        0.11 * self.radius
    }
}

/// How the number of specks over a pixel becomes its opacity.
pub(crate) struct SpeckTone {
    /// The number that glows the most.
    pub(crate) peak: f32,
    /// The opacity of a speck on its own.
    pub(crate) lone: f32,
}

impl SpeckTone {
    pub(crate) fn of(peak_cover: f32) -> Self {
        // A lone speck is dimmed only as far as there are crowds to tell it from.
        Self { peak: (2.0 * peak_cover).clamp(6.0, 1e6), lone: 0.5 + 0.5 / (1.0 + peak_cover / 4.0) }
    }

    /// The colour and opacity of a pixel under `specks` of them. Crowds tend to `glow`, by the logarithm of their number.
    pub(crate) fn apply(&self, color: Vec3, specks: f32, glow: Vec3) -> (Vec3, f32) {
        let level = (specks.ln_1p() / self.peak.ln_1p()).min(1.0);
        let opacity = (1.0 - (-1.7 * specks).exp()) * (self.lone + 0.9 * level).min(1.0);
        (blend(color, glow, 0.55 * level.powi(4)), opacity)
    }
}
