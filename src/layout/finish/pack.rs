//! Packs the components round the largest, which is put at the origin.

use std::f64::consts::{PI, TAU};

use glam::DVec3;
use rayon::prelude::*;

use super::discs::{Discs, by_size};
use super::rows::{Outline, page_of, places_round};
use crate::graph::ComponentLabels;
use crate::layout::point::{point_of, set_point};

/// How much room each component gets. Nodes of the small ones are as far apart as those of the largest are on
/// average, and at least `least_spacing`.
#[derive(Clone, Copy)]
pub(crate) enum Room<'a> {
    /// Twice what it needs, since it is still taking shape.
    ToGrow { least_spacing: f32 },
    /// Little more than it needs. One that is denser than the largest is enlarged, or it would look like one dot,
    /// none is left wider than the largest, and small ones shrink to leave it most of the page, unless the layout is
    /// `to_scale`.
    ToShow { least_spacing: f32, node_radii: &'a [f32], to_scale: bool },
}

impl<'a> Room<'a> {
    /// Empty unless the nodes are discs.
    pub(super) fn node_radii(self) -> &'a [f32] {
        if let Self::ToShow { node_radii, .. } = self { node_radii } else { &[] }
    }

    /// Whether the distances within a component mean something, so that it cannot shrink.
    pub(super) fn is_rigid(self) -> bool {
        match self {
            Self::ToGrow { .. } => true,
            Self::ToShow { node_radii, to_scale, .. } => to_scale || !node_radii.is_empty(),
        }
    }
}

/// A component is small if it has less than this share of the largest's nodes.
const SMALL: f64 = 0.25;
/// The least radius of a component, in spacings for each node along its side.
pub(super) const DENSEST: f64 = 0.7;
/// Round each component, in spacings.
const MARGIN: f64 = 0.8;
/// Small components shrink until the others have this share of the page.
const LEAST_PAGE_SHARE: f64 = 0.7;
const SHRINK_STEP: f64 = 0.88;
const MOST_TRIES: usize = 12;
/// Rings are searched for so many more places at a time than there are discs left.
const SPARE_PLACES: usize = 1024;

/// What a packing chose, and later ones keep to.
pub(crate) struct Page {
    /// The share of their size that small components lost.
    pub shrink: f32,
    /// How far out the components are, in radii of the largest.
    pub reach: f32,
    /// For each node, its component's radius in the unit of [`DENSEST`], or 0 if it was alone or has come since.
    pub sizes: Vec<f32>,
}

/// Each component's disc, and the factor that it is to be scaled by.
pub(super) struct Sizes {
    pub centres: Vec<DVec3>,
    pub radii: Vec<f64>,
    pub zooms: Vec<f64>,
    pub spacing: f64,
}

impl Sizes {
    pub(super) fn new(positions: &[f32], dim: usize, components: &ComponentLabels, room: Room) -> Self {
        // Most of the largest one's disc is its thin rim, so its nodes are seen closer together than that suggests.
        let (least_spacing, share, keeps_sizes) = match room {
            Room::ToGrow { least_spacing } => (least_spacing, 1.0, true),
            Room::ToShow { least_spacing, to_scale, .. } => (least_spacing, 0.6, to_scale),
        };
        let (centres, radii) = enclosing_discs(positions, dim, components, room.node_radii());
        let spacing = (share * radii[0] / side_of(components.sizes[0], dim)).max(least_spacing.into());
        let zoom = |(&radius, &size): (&f64, &u32)| {
            let wanted = radius.max(DENSEST * spacing * side_of(size - 1, dim)).min(radii[0]);
            if radius > 0.0 && size > 1 && !keeps_sizes { wanted / radius } else { 1.0 }
        };
        Self { zooms: radii.iter().zip(&components.sizes).map(zoom).collect(), centres, radii, spacing }
    }
}

pub(super) fn side_of(nodes: u32, dim: usize) -> f64 {
    f64::from(nodes).powf(1.0 / dim as f64)
}

pub(super) fn is_small(size: u32, components: &ComponentLabels) -> bool {
    f64::from(size) < SMALL * f64::from(components.sizes[0])
}

