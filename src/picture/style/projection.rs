//! Checks positions and flattens them to a plane.

use glam::{DVec2, DVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::sampling::{quantile, sample};
use crate::graph::Graph;
use crate::memory::{ITEMS_PER_TASK, tabulate};
use crate::{Error, Result};

/// Degrees off the widest side of a layout, so that the layers of a regular one do not hide each other.
pub(crate) const TILT: (f32, f32) = (24.0, 16.0);

pub(super) struct Projection {
    /// In f64, where no sum or square of f32 coordinates overflows.
    pub(super) points: Vec<DVec2>,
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
        if let Some(at) = positions.par_iter().with_min_len(ITEMS_PER_TASK).position_first(|value| !value.is_finite()) {
            let (id, axis) = (graph.id((at / dimension) as u32), ["x", "y", "z"][at % dimension]);
            let reason = format!("node `{id}` has {axis} = {}; every coordinate must be finite", positions[at]);
            return Err(Error::invalid("positions", reason));
        }
        if dimension == 2 {
            if view.is_some() && count > 0 {
                return Err(Error::invalid_option("view", "it turns a 3D layout, and these positions are 2D"));
            }
            let points = tabulate(count, |node| Vec2::from_slice(&positions[2 * node..]).as_dvec2());
            return Ok(Self { points, nearness: vec![] });
        }

        let solid: &[[f32; 3]] = positions.as_chunks().0;
        let some: Vec<DVec3> = sample(count, 8192).map(|node| Vec3::from(solid[node]).as_dvec3()).collect();
        let [right, up, toward] = match view {
            Some(view) => turned(DVec3::AXES, view),
            None => {
                let axes = principal_axes(&some);
                let [right, up, toward] = turned(axes, TILT);
                // The tilt has left the longest axis on a slope.
                let (right, up) = rotated(right, up, f64::atan2(axes[0].dot(up), axes[0].dot(right)));
                [right, up, toward]
            }
        };
        let mut depths: Vec<f64> = some.iter().map(|&point| point.dot(toward)).collect();
        let [back, front] = [0.02, 0.98].map(|share| quantile(&mut depths, share).unwrap_or(0.0));
        let flatten = |point: &[f32; 3]| {
            let point = Vec3::from(*point).as_dvec3();
            let near = if back < front { (point.dot(toward) - back) / (front - back) } else { 1.0 };
            (DVec2::new(point.dot(right), point.dot(up)), near.clamp(0.0, 1.0) as f32)
        };
        let (points, nearness) = solid.par_iter().map(flatten).unzip();
        Ok(Self { points, nearness })
    }

    /// Where a step in x and y leads, as it is seen.
    pub(super) fn of_origin([x, y]: [f64; 2], view: Option<(f32, f32)>) -> DVec2 {
        let [right, up, _] = turned(DVec3::AXES, view.unwrap_or_default());
        right.x * x * DVec2::X + (up.x * x + up.y * y) * DVec2::Y
    }
}

/// Rotates two perpendicular vectors in their plane, the first towards the second.
fn rotated(a: DVec3, b: DVec3, radians: f64) -> (DVec3, DVec3) {
    let (sin, cos) = radians.sin_cos();
    (cos * a + sin * b, cos * b - sin * a)
}

fn turned([right, up, toward]: [DVec3; 3], (azimuth, elevation): (f32, f32)) -> [DVec3; 3] {
    let (toward, right) = rotated(toward, right, f64::from(azimuth).to_radians());
    let (toward, up) = rotated(toward, up, f64::from(elevation).to_radians());
    [right, up, toward]
}

/// The directions of most, middling and least spread, by Jacobi rotations.
fn principal_axes(points: &[DVec3]) -> [DVec3; 3] {
    let mean = points.iter().sum::<DVec3>() / points.len() as f64;
    let covariance = |a: DVec3, b: DVec3| -> f64 {
        points.iter().map(|&p| (p.dot(a) - mean.dot(a)) * (p.dot(b) - mean.dot(b))).sum()
    };
    let mut axes = DVec3::AXES;
    for (first, second) in [(0, 1), (0, 2), (1, 2)].repeat(5) {
        let (a, b) = (axes[first], axes[second]);
        // This angle also leaves the wider of the two directions first.
        let angle = 0.5 * f64::atan2(2.0 * covariance(a, b), covariance(a, a) - covariance(b, b));
        (axes[first], axes[second]) = rotated(a, b, angle);
    }
    axes
}
