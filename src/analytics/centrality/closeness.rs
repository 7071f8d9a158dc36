//! Closeness and harmonic centrality. Both sum over the distances that arrive at a node, which a search from 1,024
//! sources at once finds with a bit for each. With weights, it is Bellman-Ford from 32.

use super::sources::{Centrality, Sources, require_samples};
use crate::analytics::phase::{Phased, phases};
use crate::analytics::scores::Scores;
use crate::analytics::weights::{Sign, require_lengths};
use crate::options::options;
use crate::schedule::{Algorithm, Array, Planner};
use crate::{Result, View, WeightKind};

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

        impl Algorithm for $job {
            const NAME: &'static str = $name;
            const WEIGHTS: Option<WeightKind> = Some(WeightKind::Lengths);
            phases!(Scores);

            fn validate(&self) -> Result<()> {
                require_samples(self.samples)
            }

            fn views(&self) -> Vec<View> {
                vec![View::Reverse]
            }

            fn plan(&self, planner: &Planner) -> Phased<Scores> {
                plan(planner, Self::NAME, Centrality::$job, self.samples, self.seed)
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

fn plan(planner: &Planner, name: &str, centrality: Centrality, samples: Option<u32>, seed: u64) -> Phased<Scores> {
    let graph = planner.graph()?;
    require_lengths(graph, name, Sign::NotNegative)?;
    let scale = if centrality == Centrality::Harmonic { graph.node_count() as f64 - 1.0 } else { 1.0 };
    Sources { centrality, samples, seed, scale }.plan(planner)
}
