//! The edge ends at each node, and their weight.
//!
//! They are segmented sums over the symmetric view, which a layout of the same graph has resident anyway.

use rayon::prelude::*;

use crate::analytics::weights::double::MOST_WHOLE;
use crate::analytics::weights::{Sum, Unit, all_edges};
use crate::describe::{Describe, JobKind, Values};
use crate::gpu::Buffer;
use crate::ops::{Reduction, Snippet, segmented_reduce};
use crate::options::options;
use crate::schedule::{Algorithm, Array, DeviceArray, Plan, Planner, Readback};
use crate::{Error, Graph, Result, View};

options! {
    /// The number of edge ends at each node, and their total weight. As the input of another job, it gives the latter.
    #[derive(bevy_ecs::component::Component)]
    pub struct Degree {}
}

/// The result of [`Degree`], in node order. In an undirected graph the three counts are the same.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Degrees {
    /// The number of edge ends, so a loop counts twice.
    pub degree: Vec<u32>,
    /// The number of edges that arrive.
    pub in_degree: Vec<u32>,
    /// The number of edges that leave.
    pub out_degree: Vec<u32>,
    /// As `degree`, with each end counting for the weight of its edge.
    pub weighted_degree: Array,
    /// The same in double precision.
    pub exact_weighted_degree: Vec<f64>,
}

pub struct DegreeState {
    graph: Graph,
    counts: Buffer<u32>,
    sums: Buffer<f32>,
    out_degrees: Option<Buffer<u32>>,
}

impl Describe for Degree {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        kind.values(|found, _| Values::U32(found.degree.clone()))
            .column("in_degree", |found, _| Values::U32(found.in_degree.clone()))
            .column("out_degree", |found, _| Values::U32(found.out_degree.clone()))
            .column("weighted_degree", |found, _| Values::F64(found.exact_weighted_degree.clone()))
    }
}

impl Algorithm for Degree {
    const NAME: &'static str = "degree";
    type State = DegreeState;
    type Output = Degrees;

    fn views(&self) -> Vec<View> {
        vec![View::Symmetric]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<DegreeState>> {
        let (graph, view) = (planner.graph()?.clone(), planner.view(View::Symmetric)?);
        let (counts, sums) = (planner.zeroed(view.row_count())?, planner.zeroed(view.row_count())?);
        let out_degrees = view.out_degrees().filter(|_| graph.is_directed()).cloned();
        // A loop is in its row once.
        let ends = Snippet::new("v = select(1u, 2u, nbr == row);")?;
        let weighted_ends = Snippet::new("v = weight * select(1.0, 2.0, nbr == row);")?;
        let state = DegreeState { graph, counts: counts.clone(), sums: sums.clone(), out_degrees: out_degrees.clone() };
        let plan = Plan::new(state)
            .step(segmented_reduce(planner, view, Reduction::Sum, &ends, &counts)?)
            .step(segmented_reduce(planner, view, Reduction::Sum, &weighted_ends, &sums)?)
            .provide(DeviceArray::new(sums.clone(), 1)?);
        Ok(out_degrees.iter().fold(plan.read(&counts).read(&sums), Plan::read))
    }

    fn output(&self, state: &DegreeState, readback: &Readback) -> Result<Degrees> {
        let (degree, sums) = (readback.get(&state.counts)?, readback.get(&state.sums)?);
        if let Some(node) = sums.iter().position(|sum| !sum.is_finite()) {
            let id = state.graph.id(node as u32);
            return Err(Error::Compute(format!("the weights at node {id} add up past the range of f32; rescale them")));
        }
        let (in_degree, out_degree) = match &state.out_degrees {
            Some(buffer) => {
                let leaving = readback.get(buffer)?;
                (degree.iter().zip(&leaving).map(|(all, leaving)| all.wrapping_sub(*leaving)).collect(), leaving)
            }
            None => (degree.clone(), degree.clone()),
        };
        let exact_weighted_degree = exact_sums(&state.graph, &sums);
        let weighted_degree = Array::vector(exact_weighted_degree.par_iter().map(|&sum| sum as f32).collect());
        Ok(Degrees { degree, in_degree, out_degree, weighted_degree, exact_weighted_degree })
    }

    fn host_array(degrees: &Degrees) -> Option<Array> {
        Some(degrees.weighted_degree.clone())
    }
}

/// The device's `sums` where `f32` has lost nothing, and else the host's.
fn exact_sums(graph: &Graph, sums: &[f32]) -> Vec<f64> {
    let is_count = |edge: usize| graph.exact_weight(edge) == f64::from(graph.weight(edge) as u32);
    if sums.par_iter().all(|&sum| sum < MOST_WHOLE) && (graph.weights().is_none() || all_edges(graph, is_count)) {
        return sums.par_iter().map(|&sum| sum.into()).collect();
    }
    let unit = Unit::of_weights(graph);
    let count = |sums: &mut [Sum], edge: usize, ends: [usize; 2]| {
        let weight = unit.count(graph.exact_weight(edge));
        ends.into_iter().for_each(|node| sums[node] = sums[node].plus(weight));
    };
    graph.tally(count, Sum::join).into_par_iter().map(|sum| unit.number(sum.total())).collect()
}
