//! Ends the packing of a layout that was changed or steered. Its components have been kept apart along the way, and
//! those that are clear stay where they are.

use glam::DVec3;

use super::discs::separate;
use super::pack::{Room, Sizes, side_of};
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

/// A component this many times as far out as the rings of a packing would reach is brought back.
const STRAY: f64 = 2.0;

pub(super) fn tidy(positions: &mut [f32], dim: usize, components: &ComponentLabels, room: Room, holds: &[Hold]) {
    let Sizes { centres, radii, mut zooms, spacing } = Sizes::new(positions, dim, components, room);
    for (zoom, &hold) in zooms.iter_mut().zip(holds) {
        *zoom = if hold != Hold::Free || (*zoom - 1.0).abs() < 1e-3 { 1.0 } else { *zoom };
    }
    let rooms: Vec<f32> =
        radii.iter().zip(&zooms).map(|(radius, zoom)| (zoom * radius + 0.5 * spacing) as f32).collect();
    let others = components.labels.len() as u32 - components.sizes[0];
    let outer = radii[0].hypot(2.0 * spacing * side_of(others, dim)) + 2.0 * spacing;

    let mut places = vec![0.0; centres.len() * dim];
    for (component, place) in places.chunks_mut(dim).enumerate() {
        let (offset, room) = (centres[component] - centres[0], f64::from(rooms[component]));
        let is_stray = holds[component] == Hold::Free && offset.length() > STRAY * outer + room;
        set_point(place, centres[0] + if is_stray { (radii[0] + room) * offset.normalize() } else { offset });
    }
    let largest_stays = !holds.contains(&Hold::Tied);
    separate(&mut places, dim, &rooms, |component| holds[component] != Hold::Free || (component == 0 && largest_stays));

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
