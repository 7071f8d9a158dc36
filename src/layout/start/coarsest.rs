//! The coarsest level is laid out on the host, by stress.

use super::stress::{self, Pair};
use crate::layout::models::Model;
use crate::layout::point::set_point;

/// The ends and the strength of an edge.
pub(super) type Edge = ([u32; 2], f32);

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
    let points = stress::lay_out(linked.len(), &[], &pairs, model.dim(), model.settings.seed);

    let (mut positions, spacing) = (vec![0.0; masses.len() * model.dim()], f64::from(model.spacing()));
    for (node, point) in linked.into_iter().zip(points) {
        set_point(&mut positions[node * model.dim()..][..model.dim()], point * spacing);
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
fn shortest_paths(mut lengths: Vec<Vec<f32>>) -> Vec<Pair> {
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
