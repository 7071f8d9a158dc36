//! The walks that end at each node, each times `alpha` for each of its edges.
//!
//! The series is summed one length of walk in each iteration, so its growth shows whether `alpha` is too large.

use std::sync::{Arc, OnceLock};

use super::cycles::Cycles;
use super::method::{Diagnosis, Iterated, Method, Problem};
use super::options::{Ranking, describe_ranking, ranking_options};
use super::phases::{InEdges, RankingSpec};
use super::solver::{Matrix, along_edges, dot, scaled_to_length};
use super::vector::{Scale, ScoreVector, Update};
use super::warm::LastResult;
use crate::analytics::weights;
use crate::gpu::Recording;
use crate::message::{Message, message};
use crate::ops::Spmv;
use crate::options::require_within;
use crate::schedule::{Algorithm, Array, Plan, Planner, Readback};
use crate::{Error, Graph, Result, View, WeightKind};

/// From here on, `alpha` times the largest eigenvalue is 1 as far as an `f32` can say.
const DIVERGENT: f64 = 1.0 - 1e-7;

ranking_options! {
    /// Katz centrality: the number of walks that end at each node, with longer walks counting for less.
    ///
    /// It exists only if `alpha` is under 1 / the graph's largest eigenvalue. Otherwise the job fails, and its error
    /// suggests an `alpha`.
    pub struct Katz {
        /// What each further edge of a walk multiplies its worth by.
        alpha: f32 = 0.1,
        /// The score that every node has of itself. It shows only in scores that are not normalized.
        beta: f32 = 1.0,
        /// Scales the scores to unit length.
        normalized: bool = true,
    }
}

describe_ranking!(Katz);

impl Algorithm for Katz {
    const NAME: &'static str = "katz";
    const WEIGHTS: Option<WeightKind> = Some(WeightKind::Strengths);
    type State = Vec<ScoreVector>;
    type Output = Ranking;

    fn validate(&self) -> Result<()> {
        require_within("alpha", self.alpha, 0.0..=1e30)?;
        require_within("beta", self.beta, 1e-12..=1e12)?;
        self.check_tolerance()
    }

    fn views(&self) -> Vec<View> {
        vec![View::Reverse]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<Vec<ScoreVector>>> {
        let graph = planner.graph()?;
        weights::require_strengths(graph, Self::NAME)?;
        let in_edges = InEdges::new(planner)?;
        // The scores are in proportion to beta, so it is left to the end.
        let ones = vec![1.0; in_edges.rows.row_count()];
        let last = self.last_walks(planner);
        let walks =
            ScoreVector::new(planner, &in_edges.numbering, |node| last.as_ref().map_or(1.0, |last| last[node]))?;
        let product = Spmv::new(&in_edges.rows).alpha(self.alpha).beta(1.0).personalization(&planner.upload(&ones)?);
        let stop_rule = self.stop_rule();
        let spec = RankingSpec {
            name: Self::NAME,
            method: Arc::new(KatzSeries {
                options: self.clone(),
                product,
                walks: walks.clone(),
                cycles: OnceLock::new(),
            }),
            matrix: Matrix::adjacency(graph, &in_edges.rows),
            vectors: vec![walks],
            scale: if self.normalized { Scale::UnitLength } else { Scale::Times(self.beta) },
            stop_rule,
            stop_at: stop_rule.smallest_change(),
            usual_start: last.map(|_| 1.0),
        };
        spec.plan(planner, &in_edges)
    }

    fn output(&self, vectors: &Vec<ScoreVector>, readback: &Readback) -> Result<Ranking> {
        if readback.get(&vectors[0].stats)?[0].has_overflowed() {
            return Err(self.overflows(&format!("the first {} terms of its series", readback.iterations())));
        }
        Ranking::read(&vectors[0], readback)
    }

    fn host_array(ranking: &Ranking) -> Option<Array> {
        Some(ranking.scores.clone())
    }
}

impl Katz {
    /// The last result as a start, on the scale at which each node has 1 of itself.
    fn last_walks(&self, planner: &Planner) -> Option<Vec<f32>> {
        let last = LastResult::<Self>::of(planner, self.stop_rule())
            .filter(|last| last.output.was_quick && last.options.tolerance <= self.tolerance)?;
        let scores: Vec<f64> = last.output.scores.values().iter().copied().map(f64::from).collect();
        let arriving = f64::from(last.options.alpha) * along_edges(last.graph, &scores, false).iter().sum::<f64>();
        let own = ((scores.iter().sum::<f64>() - arriving) / scores.len() as f64) as f32;
        let carried = last.carried(&last.output.scores).filter(|_| own > 0.0)?;
        Some(carried.into_iter().map(|score| (score / own).max(1.0)).collect())
    }

