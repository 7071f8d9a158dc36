//! The options that all rankings have, and their result.

use super::vector::ScoreVector;
use crate::Result;
use crate::schedule::{Array, Readback, Steps, Stop};

/// When a ranking ends.
#[derive(Clone, Copy)]
pub(super) struct StopRule {
    pub steps: Steps,
    /// It is 0 for an exact number of steps.
    pub tolerance: f32,
}

impl StopRule {
    /// The change at which plain iteration stops when its rate is unknown. A part of the scores that moves by less
    /// goes unseen, so this is as low as rounding allows at the default tolerance.
    pub(super) fn smallest_change(self) -> f32 {
        self.tolerance / 4.0
    }
}

/// Declares a ranking's options, with the shared ones after them.
macro_rules! ranking_options {
    ($(#[$meta:meta])* pub struct $name:ident { $($fields:tt)* }) => {
        $crate::options::options! {
            $(#[$meta])*
            #[derive(bevy_ecs::component::Component)]
            pub struct $name {
                $($fields)*
                /// Stops when the scores change by less than this, and their error is of that order too.
                tolerance: f32 = 1e-6,
                /// Runs exactly this many plain iterations. Without it, the ranking converges or fails.
                iterations: u32,
                /// The iteration at which a ranking that has not converged fails.
                max_iterations: u32 = 1_000_000,
            }
        }

        impl $name {
            fn stop_rule(&self) -> $crate::analytics::ranking::options::StopRule {
                use $crate::schedule::Steps;
                let (steps, tolerance) = match self.iterations {
                    Some(iterations) => (Steps::Exactly(iterations), 0.0),
                    None => (Steps::AtMost(self.max_iterations), self.tolerance),
                };
                $crate::analytics::ranking::options::StopRule { steps, tolerance }
            }

            fn check_tolerance(&self) -> $crate::Result<()> {
                $crate::options::require_within("tolerance", self.tolerance, 1e-12..=1.0)
            }
        }
    };
}

/// Describes a job whose result is a [`Ranking`].
macro_rules! describe_ranking {
    ($name:ident) => {
        impl $crate::describe::Describe for $name {
            fn describe(kind: $crate::describe::JobKind<Self>) -> $crate::describe::JobKind<Self> {
                kind.values(|ranking, _| $crate::describe::Values::of_array(&ranking.scores))
            }
        }
    };
}

pub(super) use {describe_ranking, ranking_options};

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
    /// [`Stop::Converged`], or [`Stop::Completed`] after the `iterations` that were asked for.
    pub stop: Stop,
    /// Whether the first phase of plain iteration converged.
    pub(super) was_quick: bool,
}

impl Ranking {
    pub(super) fn read(vector: &ScoreVector, readback: &Readback) -> Result<Self> {
        let stats = readback.get(&vector.stats)?[0];
        stats.require_in_range()?;
        Ok(Self {
            scores: Array::vector(readback.get(&vector.published)?),
            iterations: readback.iterations(),
            residual: stats.residual,
            stop: readback.stop().unwrap_or(Stop::Completed),
            was_quick: !vector.is_from_later_phase && readback.stop() == Some(Stop::Converged),
        })
    }
}
