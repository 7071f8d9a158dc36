//! The coarsest level is laid out on the host, so that distances match those along the edges. Unlike forces, that
//! hardly ever leaves a fold. The method is stochastic gradient descent on stress (Zheng, Pawar and Goodman, 2018).

use rayon::prelude::*;

use crate::graph::Random;
use crate::layout::discs::{Point, distance, set_point};
use crate::layout::model::Model;

/// The ends and the strength of an edge.
pub(super) type Edge = ([u32; 2], f32);

const ROUNDS: u32 = 30;
/// Descent can end in a poor minimum, so the best of several is kept.
const TRIES: usize = 8;

/// Edges come out about as long as the model's spacing. Components are left on top of each other. Also says
/// whether there is only one.
pub(super) fn lay_out(model: &Model, masses: &[f32], mut edges: Vec<Edge>) -> (Vec<f32>, bool) {
    edges.retain(|&([a, b], strength)| a != b && strength > 0.0);
    let (mut linked, mut place_of) = (Vec::new(), vec![usize::MAX; masses.len()]);
    for node in edges.iter().flat_map(|(ends, _)| ends.map(|node| node as usize)) {
        if place_of[node] == usize::MAX {
            place_of[node] = linked.len();
            linked.push(node);
        }
    }
    let mut strengths = vec![vec![0.0f32; linked.len()]; linked.len()];
    for (ends, strength) in edges {
        let [a, b] = ends.map(|node| place_of[node as usize]);
        strengths[a][b] += strength;
        strengths[b][a] += strength;
    }
    let lengths = edge_lengths(&strengths, &linked.iter().map(|&node| masses[node]).collect::<Vec<_>>());
    let pairs = shortest_paths(lengths);
    let mut random = Random::new(model.settings.seed);
    let seeds = [(); TRIES].map(|()| random.next_u64());
    let tries = seeds.par_iter().map(|&seed| descend(linked.len(), &pairs, model.dim(), seed));
    let tries: Vec<_> = tries.map(|points| (stress(&points, &pairs), points)).collect();
    let (_, points) = tries.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();

    let (mut positions, spacing) = (vec![0.0; masses.len() * model.dim()], f64::from(model.spacing()));
    for (node, point) in linked.into_iter().zip(points) {
        set_point(&mut positions[node * model.dim()..][..model.dim()], point.map(|value| value * spacing));
    }
    (positions, 2 * pairs.len() == masses.len() * (masses.len() - 1))
}

/// Around 1, and infinite where there is no edge. A cluster's width goes with the root of its mass, and many edges hold
/// two clusters close.
fn edge_lengths(strengths: &[Vec<f32>], masses: &[f32]) -> Vec<Vec<f32>> {
    let row = |(strengths, own): (&Vec<f32>, &f32)| {
        strengths.iter().zip(masses).map(|(strength, other)| (own.sqrt() + other.sqrt()) / strength.sqrt()).collect()
    };
    let mut lengths: Vec<Vec<f32>> = strengths.iter().zip(masses).map(row).collect();
    let mut edges: Vec<&mut f32> = lengths.iter_mut().flatten().filter(|length| length.is_finite()).collect();
    let typical = (edges.iter().map(|length| length.ln()).sum::<f32>() / edges.len() as f32).exp();
    edges.iter_mut().for_each(|length| **length = (**length / typical).clamp(0.03, 30.0));
    lengths
}

/// Each pair that a path joins, with its length.
fn shortest_paths(mut lengths: Vec<Vec<f32>>) -> Vec<(usize, usize, f64)> {
    for via in 0..lengths.len() {
        let onwards = lengths[via].clone();
        for row in &mut lengths {
            let first = row[via];
            row.iter_mut().zip(&onwards).for_each(|(length, second)| *length = length.min(first + second));
        }
    }
    let pairs = (0..lengths.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.map(|(a, b)| (a, b, f64::from(lengths[a][b]))).filter(|pair| pair.2.is_finite()).collect()
}

fn stress(points: &[Point], pairs: &[(usize, usize, f64)]) -> f64 {
    pairs.iter().map(|&(a, b, length)| (distance(points[a], points[b]) / length - 1.0).powi(2)).sum()
}

fn descend(count: usize, pairs: &[(usize, usize, f64)], dim: usize, seed: u64) -> Vec<Point> {
    let (shortest, longest) =
        pairs.iter().fold((f64::MAX, 0.0f64), |(low, high), pair| (low.min(pair.2), high.max(pair.2)));
    let mut random = Random::new(seed);
    let mut point = |_| [0, 1, 2].map(|axis| if axis < dim { longest * (random.unit() - 0.5) } else { 0.0 });
    let mut points: Vec<Point> = (0..count).map(&mut point).collect();
    let orders = [(); 3].map(|()| random.permutation(pairs.len()));
    for (round, order) in (0..ROUNDS).zip(orders.iter().cycle()) {
        let rate =
            longest.powi(2) * (0.1 * (shortest / longest).powi(2)).powf(f64::from(round) / f64::from(ROUNDS - 1));
        for (a, b, length) in order.iter().map(|&pair| pairs[pair as usize]) {
            let apart = distance(points[a], points[b]).max(f64::MIN_POSITIVE.sqrt());
            let share = (rate / length.powi(2)).min(1.0) * 0.5 * (apart - length) / apart;
            let step = [0, 1, 2].map(|axis| share * (points[b][axis] - points[a][axis]));
            points[a] = [0, 1, 2].map(|axis| points[a][axis] + step[axis]);
            points[b] = [0, 1, 2].map(|axis| points[b][axis] - step[axis]);
        }
    }
    points
}