    /// `growth` is about `alpha` times the largest eigenvalue.
    fn diverges(&self, growth: f64) -> Error {
        Error::Compute(format!(
            "katz diverges with alpha {:?}, which must be under 1 / the graph's largest eigenvalue; {}",
            self.alpha,
            self.advice(growth)
        ))
    }

    fn advice(&self, growth: f64) -> String {
        match 0.8 * f64::from(self.alpha) / growth {
            alpha if alpha > 0.0 => format!("try alpha {alpha:.1e}"),
            _ => "try a far smaller alpha".to_owned(),
        }
    }

    fn overflows(&self, terms: &str) -> Error {
        Error::Compute(format!(
            "katz overflows with alpha {:?}: {terms} add up to too large a number; try a smaller alpha",
            self.alpha
        ))
    }
}

const FINITE: &str = "its series is finite, but the terms";

struct KatzSeries {
    options: Katz,
    product: Spmv,
    walks: ScoreVector,
    cycles: OnceLock<Cycles>,
}

impl KatzSeries {
    fn diagnose_directed(&self, graph: &Graph, iterated: &Iterated) -> Result<Diagnosis> {
        let alpha = f64::from(self.options.alpha);
        let cycles = match self.cycles.get() {
            Some(cycles) => cycles,
            None => Cycles::of(graph).map(|cycles| self.cycles.get_or_init(|| cycles))?,
        };
        if cycles.parts == 0 {
            return Cycles::count_walks(graph, alpha).map(Diagnosis::Solved);
        }
        // Terms grow along paths as well as around cycles, so their growth alone proves nothing.
        let (growth, has_overflowed) = (alpha * cycles.estimate, iterated.stats.has_overflowed());
        if alpha * cycles.lower >= DIVERGENT || (has_overflowed && growth >= DIVERGENT) {
            return Err(self.options.diverges(growth));
        }
        if has_overflowed { Err(self.options.overflows(FINITE)) } else { Ok(Diagnosis::Slow) }
    }
}

impl Method for KatzSeries {
    fn step(&self, planner: &Planner, tolerance: f32) -> Result<Recording> {
        let mut step = self.product.record(planner, &self.walks.input, &self.walks.next)?;
        step.append(&self.walks.advance(Update::Grow, tolerance, false)?);
        Ok(step)
    }

    fn diagnose(&self, planner: &Planner, iterated: &Iterated) -> Result<Diagnosis> {
        let graph = planner.graph()?;
        if graph.is_directed() {
            return self.diagnose_directed(graph, iterated);
        }
        // With a symmetric matrix, no term of a series that converges is longer than the first.
        if iterated.stats.has_overflowed() {
            return Err(self.options.diverges(iterated.rate));
        }
        // No Rayleigh quotient is above the largest eigenvalue.
        let scores = iterated.scores()?;
        let quotient = dot(&scores, &along_edges(graph, &scores, false)) / dot(&scores, &scores);
        match f64::from(self.options.alpha) * quotient {
            growth if growth >= DIVERGENT => Err(self.options.diverges(growth.max(iterated.rate))),
            _ => Ok(Diagnosis::Slow),
        }
    }

    fn problem(&self, graph: &Graph) -> Option<Problem> {
        Some(Problem::Series { factor: self.options.alpha.into(), source: vec![1.0; graph.node_count()] })
    }

    fn scores(&self, _: &Graph, walks: &[f64]) -> Result<Vec<Vec<f32>>> {
        // The linear system has a solution beyond the bound on alpha too, but not a positive one.
        if walks.iter().any(|&count| count < 0.0) {
            return Err(self.options.diverges(1.0));
        }
        let scores = match self.options.normalized {
            true => scaled_to_length(walks),
            false => walks.iter().map(|count| (count * f64::from(self.options.beta)) as f32).collect(),
        };
        if scores.iter().all(|score| score.is_finite()) {
            Ok(vec![scores])
        } else {
            Err(self.options.overflows(FINITE))
        }
    }

    fn failure_reason(&self) -> Message {
        let (alpha, advice) = (self.options.alpha, self.options.advice(1.0));
        message!(
            "alpha {alpha:?} must be under 1 / the graph's largest eigenvalue, and is too near it or over; {advice}"
        )
    }
}
