//! The share of its time that a random walk spends at each node.
//!
//! In power iteration each node gathers from its in-edges, so no two threads write one score and sums have one order.

use std::sync::Arc;

use super::method::{Iterated, Method, Problem};
use super::options::{Ranking, describe_ranking, ranking_options};
use super::phases::{InEdges, RankingSpec};
use super::solver::{Matrix, scaled_to_sum};
use super::vector::{Scale, ScoreVector, Update};
use super::warm::{LastResult, summing_to_one};
use crate::analytics::node_ids::NodeIds;
use crate::analytics::weights;
use crate::gpu::Recording;
use crate::message::{Message, message, option};
use crate::ops::Spmv;
use crate::options::require_within;
use crate::schedule::{Algorithm, Array, Input, Plan, Planner, Readback};
use crate::{Error, Graph, Result, View, WeightKind};

ranking_options! {
    /// PageRank: the share of its time that a random walk spends at each node. The scores sum to 1.
    ///
    /// The walk restarts at any node, at those in `personalize`, or in proportion to the input `personalization`.
    /// It also restarts from a node with no way out.
    ///
    /// ```
    /// use springfield::prelude::*;
    ///
    /// let web = Graph::directed(3, [(0, 1), (1, 0), (2, 0)])?.with_ids(["home", "about", "orphan"])?;
    /// let ranking = Engine::new().run(&web, PageRank::default().personalize(["home"]))?;
    /// assert_eq!(ranking.scores.values()[2], 0.0);
    /// # Ok::<(), springfield::Error>(())
    /// ```
    pub struct PageRank {
        /// The probability that the walk follows an edge and does not restart.
        damping: f32 = 0.85,
        /// The ids of the nodes at which the walk restarts. Without it, that is any node.
        personalize: NodeIds,
    }
}

describe_ranking!(PageRank);

