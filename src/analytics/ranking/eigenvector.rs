//! The leading eigenvector of the adjacency matrix A.
//!
//! Power iteration runs on A + I, which unlike A alone does not oscillate on a bipartite graph.

use std::sync::{Arc, OnceLock};

use super::cycles::Cycles;
use super::method::{Diagnosis, Iterated, Method, Problem};
use super::options::{Ranking, describe_ranking, ranking_options};
use super::phases::{InEdges, RankingSpec};
use super::solver::{Matrix, scaled_to_length};
use super::vector::{Scale, ScoreVector, Update};
use super::warm::{LastResult, has_one_leading_part};
use crate::analytics::weights;
use crate::gpu::Recording;
use crate::message::{Message, message, option};
use crate::ops::{SparseRows, Spmv};
use crate::schedule::{Algorithm, Array, Plan, Planner, Readback};
use crate::{Error, Graph, Result, View, WeightKind};

ranking_options! {
    /// Eigenvector centrality: a node's score is in proportion to the scores of the nodes that point at it. The
    /// scores have unit length.
    ///
    /// A directed graph has such scores only through its cycles. With none, the job fails.
    pub struct Eigenvector {}
}

describe_ranking!(Eigenvector);

impl Algorithm for Eigenvector {
    const NAME: &'static str = "eigenvector";
    const WEIGHTS: Option<WeightKind> = Some(WeightKind::Strengths);
    type State = Vec<ScoreVector>;
    type Output = Ranking;

    fn validate(&self) -> Result<()> {
        self.check_tolerance()
    }

    fn views(&self) -> Vec<View> {
        vec![View::Reverse]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<Vec<ScoreVector>>> {
        let graph = planner.graph()?;
        weights::require_strengths(graph, Self::NAME)?;
        let (in_edges, equal) = (InEdges::new(planner)?, (graph.node_count() as f32).recip());
        let last = LastResult::<Self>::of(planner, self.stop_rule())
            .filter(|last| last.output.was_quick && last.options.tolerance <= self.tolerance)
            .and_then(|last| last.eigenvector(&last.output.scores));
        let start = |node: usize| last.as_ref().map_or(equal, |last| last[node]);
        let vector = ScoreVector::new(planner, &in_edges.numbering, start)?;
        let (rows, unit_scale, stop_rule) = (in_edges.rows.clone(), weights::unit_scale(graph), self.stop_rule());
        let spec = RankingSpec {
            name: Self::NAME,
            method: Arc::new(ShiftedPower { rows, unit_scale, vector: vector.clone(), cycles: OnceLock::new() }),
            matrix: Matrix::adjacency(graph, &in_edges.rows),
            vectors: vec![vector],
            scale: Scale::UnitLength,
            stop_rule,
            stop_at: stop_rule.smallest_change(),
            usual_start: last.map(|_| equal),
        };
        spec.plan(planner, &in_edges)
    }

    fn output(&self, vectors: &Vec<ScoreVector>, readback: &Readback) -> Result<Ranking> {
        Ranking::read(&vectors[0], readback)
    }

    fn host_array(ranking: &Ranking) -> Option<Array> {
        Some(ranking.scores.clone())
    }
}

fn remedies() -> Message {
    message!("Ignore the direction of the edges ({}), or use katz or pagerank", option("directed").is(false))
}

struct ShiftedPower {
    rows: SparseRows,
    unit_scale: f32,
    vector: ScoreVector,
    cycles: OnceLock<Cycles>,
}

impl ShiftedPower {
    /// Beside I, tiny weights would look converged at once, and huge ones would oscillate. It is the weights on cycles
    /// that count, and they can be far under the mean.
    fn scale(&self) -> f32 {
        self.cycles.get().map_or(0.0, |cycles| cycles.estimate.recip() as f32).max(self.unit_scale)
    }
}

impl Method for ShiftedPower {
    fn step(&self, planner: &Planner, tolerance: f32) -> Result<Recording> {
        let product = Spmv::new(&self.rows).alpha(self.scale());
        let mut step = product.record(planner, &self.vector.input, &self.vector.next)?;
        step.append(&self.vector.advance(Update::AddAndRescale, tolerance, false)?);
        Ok(step)
    }

    fn accepts(&self, iterated: &Iterated, tolerance: f32) -> bool {
        // The scores sum to 1, so this is the eigenvalue. If it is small, so is every change. With no edges it is 0.
        let growth = iterated.readback.get(&self.vector.next_sum).map_or(f32::NAN, |sum| sum[0]);
        (growth == 0.0 || growth >= 0.9) && iterated.is_within(tolerance)
    }

    fn is_unique(&self, graph: &Graph, iterated: &Iterated, tolerance: f32) -> Result<bool> {
        let scores = iterated.scores()?;
        if graph.is_directed() {
            let parts = Cycles::unfed_parts(graph, &scores)?;
            return Ok(has_one_leading_part(&scores, parts.len(), |node| parts[node], tolerance));
        }
        let parts = graph.component_labels(|edge| graph.weight(edge) > 0.0);
        Ok(has_one_leading_part(&scores, parts.sizes.len(), |node| Some(parts.labels[node]), tolerance))
    }

    fn diagnose(&self, planner: &Planner, _: &Iterated) -> Result<Diagnosis> {
        let graph = planner.graph()?;
        if !graph.is_directed() || self.cycles.get().is_some() {
            return Ok(Diagnosis::Slow);
        }
        let cycles = Cycles::of(graph)?;
        if cycles.parts == 0 {
            return Err(Error::Unsolved(message!(
                "eigenvector has no scores for this graph: it is directed and has no cycle (it is acyclic), so every \
                 score drains away. {}",
                remedies()
            )));
        }
        if let Some([first, second]) = cycles.chained.map(|nodes| nodes.map(|node| graph.id(node))) {
            return Err(Error::Unsolved(message!(
                "eigenvector does not converge on this directed graph: its strongest cycles are equally strong, and \
                 the one through {first} feeds the one through {second} with no way back. {}",
                remedies()
            )));
        }
        self.cycles.get_or_init(|| cycles);
        Ok(if self.scale() > self.unit_scale { Diagnosis::BetterStep } else { Diagnosis::Slow })
    }

    fn problem(&self, _: &Graph) -> Option<Problem> {
        Some(Problem::Eigenvector { lower: self.cycles.get().map_or(0.0, |cycles| cycles.lower) })
    }

    fn scores(&self, _: &Graph, solution: &[f64]) -> Result<Vec<Vec<f32>>> {
        Ok(vec![scaled_to_length(solution)])
    }

    fn failure_reason(&self) -> Message {
        let cause = "the graph's largest eigenvalues are too close to tell apart";
        match self.cycles.get().map(|cycles| cycles.parts) {
            None => message!("{cause}, as on a very long chain; use katz or pagerank"),
            Some(1) => message!("{cause}, as on a very long directed cycle. {}", remedies()),
            Some(parts) => {
                message!("{cause}, and its cycles lie in {parts} separate strong components. {}", remedies())
            }
        }
    }
}
