//! The phases of a ranking: plain iteration, then the solver, and for a matrix that defeats it, plain iteration again.

use std::sync::Arc;

use super::method::{Measure, Plain, Problem, Verdict};
use super::options::Ending;
use super::output::Inflow;
use super::solver::{Krylov, Matrix, Perron, Round, System, divided, peak, plus};
use super::vector::{Iterate, Scale};
use crate::gpu::kernel;
use crate::message::{message, option};
use crate::ops::Numbering;
use crate::schedule::{DeviceArray, Plan, Planner, Readback, Steps, Stop};
use crate::{Error, Result};

/// The plain iterations after which their rate is first looked at.
const FIRST_LOOK: u32 = 128;
/// The solver takes over from plain iteration that needs more than this.
const MOST_PLAIN: u32 = 1000;
/// When the solver has failed, plain iteration goes on in stretches that double in length, up to this.
const LONGEST_STRETCH: u32 = 20_000;
/// A ranking that takes this many iterations is held up by its graph, and not by a low cap.
const MANY: u32 = 100_000;

type Planned = Result<Plan<RankingPhase>>;

/// The [`State`](crate::schedule::Algorithm::State) of a ranking.
pub struct RankingPhase {
    pub(super) vectors: Vec<Iterate>,
    next: Box<dyn Fn(&Readback, &Planner) -> Result<Option<Plan<Self>>> + Send + Sync>,
}

impl RankingPhase {
    pub(in crate::analytics) fn next(&self, readback: &Readback, planner: &Planner) -> Result<Option<Plan<Self>>> {
        (self.next)(readback, planner)
    }

    /// A phase that publishes `vectors`. Other jobs get the first.
    fn plan(
        vectors: &[Iterate],
        next: impl Fn(&Readback, &Planner) -> Result<Option<Plan<Self>>> + Send + Sync + 'static,
    ) -> Planned {
        let plan = Plan::new(Self { vectors: vectors.to_vec(), next: Box::new(next) });
        let plan = plan.provide(DeviceArray::new(vectors[0].published.clone(), 1)?);
        Ok(vectors
            .iter()
            .fold(plan, |plan, vector| plan.read(&vector.published).read(&vector.gauge).read(&vector.next_sum)))
    }
}

/// A ranking, as each phase hands it to the next.
#[derive(Clone)]
pub(in crate::analytics) struct Run {
    pub name: &'static str,
    pub measure: Arc<dyn Measure>,
    /// The first vector is the one that the matrix works on.
    pub matrix: Matrix,
    pub vectors: Vec<Iterate>,
    /// The change at which plain iteration stops.
    pub stop_at: f32,
    pub scale: Scale,
    pub ending: Ending,
}

impl Run {
    /// The first phase, which is also the last unless the scores are slow to converge.
    pub(in crate::analytics) fn plan(self, planner: &Planner, inflow: &Inflow) -> Planned {
        let steps = match self.ending.steps {
            _ if self.vectors[0].is_empty() => Steps::Exactly(0),
            Steps::AtMost(most) => Steps::AtMost(most.min(FIRST_LOOK)),
            exact => exact,
        };
        let stage = Stage { run: self, numbering: inflow.numbering.clone(), spent: 0, last: 0 };
        let plan = stage.iterate(planner, steps, move |stage, readback, planner| match steps {
            Steps::Exactly(_) => Ok(None),
            _ if stage.accepts(&stage.plain(readback)?) => Ok(None),
            _ => stage.review(readback, planner).map(Some),
        })?;
        let plan = (plan.setup(inflow.preparation.clone()))
            .note("renumbered by degree", inflow.numbering.slots().is_some())
            .note("rows by tier", inflow.rows.describe_tiers())
            .note("arc windows", inflow.rows.windows().len());
        stage.run.vectors.iter().try_fold(plan, |plan, vector| Ok(plan.setup(vector.begin()?)))
    }
}

#[derive(Clone)]
struct Stage {
    run: Run,
    numbering: Numbering,
    /// The products with the matrix so far.
    spent: u32,
    /// Those of the last correction.
    last: u32,
}

