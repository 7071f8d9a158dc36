//! How near each node is to the nodes that reach it: closeness and harmonic centrality.
//!
//! Both sum over the distances that arrive at a node, which a search from 1,024 sources at once finds with a bit for
//! each. With weights, it is Bellman-Ford from 32.

use rayon::prelude::*;

use super::batches::{Centrality, Sources};
use super::sources::{Totals, require_samples, search_from};
use crate::analytics::scores::Scores;
use crate::analytics::weights::double::from_words;
use crate::analytics::weights::{Sign, require_lengths};
use crate::describe::{Describe, JobKind};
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
            }
        }

        impl Describe for $job {
            fn describe(kind: JobKind<Self>) -> JobKind<Self> {
                kind.values(|scores, _| scores.significant()).can_sample()
            }
        }

        impl Algorithm for $job {
            const NAME: &'static str = $name;
            const WEIGHTS: Option<WeightKind> = Some(WeightKind::Lengths);
            type State = Totals;
            type Output = Scores;

            fn validate(&self) -> Result<()> {
                require_samples(self.samples)
            }

            fn views(&self) -> Vec<View> {
                vec![View::Reverse]
            }

            fn plan(&self, planner: &Planner) -> Result<Plan<Totals>> {
                let (graph, centrality, Self { samples, seed }) = (planner.graph()?, Centrality::$job, self.clone());
                require_lengths(graph, $name, Sign::NotNegative)?;
                let scale = if centrality == Centrality::Harmonic { graph.node_count() as f64 - 1.0 } else { 1.0 };
                search_from(Sources { name: $name, centrality, samples, seed, scale }, planner)
            }

            fn output(&self, totals: &Totals, readback: &Readback) -> Result<Scores> {
                read_scores(Centrality::$job, totals, readback)
            }

            fn host_array(output: &Scores) -> Option<Array> {
                Some(output.scores.clone())
            }
        }
    };
}

distance_centrality! {
    /// Closeness centrality: one over the mean distance from the nodes that reach a node, times their share of all.
    Closeness, "closeness"
}

distance_centrality! {
    /// Harmonic centrality: the sum of one over the distance from each other node.
    Harmonic, "harmonic"
}

/// Each node has its sum and the number of sources that reach it. The host makes them a score, to keep more digits.
fn read_scores(centrality: Centrality, totals: &Totals, readback: &Readback) -> Result<Scores> {
    let scaled = |(node, [high, low, reaching, _]): (usize, [u32; 4])| {
        let sum = from_words([high, low]);
        let is_inverted = centrality == Centrality::Closeness && sum > 0.0;
        totals.scale(node) * if is_inverted { f64::from(reaching).powi(2) / sum } else { sum }
    };
    let doubles: Vec<_> = readback.get(&totals.sums)?.into_par_iter().enumerate().map(scaled).collect();
    let singles = doubles.par_iter().map(|&score| score as f32).collect();
    Ok(Scores { scores: Array::vector(singles), doubles: Some(doubles) })
}
