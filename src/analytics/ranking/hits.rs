//! The hub and authority scores of each node: the leading singular vectors of the adjacency matrix.
//!
//! Power iteration never forms their matrix: authorities gather from hubs over the reverse view, and hubs from
//! authorities over the forward one.

use std::sync::Arc;

use super::method::{Iterated, Method, Problem};
use super::options::{Ranking, ranking_options};
use super::phases::{InEdges, RankingSpec};
use super::solver::{Matrix, along_edges, scaled_to_sum};
use super::vector::{Scale, ScoreVector, Update};
use super::warm::{LastResult, has_one_leading_part};
use crate::analytics::weights;
use crate::describe::{Describe, JobKind, Values};
use crate::gpu::Recording;
use crate::message::Message;
use crate::ops::{Numbering, Spmv};
use crate::schedule::{Algorithm, Array, Plan, Planner, Readback, Stop};
use crate::{Graph, Result, View, WeightKind};

ranking_options! {
    /// Hubs and authorities: a good hub points at good authorities, and a good authority is pointed at by good hubs.
    /// As the input of another job, it gives the authorities.
    pub struct Hits {}
}

/// The result of [`Hits`]. Each vector is in node order and sums to 1. With no edges, all nodes score alike.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HubsAndAuthorities {
    /// How good a hub each node is.
    pub hubs: Array,
    /// How good an authority each node is.
    pub authorities: Array,
    /// The number of iterations that ran.
    pub iterations: u32,
    /// The larger relative change of the two vectors in the last iteration.
    pub residual: f32,
    /// [`Stop::Converged`], or [`Stop::Completed`] if a number of iterations was asked for.
    pub stop: Stop,
    was_quick: bool,
}

impl Describe for Hits {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        kind.column("hub", |hits, _| Values::of_array(&hits.hubs))
            .column("authority", |hits, _| Values::of_array(&hits.authorities))
    }
}

impl Algorithm for Hits {
    const NAME: &'static str = "hits";
    const WEIGHTS: Option<WeightKind> = Some(WeightKind::Strengths);
    type State = Vec<ScoreVector>;
    type Output = HubsAndAuthorities;

    fn validate(&self) -> Result<()> {
        self.check_tolerance()
    }

    fn views(&self) -> Vec<View> {
        vec![View::Reverse, View::Forward]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<Vec<ScoreVector>>> {
        let graph = planner.graph()?;
        weights::require_strengths(graph, Self::NAME)?;
        let (in_edges, out_edges, hub_numbering) = if graph.is_directed() {
            let (reverse, forward) = (planner.view(View::Reverse)?, planner.view(View::Forward)?);
            let (numbering, hub_numbering) =
                (Numbering::by_degree(planner, reverse)?, Numbering::by_degree(planner, forward)?);
            let (rows, mut preparation) = reverse.renumbered(planner, &hub_numbering)?;
            let (out_edges, more) = forward.renumbered(planner, &numbering)?;
            preparation.append(&more);
            (InEdges { numbering, rows, preparation }, out_edges, hub_numbering)
        } else {
            let in_edges = InEdges::new(planner)?;
            let (rows, numbering) = (in_edges.rows.clone(), in_edges.numbering.clone());
            (in_edges, rows, numbering)
        };
        let equal = (graph.node_count() as f32).recip();
        let last = LastResult::<Self, HubsAndAuthorities>::of(planner, self.stop_rule())
            .filter(|last| last.output.was_quick && last.options.tolerance <= self.tolerance)
            .and_then(|last| Some([last.eigenvector(&last.output.authorities)?, last.eigenvector(&last.output.hubs)?]));
        let start = |side: usize, node: usize| last.as_ref().map_or(equal, |last| last[side][node]);
        let authorities = ScoreVector::new(planner, &in_edges.numbering, |node| start(0, node))?;
        let hubs = ScoreVector::new(planner, &hub_numbering, |node| start(1, node))?;
        let scale = weights::unit_scale(graph);
        let products = [&in_edges.rows, &out_edges].map(|rows| Spmv::new(rows).alpha(scale));
        let stop_rule = self.stop_rule();
        let spec = RankingSpec {
            name: Self::NAME,
            method: Arc::new(HitsIteration { products, authorities: authorities.clone(), hubs: hubs.clone() }),
            matrix: Matrix::cocitation(graph, &in_edges.rows, &out_edges),
            vectors: vec![authorities, hubs],
            scale: Scale::SumOfOne,
            stop_rule,
            stop_at: stop_rule.smallest_change(),
            usual_start: last.map(|_| equal),
        };
        spec.plan(planner, &in_edges)
    }

    fn output(&self, vectors: &Vec<ScoreVector>, readback: &Readback) -> Result<HubsAndAuthorities> {
        let authorities = Ranking::read(&vectors[0], readback)?.scores;
        let Ranking { scores: hubs, iterations, residual, stop, was_quick } = Ranking::read(&vectors[1], readback)?;
        Ok(HubsAndAuthorities { hubs, authorities, iterations, residual, stop, was_quick })
    }

    fn host_array(output: &HubsAndAuthorities) -> Option<Array> {
        Some(output.authorities.clone())
    }
}

struct HitsIteration {
    /// To the authorities, and to the hubs.
    products: [Spmv; 2],
    authorities: ScoreVector,
    hubs: ScoreVector,
}

impl Method for HitsIteration {
    fn step(&self, planner: &Planner, tolerance: f32) -> Result<Recording> {
        let Self { products: [inwards, outwards], authorities, hubs } = self;
        let mut step = inwards.record(planner, &hubs.input, &authorities.next)?;
        step.append(&authorities.advance(Update::Rescale, 0.0, false)?);
        step.append(&outwards.record(planner, &authorities.input, &hubs.next)?);
        step.append(&hubs.advance(Update::Rescale, tolerance, true)?);
        Ok(step)
    }

    fn is_unique(&self, graph: &Graph, iterated: &Iterated, tolerance: f32) -> Result<bool> {
        // Each node is here twice: as an authority, and after all of those as a hub.
        let nodes = graph.node_count();
        let counted = graph.edges().iter().enumerate().filter(|&(edge, _)| graph.weight(edge) > 0.0);
        let arcs = counted.flat_map(|(_, &[source, target])| {
            [[source, target], [target, source]].into_iter().take(if graph.is_directed() { 1 } else { 2 })
        });
        let links = arcs.map(|[hub, authority]| [hub + nodes as u32, authority]).collect();
        let parts = Graph::new(2 * nodes, links, false)?.component_labels(|_| true);
        Ok(has_one_leading_part(&iterated.scores()?, parts.sizes.len(), |node| Some(parts.labels[node]), tolerance))
    }

    fn problem(&self, _: &Graph) -> Option<Problem> {
        Some(Problem::Eigenvector { lower: 0.0 })
    }

    fn scores(&self, graph: &Graph, authorities: &[f64]) -> Result<Vec<Vec<f32>>> {
        Ok(vec![scaled_to_sum(authorities), scaled_to_sum(&along_edges(graph, authorities, true))])
    }

    fn failure_reason(&self) -> Message {
        "the graph's largest singular values are too close to tell apart, as on a very long chain; use pagerank or katz"
            .into()
    }
}
