//! Discs, or balls in 3D, that are put down one by one where they touch no other.

use std::collections::BTreeMap;

use glam::{DVec3, I64Vec3};
use hashbrown::HashMap;
use rayon::prelude::*;

use crate::graph::Random;
use crate::layout::point::{point_of, random_offset, set_point};

/// A disc that is in the way first looks this many radii away, and each further try looks `WIDENING` times as far.
const FIRST_REACH: f64 = 0.05;
const WIDENING: f64 = 1.05;
/// Discs are kept this much further apart, so that they stay apart when their positions are printed.
const SLACK: f64 = 1.0001;
/// Discs are of one size until they are this much smaller than the first of them.
const SIZE_STEP: f64 = 0.8;
/// So many are tried on all cores before any is taken.
const PLACES_AT_ONCE: usize = 4096;

/// The discs put down so far, in one grid for each power of two of their radii.
pub(super) struct Discs {
    dim: usize,
    grids: BTreeMap<i32, HashMap<I64Vec3, Vec<(DVec3, f64)>>>,
}

impl Discs {
    pub(super) fn new(dim: usize) -> Self {
        Self { dim, grids: BTreeMap::new() }
    }

    /// No later disc may be larger than `largest_to_come`, or a search of the nearest cells could miss this one.
    pub(super) fn insert(&mut self, centre: DVec3, radius: f64, largest_to_come: f64) {
        let scale = (2.0 * radius.max(largest_to_come)).log2().ceil() as i32;
        self.grids.entry(scale).or_default().entry(cell_of(centre, scale)).or_default().push((centre, radius));
    }

    pub(super) fn is_free(&self, centre: DVec3, radius: f64) -> bool {
        self.room_at(centre, radius).is_some()
    }

    /// The radius that a later disc can have at `centre`, unless that is under `least`.
    fn room_at(&self, centre: DVec3, least: f64) -> Option<f64> {
        let depth = self.dim as i64 - 2;
        self.grids.iter().try_fold(f64::MAX, |room, (&scale, grid)| {
            let home = cell_of(centre, scale);
            let rows = (-depth..=depth).flat_map(|dz| (-1..=1).map(move |dy| (dy, dz)));
            let cells = rows.flat_map(|(dy, dz)| (-1..=1).map(move |dx| home + I64Vec3::new(dx, dy, dz)));
            let mut near = cells.filter_map(|cell| grid.get(&cell)).flatten();
            near.try_fold(room, |room, &(other, radius)| {
                Some(room.min(centre.distance(other) - radius)).filter(|&room| room >= least)
            })
        })
    }

    /// Puts the `waiting` discs, largest first, on the first of the `open` places that are free, and gives each with the
    /// index of its place. Where those `are_apart` by the discs' size, only earlier discs can be in the way, and if
    /// these `are_last`, they need not be kept.
    pub(super) fn fill(
        &mut self,
        open: &[DVec3],
        are_apart: bool,
        are_last: bool,
        waiting: &mut &[usize],
        radii: &[f64],
    ) -> Vec<(usize, usize)> {
        let mut placed = Vec::new();
        for (first, batch) in (0..).step_by(PLACES_AT_ONCE).zip(open.chunks(PLACES_AT_ONCE)) {
            let Some(&smallest) = waiting.last() else { break };
            let rooms = batch.par_iter().with_min_len(128).map(|&place| self.room_at(place, radii[smallest]));
            for (index, room) in (first..).zip(rooms.collect::<Vec<_>>()) {
                let Some((&disc, room)) = waiting.first().zip(room) else { continue };
                if radii[disc] <= room && (are_apart || self.is_free(open[index], radii[disc])) {
                    if !(are_apart && are_last) {
                        self.insert(open[index], radii[disc], 0.0);
                    }
                    placed.push((disc, index));
                    *waiting = &waiting[1..];
                }
            }
        }
        placed
    }
}

/// The numbers of all discs but the first, largest first, in groups of about one size.
pub(super) fn by_size(radii: &[f64]) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (1..radii.len()).collect();
    order.par_sort_by(|&a, &b| radii[b].total_cmp(&radii[a]));
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for disc in order {
        match groups.last_mut().filter(|group| radii[disc] > SIZE_STEP * radii[group[0]]) {
            Some(group) => group.push(disc),
            None => groups.push(vec![disc]),
        }
    }
    groups
}

fn cell_of(point: DVec3, scale: i32) -> I64Vec3 {
    (point / 2f64.powi(scale)).floor().as_i64vec3()
}

/// Whether any two of the discs overlap.
pub(crate) fn any_overlap(positions: &[f32], dim: usize, radii: &[f32]) -> bool {
    let mut order: Vec<usize> = (0..radii.len()).collect();
    order.sort_by(|&a, &b| radii[b].total_cmp(&radii[a]));
    let mut discs = Discs::new(dim);
    order.into_iter().any(|node| {
        let (centre, radius) = (point_of(&positions[node * dim..][..dim]), f64::from(radii[node]));
        let is_free = discs.is_free(centre, radius);
        discs.insert(centre, radius, 0.0);
        !is_free
    })
}

/// Moves nodes until no two discs overlap, but for pinned ones. Large discs go first, and each stays where it is or
/// takes the first free place that it finds in a widening search.
pub(crate) fn separate(positions: &mut [f32], dim: usize, radii: &[f32], is_pinned: impl Fn(usize) -> bool) {
    separate_where(positions, dim, radii, is_pinned, |_, _| true);
}

/// The same, with only the places open that `is_open` to a disc of that radius. All that are far enough must be.
pub(super) fn separate_where(
    positions: &mut [f32],
    dim: usize,
    radii: &[f32],
    is_pinned: impl Fn(usize) -> bool,
    is_open: impl Fn(DVec3, f64) -> bool,
) {
    let radius = |node: usize| SLACK * f64::from(radii[node]);
    let mut order: Vec<usize> = (0..radii.len()).collect();
    order.sort_by(|&a, &b| is_pinned(b).cmp(&is_pinned(a)).then(radii[b].total_cmp(&radii[a])));
    let largest_free = order.iter().find(|&&node| !is_pinned(node)).map_or(0.0, |&node| radius(node));
    let (mut discs, mut random) = (Discs::new(dim), Random::new(0));
    for node in order {
        let coordinates = &mut positions[node * dim..][..dim];
        let (home, mut reach) = (point_of(coordinates), FIRST_REACH * radius(node));
        // The place that is tested is the one that f32 can hold.
        let is_free = |place: DVec3| is_open(place, radius(node)) && discs.is_free(place, radius(node));
        while !is_pinned(node) && !is_free(point_of(coordinates)) {
            set_point(coordinates, home + reach * (2.0 * random_offset(&mut random, 3)));
            reach *= WIDENING;
        }
        discs.insert(point_of(coordinates), radius(node), if is_pinned(node) { largest_free } else { 0.0 });
    }
}
