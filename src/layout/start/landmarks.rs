//! Lays a connected graph out on the host so that distances match its shortest paths. A few landmarks are laid out by
//! stress, and every other node is placed by its distances from them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;
use rayon::prelude::*;

use super::stress::{self, majorized};
use crate::graph::Random;
use crate::layout::point::random_offset;

/// The neighbours of each node, with the length of the edge. Lengths are positive.
pub(super) type Rows = Vec<Vec<(u32, f32)>>;

const PLACING_ROUNDS: usize = 20;

/// How many landmarks each component of a graph of this size can afford.
pub(super) fn count_for(nodes: usize, edges: usize) -> usize {
    (8_000_000 / (nodes + edges / 2).max(1)).clamp(32, 200)
}

/// The first nodes are the `fixed` ones, and stay where they are. There are up to `most` other landmarks.
pub(super) fn lay_out(rows: &Rows, fixed: &[DVec3], most: usize, dim: usize, seed: u64) -> Vec<DVec3> {
    let anchors: Vec<usize> = (0..fixed.len()).step_by(fixed.len().div_ceil(most).max(1)).collect();
    let anchor_points: Vec<DVec3> = anchors.iter().map(|&node| fixed[node]).collect();
    let (landmarks, distances) = choose(rows, anchors, fixed.len(), most);
    let pairs = (anchor_points.len()..landmarks.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let pairs: Vec<_> = pairs.map(|(a, b)| (a, b, f64::from(distances[a][landmarks[b]]))).collect();
    let points = stress::lay_out(landmarks.len(), &anchor_points, &pairs, dim, seed);

    let place = |node: usize| {
        let lengths: Vec<f64> = distances.iter().map(|from| f64::from(from[node])).collect();
        if let Some(landmark) = lengths.iter().position(|&length| length == 0.0) {
            return points[landmark];
        }
        let others = || points.iter().zip(&lengths).map(|(&point, &length)| (point, length, length.powi(-2)));
        // It starts among its nearest landmarks, and a little aside so that it can leave a line of them.
        let among = majorized(DVec3::ZERO, others().map(|(point, _, weight)| (point, 0.0, weight * weight)));
        let (mut random, nearest) = (Random::new(seed ^ node as u64), lengths.iter().copied().fold(f64::MAX, f64::min));
        let start = among + 0.1 * nearest * random_offset(&mut random, dim);
        (0..PLACING_ROUNDS).fold(start, |own, _| majorized(own, others()))
    };
    fixed.par_iter().copied().chain((fixed.len()..rows.len()).into_par_iter().map(place)).collect()
}

/// The `anchors` and up to `most` nodes from `first_free` on, with the distances from each. A new landmark is the
/// farthest node of an old one's region. Each round splits the wider half of the regions, and searches in parallel.
fn choose(rows: &Rows, anchors: Vec<usize>, first_free: usize, most: usize) -> (Vec<usize>, Vec<Vec<f32>>) {
    let wanted = anchors.len() + most;
    let (mut landmarks, mut distances) = (if anchors.is_empty() { vec![0] } else { anchors }, Vec::new());
    let mut nearest = vec![(f32::INFINITY, 0); rows.len()];
    while distances.len() < landmarks.len() {
        let known = distances.len();
        distances.par_extend(landmarks[known..].par_iter().map(|&landmark| distances_from(rows, landmark)));
        for (landmark, from) in distances.iter().enumerate().skip(known) {
            let nearer = nearest.iter_mut().zip(from).filter(|(nearest, distance)| **distance < nearest.0);
            nearer.for_each(|(nearest, &distance)| *nearest = (distance, landmark));
        }
        let mut farthest = vec![(0.0f32, 0); landmarks.len()];
        for (node, &(distance, landmark)) in nearest.iter().enumerate().skip(first_free) {
            if distance > farthest[landmark].0 {
                farthest[landmark] = (distance, node);
            }
        }
        farthest.retain(|&(distance, _)| distance > 0.0);
        farthest.sort_by(|a, b| b.0.total_cmp(&a.0));
        let taken = farthest.len().div_ceil(2).min(wanted - landmarks.len());
        landmarks.extend(farthest[..taken].iter().map(|&(_, node)| node));
    }
    (landmarks, distances)
}

/// Dijkstra's search. Floats that are not negative order as their bits do.
fn distances_from(rows: &Rows, source: usize) -> Vec<f32> {
    let mut distances = vec![f32::INFINITY; rows.len()];
    distances[source] = 0.0;
    let mut queue = BinaryHeap::from([Reverse((0, source as u32))]);
    while let Some(Reverse((bits, node))) = queue.pop() {
        let distance = f32::from_bits(bits);
        if distance > distances[node as usize] {
            continue;
        }
        for &(neighbor, length) in &rows[node as usize] {
            if distance + length < distances[neighbor as usize] {
                distances[neighbor as usize] = distance + length;
                queue.push(Reverse(((distance + length).to_bits(), neighbor)));
            }
        }
    }
    distances
}
