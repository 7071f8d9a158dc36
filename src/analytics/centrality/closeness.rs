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

options! {
    /// Closeness centrality: one over the mean distance from the nodes that reach a node, times their share of all.
    ///
    /// It searches from every node, so a large graph needs `samples`. Its [`Progress`](crate::schedule::Progress) has
    /// the share of the searches that are left as its residual.
    #[derive(bevy_ecs::component::Component)]
    pub struct Closeness {
        /// Estimates from this many random sources. Without it, every node is a source and the result is exact.
        samples: u32,
        /// The seed of the random choices.
        seed: u64 = 1,
    }
}

impl Describe for Closeness {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        kind.values(|scores, _| scores.significant()).can_sample()
    }
}

impl Algorithm for Closeness {
    const NAME: &'static str = "closeness";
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
        let (graph, Self { samples, seed }) = (planner.graph()?, self.clone());
        require_lengths(graph, Self::NAME, Sign::NotNegative)?;
        search_from(Sources { name: Self::NAME, centrality: Centrality::Closeness, samples, seed, scale: 1.0 }, planner)
    }

    fn output(&self, totals: &Totals, readback: &Readback) -> Result<Scores> {
        read_scores(totals, readback, |sum, reaching| if sum > 0.0 { reaching.powi(2) / sum } else { sum })
    }

    fn host_array(output: &Scores) -> Option<Array> {
        Some(output.scores.clone())
    }
}

options! {
    /// Harmonic centrality: the sum of one over the distance from each other node.
    ///
    /// It searches from every node, so a large graph needs `samples`. Its [`Progress`](crate::schedule::Progress) has
    /// the share of the searches that are left as its residual.
    #[derive(bevy_ecs::component::Component)]
    pub struct Harmonic {
        /// Estimates from this many random sources. Without it, every node is a source and the result is exact.
        samples: u32,
        /// The seed of the random choices.
        seed: u64 = 1,
    }
}

impl Describe for Harmonic {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        kind.values(|scores, _| scores.significant()).can_sample()
    }
}

impl Algorithm for Harmonic {
    const NAME: &'static str = "harmonic";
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
        let (graph, Self { samples, seed }) = (planner.graph()?, self.clone());
        require_lengths(graph, Self::NAME, Sign::NotNegative)?;
        let scale = graph.node_count() as f64 - 1.0;
        search_from(Sources { name: Self::NAME, centrality: Centrality::Harmonic, samples, seed, scale }, planner)
    }

    fn output(&self, totals: &Totals, readback: &Readback) -> Result<Scores> {
        read_scores(totals, readback, |sum, _| sum)
    }

    fn host_array(output: &Scores) -> Option<Array> {
        Some(output.scores.clone())
    }
}

/// `score` takes a node's sum and the number of sources that reach it. The host does this, to keep more digits.
fn read_scores(totals: &Totals, readback: &Readback, score: impl Fn(f64, f64) -> f64 + Sync) -> Result<Scores> {
    let scaled = |(node, [high, low, reaching]): (usize, [u32; 3])| {
        totals.scale(node) * score(from_words([high, low]), reaching.into())
    };
    let doubles: Vec<_> = readback.get(&totals.sums)?.into_par_iter().enumerate().map(scaled).collect();
    let singles = doubles.par_iter().map(|&score| score as f32).collect();
    Ok(Scores { scores: Array::vector(singles), doubles: Some(doubles) })
}
