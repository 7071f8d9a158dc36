//! A tree of shortest paths in double precision, and the serial search that makes any tree one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;

use crate::analytics::weights::Unit;
use crate::graph::{group_by_label, split_by_lengths};
use crate::memory::zeros;
use crate::message::{message, option};
use crate::{Error, Graph, Result};

pub(super) const NO_PARENT: u32 = u32::MAX;
/// A cycle of lengths that are rounded counts as 0 within this share of its distances.
const ROUNDING: f64 = 16.0 * f64::EPSILON;

/// An edge in one direction.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Link {
    pub from: u32,
    pub to: u32,
    pub length: f64,
}

impl Link {
    /// The links of `graph` for which `wanted(from, to, weight)` holds, in order, with their lengths in their unit.
    pub(super) fn list(graph: &Graph, wanted: impl Fn(u32, u32, f32) -> bool + Sync) -> (Vec<Self>, Unit) {
        const BLOCK: usize = 1 << 15;
        let both_ways = !graph.is_directed();
        let of_block = |(block, edges): (usize, &[[u32; 2]])| {
            let mut links = Vec::new();
            for (edge, &[a, b]) in (block * BLOCK..).zip(edges) {
                let weight = graph.weight(edge);
                if wanted(a, b, weight) {
                    links.push(Self { from: a, to: b, length: graph.exact_weight(edge) });
                }
                if both_ways && wanted(b, a, weight) {
                    links.push(Self { from: b, to: a, length: graph.exact_weight(edge) });
                }
            }
            links
        };
        let blocks: Vec<_> = graph.edges().par_chunks(BLOCK).enumerate().map(of_block).collect();
        let mut links: Vec<Self> = zeros(blocks.iter().map(Vec::len).sum());
        let places = split_by_lengths(&mut links, blocks.iter().map(Vec::len));
        places.into_par_iter().zip(blocks).for_each(|(place, block)| place.copy_from_slice(&block));
        let unit = Unit::of(links.len(), |link| links[link].length);
        if unit.scale != 1.0 {
            links.par_iter_mut().for_each(|link| link.length = unit.count(link.length));
        }
        (links, unit)
    }
}

/// Each distance is that of the node's parent plus the length of a link from there.
pub(super) struct Tree {
    pub distances: Vec<f64>,
    pub parents: Vec<u32>,
}

impl Tree {
    /// A tree in which paths start at every node.
    pub(super) fn of_roots(nodes: usize) -> Self {
        Self { distances: vec![0.0; nodes], parents: vec![NO_PARENT; nodes] }
    }

    /// Changes the tree until no link shortens a path. The work is Dijkstra's, over the nodes that change. A negative
    /// link puts its end off to another round, which bounds the work as in Bellman-Ford.
    pub(super) fn shorten(&mut self, graph: &Graph, links: &[Link], unit: Unit) -> Result<()> {
        let deepest = links.par_iter().map(|link| -link.length).reduce(|| 0.0, f64::max);
        let rounding = if deepest > 0.0 && !unit.is_whole { ROUNDING } else { 0.0 };
        let shortens = |distances: &[f64], link: &Link| {
            let offer = distances[link.from as usize] + link.length;
            offer + rounding * (offer.abs() + deepest) < distances[link.to as usize]
        };
        let starts: Vec<_> =
            links.par_iter().filter(|link| shortens(&self.distances, link)).map(|it| it.from).collect();
        if starts.is_empty() {
            return Ok(());
        }

        let nodes = self.parents.len();
        let (offsets, leaving) = group_by_label(&links.iter().map(|link| link.from).collect::<Vec<_>>(), nodes);
        let (mut is_due, mut queue, mut visits) = (vec![false; nodes], BinaryHeap::new(), 0usize);
        for node in starts {
            if !std::mem::replace(&mut is_due[node as usize], true) {
                queue.push(Reverse((0u32, key_of(self.distances[node as usize]), node)));
            }
        }
        while let Some(Reverse((round, _, node))) = queue.pop() {
            if !std::mem::take(&mut is_due[node as usize]) {
                continue;
            }
            for &link in &leaving[offsets[node as usize] as usize..offsets[node as usize + 1] as usize] {
                let link = &links[link as usize];
                if shortens(&self.distances, link) {
                    let (to, distance) = (link.to as usize, self.distances[node as usize] + link.length);
                    (self.distances[to], self.parents[to], is_due[to]) = (distance, node, true);
                    queue.push(Reverse((round + u32::from(link.length < 0.0), key_of(distance), link.to)));
                }
            }
            visits += 1;
            if deepest > 0.0 && visits.is_multiple_of(nodes) {
                self.require_no_cycle(graph)?;
            }
        }
        if deepest > 0.0 { self.require_no_cycle(graph) } else { Ok(()) }
    }

    /// Parents change only for a shorter path, so a cycle of them is negative.
    fn require_no_cycle(&self, graph: &Graph) -> Result<()> {
        let mut met_by = vec![NO_PARENT; self.parents.len()];
        for start in 0..self.parents.len() as u32 {
            let mut node = start;
            while node != NO_PARENT && met_by[node as usize] == NO_PARENT {
                met_by[node as usize] = start;
                node = self.parents[node as usize];
            }
            if node != NO_PARENT && met_by[node as usize] == start {
                return Err(negative_cycle(graph, node));
            }
        }
        Ok(())
    }
}

/// Keys are in the order of their numbers, and both zeros have one key.
pub(super) fn key_of(number: f64) -> u64 {
    if number < 0.0 { !number.to_bits() } else { number.to_bits() | 1 << 63 }
}

pub(super) fn negative_cycle(graph: &Graph, node: u32) -> Error {
    let hint = if graph.is_directed() { "" } else { " An undirected edge of negative weight is such a cycle." };
    let place = graph.id(node);
    let reason = format!("there is a negative cycle through node {place}, so some paths have no least length.{hint}");
    Error::invalid(
        "weight",
        message!("{reason} Change the weights, or leave them out ({})", option("no_weights").is(true)),
    )
}
