//! How near each node is to the nodes that reach it: closeness and harmonic centrality.
//!
//! Both sum over the distances that arrive at a node, which a search from 1,024 sources at once finds with a bit for
//! each. With weights, it is Bellman-Ford from 32.

use super::batches::{Centrality, Sources};
use super::share::Share;
use super::sources::{Totals, require_samples, search_from};
use crate::analytics::scores::Scores;
use crate::analytics::weights::{Sign, require_lengths};
use crate::describe::{Describe, JobKind, Values};
use crate::options::options;
use crate::schedule::{Algorithm, Array, Plan, Planner, Readback};
use crate::{Result, View, WeightKind};

/// Declares one of the two, which differ only by their [`Centrality`].
macro_rules! distance_centrality {
    ($(#[$meta:meta])* $job:ident, $name:literal) => {
        options! {
            $(#[$meta])*
            ///
            /// It searches from every node, so a large graph needs `samples`. Its
            /// [`Progress`](crate::schedule::Progress) has the share of the searches that are left as its residual.
            #[derive(bevy_ecs::component::Component)]
            pub struct $job {
                /// Estimates from this many random sources. Without it, every node is a source and the result is exact.
                samples: u32,
                /// The seed of the random choices.
                seed: u64 = 1,
                /// Divides the sources into this many shares, and searches from only one. The shares add up to the whole.
                shares: u32,
                /// Which of the shares to search from, counted from 0.
                share_index: u32 = 0,
            }
        }

        impl Describe for $job {
            fn describe(kind: JobKind<Self>) -> JobKind<Self> {
                let kind = kind.values(|scores, _| scores.significant()).can_sample();
                match Centrality::$job {
                    Centrality::Closeness => kind
                        .column_with("reach", "shares", |scores, _| scores.reach.clone().map(Values::F64))
                        .column_with("farness", "shares", |scores, _| scores.farness.clone().map(Values::F64)),
                    _ => kind,
                }
            }
        }

        impl Algorithm for $job {
            const NAME: &'static str = $name;
            const INPUTS: &'static [&'static str] = &["sources"];
            const WEIGHTS: Option<WeightKind> = Some(WeightKind::Lengths);
            type State = Totals;
            type Output = Scores;

            fn validate(&self) -> Result<()> {
                Share::new(self.share_index, self.shares)?;
                require_samples(self.samples)
            }

            fn views(&self) -> Vec<View> {
                vec![View::Reverse]
            }

            fn plan(&self, planner: &Planner) -> Result<Plan<Totals>> {
                let (graph, centrality, &Self { samples, seed, .. }) = (planner.graph()?, Centrality::$job, self);
                let share = Share::new(self.share_index, self.shares)?;
                require_lengths(graph, $name, Sign::NotNegative)?;
                let scale = if centrality == Centrality::Harmonic { graph.node_count() as f64 - 1.0 } else { 1.0 };
                search_from(Sources { centrality, samples, seed, share, scale }, planner)
            }

            fn output(&self, totals: &Totals, readback: &Readback) -> Result<Scores> {
                totals.read(Centrality::$job, readback)
            }

            fn host_array(output: &Scores) -> Option<Array> {
                Some(output.scores.clone())
            }
        }
    };
}

distance_centrality! {
    /// Closeness centrality: one over the mean distance from the nodes that reach a node, times their share of all.
    ///
    /// Of `shares`, it is [`reach`](Scores::reach) and [`farness`](Scores::farness) that add up.
    Closeness, "closeness"
}

distance_centrality! {
    /// Harmonic centrality: the sum of one over the distance from each other node.
    Harmonic, "harmonic"
}
