//! What is measured: the largest component with its positions, and the nodes to measure from.

use std::iter::Sum;

use glam::Vec3;
use rayon::prelude::*;

use crate::graph::{Csr, Random, counts_to_starts, split_by_lengths};
use crate::layout::models::require_positions;
use crate::layout::point::vec3_of;
use crate::memory::zeros;
use crate::schedule::Array;
use crate::{Error, Graph, Result, View};

/// Up to this many nodes, every node is measured from. Past it, `SAMPLE` are.
const MOST_EXACT: usize = 50_000;
const SAMPLE: usize = 2_000;

/// Its nodes are numbered as a search finds them, so that neighbours are near in memory.
pub(super) struct PlacedComponent {
    /// The graph's own number for each node.
    pub origins: Vec<u32>,
    pub points: Vec<Vec3>,
    pub dim: usize,
    /// In rising order.
    pub sources: Vec<u32>,
    /// The most hops from the first node.
    pub depth: u32,
    offsets: Vec<u32>,
    neighbors: Vec<u32>,
}

/// Sums over the pairs of a source and another node. A ratio is a distance over hops.
#[derive(Clone, Copy, Default)]
pub(super) struct Sums {
    pub distances: f64,
    pub ratios: f64,
    pub squared_ratios: f64,
}

impl Sum for Sums {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |a, b| Self {
            distances: a.distances + b.distances,
            ratios: a.ratios + b.ratios,
            squared_ratios: a.squared_ratios + b.squared_ratios,
        })
    }
}

impl PlacedComponent {
    pub(super) fn new(graph: &Graph, positions: &Array) -> Result<Self> {
        require_positions("positions", positions, graph)?;
        let (components, rows) = (graph.component_labels(|_| true), Csr::build(graph, View::Symmetric)?);
        let point = |node: u32| positions.row(node as usize).map_or(Vec3::NAN, vec3_of);
        let mut members = (0..).zip(&components.labels).filter(|(_, label)| **label == 0).map(|(node, _)| node);
        let Some(first) = members.clone().next().filter(|_| components.sizes[0] > 1) else {
            return Err(Error::invalid("graph", "no edge joins two nodes, so there is nothing to measure"));
        };
        if let Some(node) = members.find(|&node| !point(node).is_finite()) {
            return Err(Error::invalid("positions", format!("node {} has none", graph.id(node))));
        }
        let (origins, depth) = search_order(&rows, graph.node_count(), first);
        let mut numbers = vec![0; graph.node_count()];
        (0..).zip(&origins).for_each(|(number, &node)| numbers[node as usize] = number);

        let degrees: Vec<u32> = origins.par_iter().map(|&node| rows.row(node as usize).len() as u32).collect();
        let mut offsets = [&degrees[..], &[0]].concat();
        counts_to_starts(&mut offsets, 0);
        let mut neighbors = zeros(offsets[origins.len()] as usize);
        let new_rows = split_by_lengths(&mut neighbors, degrees.iter().map(|&degree| degree as usize));
        new_rows.into_par_iter().zip(&origins).for_each(|(row, &node)| {
            row.iter_mut().zip(rows.row(node as usize)).for_each(|(new, &old)| *new = numbers[old as usize]);
        });

        let mut sources = Random::new(1).permutation(origins.len());
        sources.truncate(if origins.len() > MOST_EXACT { SAMPLE } else { origins.len() });
        sources.sort_unstable();
        let points = origins.par_iter().map(|&node| point(node)).collect();
        Ok(Self { origins, points, dim: positions.columns(), sources, depth, offsets, neighbors })
    }

    pub(super) fn row(&self, node: u32) -> &[u32] {
        &self.neighbors[self.offsets[node as usize] as usize..self.offsets[node as usize + 1] as usize]
    }

    pub(super) fn distance(&self, a: u32, b: u32) -> f64 {
        self.points[a as usize].as_dvec3().distance(self.points[b as usize].as_dvec3())
    }
}

/// The nodes as a breadth-first search from `first` finds them, and the hops to the last.
fn search_order(rows: &Csr, node_count: usize, first: u32) -> (Vec<u32>, u32) {
    let (mut found, mut is_found) = (vec![first], vec![false; node_count]);
    is_found[first as usize] = true;
    let (mut level, mut depth) = (0..1, 0);
    loop {
        for place in level.clone() {
            let others = rows.row(found[place] as usize).iter();
            found.extend(others.filter(|&&other| !std::mem::replace(&mut is_found[other as usize], true)));
        }
        if level.end == found.len() {
            return (found, depth);
        }
        (level, depth) = (level.end..found.len(), depth + 1);
    }
}
