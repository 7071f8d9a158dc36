//! How crowded the place of each node is, which is the default colour where the degree would be one flat colour.

use glam::{DVec2, Vec2};
use rayon::prelude::*;

use super::frame::{Bounds, Frame};
use super::rect::Rect;
use super::sampling::{quantile, sample};
use crate::graph::Graph;

/// Whether the degree is nearly constant, as in a mesh, or averages out because many nodes share each pixel.
pub(super) fn says_more_than_degree(graph: &Graph) -> bool {
    match graph.node_count() {
        ..500 => false,
        80_000.. => true,
        _ => {
            let mut degrees: Vec<f64> = graph.degrees().into_iter().map(f64::from).collect();
            let [low, high] = [0.1, 0.9].map(|share| quantile(&mut degrees, share).unwrap_or(0.0));
            high <= 1.5 * low
        }
    }
}

/// For each point, from 0 in the emptiest parts of the layout to 1 in the fullest.
pub(super) fn crowding(points: &[DVec2], bounds: Bounds) -> Vec<f32> {
    let side = ((points.len() as f32).sqrt() as usize / 2).clamp(16, 1024);
    let frame = Frame::fit(bounds, Rect { min: Vec2::ZERO, max: Vec2::splat(side as f32) }.grown(-3.0));
    let corners = |point: DVec2| {
        let Vec2 { x, y } = frame.place(point, 0.0);
        let (cell, right, down) = (y as usize * side + x as usize, x.fract(), y.fract());
        let (left, up) = (1.0 - right, 1.0 - down);
        [(cell, left * up), (cell + 1, right * up), (cell + side, left * down), (cell + side + 1, right * down)]
    };
    let mut counts = vec![0.0; side * side];
    for (cell, share) in points.iter().flat_map(|&point| corners(point)) {
        counts[cell] += share;
    }
    for step in [1, side] {
        let count = |cell: usize| counts.get(cell).copied().unwrap_or(0.0);
        let blurred = |cell: usize| (count(cell.wrapping_sub(step)) + 2.0 * count(cell) + count(cell + step)) / 4.0;
        counts = (0..side * side).map(blurred).collect();
    }
    let level = |point| corners(point).iter().map(|&(cell, share)| counts[cell] * share).sum::<f32>().sqrt();

    let mut some: Vec<f64> = sample(points.len(), 8192).map(|node| level(points[node]).into()).collect();
    let [low, middle, high] = [0.01, 0.5, 0.998].map(|share| quantile(&mut some, share).unwrap_or(0.0) as f32);
    // Chance and rounding vary the counts of an even layout, which must not fill the ramp.
    let range = (high - low).max(0.5 * high);
    // Bends the scale so that the median node is two fifths of the way up.
    let bend = (0.4f32.ln() / ((middle - low) / range).max(1e-3).ln()).clamp(0.4, 2.0);
    points.par_iter().map(|&point| ((level(point) - low) / range).clamp(0.0, 1.0).powf(bend)).collect()
}
