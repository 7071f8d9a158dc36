//! The coarsest level is laid out on the host, so that distances match those along the edges. Unlike forces, that
//! hardly ever leaves a fold. The method is stochastic gradient descent on stress (Zheng, Pawar and Goodman, 2018).

use std::collections::BTreeMap;

use crate::graph::Random;
use crate::layout::discs::{Point, distance, set_point};
use crate::layout::model::Model;

/// The ends and the strength of an edge.
pub(super) type Edge = ([u32; 2], f32);

const ROUNDS: u32 = 20;

/// Edges come out about as long as the model's spacing. Components are left on top of each other. Also says
/// whether there is only one.
pub(super) fn lay_out(model: &Model, masses: &[f32], edges: Vec<Edge>) -> (Vec<f32>, bool) {
    let mut strengths = BTreeMap::new();
    for ([a, b], strength) in edges.into_iter().filter(|&([a, b], strength)| a != b && strength > 0.0) {
        *strengths.entry([a.min(b), a.max(b)]).or_insert(0.0) += f64::from(strength);
    }
    let mut linked: Vec<u32> = strengths.keys().flatten().copied().collect();
    linked.sort_unstable();
    linked.dedup();

    // A cluster's width goes with the root of its mass, and many edges hold two clusters close.
    let length = |(ends, strength): (&[u32; 2], &f64)| {
        ends.iter().map(|&node| f64::from(masses[node as usize]).sqrt()).sum::<f64>() / strength.sqrt()
    };
    let typical = (strengths.iter().map(|edge| length(edge).ln()).sum::<f64>() / strengths.len() as f64).exp();
    let mut lengths = vec![vec![f64::INFINITY; linked.len()]; linked.len()];
    for edge in &strengths {
        let [a, b] = edge.0.map(|node| linked.partition_point(|&other| other < node));
        lengths[a][b] = f64::from(model.spacing()) * (length(edge) / typical).clamp(0.03, 30.0);
        lengths[b][a] = lengths[a][b];
    }
    let pairs = shortest_paths(lengths);
    let points = descend(linked.len(), &pairs, model);

    let mut positions = vec![0.0; masses.len() * model.dim()];
    for (node, point) in linked.into_iter().zip(points) {
        set_point(&mut positions[node as usize * model.dim()..][..model.dim()], point);
    }
    (positions, 2 * pairs.len() == masses.len() * (masses.len() - 1))
}

/// Each pair that a path joins, with its length.
fn shortest_paths(mut lengths: Vec<Vec<f64>>) -> Vec<(usize, usize, f64)> {
    for via in 0..lengths.len() {
        let onwards = lengths[via].clone();
        for row in &mut lengths {
            let first = row[via];
            row.iter_mut().zip(&onwards).for_each(|(length, second)| *length = length.min(first + second));
        }
    }
    let pairs = (0..lengths.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.map(|(a, b)| (a, b, lengths[a][b])).filter(|pair| pair.2.is_finite()).collect()
}

fn descend(count: usize, pairs: &[(usize, usize, f64)], model: &Model) -> Vec<Point> {
    let (shortest, longest) =
        pairs.iter().fold((f64::MAX, 0.0f64), |(low, high), pair| (low.min(pair.2), high.max(pair.2)));
    let mut random = Random::new(model.settings.seed);
    let mut point = |_| [0, 1, 2].map(|axis| if axis < model.dim() { longest * (random.unit() - 0.5) } else { 0.0 });
    let mut points: Vec<Point> = (0..count).map(&mut point).collect();
    for round in 0..ROUNDS {
        let rate =
            longest.powi(2) * (0.1 * (shortest / longest).powi(2)).powf(f64::from(round) / f64::from(ROUNDS - 1));
        for (a, b, length) in random.permutation(pairs.len()).into_iter().map(|pair| pairs[pair as usize]) {
            let apart = distance(points[a], points[b]).max(f64::MIN_POSITIVE.sqrt());
            let share = (rate / length.powi(2)).min(1.0) * 0.5 * (apart - length) / apart;
            let step = [0, 1, 2].map(|axis| share * (points[b][axis] - points[a][axis]));
            points[a] = [0, 1, 2].map(|axis| points[a][axis] + step[axis]);
            points[b] = [0, 1, 2].map(|axis| points[b][axis] - step[axis]);
        }
    }
    points
}
