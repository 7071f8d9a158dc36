//! Points on the host. In 2D, their third coordinate is 0.

use glam::{DVec3, Vec3};

use crate::graph::Random;

/// Squared distances and their sums must stay within `f32`.
pub(super) const FARTHEST: f32 = 1e12;

/// The point of a row of 2 or 3 coordinates.
pub(crate) fn vec3_of(row: &[f32]) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| row.get(axis).copied().unwrap_or(0.0)))
}

pub(super) fn point_of(row: &[f32]) -> DVec3 {
    vec3_of(row).as_dvec3()
}

pub(super) fn set_point(row: &mut [f32], point: DVec3) {
    row.copy_from_slice(&point.as_vec3().to_array()[..row.len()]);
}

/// Uniform in the unit square or cube round the origin.
pub(super) fn random_offset(random: &mut Random, dim: usize) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| if axis < dim { random.unit() - 0.5 } else { 0.0 }))
}