impl Stage {
    fn iterate(
        &self,
        planner: &Planner,
        steps: Steps,
        next: impl Fn(Self, &Readback, &Planner) -> Result<Option<Plan<RankingPhase>>> + Send + Sync + 'static,
    ) -> Planned {
        let (stage, Run { measure, vectors, stop_at, scale, .. }) = (self.clone(), &self.run);
        let next = move |readback: &Readback, planner: &Planner| next(stage.after(readback, 1), readback, planner);
        let plan = RankingPhase::plan(vectors, next)?.step(measure.step(planner, *stop_at)?).steps(steps);
        vectors.iter().try_fold(plan, |plan, vector| Ok(plan.publish(vector.publish(*scale)?)))
    }

    fn after(&self, readback: &Readback, products: u32) -> Self {
        Self { spent: self.spent + products * readback.iterations(), ..self.clone() }
    }

    fn plain<'a>(&self, readback: &'a Readback) -> Result<Plain<'a>> {
        let vectors = &self.run.vectors;
        let gauges = vectors.iter().map(|vector| Ok(readback.get(&vector.gauge)?[0])).collect::<Result<Vec<_>>>()?;
        let rate = gauges.iter().map(|gauge| gauge.rate(self.spent)).fold(0.0, f64::max);
        Ok(Plain { gauge: gauges[gauges.len() - 1], rate, vector: vectors[0].clone(), readback })
    }

    fn accepts(&self, plain: &Plain) -> bool {
        let stopped = plain.readback.stop() == Some(Stop::Converged) && !plain.gauge.has_exploded();
        stopped && self.run.measure.accepts(plain, self.run.ending.tolerance)
    }

    /// The steps of so many `products` that `max_iterations` still allows, or the error that there are none.
    fn steps_left(&self, products: u32) -> Result<u32> {
        let (name, most) = (self.run.name, self.run.ending.steps.count());
        match (most - self.spent) / products {
            0 if most >= MANY => Err(Error::Unsolved(message!(
                "{name} has not converged within {} ({most}): {}",
                option("max_iterations"),
                self.run.measure.obstacle()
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
    fn review(&self, readback: &Readback, planner: &Planner) -> Planned {
        let (plain, graph, tolerance) = (self.plain(readback)?, planner.graph()?, self.run.ending.tolerance);
        let mut is_moving = readback.stop() == Some(Stop::IterationCap);
        match self.run.measure.examine(planner, &plain)? {
            Verdict::Solved(solution) => {
                return self.conclude(planner, self.run.measure.scores(graph, &solution)?, 0.0);
            }
            Verdict::Retry => is_moving = true,
            Verdict::GoOn => {}
        }
        plain.gauge.require_in_range()?;
        let left = self.steps_left(1)?;
        // Only with a symmetric matrix does the rate so far say what is to come.
        let needed = f64::from(self.run.stop_at / plain.gauge.residual).ln() / plain.rate.ln();
        let is_slow = self.run.matrix.is_symmetric() && !(0.0..f64::from(MOST_PLAIN / 2)).contains(&needed);
        if is_moving && !is_slow && self.spent < MOST_PLAIN {
            return self.iterate(
                planner,
                Steps::AtMost(left.min(MOST_PLAIN - self.spent)),
                |stage, readback, planner| match stage.accepts(&stage.plain(readback)?) {
                    true => stage.conclude_plain(readback, planner).map(Some),
                    false => stage.review(readback, planner).map(Some),
                },
            );
        }
        let Some(problem) = self.run.measure.problem(graph) else { return self.persist(planner, MOST_PLAIN, None) };
        let (matrix, scores, tolerance) = (&self.run.matrix, plain.scores()?, f64::from(tolerance));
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

    fn begin_round(&self, planner: &Planner, krylov: &Krylov, round: Round) -> Planned {
        match round {
            Round::Solve(perron, system) => self.solve(planner, krylov, system, Some(perron)),
            Round::Converged(vector, change) => {
                self.conclude(planner, self.run.measure.scores(planner.graph()?, &vector)?, change)
            }
            Round::Failed => self.persist(planner, MOST_PLAIN, None),
        }
    }

    /// Corrects `system`, a phase at a time, until it is solved or has stalled.
    fn solve(&self, planner: &Planner, krylov: &Krylov, system: System, perron: Option<Perron>) -> Planned {
        if system.is_solved() || system.has_stalled() {
            return match perron {
                Some(perron) => self.begin_round(planner, krylov, perron.advance(&self.run.matrix, &system)),
                None if system.is_solved() => {
                    let scores = self.run.measure.scores(planner.graph()?, &system.solution)?;
                    self.conclude(planner, scores, system.excess * f64::from(self.run.ending.tolerance))
                }
                None => self.persist(planner, MOST_PLAIN, None),
            };
        }
        let krylov = krylov.adapted(planner, &system, self.last)?;
        let steps = Steps::AtMost(self.steps_left(krylov.products())?);
        let correction = krylov.correct(planner, &system, self.spent)?;
        let (stage, scale) = (self.clone(), correction.scale);
        let next = move |readback: &Readback, planner: &Planner| {
            let system = system.corrected(&stage.run.matrix, &krylov.read(readback, scale)?);
            let last = krylov.products() * readback.iterations();
            Self { last, ..stage.after(readback, krylov.products()) }
                .solve(planner, &krylov, system, perron.clone())
                .map(Some)
        };
        let plan = Plan::new(RankingPhase { vectors: self.run.vectors.clone(), next: Box::new(next) });
        Ok(plan.setup(correction.setup).step(correction.step).steps(steps).read(&correction.found))
    }

    /// Goes on with plain iteration, until a whole `stretch` of it leaves the scores as they were `before`.
    ///
    /// Along the long paths of a directed graph, values grow by more than the solver can follow, and yet plain
    /// iteration converges once it has passed them. A symmetric matrix has no such paths.
    fn persist(&self, planner: &Planner, stretch: u32, before: Option<Vec<f64>>) -> Planned {
        if self.run.matrix.is_symmetric() || stretch > LONGEST_STRETCH {
            let obstacle = self.run.measure.obstacle();
            return Err(Error::Unsolved(message!("{} does not converge: {}", self.run.name, obstacle)));
        }
        self.steps_left(stretch)?;
        let stage = Self { run: Run { stop_at: 0.0, ..self.run.clone() }, ..self.clone() };
        stage.iterate(planner, Steps::Exactly(stretch), move |stage, readback, planner| {
            let (plain, tolerance) = (stage.plain(readback)?, f64::from(stage.run.ending.tolerance.max(1e-7)));
            stage.run.measure.examine(planner, &plain)?;
            plain.gauge.require_in_range()?;
            let scores = plain.scores()?;
            let scores = divided(&scores, peak(&scores));
            let is_still = |before: &Vec<f64>| peak(&plus(&scores, -1.0, before)) <= 4.0 * tolerance;
            // Scores that swing can be where they were, so the last change counts too.
            match before.as_ref().is_some_and(is_still) && f64::from(plain.gauge.residual) <= 4.0 * tolerance {
                true => stage.conclude_plain(readback, planner).map(Some),
                false => stage.persist(planner, 2 * stretch, Some(scores)).map(Some),
            }
        })
    }

    fn conclude_plain(&self, readback: &Readback, planner: &Planner) -> Planned {
        let scores = self.run.vectors.iter().map(|vector| readback.get(&vector.published)).collect::<Result<_>>()?;
        self.conclude(planner, scores, self.plain(readback)?.gauge.residual.into())
    }

    fn conclude(&self, planner: &Planner, scores: Vec<Vec<f32>>, residual: f64) -> Planned {
        let (iterations, residual) = (self.spent.max(1), residual as f32);
        let vectors = self.run.vectors.iter().zip(&scores).map(|(vector, scores)| vector.ending_in(scores, residual));
        let conclude = planner.dispatch(&kernel!("analytics/ranking/finish").writes_control());
        let plan = RankingPhase::plan(&vectors.collect::<Result<Vec<_>>>()?, |_, _| Ok(None))?;
        Ok(plan
            .step(conclude.param("iterations", iterations).param("residual", residual).groups(1)?)
            .steps(Steps::AtMost(iterations)))
    }
}
