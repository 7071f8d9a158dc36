//! Keeps the drawn discs apart. A layout cannot do that alone, since it does not know how large they will be drawn.

use glam::Vec2;

use super::jostle::{Room, close_pairs, jostle};
use super::node::{Node, SPECK_RADIUS};
use super::sampling::quantile;
use crate::layout::{any_overlap, separate};
use crate::message::{Message, message, option};

/// Up to this many nodes are kept apart by default. In more, the crowds are what the picture has to show.
pub(super) const MOST_BY_DEFAULT: usize = 2_000;
/// More discs than this only look for a free place, which is faster than jostling and mixes neighbours up.
const MOST_JOSTLED: usize = 20_000;
/// Discs shrink to this share of their radius to spare small moves, and to the second to spare large ones.
const MILD_SHRINK: f32 = 0.7;
const MOST_SHRINK: f32 = 0.45;
const SHRINK_STEP: f32 = 0.83;
/// Moves are large past this many units, in the root of their mean square.
const LARGE_MOVE: f32 = 8.0;
/// Discs shrink further where they would cover more of the picture than this.
const MOST_COVER: f32 = 0.3;
/// In pixels, so that discs stay apart at the precision of an SVG.
const GAP: f32 = 0.03;
/// In pixels. Making room turns no disc into a speck, unless the picture is too full.
const LEAST_RADIUS: f32 = SPECK_RADIUS + 0.05;

/// Shrinks all `nodes` alike, and moves those that still overlap aside. Returns the share of its radius that each keeps.
pub(super) fn move_apart(nodes: &mut [Node], room: &Room, unit: f32) -> f32 {
    let fitting = share_in_place(nodes);
    if fitting == 1.0 {
        return fitting;
    }
    let cover: f64 = nodes.iter().map(|node| std::f64::consts::PI * f64::from(node.radius).powi(2)).sum();
    let roomy = (MOST_COVER * room.area.size().element_product() / cover as f32).sqrt().min(1.0);
    let (share, centres) = match nodes.len() <= MOST_JOSTLED {
        true => jostle_at_best_size(nodes, room, unit, roomy, fitting),
        false => (fitting.max(roomy.min(MILD_SHRINK)), centres_of(nodes)),
    };
    // This catches the few that are left in the thick of a crowd.
    let mut coordinates = bytemuck::cast_slice(&centres).to_vec();
    separate(&mut coordinates, 2, &padded_radii(nodes, share), |_| false);
    let (centres, middle) = (coordinates.chunks(2).map(Vec2::from_slice), room.area.min.midpoint(room.area.max));
    let fit = |centre: Vec2| (0.5 * room.area.size() / (centre - middle).abs()).to_array();
    let zoom = centres.clone().flat_map(fit).fold(1.0, f32::min);
    for (node, centre) in nodes.iter_mut().zip(centres) {
        node.center = centre + (zoom - 1.0) * (centre - middle);
        node.radius *= share * zoom;
    }
    share * zoom
}

/// The largest share of the radii, from `most` down, at which the discs need not move far, and where they move to.
fn jostle_at_best_size(nodes: &[Node], room: &Room, unit: f32, most: f32, fitting: f32) -> (f32, Vec<Vec2>) {
    let mut radii: Vec<f64> = nodes.iter().map(|node| node.radius.into()).collect();
    let [smallest, typical] = [0.0, 0.5].map(|rank| quantile(&mut radii, rank).unwrap_or(0.0) as f32);
    let (least, mut share) = ((MOST_SHRINK * most).max(LEAST_RADIUS / smallest), most);
    while share > fitting {
        let mut centres = centres_of(nodes);
        jostle(&mut centres, &padded_radii(nodes, share), fitting / share, 0.15 * share * typical, room);
        let squares = nodes.iter().zip(&centres).map(|(node, centre)| node.center.distance_squared(*centre));
        let moved = (squares.sum::<f32>() / nodes.len() as f32).sqrt();
        let allowed = if share > MILD_SHRINK { share * typical } else { typical.max(LARGE_MOVE * unit) };
        if moved <= allowed || share <= least {
            return (share, centres);
        }
        share = least.max(SHRINK_STEP * share);
    }
    (fitting, centres_of(nodes))
}

/// Moves none of the `nodes`. All shrink alike until most have room, and the others shrink further. Returns the share of
/// its radius that each of the former keeps, and a note about the latter.
pub(super) fn shrink_apart(nodes: &mut [Node]) -> (f32, Option<Message>) {
    let pairs = close_pairs(&centres_of(nodes), &padded_radii(nodes, 1.0), 0.0);
    let width_between = |nodes: &[Node], [a, b]: [usize; 2]| nodes[a].center.distance(nodes[b].center) - 2.0 * GAP;
    let mut shares = vec![1.0f64; nodes.len()];
    for &[a, b] in &pairs {
        let share = f64::from(width_between(nodes, [a, b]) / (nodes[a].radius + nodes[b].radius));
        (shares[a], shares[b]) = (shares[a].min(share), shares[b].min(share));
    }
    let [for_all, for_most] = [0.0, 0.1].map(|rank| quantile(&mut shares.clone(), rank).unwrap_or(1.0) as f32);
    let common = if for_all >= MILD_SHRINK { for_all } else { for_most.max(MILD_SHRINK) };
    let shrunk = |node: &Node, to: f32| to.max(LEAST_RADIUS).min(node.radius);
    for (node, &share) in nodes.iter_mut().zip(&shares) {
        node.radius = shrunk(node, node.radius * common.min(share as f32));
    }
    // Where the smaller disc could not shrink by its share, the larger makes up for it.
    let mut overlaps = vec![false; nodes.len()];
    for &[a, b] in &pairs {
        let [small, large] = if nodes[a].radius < nodes[b].radius { [a, b] } else { [b, a] };
        let left = width_between(nodes, [a, b]) - nodes[small].radius;
        nodes[large].radius = shrunk(&nodes[large], left);
        if nodes[large].radius > left + GAP {
            (overlaps[a], overlaps[b]) = (true, true);
        }
    }
    let smaller = shares.iter().filter(|&&share| (share as f32) < common).count();
    let rest = match overlaps.iter().filter(|&&overlaps| overlaps).count() {
        0 => String::new(),
        count => format!(", and {count} still overlap"),
    };
    let [to_move, to_allow] = ["Move", "Allow"].map(|choice| option("overlap").set_to(choice));
    let what = format!("{smaller} crowded nodes are drawn smaller to keep their true positions{rest}");
    (common, (smaller > 0).then(|| message!("{what}; for true sizes pass {} or {}", to_move, to_allow)))
}

/// A share of the radii, up to 1, at which no two `nodes` overlap where they are. It is 0 if they all but coincide.
pub(super) fn share_in_place(nodes: &[Node]) -> f32 {
    let centres = centres_of(nodes);
    let fits = |share: &f32| !any_overlap(bytemuck::cast_slice(&centres), 2, &padded_radii(nodes, *share));
    (0..60).map(|step| 0.93f32.powi(step)).find(fits).unwrap_or(0.0)
}

fn centres_of(nodes: &[Node]) -> Vec<Vec2> {
    nodes.iter().map(|node| node.center).collect()
}

fn padded_radii(nodes: &[Node], share: f32) -> Vec<f32> {
    nodes.iter().map(|node| share * node.radius + GAP).collect()
}
