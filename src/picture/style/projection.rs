//! Checks positions and flattens them to a plane.

use rayon::prelude::*;

use super::{quantile, sample};
use crate::graph::Graph;
use crate::{Error, Result};

type Vector = [f64; 3];

/// Degrees off the widest side of a layout, so that the layers of a regular one do not hide each other.
pub(crate) const TILT: (f32, f32) = (24.0, 16.0);

pub(super) struct Projection {
    /// In f64, where no sum or square of f32 coordinates overflows.
    pub(super) points: Vec<[f64; 2]>,
    /// From 0 at the back to 1 at the front. Empty for a flat layout.
    pub(super) nearness: Vec<f32>,
}

impl Projection {
    pub(super) fn new(graph: &Graph, positions: &[f32], view: Option<(f32, f32)>) -> Result<Self> {
        let count = graph.node_count();
        let Some(dimension) = [2, 3].into_iter().find(|dimension| dimension * count == positions.len()) else {
            let reason = format!("{count} nodes need 2 or 3 numbers each, and there are {} in all", positions.len());
            return Err(Error::invalid("positions", reason));
        };
        if let Some(at) = positions.iter().position(|value| !value.is_finite()) {
            let (id, axis) = (graph.id((at / dimension) as u32), ["x", "y", "z"][at % dimension]);
            let reason = format!("node `{id}` has {axis} = {}; every coordinate must be finite", positions[at]);
            return Err(Error::invalid("positions", reason));
        }
        if dimension == 2 {
            if view.is_some() && count > 0 {
                return Err(Error::invalid("view", "it turns a 3D layout, and these positions are 2D"));
            }
            let points = positions.as_chunks().0.par_iter().map(|point| point.map(f64::from)).collect();
            return Ok(Self { points, nearness: vec![] });
        }

        let solid: &[[f32; 3]] = positions.as_chunks().0;
        let some: Vec<Vector> = sample(count, 8192).map(|node| solid[node].map(f64::from)).collect();
        let [right, up, toward] = match view {
            Some(view) => turned([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]], view),
            None => turned(principal_axes(&some), TILT),
        };
        let mut depths: Vec<f64> = some.iter().map(|&point| dot(point, toward)).collect();
        let [back, front] = [0.02, 0.98].map(|share| quantile(&mut depths, share).unwrap_or(0.0));
        let flatten = |point: &[f32; 3]| {
            let point = point.map(f64::from);
            let near = if back < front { (dot(point, toward) - back) / (front - back) } else { 1.0 };
            ([dot(point, right), dot(point, up)], near.clamp(0.0, 1.0) as f32)
        };
        let (points, nearness) = solid.par_iter().map(flatten).unzip();
        Ok(Self { points, nearness })
    }
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Rotates two perpendicular vectors in their plane, the first towards the second.
fn rotated(a: Vector, b: Vector, radians: f64) -> (Vector, Vector) {
    let (sin, cos) = radians.sin_cos();
    ([0, 1, 2].map(|i| cos * a[i] + sin * b[i]), [0, 1, 2].map(|i| cos * b[i] - sin * a[i]))
}

fn turned([right, up, toward]: [Vector; 3], (azimuth, elevation): (f32, f32)) -> [Vector; 3] {
    let (toward, right) = rotated(toward, right, f64::from(azimuth).to_radians());
    let (toward, up) = rotated(toward, up, f64::from(elevation).to_radians());
    [right, up, toward]
}

/// The directions of most, middling and least spread, by Jacobi rotations.
fn principal_axes(points: &[Vector]) -> [Vector; 3] {
    let mean = [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64);
    let covariance = |a: Vector, b: Vector| -> f64 {
        points.iter().map(|&p| (dot(p, a) - dot(mean, a)) * (dot(p, b) - dot(mean, b))).sum()
    };
    let mut axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    for (first, second) in [(0, 1), (0, 2), (1, 2)].repeat(5) {
        let (a, b) = (axes[first], axes[second]);
        // This angle also leaves the wider of the two directions first.
        let angle = 0.5 * f64::atan2(2.0 * covariance(a, b), covariance(a, a) - covariance(b, b));
        (axes[first], axes[second]) = rotated(a, b, angle);
    }
    axes
}
