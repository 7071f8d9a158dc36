//! Ends the packing of a layout that was changed or steered. Its components have been kept apart along the way, and
//! those that are clear stay where they are.

use glam::DVec3;

use super::discs::separate_where;
use super::pack::{DENSEST, Page, Room, Sizes, is_small, outline_of, radius_in, side_of};
use crate::graph::ComponentLabels;
use crate::layout::point::{point_of, set_point};

/// What keeps a component from being moved.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hold {
    Free,
    /// The largest does not make way for it, or it would flee from a node that is dragged.
    Pinned,
    /// By an anchor or an app's force.
    Tied,
}

/// A component this many times as far out as a packing would reach is brought back.
const STRAY: f64 = 2.0;

pub(super) fn tidy(
    positions: &mut [f32],
    dim: usize,
    components: &ComponentLabels,
    room: Room,
    holds: &[Hold],
    page: &Page,
) {
    let Sizes { centres, radii, mut zooms, spacing } = Sizes::new(positions, dim, components, room);
    let node_radii = room.node_radii();
    let mut packed_sizes = vec![0.0; centres.len()];
    // Each component has the size of its first node.
    components.labels.iter().zip(&page.sizes).rev().for_each(|(&label, &size)| packed_sizes[label as usize] = size);
    let mut rooms = Vec::with_capacity(centres.len());
    for (component, zoom) in zooms.iter_mut().enumerate() {
        let (size, radius, packed) = (components.sizes[component], radii[component], packed_sizes[component]);
        let scale = if is_small(size, components) { 1.0 - f64::from(page.shrink) } else { 1.0 };
        if scale < 1.0 && !room.is_rigid() && radius > 0.0 {
            let shrunk = if packed > 0.0 { f64::from(packed) } else { scale * DENSEST };
            *zoom = (shrunk * spacing * side_of(size - 1, dim)).min(radii[0]) / radius;
        }
        if holds[component] != Hold::Free || (*zoom - 1.0).abs() < 1e-3 {
            *zoom = 1.0;
        }
        rooms.push((*zoom * radius + 0.5 * scale * spacing) as f32);
    }
    let others = components.labels.len() as u32 - components.sizes[0];
    let rings = radii[0].hypot(2.0 * spacing * side_of(others, dim));
    let outer = rings.max(f64::from(page.reach) * radii[0]) + 2.0 * spacing;

    let mut places = vec![0.0; centres.len() * dim];
    for (component, place) in places.chunks_mut(dim).enumerate() {
        let (offset, room) = (centres[component] - centres[0], f64::from(rooms[component]));
        let is_stray = holds[component] == Hold::Free && offset.length() > STRAY * outer + room;
        set_point(place, centres[0] + if is_stray { (radii[0] + room) * offset.normalize() } else { offset });
    }
    let outline = outline_of(positions, dim, components, centres[0], |node| radius_in(node_radii, node));
    let clears_largest = |offset: DVec3, room: f64| match dim {
        2 => outline.clears(offset.truncate(), room),
        _ => offset.length() >= f64::from(rooms[0]) + room,
    };
    let (largest, rest) = places.split_at_mut(dim);
    let largest_stays = holds[0] != Hold::Free || !holds.contains(&Hold::Tied);
    separate_where(
        largest,
        dim,
        &rooms[..1],
        |_| largest_stays,
        |place, _| {
            let mut held = (1..centres.len()).filter(|&component| holds[component] != Hold::Free);
            held.all(|component| clears_largest(centres[component] - place, rooms[component].into()))
        },
    );
    let (is_held, middle) = (|other: usize| holds[other + 1] != Hold::Free, point_of(largest));
    separate_where(rest, dim, &rooms[1..], is_held, |place, room| clears_largest(place - middle, room));

    let shifts: Vec<DVec3> = (places.chunks(dim).map(point_of).zip(&centres))
        .map(|(place, &centre)| {
            Some(place - centre).filter(|shift| shift.length() > 1e-3 * spacing).unwrap_or_default()
        })
        .collect();
    for (coordinates, &label) in positions.chunks_mut(dim).zip(&components.labels) {
        let component = label as usize;
        let (centre, zoom, shift) = (centres[component], zooms[component], shifts[component]);
        if holds[component] == Hold::Free && (zoom != 1.0 || shift != DVec3::ZERO) {
            set_point(coordinates, centre + shift + zoom * (point_of(coordinates) - centre));
        }
    }
}
