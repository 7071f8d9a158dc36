//! Finds the legend an empty corner, or else sets it in columns under the map.

use glam::{DVec2, Vec2, vec2};
use rayon::prelude::*;

use super::frame::{Bounds, Frame, ImageSize};
use super::legend::Legend;
use super::marks::Mark;
use super::rect::Rect;
use super::sampling::sample;
use crate::picture::scales::LegendRoom;

/// A corner will do if clearing it leaves the map this share of the size that it would have above the legend.
const LEAST_SCALE: f64 = 0.8;
/// The gap between columns, in font sizes.
const GUTTER: f32 = 1.5;

impl Legend<'_> {
    /// Moves the legend to where it covers none of the `points`, and shrinks their `area` no more than that takes.
    /// Returns nothing if the legend would take over the picture. In a panel, the map makes way for the room that is
    /// `kept` in all of them, whatever this legend takes.
    pub(super) fn place(
        self,
        points: &[DVec2],
        bounds: Bounds,
        image: &mut ImageSize,
        area: &mut Rect,
        radius: f32,
        kept: Option<LegendRoom>,
    ) -> Option<Vec<Mark>> {
        let own = vec2(extent(&self.marks).x, self.height);
        let size = kept.map_or(own, |kept| vec2(kept.width, kept.height) * self.em);
        let moved = |rect: Rect, image: &ImageSize| {
            let origin = Vec2::select(rect.min.cmpeq(image.map().grown(-image.margin()).min), rect.min, rect.max - own);
            self.marks.iter().map(|mark| mark.clone().moved(origin)).collect()
        };
        if own == Vec2::ZERO && size == own {
            return Some(Vec::new());
        } else if size == Vec2::ZERO {
            let corner = self.in_corner(own, points, bounds, image, *area, radius);
            return corner.map(|(rect, _)| moved(rect, image));
        }
        let scale = |area: Rect| Frame::fit(bounds, area).scale;
        match (self.in_corner(size, points, bounds, image, *area, radius), self.under_map(image, kept)) {
            (corner, Some((marks, banded)))
                if corner.is_none_or(|(_, rest)| scale(rest) < LEAST_SCALE * scale(banded.inside(radius))) =>
            {
                (*area, *image) = (banded.inside(radius), banded);
                Some(marks)
            }
            (corner, _) => corner.map(|(rect, rest)| {
                *area = rest;
                moved(rect, image)
            }),
        }
    }

    pub(super) fn room(&self, image: &ImageSize) -> LegendRoom {
        let band = self.in_band(image).map(|marks| extent(&marks).y / self.em);
        LegendRoom { width: extent(&self.marks).x / self.em, height: self.height / self.em, band }
    }

    /// Where a legend of this `size` goes, and what is left of `area`.
    fn in_corner(
        &self,
        size: Vec2,
        points: &[DVec2],
        bounds: Bounds,
        image: &ImageSize,
        area: Rect,
        radius: f32,
    ) -> Option<(Rect, Rect)> {
        const STEPS: u32 = 8;
        let page = image.map().grown(-image.margin());
        if size.x > 0.6 * page.size().x || size.y > page.size().y {
            return None;
        }
        let some: Vec<_> = sample(points.len(), 50_000).map(|node| points[node]).collect();
        let clearance = radius + self.em;
        let mut options = Vec::new();
        for far in [[false, true], [false, false], [true, true], [true, false]] {
            let min = Vec2::select(far.into(), page.max - size, page.min);
            let rect = Rect { min, max: min + size };
            for (step, axis) in (0..=STEPS).flat_map(|step| [(step, 0), (step, 1)]) {
                let mut rest = area;
                let (side, clear) = match far[axis] {
                    true => (&mut rest.max[axis], rect.min[axis] - clearance - 1.0),
                    false => (&mut rest.min[axis], rect.max[axis] + clearance + 1.0),
                };
                *side += (clear - *side) * step as f32 / STEPS as f32;
                if rest.size()[axis] > 0.3 * area.size()[axis] {
                    options.push((Frame::fit(bounds, rest), step, rect, rest));
                }
            }
        }
        options.sort_by(|a, b| b.0.scale.total_cmp(&a.0.scale).then(a.1.cmp(&b.1)));
        let is_clear = |(frame, _, rect, _): &(Frame, u32, Rect, Rect)| {
            some.iter().all(|&point| rect.distance(frame.place(point, 0.0)) > clearance)
        };
        options.into_par_iter().find_first(is_clear).map(|(_, _, rect, rest)| (rect, rest))
    }

    /// The marks in their band, and the picture with that band.
    fn under_map(&self, image: &ImageSize, kept: Option<LegendRoom>) -> Option<(Vec<Mark>, ImageSize)> {
        let (marks, mut banded) = (self.in_band(image)?, image.clone());
        let own = extent(&marks).y;
        let height = kept.map_or(Some(own), |kept| Some(kept.band? * self.em))?;
        // A legend that is taller than those of the other panels may reach into the margin.
        banded.reserve_bottom((height + image.margin()).max(own));
        // Scales that were measured on a larger picture may keep more room than this one has.
        (banded.map().size().y > 0.25 * image.map().size().y).then_some(())?;
        let origin = vec2(image.margin(), banded.map().max.y);
        Some((marks.into_iter().map(|mark| mark.moved(origin)).collect(), banded))
    }

    /// The marks in the lowest band that holds them.
    fn in_band(&self, image: &ImageSize) -> Option<Vec<Mark>> {
        let (map, margin) = (image.map(), image.margin());
        let tallest = map.size().y * if image.can_grow() { 1.5 } else { 0.45 } - margin;
        let lowest = |longest_unbroken: usize| {
            let heights = (1..1000).map(|step| 0.5 * self.em * step as f32).take_while(|&height| height <= tallest);
            let mut layouts = heights.filter_map(|height| self.in_columns(height, longest_unbroken));
            layouts.find(|marks| extent(marks).x <= map.size().x - 2.0 * margin)
        };
        // A list goes on in another column only where that saves a good part of the height.
        let broken = lowest(5)?;
        Some(lowest(usize::MAX).filter(|whole| extent(whole).y <= 1.3 * extent(&broken).y).unwrap_or(broken))
    }

    /// The marks in columns no taller than `height`. A key of more rows than `longest_unbroken` may go on in the next.
    fn in_columns(&self, height: f32, longest_unbroken: usize) -> Option<Vec<Mark>> {
        let (mut marks, mut at) = (Vec::new(), Vec2::ZERO);
        let ends = self.rows.iter().skip(1).map(|row| row.first_mark).chain([self.marks.len()]);
        let rows: Vec<_> = self.rows.iter().zip(ends).collect();
        for key in rows.chunk_by(|_, (next, _)| !next.is_heading) {
            let whole: f32 = key.iter().map(|(row, _)| row.height).sum();
            if !marks.is_empty() {
                let below = at.y + self.em;
                at = if below + whole <= height {
                    at.with_y(below)
                } else {
                    vec2(extent(&marks).x + GUTTER * self.em, 0.0)
                };
            }
            for (place, &(row, end)) in key.iter().enumerate() {
                if at.y + row.height > height {
                    if key.len() <= longest_unbroken || place < 2 {
                        return None;
                    }
                    at = vec2(extent(&marks).x + GUTTER * self.em, key[0].0.height);
                }
                marks.extend(
                    self.marks[row.first_mark..end].iter().map(|mark| mark.clone().moved(at - Vec2::Y * row.top)),
                );
                at.y += row.height;
            }
        }
        Some(marks)
    }
}

fn extent(marks: &[Mark]) -> Vec2 {
    marks.iter().map(|mark| mark.bounds().max).fold(Vec2::ZERO, Vec2::max)
}
