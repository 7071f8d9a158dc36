//! How good a layout is, by three measures that do not depend on its size or its orientation.

use glam::Vec3;
use rayon::prelude::*;
use serde::Serialize;

use super::models::require_positions;
use super::point::vec3_of;
use crate::graph::{Csr, Random};
use crate::schedule::Array;
use crate::{Error, Graph, Result, View};

/// Up to this many nodes, every node is measured from. Past it, `SAMPLE` are.
const MOST_EXACT: usize = 50_000;
const SAMPLE: usize = 2_000;
/// The searches that run together, one in each bit of a word.
const BATCH: usize = 64;
/// In a deeper graph, searches seldom reach a node in the same round, and would only crowd the cache.
const DEEPEST_SHARED: u32 = 30;

/// Measures of a layout, on the graph's largest component. Weights and directions are ignored.
///
/// ```
/// use springfield::layout::Quality;
/// use springfield::prelude::*;
///
/// let path = Graph::undirected(3, [(0, 1), (1, 2)])?;
/// let on_a_line = Array::matrix(vec![0.0, 0.0, 1.0, 0.0, 2.0, 0.0], 2)?;
/// assert!(Quality::measure(&path, &on_a_line)?.stress < 1e-9);
/// # Ok::<(), springfield::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Quality {
    /// The mean Jaccard index between the nodes within two hops of a node and as many of its nearest in the layout.
    /// Higher is better.
    pub neighborhood: f64,
    /// How far distances are from being proportional to hops, from 0 to 1. Lower is better.
    pub stress: f64,
    /// The mean length of an edge over the mean distance between nodes. Lower is better.
    pub edge_length: f64,
    /// The nodes in the largest component.
    pub nodes: usize,
    /// The nodes that were measured from: all of up to 50,000, and otherwise a fixed sample of 2,000.
    pub sources: usize,
}

/// Sums over the pairs of one source and every other node. A ratio is a distance over hops.
#[derive(Clone, Copy, Default)]
struct Sums {
    jaccard: f64,
    distances: f64,
    ratios: f64,
    squared_ratios: f64,
}

struct PlacedGraph {
    rows: Csr,
    points: Vec<Vec3>,
}

impl Quality {
    /// Measures `positions`, which has a row of 2 or 3 coordinates for each node. This runs on the host.
    pub fn measure(graph: &Graph, positions: &Array) -> Result<Self> {
        let (graph, points) = largest_component(graph, positions)?;
        let (graph, points, depth) = in_search_order(&graph, &points)?;
        let (nodes, placed) = (points.len(), PlacedGraph { rows: Csr::build(&graph, View::Symmetric)?, points });
        let mut sources = Random::new(1).permutation(nodes);
        sources.truncate(if nodes > MOST_EXACT { SAMPLE } else { nodes });
        sources.sort_unstable();
        let batches: Vec<Sums> = sources
            .par_chunks(if depth > DEEPEST_SHARED { 1 } else { BATCH })
            .map(|sources| placed.sums(sources))
            .collect();
        let total = |component: fn(&Sums) -> f64| batches.iter().map(component).sum::<f64>();
        let (pairs, distances) = ((sources.len() * (nodes - 1)) as f64, total(|sums| sums.distances));
        if distances == 0.0 {
            return Err(Error::invalid("positions", "all nodes of the largest component are on one point"));
        }
        let edges = graph.edges().iter().filter(|[a, b]| a != b);
        let mean_edge = edges.clone().map(|&[a, b]| placed.distance(a, b)).sum::<f64>() / edges.count() as f64;
        Ok(Self {
            neighborhood: total(|sums| sums.jaccard) / sources.len() as f64,
            stress: (1.0 - total(|sums| sums.ratios).powi(2) / (pairs * total(|sums| sums.squared_ratios))).max(0.0),
            edge_length: mean_edge / (distances / pairs),
            nodes,
            sources: sources.len(),
        })
    }
}

