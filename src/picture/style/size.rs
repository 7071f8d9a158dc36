//! A radius for each node: as large as the layout has room for.

use std::f64::consts::PI;

use glam::DVec2;
use rayon::prelude::*;

use super::frame::{Bounds, Frame, ImageSize};
use super::sampling::{quantile, sample};
use super::span::Span;
use super::values::{Values, range};
use crate::Result;
use crate::picture::scales::SizeKey;

/// The least radius in pixels, so that a node alone in the dark still shows.
const MIN_RADIUS: f32 = 0.4;

/// The side, in pixels, of the square that a node has to itself.
struct Spacing {
    typical: f32,
    tight: f32,
}

impl Spacing {
    /// Estimated from the distance to a near neighbour in a sample.
    fn of(points: &[DVec2], scale: f64) -> Self {
        let some: Vec<_> = sample(points.len(), 32_768).map(|node| points[node]).collect();
        let rank = some.len().saturating_sub(1).min(4);
        let room = |probe: usize| {
            let mut squares: Vec<f64> = some.iter().map(|point| point.distance_squared(some[probe])).collect();
            let square = *squares.select_nth_unstable_by(rank, f64::total_cmp).1;
            scale * (PI * square / rank.max(1) as f64 * some.len() as f64 / points.len() as f64).sqrt()
        };
        let mut rooms: Vec<f64> = sample(some.len(), 256).collect::<Vec<_>>().into_par_iter().map(room).collect();
        // Nodes on one spot cannot be told apart at any size.
        rooms.retain(|room| *room > 0.0);
        let [typical, tight] = [0.4, 0.05].map(|share| quantile(&mut rooms, share).unwrap_or(f64::INFINITY) as f32);
        Self { typical, tight }
    }
}

pub(crate) struct Sizing<'a> {
    pub(super) title: &'a str,
    pub(super) numbers: &'a [f64],
    pub(crate) span: Span,
    /// The radii of the lowest and the highest value.
    pub(crate) radii: [f32; 2],
    usual: f64,
    spacing: Spacing,
}

impl<'a> Sizing<'a> {
    pub(super) fn new(
        values: &'a Values,
        points: &[DVec2],
        bounds: Bounds,
        image: &ImageSize,
        node_scale: f32,
    ) -> Result<Self> {
        let numbers = values.numbers()?;
        let (unit, spacing) = (image.unit, Spacing::of(points, Frame::fit(bounds, image.inside(0.0)).scale));
        let span @ Span { low, high, .. } = Span::of(numbers, false).unwrap_or_default();
        let mut some: Vec<f64> = sample(numbers.len(), 4096).map(|node| numbers[node].max(low)).collect();
        let mean = some.iter().map(|value| value / some.len() as f64).sum::<f64>();
        // With a long tail, most of the area goes to nodes well above the median.
        let usual = quantile(&mut some, 0.5).unwrap_or(low).max(mean).min(high);

        // A typical node fills a share of its room, within limits that fall as the graph grows.
        let count = numbers.len().max(10) as f32;
        let cap = unit * 62.0 * count.powf(-0.22);
        let typical = (0.3 * spacing.typical).clamp(unit * (130.0 / count.sqrt()).min(6.0), cap * 0.55);
        // Areas are in proportion to the values as far as the cap and legibility allow.
        let zero = low.min(0.0);
        let in_proportion =
            |value: f64| typical * if value == usual { 1.0 } else { ((value - zero) / (usual - zero)).sqrt() as f32 };
        let largest = in_proportion(high).min(cap);
        let smallest = in_proportion(low).max(0.45 * typical).max((0.8 * unit).min(0.85 * typical));
        let radii = [smallest, largest].map(|radius| (radius * node_scale).max(MIN_RADIUS));
        Ok(Self { title: values.name, numbers, span, radii, usual, spacing })
    }

    pub(crate) fn radius(&self, node: usize) -> f32 {
        self.radius_of(self.numbers[node])
    }

    pub(super) fn largest(&self) -> f32 {
        self.radii[1]
    }

    pub(crate) fn typical(&self) -> f32 {
        self.radius_of(self.usual)
    }

    /// `unit` is the pixels of one in the key.
    pub(super) fn shared_key(&self, unit: f32) -> Option<SizeKey> {
        let [least, most] = self.radii.map(|radius| radius / unit);
        range(self.numbers).map(|_| SizeKey { span: self.span, least, most })
    }

    pub(super) fn sharing(self, key: Option<SizeKey>, unit: f32) -> Self {
        let Some(SizeKey { span, least, most }) = key else { return self };
        Self { span, radii: [least, most].map(|radius| (radius * unit).max(MIN_RADIUS)), ..self }
    }

    /// How many nodes of `radius` cover a pixel where they are densest.
    pub(crate) fn peak_cover(&self, radius: f32) -> f32 {
        PI as f32 * (radius / self.spacing.tight).powi(2)
    }

    /// Radii and values for the legend; none if all nodes are alike.
    pub(crate) fn key(&self) -> Vec<(f32, String)> {
        self.span.samples().into_iter().map(|(value, text)| (self.radius_of(value), text)).collect()
    }

    /// The area is linear in the value. A missing value is drawn as the lowest.
    fn radius_of(&self, value: f64) -> f32 {
        let (Span { low, high, .. }, [smallest, largest]) = (self.span, self.radii);
        let share = ((value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0)).max(0.0) as f32;
        let share = if value > high { 1.0 } else { share };
        (smallest * smallest * (1.0 - share) + largest * largest * share).sqrt()
    }
}
