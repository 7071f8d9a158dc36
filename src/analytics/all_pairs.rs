//! All distances by blocked Floyd-Warshall, which takes negative weights and whose time depends on the nodes alone.

use rayon::prelude::*;

use super::Distances;
use super::phase::{Phase, Phased, phases};
use super::sssp::negative_cycle;
use super::weights::{Sign, require_weights};
use crate::gpu::{Recording, kernel};
use crate::options::options;
use crate::schedule::{Algorithm, Array, Planner, Steps};
use crate::{Error, Graph, Result};

const TILE: usize = 32;
/// WGSL has no infinity. Two of these still add up, and no path's length is large enough to change one.
const NO_PATH: f32 = 1e38;

options! {
    /// The least total weight of a path from each node to each other, as a matrix.
    #[derive(bevy_ecs::component::Component)]
    pub struct AllPairs {}
}

impl Algorithm for AllPairs {
    const NAME: &'static str = "all-pairs";
    phases!(Distances);

    fn plan(&self, planner: &Planner) -> Phased<Distances> {
        let (graph, limits) = (planner.graph()?.clone(), planner.gpu().limits());
        let (nodes, side) = (graph.node_count(), graph.node_count().div_ceil(TILE));
        let bytes = (nodes as u64).pow(2).saturating_mul(4);
        let limit = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 32);
        if bytes > limit {
            let gigabytes = bytes as f64 / 1e9;
            let what =
                format!("the all-pairs matrix of {nodes} nodes ({gigabytes:.1} GB; sssp gives one row), in bytes,");
            return Err(Error::too_large(what, bytes, limit));
        }
        require_weights(&graph, Self::NAME, Sign::Any)?;
        let matrix = planner.upload(&edge_lengths(&graph))?;
        let kernel = kernel!("analytics/all_pairs").constant("TILE", TILE as u32).constant("NO_PATH", NO_PATH);
        let task = |(task, tiles): (u32, usize)| {
            let binder = planner.dispatch(&kernel).bind("distances", &matrix);
            binder.param("nodes", nodes as u32).param("task", task).groups(tiles)
        };
        let step = (0..).zip([1, 2 * side, side * side]).map(task).collect::<Result<Recording>>()?;

        let plan = Phase::of(&matrix, move |mut distances: Vec<f32>| {
            if !distances.iter().step_by(nodes + 1).all(|&round_trip| round_trip == 0.0) {
                return Err(negative_cycle(&graph, ""));
            }
            distances.par_iter_mut().filter(|distance| **distance > NO_PATH / 2.0).for_each(|far| *far = f32::INFINITY);
            Ok(Distances { distances: Array::matrix(distances, nodes.max(1))? })
        });
        Ok(plan.step(step).steps(Steps::Exactly(side as u32)))
    }

    fn host_array(output: &Distances) -> Option<Array> {
        Some(output.distances.clone())
    }
}

fn edge_lengths(graph: &Graph) -> Vec<f32> {
    let nodes = graph.node_count();
    let mut lengths = vec![NO_PATH; nodes * nodes];
    lengths.iter_mut().step_by(nodes + 1).for_each(|length| *length = 0.0);
    for (edge, &[a, b]) in graph.edges().iter().enumerate() {
        for [from, to] in [[a, b], [b, a]].into_iter().take(if graph.is_directed() { 1 } else { 2 }) {
            let length = &mut lengths[from as usize * nodes + to as usize];
            *length = length.min(graph.weight(edge));
        }
    }
    lengths
}
