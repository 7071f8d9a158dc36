//! Eigenvector centrality by power iteration on A + I, which unlike A alone does not swing on a bipartite graph.

use std::sync::{Arc, OnceLock};

use super::cycles::Cycles;
use super::method::{Measure, Plain, Problem, Verdict};
use super::options::{converging, ranking_options};
use super::output::{Inflow, Ranking};
use super::phases::{RankingPhase, Run};
use super::solver::{Matrix, scaled_to_length};
use super::vector::{Iterate, Scale, Update};
use crate::analytics::weights;
use crate::gpu::Recording;
use crate::message::{Message, message, option};
use crate::ops::{SparseRows, Spmv};
use crate::schedule::{Algorithm, Array, Plan, Planner, Readback};
use crate::{Error, Graph, Result, View};

ranking_options! {
    /// Eigenvector centrality: a node's score is in proportion to the scores of the nodes that point at it. The
    /// scores have unit length.
    ///
    /// A directed graph has such scores only through its cycles. With none, the job fails.
    pub struct Eigenvector {}
}

impl Algorithm for Eigenvector {
    const NAME: &'static str = "eigenvector";
    converging!();
    type Output = Ranking;

    fn validate(&self) -> Result<()> {
        self.check_tolerance()
    }

    fn views(&self) -> Vec<View> {
        vec![View::Reverse]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<RankingPhase>> {
        let graph = planner.graph()?;
        weights::require_strengths(graph, Self::NAME)?;
        let (inflow, nodes) = (Inflow::new(planner)?, graph.node_count());
        let vector = Iterate::new(planner, &inflow.numbering, &vec![(nodes as f32).recip(); nodes])?;
        let (rows, unit_scale, ending) = (inflow.rows.clone(), weights::unit_scale(graph), self.ending());
        let measure = Arc::new(Shifted { rows, unit_scale, vector: vector.clone(), cycles: OnceLock::new() });
        let (matrix, stop_at) = (Matrix::adjacency(graph, &inflow.rows), ending.smallest_change());
        Run { name: Self::NAME, measure, matrix, vectors: vec![vector], stop_at, scale: Scale::UnitLength, ending }
            .plan(planner, &inflow)
    }

    fn output(&self, phase: &RankingPhase, readback: &Readback) -> Result<Ranking> {
        Ranking::read(&phase.vectors[0], readback)
    }

    fn host_array(ranking: &Ranking) -> Option<Array> {
        Some(ranking.scores.clone())
    }
}

fn ways_out() -> Message {
    message!("Ignore the direction of the edges ({}), or use katz or pagerank", option("directed").is(false))
}

struct Shifted {
    rows: SparseRows,
    unit_scale: f32,
    vector: Iterate,
    cycles: OnceLock<Cycles>,
}

impl Shifted {
    /// Beside I, tiny weights would look converged at once, and huge ones would swing. It is the weights on cycles
    /// that count, and they can be far under the mean.
    fn scale(&self) -> f32 {
        self.cycles.get().map_or(0.0, |cycles| cycles.estimate.recip() as f32).max(self.unit_scale)
    }
}

impl Measure for Shifted {
    fn step(&self, planner: &Planner, tolerance: f32) -> Result<Recording> {
        let product = Spmv::new(&self.rows).alpha(self.scale());
        let mut step = product.record(planner, &self.vector.offered, &self.vector.next)?;
        step.append(&self.vector.advance(Update::AddAndRescale, tolerance, false)?);
        Ok(step)
    }

    fn accepts(&self, plain: &Plain, tolerance: f32) -> bool {
        // The scores sum to 1, so this is the eigenvalue. If it is small, so is every change. With no edges it is 0.
        let growth = plain.readback.get(&self.vector.next_sum).map_or(f32::NAN, |sum| sum[0]);
        (growth == 0.0 || growth >= 0.9) && plain.is_within(tolerance)
    }

    fn examine(&self, planner: &Planner, _: &Plain) -> Result<Verdict> {
        let graph = planner.graph()?;
        if !graph.is_directed() || self.cycles.get().is_some() {
            return Ok(Verdict::GoOn);
        }
        let cycles = Cycles::of(graph)?;
        if cycles.parts == 0 {
            return Err(Error::Unsolved(message!(
                "eigenvector has no scores for this graph: it is directed and has no cycle (it is acyclic), so every \
                 score drains away. {}",
                ways_out()
            )));
        }
        if let Some([first, second]) = cycles.chained.map(|nodes| nodes.map(|node| graph.id(node))) {
            return Err(Error::Unsolved(message!(
                "eigenvector does not converge on this directed graph: its strongest cycles are equally strong, and \
                 the one through {first} feeds the one through {second} with no way back. {}",
                ways_out()
            )));
        }
        self.cycles.get_or_init(|| cycles);
        Ok(if self.scale() > self.unit_scale { Verdict::Retry } else { Verdict::GoOn })
    }

    fn problem(&self, _: &Graph) -> Option<Problem> {
        Some(Problem::Eigenvector { lower: self.cycles.get().map_or(0.0, |cycles| cycles.lower) })
    }

    fn scores(&self, _: &Graph, solution: &[f64]) -> Result<Vec<Vec<f32>>> {
        Ok(vec![scaled_to_length(solution)])
    }

    fn obstacle(&self) -> Message {
        let cause = "the graph's largest eigenvalues are too close to tell apart";
        match self.cycles.get().map(|cycles| cycles.parts) {
            None => message!("{cause}, as on a very long chain; use katz or pagerank"),
            Some(1) => message!("{cause}, as on a very long directed cycle. {}", ways_out()),
            Some(parts) => {
                message!("{cause}, and its cycles lie in {parts} separate strong components. {}", ways_out())
            }
        }
    }
}
