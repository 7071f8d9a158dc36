//! Keeps the drawn discs apart. A layout cannot do that alone, since it does not know how large they will be drawn.

use glam::Vec2;

use super::node::Node;
use super::rect::Rect;
use crate::layout::{any_overlap, separate};

/// Discs shrink to this share of their radius before any is moved.
const LEAST_SHRINK: f32 = 0.7;
/// They shrink further where they would cover more of the picture than this.
const MOST_COVER: f32 = 0.3;
/// In pixels, so that discs stay apart at the precision of an SVG.
const GAP: f32 = 0.02;

/// Shares of the radii that the nodes had.
pub(super) struct Shrinking {
    pub(super) drawn: f32,
    /// At which none would overlap without being moved.
    pub(super) in_place: f32,
}

/// Shrinks all `nodes` alike, and moves those that still overlap to a free place nearby, within `area`.
pub(super) fn remove(nodes: &mut [Node], area: Rect) -> Shrinking {
    let mut centres: Vec<f32> = nodes.iter().flat_map(|node| node.center.to_array()).collect();
    let radii = |share: f32| nodes.iter().map(|node| share * node.radius + GAP).collect::<Vec<_>>();
    let fits = |share: &f32| !any_overlap(&centres, 2, &radii(*share));
    let fitting = (0..60).map(|step| 0.93f32.powi(step)).find(fits).unwrap_or(0.01);
    let cover: f64 = nodes.iter().map(|node| std::f64::consts::PI * f64::from(node.radius).powi(2)).sum();
    let size = area.size();
    let mut share = fitting.max(LEAST_SHRINK.min((MOST_COVER * size.x * size.y / cover as f32).sqrt()));
    let mut zoom = 1.0;
    let middle = area.min.midpoint(area.max);
    if share > fitting {
        separate(&mut centres, 2, &radii(share), |_| false);
        let fit = |centre| (0.5 * size / (Vec2::from_slice(centre) - middle).abs()).to_array();
        zoom = centres.chunks(2).flat_map(fit).fold(1.0, f32::min);
        share *= zoom;
    }
    for (node, centre) in nodes.iter_mut().zip(centres.chunks(2).map(Vec2::from_slice)) {
        node.center = centre + (zoom - 1.0) * (centre - middle);
        node.radius *= share;
    }
    Shrinking { drawn: share, in_place: fitting }
}
