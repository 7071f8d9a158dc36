//! Layouts on the host in which distances match those along the edges. Unlike forces, that hardly ever leaves a fold.
//! The method is stochastic gradient descent on stress (Zheng, Pawar and Goodman, 2018).

use glam::DVec3;
use rayon::prelude::*;

use crate::graph::Random;
use crate::layout::orientation::leveling_turn;
use crate::layout::point::random_offset;

/// Two points, and how far apart they should be.
pub(super) type Pair = (usize, usize, f64);

const ROUNDS: u32 = 30;
/// Descent can end in a poor minimum, so the best of several is kept.
const TRIES: usize = 8;

/// `count` points, of which the first are the `fixed` ones.
pub(super) fn lay_out(count: usize, fixed: &[DVec3], pairs: &[Pair], dim: usize, seed: u64) -> Vec<DVec3> {
    let mut random = Random::new(seed);
    let seeds = [(); TRIES].map(|()| random.next_u64());
    let tries = seeds.par_iter().map(|&seed| descend(count, fixed, pairs, dim, seed));
    let tries: Vec<_> = tries.map(|points| (stress(&points, pairs), points)).collect();
    let mut points = tries.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1;
    // Nothing has been shown yet, so this is the one time when a layout can turn without being seen to spin.
    if fixed.is_empty() {
        let turn = leveling_turn(pairs.iter().map(|&(a, b, _)| (points[a] - points[b]).truncate()));
        points.iter_mut().for_each(|point| *point = turn.rotate(point.truncate()).extend(point.z));
    }
    points
}

fn stress(points: &[DVec3], pairs: &[Pair]) -> f64 {
    pairs.iter().map(|&(a, b, length)| (points[a].distance(points[b]) / length - 1.0).powi(2)).sum()
}

fn descend(count: usize, fixed: &[DVec3], pairs: &[Pair], dim: usize, seed: u64) -> Vec<DVec3> {
    let (shortest, longest) =
        pairs.iter().fold((f64::MAX, 0.0f64), |(low, high), pair| (low.min(pair.2), high.max(pair.2)));
    let (mut random, centre) = (Random::new(seed), fixed.first().copied().unwrap_or_default());
    let point = |_| centre + longest * random_offset(&mut random, dim);
    let mut points: Vec<DVec3> = fixed.iter().copied().chain((fixed.len()..count).map(point)).collect();
    let orders = [(); 3].map(|()| random.permutation(pairs.len()));
    for (round, order) in (0..ROUNDS).zip(orders.iter().cycle()) {
        let rate =
            longest.powi(2) * (0.1 * (shortest / longest).powi(2)).powf(f64::from(round) / f64::from(ROUNDS - 1));
        for (a, b, length) in order.iter().map(|&pair| pairs[pair as usize]) {
            let apart = points[a].distance(points[b]).max(f64::MIN_POSITIVE.sqrt());
            let share = (rate / length.powi(2)).min(1.0) * 0.5 * (apart - length) / apart;
            let step = share * (points[b] - points[a]);
            if a >= fixed.len() {
                points[a] += step;
            }
            if b >= fixed.len() {
                points[b] -= step;
            }
        }
    }
    points
}

/// One step of majorization for a point at `own`, towards the place that is best for its `others`. Each is a point, the
/// distance wanted from it, and its weight.
pub(super) fn majorized(own: DVec3, others: impl Iterator<Item = (DVec3, f64, f64)>) -> DVec3 {
    let (mut sum, mut total) = (DVec3::ZERO, 0.0);
    for (other, length, weight) in others {
        let stretch = length / own.distance(other).max(f64::MIN_POSITIVE.sqrt());
        sum += weight * (other + stretch * (own - other));
        total += weight;
    }
    sum / total
}
