//! Edges between points that are near each other: nearest neighbours, and the short edges of a Delaunay triangulation.

use glam::DVec2;
use rayon::prelude::*;

use super::KdTree;

/// A pair of each point with each of the `count` nearest others, in no fixed order.
pub(super) fn nearest_pairs<const D: usize>(points: &[[f64; D]], count: usize) -> Vec<[u32; 2]> {
    let tree = KdTree::new(points);
    let pairs_of = |&(point, number): &([f64; D], u32)| {
        let mut nearest: Vec<(f64, u32)> = Vec::with_capacity(count + 1);
        tree.search(point, f64::INFINITY, |_, other, squared| {
            if other != number {
                nearest.insert(nearest.partition_point(|known| known.0 < squared), (squared, other));
                nearest.truncate(count);
            }
            nearest.get(count - 1).map_or(f64::INFINITY, |farthest| farthest.0)
        });
        nearest.into_iter().map(move |(_, other)| [number, other])
    };
    tree.points().par_iter().flat_map_iter(pairs_of).collect()
}

/// The edges of the Delaunay triangulation that are shorter than `longest` and that `is_wanted` takes, each with its
/// lower end first, in no fixed order.
pub(super) fn delaunay_pairs(
    points: &[[f64; 2]],
    longest: f64,
    is_wanted: impl Fn([u32; 2]) -> bool + Sync,
) -> Vec<[u32; 2]> {
    let tree = KdTree::new(points);
    let pairs_of = |&(point, number): &([f64; 2], u32)| {
        let mut pairs = Vec::new();
        tree.search(point, longest * longest, |end, other, _| {
            if number < other && is_wanted([number, other]) && has_empty_circle(&tree, point.into(), end.into()) {
                pairs.push([number, other]);
            }
            longest * longest
        });
        pairs
    };
    tree.points().par_iter().flat_map_iter(pairs_of).collect()
}

/// Whether some circle through `a` and `b` holds no point, which makes them neighbours in the triangulation.
///
/// The centres of such circles are `middle + t * across`. A point on one side bounds `t` from above, and one on the
/// other side from below. The smallest circle still allowed is searched until it is empty or none is left.
fn has_empty_circle(tree: &KdTree<2>, a: DVec2, b: DVec2) -> bool {
    let (middle, across) = (a.midpoint(b), (b - a).perp());
    let (mut least, mut most, mut t) = (f64::NEG_INFINITY, f64::INFINITY, 0.0);
    loop {
        let centre = middle + t * across;
        let reach = centre.distance_squared(a);
        tree.search(centre.into(), reach, |point, _, _| {
            let point = DVec2::from(point);
            if point != a && point != b {
                let side = (point - middle).dot(across);
                let touching = (point - a).dot(point - b) / (2.0 * side);
                if side >= 0.0 { most = most.min(touching) } else { least = least.max(touching) }
            }
            if least <= most { reach } else { 0.0 }
        });
        if least > most || (least..=most).contains(&t) {
            return least <= most;
        }
        t = t.clamp(least, most);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::graph::Random;

    fn uniform<const D: usize>(count: usize) -> Vec<[f64; D]> {
        let mut random = Random::new(5);
        (0..count).map(|_| [0; D].map(|_| random.unit())).collect()
    }

    #[test]
    fn the_nearest_are_those_that_sorting_finds() {
        let points = uniform::<4>(300);
        let apart = |a: u32, b: u32| -> f64 {
            points[a as usize].iter().zip(points[b as usize]).map(|(a, b)| (a - b).powi(2)).sum()
        };
        let by_sorting = (0..300).flat_map(|a| {
            let mut others: Vec<u32> = (0..300).filter(|&b| b != a).collect();
            others.sort_by(|&b, &c| apart(a, b).total_cmp(&apart(a, c)));
            others.into_iter().take(10).map(move |b| [a, b])
        });
        assert_eq!(BTreeSet::from_iter(nearest_pairs(&points, 10)), by_sorting.collect());
    }

    #[test]
    fn delaunay_edges_are_the_sides_of_triangles_with_empty_circles() {
        let points = uniform::<2>(70);
        let at = |node: u32| DVec2::from(points[node as usize]);
        let is_inside = |corners: [u32; 3], other: u32| {
            let [a, b, c] = corners.map(|corner| at(corner) - at(other));
            let lifted = glam::DMat3::from_cols_array_2d(&[a, b, c].map(|to| [to.x, to.y, to.length_squared()]));
            lifted.determinant() * (b - a).perp_dot(c - a) > 0.0
        };
        let triangles = (0..70).flat_map(|c| (0..c).flat_map(move |b| (0..b).map(move |a| [a, b, c])));
        let mut sides: BTreeSet<_> = triangles
            .filter(|corners| !(0..70).any(|other| !corners.contains(&other) && is_inside(*corners, other)))
            .flat_map(|[a, b, c]| [[a, b], [a, c], [b, c]])
            .collect();
        assert_eq!(BTreeSet::from_iter(delaunay_pairs(&points, 2.0, |_| true)), sides);
        sides.retain(|&[a, b]| at(a).distance(at(b)) < 0.2 && a % 2 == 0);
        assert_eq!(BTreeSet::from_iter(delaunay_pairs(&points, 0.2, |[a, _]| a % 2 == 0)), sides);
    }
}