/// The outline of the largest component round its `centre`, seen along z.
pub(super) fn outline_of(
    positions: &[f32],
    dim: usize,
    components: &ComponentLabels,
    centre: DVec3,
    radius_of: impl Fn(usize) -> f64 + Sync,
) -> Outline {
    let largest = (0..components.labels.len()).into_par_iter().filter(|&node| components.labels[node] == 0);
    let discs = largest.map(|node| ((point_of(&positions[node * dim..][..dim]) - centre).truncate(), radius_of(node)));
    Outline::of(discs)
}

pub(super) fn radius_in(node_radii: &[f32], node: usize) -> f64 {
    node_radii.get(node).map_or(0.0, |&radius| radius.into())
}

pub(crate) fn pack(positions: &mut [f32], dim: usize, components: &ComponentLabels, room: Room) -> Page {
    let Sizes { centres, radii, zooms, spacing } = Sizes::new(positions, dim, components, room);
    let sized = radii.iter().zip(&components.sizes);
    let (zooms, places, scale) = match room {
        Room::ToGrow { .. } => {
            let rooms = sized.map(|(radius, &size)| 2.0 * radius.max(spacing * side_of(size, dim)));
            (zooms, places(&rooms.collect::<Vec<_>>(), dim), 1.0)
        }
        // Rows of lone nodes would look like a lattice.
        Room::ToShow { .. } if components.sizes[0] == 1 => {
            (zooms, places(&radii.iter().map(|radius| radius + MARGIN * spacing).collect::<Vec<_>>(), dim), 1.0)
        }
        Room::ToShow { node_radii, .. } => {
            let part = |((&radius, &size), zoom): ((&f64, &u32), f64)| {
                let is_small = is_small(size, components);
                Part { radius, zoom, spacing, is_small, is_rigid: room.is_rigid() }
            };
            let parts: Vec<Part> = sized.zip(zooms).map(part).collect();
            // A margin that small components had to keep would count as the largest one's share of the page.
            let has_small = parts.iter().any(|part| part.is_small);
            let margin = if has_small { spacing.min((0.03 * radii[0]).max(0.01 * spacing)) } else { spacing };
            let outline =
                outline_of(positions, dim, components, centres[0], |node| radius_in(node_radii, node) + margin);
            arrange(&parts, &outline, dim)
        }
    };
    positions.par_chunks_mut(dim).zip(&components.labels).for_each(|(coordinates, &label)| {
        let (point, component) = (point_of(coordinates), label as usize);
        set_point(coordinates, places[component] + zooms[component] * (point - centres[component]));
    });
    let size_of = |&label: &u32| match (label as usize, components.sizes[label as usize]) {
        (_, 1) => 0.0,
        (component, size) => (zooms[component] * radii[component] / (spacing * side_of(size - 1, dim))) as f32,
    };
    let reach = places.iter().map(|place| place.length()).fold(0.0, f64::max) / radii[0].max(spacing);
    Page { shrink: 1.0 - scale as f32, reach: reach as f32, sizes: components.labels.par_iter().map(size_of).collect() }
}

/// A component that is to be shown.
struct Part {
    radius: f64,
    zoom: f64,
    /// Of its nodes, which sets the margin round it.
    spacing: f64,
    is_small: bool,
    /// Only its margin can shrink.
    is_rigid: bool,
}

impl Part {
    /// Its zoom and the radius of its room, when small components are at `scale`.
    fn at(&self, scale: f64) -> (f64, f64) {
        let scale = if self.is_small { scale } else { 1.0 };
        let zoom = if self.is_rigid { self.zoom } else { scale * self.zoom };
        (zoom, zoom * self.radius + scale * MARGIN * self.spacing)
    }
}

