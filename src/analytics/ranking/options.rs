//! The options that all rankings have.

use crate::schedule::Steps;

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

pub(super) use ranking_options;
