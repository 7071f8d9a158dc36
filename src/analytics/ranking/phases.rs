//! The phases of a ranking: plain iteration, then the solver, and for a matrix that defeats it, plain iteration again.

use std::sync::Arc;

use super::method::{Diagnosis, Iterated, Method, Problem};
use super::options::StopRule;
use super::solver::{Krylov, Matrix, Perron, Round, System, divided, peak, plus};
use super::vector::{Scale, ScoreVector};
use crate::gpu::{Recording, kernel};
use crate::message::{message, option};
use crate::ops::{Numbering, SparseRows};
use crate::schedule::{DeviceArray, Plan, Planner, Readback, Steps, Stop};
use crate::{Error, Result, View};

/// The plain iterations after which their rate is first checked.
const FIRST_CHECK: u32 = 128;
/// The solver takes over from plain iteration that needs more than this.
const MOST_PLAIN: u32 = 1000;
/// When the solver has failed, plain iteration goes on in phases that double in length, up to this.
const LONGEST_PHASE: u32 = 20_000;
/// A ranking that takes this many iterations is held up by its graph, and not by a low cap.
const MANY: u32 = 100_000;

type RankingPlan = Plan<Vec<ScoreVector>>;

/// All that the phases need to know of one ranking.
#[derive(Clone)]
pub(super) struct RankingSpec {
    pub name: &'static str,
    pub method: Arc<dyn Method>,
    pub matrix: Matrix,
    /// The first is the one that the matrix works on, and that other jobs get.
    pub vectors: Vec<ScoreVector>,
    /// The change at which plain iteration stops.
    pub stop_at: f32,
    pub scale: Scale,
    pub stop_rule: StopRule,
    /// If the vectors start from a last result that may mislead, the score with which every node would begin again.
    pub usual_start: Option<f32>,
}

impl RankingSpec {
    /// The first phase, which is also the last unless the scores are slow to converge.
    pub(super) fn plan(self, planner: &Planner, in_edges: &InEdges) -> Result<RankingPlan> {
        let mut setup = in_edges.preparation.clone();
        for vector in &self.vectors {
            setup.append(&vector.begin()?);
        }
        Ok((self.first_phase(planner, &in_edges.numbering)?.setup(setup))
            .note("renumbered by degree", in_edges.numbering.slots().is_some())
            .note("rows by tier", in_edges.rows.describe_tiers())
            .note("arc windows", in_edges.rows.windows().len()))
    }

    /// The first phase but for its setup.
    fn first_phase(self, planner: &Planner, numbering: &Numbering) -> Result<RankingPlan> {
        let steps = match self.stop_rule.steps {
            _ if self.vectors[0].is_empty() => Steps::Exactly(0),
            Steps::AtMost(most) => Steps::AtMost(most.min(FIRST_CHECK)),
            exact => exact,
        };
        let plan = self.iterate(planner, steps)?;
        if matches!(steps, Steps::Exactly(_)) {
            return Ok(plan);
        }
        let start = Convergence { spec: self, numbering: numbering.clone(), products: 0, last_correction: 0 };
        Ok(plan.then_maybe(move |readback, planner| {
            let now = start.after(readback, 1);
            match now.spec.usual_start {
                Some(score) => now.check_warm_start(readback, planner, score),
                None if now.is_accepted(readback)? => Ok(None),
                None => now.choose_next(readback, planner).map(Some),
            }
        }))
    }

    /// A phase of plain iteration.
    fn iterate(&self, planner: &Planner, steps: Steps) -> Result<RankingPlan> {
        let plan = read_vectors(&self.vectors)?.step(self.method.step(planner, self.stop_at)?).steps(steps);
        self.vectors.iter().try_fold(plan, |plan, vector| Ok(plan.publish(vector.publish(self.scale)?)))
    }
}

/// An empty phase that has `vectors` as its result.
fn read_vectors(vectors: &[ScoreVector]) -> Result<RankingPlan> {
    let plan = Plan::new(vectors.to_vec()).provide(DeviceArray::new(vectors[0].published.clone(), 1)?);
    Ok(vectors
        .iter()
        .fold(plan, |plan, vector| plan.read(&vector.published).read(&vector.stats).read(&vector.next_sum)))
}

/// How far a ranking has come, as each phase hands it to the next.
#[derive(Clone)]
struct Convergence {
    spec: RankingSpec,
    numbering: Numbering,
    /// The products with the matrix so far.
    products: u32,
    /// Those of the solver's last correction.
    last_correction: u32,
}

impl Convergence {
    /// At the end of a phase that has so many `products` in a step.
    fn after(&self, readback: &Readback, products: u32) -> Self {
        Self { products: self.products + products * readback.iterations(), ..self.clone() }
    }

