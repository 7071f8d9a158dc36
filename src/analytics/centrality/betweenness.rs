//! The share of all shortest paths that pass through each node of the simple graph.
//!
//! Brandes' method counts the paths out from a source and adds up their shares on the way back, so it lists no path.
//! A batch of sources shares each pass over the arcs.

use super::batches::{Centrality, Sources};
use super::share::Share;
use super::sources::{Totals, require_samples, search_from};
use crate::analytics::scores::Scores;
use crate::analytics::weights::{Sign, require_lengths};
use crate::describe::{Describe, JobKind};
use crate::options::options;
use crate::schedule::{Algorithm, Array, Plan, Planner, Readback};
use crate::{Result, View, WeightKind};

options! {
    /// Betweenness centrality: the share of the shortest paths between other nodes that pass through each node.
    ///
    /// It searches from every node, so a large graph needs `samples`. Its [`Progress`](crate::schedule::Progress) has
    /// the share of the searches that are left as its residual.
    #[derive(bevy_ecs::component::Component)]
    pub struct Betweenness {
        /// Estimates from this many random sources. Without it, every node is a source and the result is exact.
        samples: u32,
        /// The seed of the random choices.
        seed: u64 = 1,
        /// Divides by the number of pairs of other nodes.
        normalized: bool = true,
        /// Divides the sources into this many shares, and searches from only one. The shares add up to the whole.
        shares: u32,
        /// Which of the shares to search from, counted from 0.
        share_index: u32 = 0,
    }
}

impl Describe for Betweenness {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        kind.values(|scores, _| scores.significant()).can_sample()
    }
}

impl Algorithm for Betweenness {
    const NAME: &'static str = "betweenness";
    const INPUTS: &'static [&'static str] = &["sources"];
    const WEIGHTS: Option<WeightKind> = Some(WeightKind::Lengths);
    type State = Totals;
    type Output = Scores;

    fn validate(&self) -> Result<()> {
        Share::new(self.share_index, self.shares)?;
        require_samples(self.samples)
    }

    fn views(&self) -> Vec<View> {
        vec![View::Reverse, View::Forward]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<Totals>> {
        let graph = planner.graph()?;
        require_lengths(graph, Self::NAME, Sign::Positive)?;
        let others = graph.node_count() as f64 - 1.0;
        let scale = match (self.normalized, graph.is_directed()) {
            (true, _) => (others - 1.0).max(1.0).recip(),
            (false, true) => others,
            (false, false) => others / 2.0,
        };
        let (&Self { samples, seed, .. }, share) = (self, Share::new(self.share_index, self.shares)?);
        search_from(Sources { centrality: Centrality::Betweenness, samples, seed, share, scale }, planner)
    }

    fn output(&self, totals: &Totals, readback: &Readback) -> Result<Scores> {
        totals.read(Centrality::Betweenness, readback)
    }

    fn host_array(output: &Scores) -> Option<Array> {
        Some(output.scores.clone())
    }
}
