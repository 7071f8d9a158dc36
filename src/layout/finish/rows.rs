//! Places discs round a flat shape, in rows that fill the corners of a page before they widen it.

use std::array::from_fn;
use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::discs::{Discs, by_size};

/// The sides of the polygon that stands for a shape.
const SIDES: usize = 32;
/// The most oblong page, and the least: a round shape leaves room at its sides.
const LONGEST_PAGE: f64 = 16.0 / 9.0;
const SHORTEST_PAGE: f64 = 4.0 / 3.0;
/// Up to this many discs of one size may lie between rows, which packs them closer than tidy rows would.
const FEW: usize = 24;
/// Past this many of one size, they leave the gaps between larger ones alone, as searching those takes long.
const MANY: usize = 500;
/// The places that one size may try, beside some for each disc.
const PLACES: usize = 20_000;

/// A convex polygon round some discs: the outward direction of each side, and its distance from the origin.
pub(super) struct Outline(Vec<(DVec2, f64)>);

impl Outline {
    pub(super) fn of(discs: impl ParallelIterator<Item = (DVec2, f64)>) -> Self {
        let outwards: [_; SIDES] = from_fn(|side| DVec2::from_angle(TAU * side as f64 / SIDES as f64));
        let farther =
            |a: [f64; SIDES], b: [f64; SIDES]| from_fn(|side| if b[side] > a[side] { b[side] } else { a[side] });
        let reaches = discs.map(|(centre, radius)| outwards.map(|outward| centre.dot(outward) + radius));
        Self(outwards.into_iter().zip(reaches.reduce(|| [f64::MIN; SIDES], farther)).collect())
    }

    /// Half the sides of the box round it, whose middle is the origin.
    pub(super) fn half_size(&self) -> DVec2 {
        DVec2::from([0, 1].map(|axis| self.0[axis * SIDES / 4].1.max(self.0[(axis + 2) * SIDES / 4].1)))
    }

    pub(super) fn clears(&self, centre: DVec2, radius: f64) -> bool {
        self.0.iter().any(|&(outward, distance)| centre.dot(outward) - radius >= distance)
    }
}

/// The sides of the page that a box of this `size` gets.
pub(super) fn page_of(size: DVec2) -> DVec2 {
    size.max(DVec2::splat(size.max_element() / LONGEST_PAGE))
}

/// A centre for each disc of `radii`. The first stands for `outline` and stays at the origin. The others take the free
/// place that needs the smallest page, largest first.
pub(super) fn places_round(outline: &Outline, radii: &[f64]) -> Vec<DVec3> {
    let (mut places, mut discs) = (vec![DVec3::ZERO; radii.len()], Discs::new(2));
    // Pages are multiples of the one round this box. It takes in the few large discs, and stays once rows have begun.
    let (mut low, mut high, mut has_rows) = (-outline.half_size(), outline.half_size(), false);
    let (mut covered, mut filled) = (page_of(high - low).element_product(), 0.0f64);
    let mut sizes = by_size(radii).into_iter();
    while let Some(alike) = sizes.next() {
        let (size, middle, own) = (radii[alike[0]], low.midpoint(high), page_of(0.5 * (high - low)));
        let half = if own.y > SHORTEST_PAGE * own.x { own } else { own.with_x(own.x.max(SHORTEST_PAGE * own.y)) };
        covered += 4.0 * size * size * alike.len() as f64;
        has_rows |= alike.len() > FEW;
        let closest = (covered / (PLACES + 8 * radii.len()) as f64).sqrt();
        let pitch = closest.max(2.01 * size / if alike.len() > FEW { 1.0 } else { 8.0 });
        let likely = (0.25 * covered / half.element_product()).sqrt();
        let mut pages = if alike.len() > MANY { filled..likely.max(filled) } else { 0.0..likely };
        let mut waiting = &alike[..];
        while !waiting.is_empty() {
            let page = |offset: DVec2| ((offset.abs() + size) / half).max_element();
            let open = lattice(pages.end * half, pitch).map(|offset| (page(offset), middle + offset));
            let mut open: Vec<_> =
                open.filter(|(page, place)| pages.contains(page) && outline.clears(*place, size)).collect();
            // Of places that need one page, those in the middle of its side come first.
            open.par_sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.length_squared().total_cmp(&b.1.length_squared())));
            let centres: Vec<_> = open.iter().map(|(_, place)| place.extend(0.0)).collect();
            for (disc, index) in discs.fill(&centres, pitch > 2.0 * size, sizes.len() == 0, &mut waiting, radii) {
                let (page, place) = open[index];
                places[disc] = centres[index];
                if !has_rows {
                    (low, high) = (low.min(place - radii[disc]), high.max(place + radii[disc]));
                } else if alike.len() > MANY {
                    filled = page;
                }
            }
            pages = pages.end..1.3 * pages.end;
        }
    }
    places
}

/// The points of a triangular lattice, up to about `half_size` from the origin.
fn lattice(half_size: DVec2, pitch: f64) -> impl ParallelIterator<Item = DVec2> {
    let step = pitch * DVec2::new(1.0, 0.75f64.sqrt());
    let last = (half_size / step).ceil().as_i64vec2();
    let point = move |column: i64, row: i64| step * DVec2::new(column as f64 + 0.5 * (row & 1) as f64, row as f64);
    (-last.y..=last.y)
        .into_par_iter()
        .flat_map_iter(move |row| (-last.x..=last.x).map(move |column| point(column, row)))
}
