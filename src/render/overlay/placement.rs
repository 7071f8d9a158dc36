//! Finds labels places beside their nodes. One that has a place holds on to it, so that none flickers.

use bevy::prelude::*;

/// Where a label may lie from its node, best first.
const SIDES: [Vec2; 4] = [Vec2::X, Vec2::NEG_X, Vec2::NEG_Y, Vec2::Y];
/// The least distance in pixels from a node's centre to its label.
const LEAST_CLEARANCE: f32 = 4.0;
/// The height in pixels of the rows that taken places are sorted into.
const ROW: f32 = 32.0;
/// In label heights: how far a label's margin may be covered as it takes a place, and before it gives one up.
const TO_TAKE: f32 = 0.08;
const TO_LEAVE: f32 = 0.36;

/// The places in a camera's view that are taken.
pub(super) struct Room {
    view: Rect,
    rows: Vec<Vec<Rect>>,
}

impl Room {
    pub(super) fn new(size: Vec2) -> Self {
        Self { view: Rect { min: Vec2::ZERO, max: size }, rows: vec![Vec::new(); (size.y / ROW) as usize + 1] }
    }

    pub(super) fn shows(&self, point: Vec2) -> bool {
        self.view.contains(point)
    }

    pub(super) fn take(&mut self, place: Rect) {
        let rows = self.rows_of(place);
        self.rows[rows].iter_mut().for_each(|row| row.push(place));
    }

    /// Takes a place for a label beside a disc, which is a centre and a radius, and returns its side.
    pub(super) fn place(&mut self, disc: Vec3, size: Vec2, held: Option<Vec2>) -> Option<Vec2> {
        // As in `render/labels.wgsl`.
        let place =
            |side: Vec2| Rect::from_center_size(disc.xy() + side * (disc.z.max(LEAST_CLEARANCE) + 0.5 * size), size);
        let is_free = |side: &Vec2, margin: f32| self.is_free(place(*side).inflate(-margin * size.y));
        let side = held.filter(|side| is_free(side, TO_LEAVE));
        let side = side.or_else(|| SIDES.into_iter().find(|side| is_free(side, TO_TAKE)))?;
        self.take(place(side));
        // Later labels keep off the middle of a labelled node too.
        self.take(Rect::from_center_size(disc.xy(), Vec2::splat(1.4 * disc.z)));
        Some(side)
    }

    fn is_free(&self, place: Rect) -> bool {
        let overlaps = |other: &Rect| other.min.cmplt(place.max).all() && place.min.cmplt(other.max).all();
        self.shows(place.min) && self.shows(place.max) && !self.rows[self.rows_of(place)].iter().flatten().any(overlaps)
    }

    fn rows_of(&self, place: Rect) -> std::ops::RangeInclusive<usize> {
        let row = |y: f32| ((y / ROW) as usize).min(self.rows.len() - 1);
        row(place.min.y)..=row(place.max.y)
    }
}
