//! The distance from each node to each other.
//!
//! Blocked Floyd-Warshall takes a time that depends on the nodes alone. Whole lengths whose sums `f32` holds take one
//! word, and all others two. Negative ones are first raised by a height of each end, as Johnson does, which changes all
//! paths between two nodes alike.

use rayon::prelude::*;

use super::Distances;
use super::tree::{Link, Tree};
use crate::analytics::weights::double::{MOST_WHOLE, NO_PATH, from_words, to_words};
use crate::analytics::weights::{Sign, Unit, require_weights};
use crate::describe::{Describe, JobKind};
use crate::gpu::{Buffer, Recording, kernel};
use crate::memory::zeros;
use crate::options::options;
use crate::schedule::{Algorithm, Array, Plan, Planner, Readback, Steps};
use crate::{Error, Graph, Result};

const TILE: usize = 32;

options! {
    /// The least total weight of a path from each node to each other, as a matrix.
    #[derive(bevy_ecs::component::Component)]
    pub struct AllPairs {}
}

pub struct AllPairsState {
    lengths: Lengths,
    high: Buffer<f32>,
    low: Option<Buffer<u32>>,
}

impl Describe for AllPairs {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        kind.needs_graph()
    }
}

impl Algorithm for AllPairs {
    const NAME: &'static str = "all-pairs";
    type State = AllPairsState;
    type Output = Distances;

    fn plan(&self, planner: &Planner) -> Result<Plan<AllPairsState>> {
        let graph = planner.graph()?;
        let (nodes, side) = (graph.node_count(), graph.node_count().div_ceil(TILE));
        require_room(planner.gpu().limits(), nodes)?;
        require_weights(graph, Self::NAME, Sign::Any)?;
        let (links, lengths) = Lengths::of(graph)?;
        let (high, low) = lengths.matrix(&links);
        let (high, low) = (planner.upload(&high)?, low.map(|low| planner.upload(&low)).transpose()?);
        let kernel = (kernel!("analytics/paths/all_pairs", "analytics/weights/double").constant("TILE", TILE as u32))
            .constant("NO_PATH", NO_PATH)
            .constant("DOUBLE", lengths.is_double);
        let task = |(task, tiles): (u32, usize)| {
            let binder = planner.dispatch(&kernel).bind("high_words", &high).bind_some("low_words", low.as_ref());
            binder.param("nodes", nodes as u32).param("task", task).groups(tiles)
        };
        let step = (0..).zip([1, 2 * side, side * side]).map(task).collect::<Result<Recording>>()?;

        let plan = Plan::new(AllPairsState { lengths, high: high.cast(), low: low.clone() });
        Ok(low.iter().fold(plan.read(&high), Plan::read).step(step).steps(Steps::Exactly(side as u32)))
    }

    fn output(&self, AllPairsState { lengths, high, low }: &AllPairsState, readback: &Readback) -> Result<Distances> {
        lengths.distances(readback.get(high)?, low.as_ref().map(|low| readback.get(low)).transpose()?)
    }

    fn host_array(output: &Distances) -> Option<Array> {
        Some(output.distances.clone())
    }
}

fn require_room(limits: &wgpu::Limits, nodes: usize) -> Result<()> {
    let bytes = (nodes as u64).pow(2).saturating_mul(4);
    let limit = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 32);
    if bytes > limit {
        let gigabytes = bytes as f64 / 1e9;
        let what = format!("the all-pairs matrix of {nodes} nodes ({gigabytes:.1} GB; sssp gives one row), in bytes,");
        return Err(Error::too_large(what, bytes, limit));
    }
    Ok(())
}

/// How lengths are held on the device.
struct Lengths {
    unit: Unit,
    /// No link is negative with the height of its start added, and that of its end taken off.
    heights: Vec<f64>,
    is_double: bool,
}

impl Lengths {
    /// Also gives the links, with the lengths that the device gets.
    fn of(graph: &Graph) -> Result<(Vec<Link>, Self)> {
        let ((mut links, unit), mut tree) = (Link::list(graph, |_, _, _| true), Tree::of_roots(graph.node_count()));
        tree.shorten(graph, &links, unit)?;
        let (heights, mut longest) = (tree.distances, vec![0.0; graph.node_count()]);
        for Link { from, to, length } in &mut links {
            *length += heights[*from as usize] - heights[*to as usize];
            longest[*from as usize] = length.max(longest[*from as usize]);
        }
        // A shortest path leaves each node once at most.
        let is_double = !unit.is_whole || longest.iter().sum::<f64>() > MOST_WHOLE.into();
        Ok((links, Self { unit, heights, is_double }))
    }

    /// The high and the low words of the shortest link from each node to each other.
    fn matrix(&self, links: &[Link]) -> (Vec<u32>, Option<Vec<u32>>) {
        let nodes = self.heights.len();
        let (mut high, mut low) = (zeros(nodes * nodes), self.is_double.then(|| zeros::<u32>(nodes * nodes)));
        high.par_chunks_mut(nodes.max(1)).enumerate().for_each(|(node, row)| {
            row.fill(NO_PATH.to_bits());
            row[node] = 0;
        });
        for link in links {
            let (cell, words) = (link.from as usize * nodes + link.to as usize, to_words(link.length));
            if words < [high[cell], low.as_ref().map_or(0, |low| low[cell])] {
                high[cell] = words[0];
                low.iter_mut().for_each(|low| low[cell] = words[1]);
            }
        }
        (high, low)
    }

    fn distances(&self, mut singles: Vec<f32>, low: Option<Vec<u32>>) -> Result<Distances> {
        let (columns, is_level) = (self.heights.len().max(1), self.heights.iter().all(|&height| height == 0.0));
        singles.par_iter_mut().filter(|distance| **distance > NO_PATH / 2.0).for_each(|far| *far = f32::INFINITY);
        let mut doubles = (self.is_double || self.unit.scale != 1.0 || !is_level).then(|| zeros(singles.len()));
        if let Some(doubles) = &mut doubles {
            let rows = (singles.par_chunks_mut(columns), doubles.par_chunks_mut(columns));
            rows.into_par_iter().enumerate().for_each(|(from, (singles, doubles))| {
                for (to, (single, double)) in singles.iter_mut().zip(doubles).enumerate() {
                    let raised = from_words([single.to_bits(), low.as_ref().map_or(0, |low| low[from * columns + to])]);
                    *double = self.unit.number(raised - (self.heights[from] - self.heights[to]));
                    *single = *double as f32;
                }
            });
        }
        let doubles = doubles.filter(|doubles: &Vec<f64>| {
            doubles.par_iter().zip(&singles).any(|(&double, &single)| double != f64::from(single))
        });
        Ok(Distances { distances: Array::matrix(singles, columns)?, parents: Vec::new(), route: None, doubles })
    }
}