impl Algorithm for PageRank {
    const NAME: &'static str = "pagerank";
    const INPUTS: &'static [&'static str] = &["personalization"];
    const WEIGHTS: Option<WeightKind> = Some(WeightKind::Strengths);
    type State = Vec<ScoreVector>;
    type Output = Ranking;

    fn validate(&self) -> Result<()> {
        require_within("damping", self.damping, 0.0..=1.0)?;
        self.check_tolerance()
    }

    fn views(&self) -> Vec<View> {
        vec![View::Reverse]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<Vec<ScoreVector>>> {
        let graph = planner.graph()?;
        weights::require_strengths(graph, Self::NAME)?;
        let restarts = self.restarts(planner)?;
        let view = planner.view(View::Reverse)?;
        let (in_edges, strengths) = rayon::join(|| InEdges::new(planner), || weights::out_strengths(graph, view));
        let in_edges = in_edges?;
        let uniform = (graph.node_count() as f32).recip();
        let restart = |node: usize| restarts.as_ref().map_or(uniform, |restarts| restarts[node]);
        let last = self.last_scores(planner, restart);
        let start = |node: usize| last.as_ref().map_or_else(|| restart(node), |last| last[node]);
        let shares =
            in_edges.numbering.arrange(|node| if strengths[node] > 0.0 { strengths[node].recip() as f32 } else { 0.0 });
        let shares = planner.upload(&shares)?;
        let rank = ScoreVector::new(planner, &in_edges.numbering, start)?.with_shares(&shares)?;

        let mut product =
            Spmv::new(&in_edges.rows).alpha(self.damping).beta(1.0 - self.damping).dangling(&rank.dangling());
        if restarts.is_some() {
            product = product.personalization(&planner.upload(&in_edges.numbering.arrange(restart))?);
        }
        let stop_rule = self.stop_rule();
        // The error can be 1 / (1 - damping) times the last change.
        let stop_at =
            (10.0 * (1.0 - self.damping) * stop_rule.tolerance).clamp(stop_rule.smallest_change(), stop_rule.tolerance);
        let spec = RankingSpec {
            name: Self::NAME,
            method: Arc::new(RandomWalk { damping: self.damping.into(), restarts, product, rank: rank.clone() }),
            matrix: Matrix::walk(graph, &in_edges.rows, &shares),
            vectors: vec![rank],
            scale: Scale::SumOfOne,
            stop_rule,
            stop_at,
            usual_start: None,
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

impl PageRank {
    /// The last result as a start, if the walk restarts where it did. Without restarts, the start decides the result.
    fn last_scores(&self, planner: &Planner, restart: impl Fn(usize) -> f32) -> Option<Vec<f32>> {
        let last = LastResult::<Self>::of(planner, self.stop_rule())?;
        let restarts_alike = last.options.personalize == self.personalize
            && !planner.input("personalization").is_some_and(Input::is_new);
        let scores = (restarts_alike && self.damping < 1.0).then(|| last.carried(&last.output.scores))??;
        let or_restart = |(node, score): (usize, f32)| if score.is_nan() { restart(node) } else { score };
        summing_to_one(scores.into_iter().enumerate().map(or_restart).collect())
    }

    /// The probability of a restart at each node, unless all are alike.
    fn restarts(&self, planner: &Planner) -> Result<Option<Vec<f32>>> {
        let graph = planner.graph()?;
        let (name, mut amounts) = match (&self.personalize, planner.input("personalization")) {
            (None, None) => return Ok(None),
            (Some(_), Some(_)) => {
                return Err(Error::invalid(
                    "personalize",
                    "the job has the input `personalization` too; give only one",
                ));
            }
            (None, Some(input)) => ("personalization", amounts_in(input, graph)?),
            (Some(ids), None) => {
                let mut amounts = vec![0.0; graph.node_count()];
                let nodes = if planner.is_warming_up() { vec![0] } else { ids.find(graph, "personalize")? };
                nodes.into_iter().for_each(|node| amounts[node as usize] = 1.0);
                ("personalize", amounts)
            }
        };
        let total: f64 = amounts.iter().copied().map(f64::from).sum();
        if total == 0.0 && !amounts.is_empty() {
            return Err(Error::invalid(name, "it leaves the walk no node to restart at"));
        }
        amounts.iter_mut().for_each(|amount| *amount = (f64::from(*amount) / total) as f32);
        Ok(Some(amounts))
    }
}

struct RandomWalk {
    damping: f64,
    restarts: Option<Vec<f32>>,
    product: Spmv,
    rank: ScoreVector,
}

impl Method for RandomWalk {
    fn step(&self, planner: &Planner, tolerance: f32) -> Result<Recording> {
        let mut step = self.product.record(planner, &self.rank.input, &self.rank.next)?;
        step.append(&self.rank.advance(Update::Contract, tolerance, false)?);
        Ok(step)
    }

    fn accepts(&self, iterated: &Iterated, tolerance: f32) -> bool {
        if self.damping == 1.0 {
            return iterated.stats.residual < tolerance && iterated.is_within(tolerance);
        }
        // No part of the scores converges more slowly than by the damping, so this is a bound and no estimate.
        f64::from(iterated.stats.residual) * self.damping <= 30.0 * f64::from(tolerance) * (1.0 - self.damping)
    }

    /// A walk with no way out restarts as any other does, so leaving it out changes only the scale of the scores.
    fn problem(&self, graph: &Graph) -> Option<Problem> {
        let source = match &self.restarts {
            Some(restarts) => restarts.iter().copied().map(f64::from).collect(),
            None => vec![1.0; graph.node_count()],
        };
        (self.damping < 1.0).then_some(Problem::Series { factor: self.damping, source })
    }

    fn scores(&self, _: &Graph, solution: &[f64]) -> Result<Vec<Vec<f32>>> {
        Ok(vec![scaled_to_sum(&solution.iter().map(|score| score.max(0.0)).collect::<Vec<_>>())])
    }

    fn failure_reason(&self) -> Message {
        let damping = self.damping as f32;
        message!(
            "with damping {damping:?}, the walk goes round in step or spreads too slowly; lower {}",
            option("damping")
        )
    }
}

fn amounts_in(input: &Input, graph: &Graph) -> Result<Vec<f32>> {
    let refuse = |reason: String| Error::invalid("personalization", reason);
    input.require_vector("personalization", graph.node_count())?;
    let amounts = input.host().ok_or_else(|| refuse("the array must be on the host too".into()))?.values();
    match amounts.iter().position(|amount| !(0.0..=f32::MAX).contains(amount)) {
        Some(node) => {
            let id = graph.id(node as u32);
            Err(refuse(format!("node {id} has {:?}; all must be finite and at least 0", amounts[node])))
        }
        None => Ok(amounts.to_vec()),
    }
}