    fn iterated<'a>(&self, readback: &'a Readback) -> Result<Iterated<'a>> {
        let vectors = &self.spec.vectors;
        let stats = vectors.iter().map(|vector| Ok(readback.get(&vector.stats)?[0])).collect::<Result<Vec<_>>>()?;
        let rate = stats.iter().map(|stats| stats.rate(self.products)).fold(0.0, f64::max);
        Ok(Iterated { stats: stats[stats.len() - 1], rate, vector: vectors[0].clone(), readback })
    }

    fn is_accepted(&self, readback: &Readback) -> Result<bool> {
        let iterated = self.iterated(readback)?;
        let has_stopped = readback.stop() == Some(Stop::Converged) && !iterated.stats.has_overflowed();
        Ok(has_stopped && self.spec.method.accepts(&iterated, self.spec.stop_rule.tolerance))
    }

    /// Begins again with `score` for every node, unless the last result has led to scores that can be accepted.
    fn check_warm_start(mut self, readback: &Readback, planner: &Planner, score: f32) -> Result<Option<RankingPlan>> {
        // The step from 0 to such a start says nothing of the rate.
        self.products = self.products.saturating_sub(1);
        let (method, tolerance) = (&self.spec.method, self.spec.stop_rule.tolerance);
        if self.is_accepted(readback)? && method.is_unique(planner.graph()?, &self.iterated(readback)?, tolerance)? {
            return Ok(None);
        }
        let plan = RankingSpec { usual_start: None, ..self.spec.clone() }.first_phase(planner, &self.numbering)?;
        self.spec.vectors.iter().try_fold(plan, |plan, vector| Ok(plan.setup(vector.begin_with(score)?))).map(Some)
    }

    /// The steps of so many `products` that `max_iterations` still allows, or the error that there are none.
    fn steps_left(&self, products: u32) -> Result<u32> {
        let (name, most) = (self.spec.name, self.spec.stop_rule.steps.count());
        match (most - self.products) / products {
            0 if most >= MANY => Err(Error::Unsolved(message!(
                "{name} has not converged within {} ({most}): {}",
                option("max_iterations"),
                self.spec.method.failure_reason()
            ))),
            0 => Err(Error::Unsolved(message!(
                "{name} has not converged within {} ({most}); raise that, or take the scores after a set number of \
                 iterations ({})",
                option("max_iterations"),
                option("iterations")
            ))),
            steps => Ok(steps),
        }
    }

    /// Chooses what follows plain iteration whose scores were not accepted.
    fn choose_next(self, readback: &Readback, planner: &Planner) -> Result<RankingPlan> {
        let RankingSpec { method, matrix, stop_at, stop_rule, .. } = &self.spec;
        let iterated = self.iterated(readback)?;
        let is_moving = match method.diagnose(planner, &iterated)? {
            Diagnosis::Solved(solution) => return self.finish_with(planner, &solution, 0.0),
            Diagnosis::BetterStep => true,
            Diagnosis::Slow => readback.stop() == Some(Stop::IterationCap),
        };
        iterated.stats.require_in_range()?;
        let left = self.steps_left(1)?;
        // Only with a symmetric matrix does the rate so far say what is to come.
        let needed = f64::from(stop_at / iterated.stats.residual).ln() / iterated.rate.ln();
        let is_too_slow = matrix.is_symmetric() && !(0.0..f64::from(MOST_PLAIN / 2)).contains(&needed);
        if is_moving && !is_too_slow && self.products < MOST_PLAIN {
            let plan = self.spec.iterate(planner, Steps::AtMost(left.min(MOST_PLAIN - self.products)))?;
            return Ok(plan.then(move |readback, planner| {
                let now = self.after(readback, 1);
                if now.is_accepted(readback)? {
                    now.finish_iterated(readback, planner)
                } else {
                    now.choose_next(readback, planner)
                }
            }));
        }
        let Some(problem) = method.problem(planner.graph()?) else {
            return self.iterate_until_stable(planner, MOST_PLAIN, None);
        };
        let (scores, tolerance) = (iterated.scores()?, f64::from(stop_rule.tolerance));
        let krylov = Krylov::new(planner, matrix, &self.numbering)?;
        match problem {
            Problem::Eigenvector { lower } => {
                self.begin_round(planner, &krylov, Perron::begin(matrix, &scores, lower, tolerance))
            }
            Problem::Series { factor, source } => {
                self.solve(planner, &krylov, System::of_series(matrix, factor, &source, &scores, tolerance), None)
            }
        }
    }

    fn begin_round(&self, planner: &Planner, krylov: &Krylov, round: Round) -> Result<RankingPlan> {
        match round {
            Round::Solve(perron, system) => self.solve(planner, krylov, system, Some(perron)),
            Round::Converged(vector, change) => self.finish_with(planner, &vector, change),
            Round::Failed => self.iterate_until_stable(planner, MOST_PLAIN, None),
        }
    }

    /// Corrects `system`, a phase at a time, until it is solved or has stalled.
    fn solve(&self, planner: &Planner, krylov: &Krylov, system: System, perron: Option<Perron>) -> Result<RankingPlan> {
        if system.is_solved() || system.has_stalled() {
            return match perron {
                Some(perron) => self.begin_round(planner, krylov, perron.advance(&self.spec.matrix, &system)),
                None if system.is_solved() => self.finish_with(
                    planner,
                    &system.solution,
                    system.excess * f64::from(self.spec.stop_rule.tolerance),
                ),
                None => self.iterate_until_stable(planner, MOST_PLAIN, None),
            };
        }
        let krylov = krylov.adapted(planner, &system, self.last_correction)?;
        let steps = Steps::AtMost(self.steps_left(krylov.products())?);
        let correction = krylov.correct(planner, &system, self.products)?;
        let (before, scale) = (self.clone(), correction.scale);
        let plan = Plan::intermediate().setup(correction.setup).step(correction.step).steps(steps);
        Ok(plan.read(&correction.found).then(move |readback, planner| {
            let system = system.corrected(&before.spec.matrix, &krylov.read(readback, scale)?);
            let last_correction = krylov.products() * readback.iterations();
            let now = Self { last_correction, ..before.after(readback, krylov.products()) };
            now.solve(planner, &krylov, system, perron.clone())
        }))
    }

    /// Goes on with plain iteration, until a whole phase of `steps` leaves the scores as they were before it.
    ///
    /// Along the long paths of a directed graph, values grow by more than the solver can follow, and yet plain
    /// iteration converges once it has passed them. A symmetric matrix has no such paths.
    fn iterate_until_stable(&self, planner: &Planner, steps: u32, earlier: Option<Vec<f64>>) -> Result<RankingPlan> {
        let RankingSpec { name, method, matrix, stop_rule, .. } = &self.spec;
        if matrix.is_symmetric() || steps > LONGEST_PHASE {
            return Err(Error::Unsolved(message!("{name} does not converge: {}", method.failure_reason())));
        }
        self.steps_left(steps)?;
        let plan = RankingSpec { stop_at: 0.0, ..self.spec.clone() }.iterate(planner, Steps::Exactly(steps))?;
        let (before, slack) = (self.clone(), 4.0 * f64::from(stop_rule.tolerance.max(1e-7)));
        Ok(plan.then(move |readback, planner| {
            let now = before.after(readback, 1);
            let iterated = now.iterated(readback)?;
            now.spec.method.diagnose(planner, &iterated)?;
            iterated.stats.require_in_range()?;
            let scores = iterated.scores()?;
            let scores = divided(&scores, peak(&scores));
            let is_unchanged = earlier.as_ref().is_some_and(|earlier| peak(&plus(&scores, -1.0, earlier)) <= slack);
            // Scores that oscillate can be where they were, so the last change counts too.
            match is_unchanged && f64::from(iterated.stats.residual) <= slack {
                true => now.finish_iterated(readback, planner),
                false => now.iterate_until_stable(planner, 2 * steps, Some(scores)),
            }
        }))
    }

    fn finish_iterated(&self, readback: &Readback, planner: &Planner) -> Result<RankingPlan> {
        let scores = self.spec.vectors.iter().map(|vector| readback.get(&vector.published)).collect::<Result<_>>()?;
        self.finish(planner, scores, self.iterated(readback)?.stats.residual)
    }

    fn finish_with(&self, planner: &Planner, solution: &[f64], residual: f64) -> Result<RankingPlan> {
        self.finish(planner, self.spec.method.scores(planner.graph()?, solution)?, residual as f32)
    }

    /// The last phase, which makes reports count the products of all phases.
    fn finish(&self, planner: &Planner, scores: Vec<Vec<f32>>, residual: f32) -> Result<RankingPlan> {
        let iterations = self.products.max(1);
        let vectors =
            self.spec.vectors.iter().zip(&scores).map(|(vector, scores)| vector.with_result(scores, residual));
        let report = (planner.dispatch(&kernel!("analytics/ranking/finish").writes_control()))
            .param("iterations", iterations)
            .param("residual", residual);
        Ok(read_vectors(&vectors.collect::<Result<Vec<_>>>()?)?
            .step(report.groups(1)?)
            .steps(Steps::AtMost(iterations)))
    }
}

/// The reverse view, renumbered by degree.
pub(super) struct InEdges {
    pub numbering: Numbering,
    pub rows: SparseRows,
    /// The work that fills `rows`.
    pub preparation: Recording,
}

impl InEdges {
    pub(super) fn new(planner: &Planner) -> Result<Self> {
        let view = planner.view(View::Reverse)?;
        let numbering = Numbering::by_degree(planner, view)?;
        let (rows, preparation) = view.renumbered(planner, &numbering)?;
        Ok(Self { numbering, rows, preparation })
    }
}