fn largest_component(graph: &Graph, positions: &Array) -> Result<(Graph, Vec<Vec3>)> {
    require_positions("positions", positions, graph)?;
    let components = graph.component_labels(|_| true);
    if components.sizes.first().is_none_or(|&size| size < 2) {
        return Err(Error::invalid("graph", "no edge joins two nodes, so there is nothing to measure"));
    }
    let members = (0..)
        .zip(positions.values().chunks(positions.columns()))
        .filter(|&(node, _)| components.labels[node as usize] == 0);
    let point = |(node, row): (u32, &[f32])| match row.iter().all(|value| value.is_finite()) {
        true => Ok(vec3_of(row)),
        false => Err(Error::invalid("positions", format!("node {} has none", graph.id(node)))),
    };
    Ok((graph.largest_of(&components), members.map(point).collect::<Result<_>>()?))
}

/// A connected graph renumbered as a search finds its nodes, so that neighbours are near in memory, and its depth.
fn in_search_order(graph: &Graph, points: &[Vec3]) -> Result<(Graph, Vec<Vec3>, u32)> {
    let rows = Csr::build(graph, View::Symmetric)?;
    let (mut found, mut numbers) = (vec![(0u32, 0u32)], vec![u32::MAX; points.len()]);
    numbers[0] = 0;
    for next in 0..points.len() {
        let (node, hops) = found[next];
        for &other in rows.row(node as usize) {
            if numbers[other as usize] == u32::MAX {
                numbers[other as usize] = found.len() as u32;
                found.push((other, hops + 1));
            }
        }
    }
    let edges = graph.edges().iter().map(|&[a, b]| (numbers[a as usize], numbers[b as usize]));
    let points = found.iter().map(|&(node, _)| points[node as usize]).collect();
    Ok((Graph::undirected(found.len(), edges)?, points, found[found.len() - 1].1))
}

impl PlacedGraph {
    fn squared_distance(&self, a: u32, b: u32) -> f64 {
        self.points[a as usize].as_dvec3().distance_squared(self.points[b as usize].as_dvec3())
    }

    fn distance(&self, a: u32, b: u32) -> f64 {
        self.squared_distance(a, b).sqrt()
    }

    /// Searches from all `sources` at once.
    fn sums(&self, sources: &[u32]) -> Sums {
        let (mut seen, mut fresh) = (vec![0u64; self.points.len()], vec![0u64; self.points.len()]);
        let mut frontier: Vec<(u32, u64)> = (0..).zip(sources).map(|(bit, &source)| (source, 1 << bit)).collect();
        frontier.iter().for_each(|&(source, bit)| seen[source as usize] = bit);
        let (mut sums, mut near, mut hops) = (Sums::default(), vec![Vec::new(); sources.len()], 0.0);
        while !frontier.is_empty() {
            hops += 1.0;
            let mut found = Vec::new();
            for (node, searches) in frontier {
                for &other in self.rows.row(node as usize) {
                    let new = searches & !seen[other as usize];
                    if new != 0 {
                        found.extend((fresh[other as usize] == 0).then_some(other));
                        seen[other as usize] |= new;
                        fresh[other as usize] |= new;
                    }
                }
            }
            frontier = found.into_iter().map(|node| (node, std::mem::take(&mut fresh[node as usize]))).collect();
            for &(node, mut searches) in &frontier {
                while searches != 0 {
                    let search = searches.trailing_zeros() as usize;
                    searches &= searches - 1;
                    let distance = self.distance(sources[search], node);
                    sums.distances += distance;
                    sums.ratios += distance / hops;
                    sums.squared_ratios += (distance / hops).powi(2);
                    near[search].extend((hops <= 2.0).then_some(node));
                }
            }
        }
        sums.jaccard = sources.iter().zip(near).map(|(&source, near)| self.jaccard(source, &near)).sum();
        sums
    }

    /// Of nodes at the same distance, those of a lower number count as nearer.
    fn jaccard(&self, source: u32, near: &[u32]) -> f64 {
        let rank = |node: u32| (self.squared_distance(source, node).to_bits(), node);
        // Nothing past the farthest of `near` can be among as many nearest.
        let bound = near.iter().map(|&node| rank(node)).max().unwrap_or_default();
        let others = (0..self.points.len() as u32).filter(|&node| node != source).map(rank);
        let mut candidates: Vec<_> = others.filter(|&other| other <= bound).collect();
        let last = *candidates.select_nth_unstable(near.len() - 1).1;
        let shared = near.iter().filter(|&&node| rank(node) <= last).count();
        shared as f64 / (2 * near.len() - shared) as f64
    }
}
