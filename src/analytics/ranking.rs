//! What the rankings share: their options, the frame of their plans, and their result.

use super::iterate::{Iterate, Scale};
use crate::gpu::Recording;
use crate::ops::{Numbering, SparseRows};
use crate::schedule::{Array, DeviceArray, Plan, Planner, Readback, Steps, Stop};
use crate::{Error, Result, View};

/// A score for each node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranking {
    /// The scores, in node order.
    pub scores: Array,
    /// The number of iterations that ran.
    pub iterations: u32,
    /// The relative change in the last iteration.
    pub residual: f32,
    /// Why the iteration ended. After [`Stop::IterationCap`] the scores have not converged.
    pub stop: Stop,
}

/// The [`State`](crate::schedule::Algorithm::State) of a ranking.
pub struct RankingPlan(pub(super) Vec<Iterate>);

/// Declares a ranking's options, with the shared ones after them.
macro_rules! ranking_options {
    ($(#[$meta:meta])* pub struct $name:ident { $($fields:tt)* }) => {
        $crate::options::options! {
            $(#[$meta])*
            #[derive(bevy_ecs::component::Component)]
            pub struct $name {
                $($fields)*
                /// Stops when the L1 change of an iteration, relative to the L1 norm, is under this.
                tolerance: f32 = 1e-6,
                /// Runs exactly this many iterations. Without it, the ranking stops when it has converged.
                iterations: u32,
                /// The iteration at which a ranking that has not converged stops.
                max_iterations: u32 = 1000,
            }
        }

        impl $name {
            fn ending(&self) -> super::ranking::Ending {
                use $crate::schedule::Steps;
                let (steps, tolerance) = match self.iterations {
                    Some(iterations) => (Steps::Exactly(iterations), 0.0),
                    None => (Steps::AtMost(self.max_iterations), self.tolerance),
                };
                super::ranking::Ending { steps, tolerance }
            }

            fn check_tolerance(&self) -> $crate::Result<()> {
                $crate::options::require_within("tolerance", self.tolerance, 1e-12..=1.0)
            }
        }
    };
}

pub(super) use ranking_options;

#[derive(Clone, Copy)]
pub(super) struct Ending {
    pub steps: Steps,
    pub tolerance: f32,
}

/// The reverse view, renumbered by degree.
pub(super) struct Inflow {
    pub numbering: Numbering,
    pub rows: SparseRows,
    pub preparation: Recording,
}

impl Inflow {
    pub(super) fn new(planner: &Planner) -> Result<Self> {
        let view = planner.view(View::Reverse)?;
        let numbering = Numbering::by_degree(planner, view)?;
        let (rows, preparation) = view.renumbered(planner, &numbering)?;
        Ok(Self { numbering, rows, preparation })
    }

    /// The frame of a ranking of `vectors`, to which the caller adds the step. Other jobs get the first vector.
    pub(super) fn plan(&self, vectors: &[&Iterate], scale: Scale, ending: Ending) -> Result<Plan<RankingPlan>> {
        let mut plan = Plan::new(RankingPlan(vectors.iter().copied().cloned().collect()))
            .setup(self.preparation.clone())
            .steps(if vectors[0].is_empty() { Steps::Exactly(0) } else { ending.steps })
            .provide(DeviceArray::new(vectors[0].published.clone(), 1)?)
            .note("renumbered by degree", self.numbering.slots().is_some())
            .note("rows by tier", self.rows.describe_tiers())
            .note("arc windows", self.rows.windows().len());
        for vector in vectors {
            plan = plan.setup(vector.begin()?).publish(vector.publish(scale)?);
            plan = plan.read(&vector.published).read(&vector.gauge);
        }
        Ok(plan)
    }
}

impl Ranking {
    pub(super) fn read(vector: &Iterate, readback: &Readback) -> Result<Self> {
        let gauge = readback.get(&vector.gauge)?[0];
        if gauge.has_exploded() {
            return Err(Error::Compute("the scores left the range of f32; bring the weights nearer to 1".into()));
        }
        Ok(Self {
            scores: Array::vector(readback.get(&vector.published)?),
            iterations: readback.iterations(),
            residual: gauge.residual,
            stop: readback.stop().unwrap_or(Stop::Completed),
        })
    }
}
