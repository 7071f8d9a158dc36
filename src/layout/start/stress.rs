//! Layouts on the host in which distances match those along the edges. Unlike forces, that hardly ever leaves a fold.
//! The method is stochastic gradient descent on stress (Zheng, Pawar and Goodman, 2018).

use rayon::prelude::*;

use crate::graph::Random;
use crate::layout::finish::discs::{Point, distance};

/// Two points, and how far apart they should be.
pub(crate) type Pair = (usize, usize, f64);

const ROUNDS: u32 = 30;
/// Descent can end in a poor minimum, so the best of several is kept.
const TRIES: usize = 8;

/// `count` points, of which the first are the `fixed` ones.
pub(crate) fn lay_out(count: usize, fixed: &[Point], pairs: &[Pair], dim: usize, seed: u64) -> Vec<Point> {
    let mut random = Random::new(seed);
    let seeds = [(); TRIES].map(|()| random.next_u64());
    let tries = seeds.par_iter().map(|&seed| descend(count, fixed, pairs, dim, seed));
    let tries: Vec<_> = tries.map(|points| (stress(&points, pairs), points)).collect();
    tries.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
}

fn stress(points: &[Point], pairs: &[Pair]) -> f64 {
    pairs.iter().map(|&(a, b, length)| (distance(points[a], points[b]) / length - 1.0).powi(2)).sum()
}

fn descend(count: usize, fixed: &[Point], pairs: &[Pair], dim: usize, seed: u64) -> Vec<Point> {
    let (shortest, longest) =
        pairs.iter().fold((f64::MAX, 0.0f64), |(low, high), pair| (low.min(pair.2), high.max(pair.2)));
    let (mut random, centre) = (Random::new(seed), fixed.first().copied().unwrap_or_default());
    let point = |_| [0, 1, 2].map(|axis| if axis < dim { centre[axis] + longest * (random.unit() - 0.5) } else { 0.0 });
    let mut points: Vec<Point> = fixed.iter().copied().chain((fixed.len()..count).map(point)).collect();
    let orders = [(); 3].map(|()| random.permutation(pairs.len()));
    for (round, order) in (0..ROUNDS).zip(orders.iter().cycle()) {
        let rate =
            longest.powi(2) * (0.1 * (shortest / longest).powi(2)).powf(f64::from(round) / f64::from(ROUNDS - 1));
        for (a, b, length) in order.iter().map(|&pair| pairs[pair as usize]) {
            let apart = distance(points[a], points[b]).max(f64::MIN_POSITIVE.sqrt());
            let share = (rate / length.powi(2)).min(1.0) * 0.5 * (apart - length) / apart;
            let step = [0, 1, 2].map(|axis| share * (points[b][axis] - points[a][axis]));
            if a >= fixed.len() {
                points[a] = [0, 1, 2].map(|axis| points[a][axis] + step[axis]);
            }
            if b >= fixed.len() {
                points[b] = [0, 1, 2].map(|axis| points[b][axis] - step[axis]);
            }
        }
    }
    points
}

/// One step of majorization for a point at `own`, towards the place that is best for its `others`. Each is a point, the
/// distance wanted from it, and its weight.
pub(crate) fn majorized(own: Point, others: impl Iterator<Item = (Point, f64, f64)>) -> Point {
    let (mut sum, mut total) = (Point::default(), 0.0);
    for (other, length, weight) in others {
        let stretch = length / distance(own, other).max(f64::MIN_POSITIVE.sqrt());
        sum = [0, 1, 2].map(|axis| sum[axis] + weight * (other[axis] + stretch * (own[axis] - other[axis])));
        total += weight;
    }
    sum.map(|value| value / total)
}