/// The zoom and the place of each part, and the scale of the small ones. `outline` is that of the first.
fn arrange(parts: &[Part], outline: &Outline, dim: usize) -> (Vec<f64>, Vec<DVec3>, f64) {
    let mut scale = first_scale(parts, outline, dim);
    let mut tries = 0;
    loop {
        let (zooms, rooms): (Vec<f64>, Vec<f64>) = parts.iter().map(|part| part.at(scale)).unzip();
        let places = if dim == 2 { places_round(outline, &rooms) } else { places(&rooms, dim) };
        let page_with = |count: usize| {
            let discs = (1..count).map(|part| (places[part].truncate(), rooms[part]));
            let own = outline.half_size();
            let (low, high) =
                discs.fold((-own, own), |(low, high), (at, room)| (low.min(at - room), high.max(at + room)));
            page_of(high - low).element_product()
        };
        let share = page_with(parts.partition_point(|part| !part.is_small)) / page_with(parts.len());
        tries += 1;
        if share >= LEAST_PAGE_SHARE || tries == MOST_TRIES || parts[0].is_rigid {
            return (zooms, places, scale);
        }
        scale *= SHRINK_STEP.min((share / LEAST_PAGE_SHARE).sqrt());
    }
}

/// About the scale at which the small parts fill what the others leave of the page, and at most 1.
fn first_scale(parts: &[Part], outline: &Outline, dim: usize) -> f64 {
    let volume = |is_small: bool| -> f64 {
        parts[1..].iter().filter(|part| part.is_small == is_small).map(|part| part.at(1.0).1.powi(dim as i32)).sum()
    };
    let largest = if dim == 2 { page_of(outline.half_size()).element_product() } else { parts[0].at(1.0).1.powi(3) };
    (0.62 * (largest + volume(false)) / volume(true)).powf(1.0 / dim as f64).min(1.0)
}

/// The middle of each component's box, and the distance from there to the far side of its farthest node.
pub(crate) fn enclosing_discs(
    positions: &[f32],
    dim: usize,
    components: &ComponentLabels,
    node_radii: &[f32],
) -> (Vec<DVec3>, Vec<f64>) {
    let nodes = || positions.chunks(dim).map(point_of).zip(components.labels.iter().map(|&label| label as usize));
    let mut boxes = vec![(DVec3::MAX, DVec3::MIN); components.sizes.len()];
    for (point, component) in nodes() {
        let (low, high) = boxes[component];
        boxes[component] = (low.min(point), high.max(point));
    }
    let centres: Vec<DVec3> = boxes.into_iter().map(|(low, high)| low.midpoint(high)).collect();
    let mut radii = vec![0.0f64; centres.len()];
    for (node, (point, component)) in nodes().enumerate() {
        radii[component] = radii[component].max(point.distance(centres[component]) + radius_in(node_radii, node));
    }
    (centres, radii)
}

/// A centre for each disc. The first is at the origin, and the others take the innermost free place in rings, largest first.
pub(crate) fn places(radii: &[f64], dim: usize) -> Vec<DVec3> {
    let (mut places, mut discs) = (vec![DVec3::ZERO; radii.len()], Discs::new(dim));
    let mut sizes = by_size(radii).into_iter();
    while let Some(alike) = sizes.next() {
        let size = radii[alike[0]];
        let rings = (0..).map(|ring| radii[0] + size * (1.0 + 2.01 * f64::from(ring)));
        let (mut open, mut waiting) = (rings.flat_map(|radius| ring(radius, 2.01 * size, dim)), &alike[..]);
        while !waiting.is_empty() {
            let next: Vec<_> = open.by_ref().take(waiting.len() + SPARE_PLACES).collect();
            // Points on a sphere are only about their gap apart.
            let placed = discs.fill(&next, dim == 2, sizes.len() == 0, &mut waiting, radii);
            placed.into_iter().for_each(|(disc, index)| places[disc] = next[index]);
        }
    }
    places
}

/// Points on a circle, or a sphere, that are about `gap` apart.
fn ring(radius: f64, gap: f64, dim: usize) -> impl Iterator<Item = DVec3> {
    let count = match dim {
        2 => PI / (0.5 * gap / radius).min(1.0).asin(),
        _ => 9.0 * (radius / gap).powi(2),
    };
    let count = count.floor().max(1.0);
    (0..count as u64).map(move |index| {
        let index = index as f64;
        // On a sphere, turns of the golden angle at even heights spread the points evenly.
        let (angle, height) = match dim {
            2 => (TAU * index / count, 0.0),
            _ => (PI * (3.0 - 5f64.sqrt()) * index, 1.0 - (2.0 * index + 1.0) / count),
        };
        let across = radius * (1.0 - height * height).sqrt();
        DVec3::new(across * angle.cos(), across * angle.sin(), radius * height)
    })
}
