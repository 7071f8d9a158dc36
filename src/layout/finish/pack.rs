//! Packs the components in rings round the largest, which is put at the origin.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::discs::Discs;
use crate::graph::ComponentLabels;
use crate::layout::point::{point_of, set_point};

/// How much room each component gets. Nodes of the small ones are as far apart as those of the largest are on
/// average, and at least `least_spacing`.
#[derive(Clone, Copy)]
pub(crate) enum Room<'a> {
    /// Twice what it needs, since it is still taking shape.
    ToGrow { least_spacing: f32 },
    /// Little more than it needs. One that is denser than the largest is enlarged, or it would look like one dot,
    /// and none is left wider than the largest, unless the layout is `to_scale`.
    ToShow { least_spacing: f32, node_radii: &'a [f32], to_scale: bool },
}

/// Discs share the places of one set of rings until they are this much smaller than the first of them.
const SIZE_STEP: f64 = 0.8;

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
        let (least_spacing, node_radii, share, keeps_sizes) = match room {
            Room::ToGrow { least_spacing } => (least_spacing, &[][..], 1.0, true),
            Room::ToShow { least_spacing, node_radii, to_scale } => (least_spacing, node_radii, 0.6, to_scale),
        };
        let (centres, radii) = enclosing_discs(positions, dim, components, node_radii);
        let spacing = (share * radii[0] / side_of(components.sizes[0], dim)).max(least_spacing.into());
        let zoom = |(&radius, &size): (&f64, &u32)| {
            let wanted = radius.max(0.7 * spacing * side_of(size - 1, dim)).min(radii[0]);
            if radius > 0.0 && size > 1 && !keeps_sizes { wanted / radius } else { 1.0 }
        };
        Self { zooms: radii.iter().zip(&components.sizes).map(zoom).collect(), centres, radii, spacing }
    }
}

pub(super) fn side_of(nodes: u32, dim: usize) -> f64 {
    f64::from(nodes).powf(1.0 / dim as f64)
}

pub(crate) fn pack(positions: &mut [f32], dim: usize, components: &ComponentLabels, room: Room) {
    let Sizes { centres, radii, zooms, spacing } = Sizes::new(positions, dim, components, room);
    let rooms: Vec<f64> = (radii.iter().zip(&zooms).zip(&components.sizes))
        .map(|((&radius, zoom), &size)| match room {
            Room::ToGrow { .. } => 2.0 * radius.max(spacing * side_of(size, dim)),
            Room::ToShow { .. } => zoom * radius + spacing,
        })
        .collect();
    let places = places(&rooms, dim);
    for (coordinates, &label) in positions.chunks_mut(dim).zip(&components.labels) {
        let (point, component) = (point_of(coordinates), label as usize);
        set_point(coordinates, places[component] + zooms[component] * (point - centres[component]));
    }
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
        let own_radius = node_radii.get(node).map_or(0.0, |&radius| radius.into());
        radii[component] = radii[component].max(point.distance(centres[component]) + own_radius);
    }
    (centres, radii)
}

/// A centre for each disc. The first is at the origin, and the others take the innermost free place, largest first.
pub(crate) fn places(radii: &[f64], dim: usize) -> Vec<DVec3> {
    let mut order: Vec<usize> = (1..radii.len()).collect();
    order.sort_by(|&a, &b| radii[b].total_cmp(&radii[a]));
    let (mut places, mut discs) = (vec![DVec3::ZERO; radii.len()], Discs::new(dim));
    let mut waiting = order.into_iter().peekable();
    while let Some(size) = waiting.peek().map(|&component| radii[component]) {
        let rings = (0..).map(|ring| radii[0] + size * (1.0 + 2.01 * f64::from(ring)));
        for place in rings.flat_map(|radius| ring(radius, 2.01 * size, dim)) {
            let Some(&component) = waiting.peek().filter(|&&component| radii[component] > SIZE_STEP * size) else {
                break;
            };
            if discs.is_free(place, radii[component]) {
                discs.insert(place, radii[component], 0.0);
                places[component] = place;
                waiting.next();
            }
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
