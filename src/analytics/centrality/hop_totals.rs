//! The hops between all pairs of nodes, added up. The searches are those of closeness.

use super::batches::{Centrality, Sources};
use super::lengths::Arcs;
use super::sources::{Totals, search};
use crate::analytics::weights::Unit;
use crate::analytics::weights::double::from_words;
use crate::schedule::{Plan, Planner, Readback};
use crate::{Result, View};

/// Of the shortest paths from the sources to all other nodes.
pub(in crate::analytics) struct HopTotals {
    pub sources: usize,
    pub pairs: f64,
    pub hops: f64,
    /// The hops of the longest, and the node at which it ends.
    pub longest: Option<(u32, u32)>,
}

impl HopTotals {
    pub(in crate::analytics) fn plan(planner: &Planner, samples: Option<u32>, seed: u64) -> Result<Plan<Totals>> {
        let sources = Sources { centrality: Centrality::Closeness, samples, seed, share: None, scale: 1.0 };
        let mut rows = planner.view(View::Reverse)?.clone();
        rows.drop_weights();
        search(sources, planner, &[Arcs::in_singles(planner, &rows)?], Unit { scale: 1.0, is_whole: true })
    }

    pub(in crate::analytics) fn read(totals: &Totals, readback: &Readback) -> Result<Self> {
        let mut found = Self { sources: totals.source_count, pairs: 0.0, hops: 0.0, longest: None };
        for (node, [high, low, reaching, most_hops]) in (0..).zip(readback.get(&totals.sums)?) {
            found.pairs += f64::from(reaching);
            found.hops += from_words([high, low]);
            found.longest = found.longest.max((reaching > 0).then_some((most_hops, node)));
        }
        Ok(found)
    }
}
