//! A graph's summary as one job, whose phases are those of the measures that it needs.

use std::sync::Arc;

use super::counts::{Neighbors, count, ordered_pairs};
use super::figures::{GraphSummary, ratio};
use crate::analytics::centrality::{HopTotals, require_samples};
use crate::analytics::groups::{Components, Partition, StrongComponents};
use crate::analytics::plans::{read_back, repeat};
use crate::analytics::structure::{Triangles, transitive_triples};
use crate::describe::{Describe, JobKind};
use crate::ops::HopSearch;
use crate::options::options;
use crate::schedule::{Algorithm, Plan, Planner, Readback};
use crate::{Result, View};

/// Up to so many nodes, every node is a source.
const MOST_EXACT: usize = 20_000;
const SAMPLES: u32 = 512;

options! {
    /// Gives a [`GraphSummary`]: density, components, distances, triangles, assortativity and reciprocity.
    ///
    /// ```
    /// use springfield::analytics::Summarize;
    /// use springfield::prelude::*;
    ///
    /// let kite = Graph::undirected(4, [(0, 1), (1, 2), (2, 0), (2, 3)])?;
    /// let summary = Engine::new().run(&kite, Summarize::default())?;
    /// assert_eq!((summary.diameter, summary.transitivity), (Some(2), 0.6));
    /// # Ok::<(), springfield::Error>(())
    /// ```
    #[derive(bevy_ecs::component::Component)]
    pub struct Summarize {
        /// Estimates the distances from this many random sources. By default they are exact up to 20,000 nodes, and
        /// from 512 sources above that.
        samples: u32,
        /// The seed of the random choices.
        seed: u64 = 1,
    }
}

impl Describe for Summarize {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        kind.needs_graph()
    }
}

impl Algorithm for Summarize {
    const NAME: &'static str = "summarize";
    type State = GraphSummary;
    type Output = GraphSummary;

    fn validate(&self) -> Result<()> {
        require_samples(self.samples)
    }

    fn views(&self) -> Vec<View> {
        vec![View::Symmetric, View::Reverse]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<GraphSummary>> {
        let (found, neighbors) = count(planner.graph()?)?;
        let left: &[Part] = match found.directed {
            true => &[components, strong_components, triangles, directed_triples, distances, longest_path],
            false => &[components, triangles, distances, longest_path],
        };
        Parts { options: self.clone(), found, neighbors: Arc::new(neighbors), farthest: None, left }.next(planner)
    }

    fn output(&self, summary: &GraphSummary, _: &Readback) -> Result<GraphSummary> {
        Ok(summary.clone())
    }
}

type Part = fn(Parts, &Planner) -> Result<Plan<GraphSummary>>;

/// A summary under way.
#[derive(Clone)]
struct Parts {
    options: Summarize,
    found: GraphSummary,
    neighbors: Arc<Neighbors>,
    /// Where the longest of the sampled paths ends.
    farthest: Option<u32>,
    left: &'static [Part],
}

impl Parts {
    fn next(self, planner: &Planner) -> Result<Plan<GraphSummary>> {
        match self.left.split_first() {
            Some((part, left)) => part(Self { left, ..self }, planner),
            None => Ok(Plan::new(self.found)),
        }
    }

    /// Runs `plan` with all its phases, lets `take` read the last, and goes on with the next part.
    fn after<S: Send + Sync + 'static>(
        self,
        plan: Plan<S>,
        take: impl Fn(&mut Self, &S, &Readback) -> Result<()> + Send + Sync + 'static,
    ) -> Plan<GraphSummary> {
        plan.followed_by(Arc::new(move |state: &S, readback: &Readback, planner: &Planner| {
            let mut parts = self.clone();
            take(&mut parts, state, readback)?;
            parts.next(planner)
        }))
    }

    fn measure<A: Algorithm + Default>(
        self,
        planner: &Planner,
        take: fn(&mut Self, A::Output),
    ) -> Result<Plan<GraphSummary>> {
        let plan = A::default().plan(planner)?;
        Ok(self
            .after(plan, move |parts, state, readback| A::default().output(state, readback).map(|it| take(parts, it))))
    }
}

fn largest(groups: &Partition) -> usize {
    groups.labels.iter().filter(|&&label| label == 0).count()
}

fn components(parts: Parts, planner: &Planner) -> Result<Plan<GraphSummary>> {
    parts.measure::<Components>(planner, |Parts { found, .. }, groups| {
        (found.components, found.largest_component) = (groups.count, largest(&groups));
    })
}

fn strong_components(parts: Parts, planner: &Planner) -> Result<Plan<GraphSummary>> {
    parts.measure::<StrongComponents>(planner, |Parts { found, .. }, groups| {
        (found.strong_components, found.largest_strong_component) = (Some(groups.count), Some(largest(&groups)));
    })
}

fn triangles(parts: Parts, planner: &Planner) -> Result<Plan<GraphSummary>> {
    parts.measure::<Triangles>(planner, |Parts { found, neighbors, .. }, counts| {
        let pairs = || neighbors.counts.iter().map(|&count| ordered_pairs(count));
        let shares = counts.triangles.iter().zip(pairs()).filter_map(|(&own, pairs)| ratio(2.0 * own as f64, pairs));
        found.mean_clustering = ratio(shares.fold(0.0, |sum, share| sum + share), found.nodes as f64);
        found.triangles = counts.total;
        found.transitivity = ratio(6.0 * counts.total as f64, pairs().sum()).unwrap_or(0.0);
    })
}

fn directed_triples(parts: Parts, planner: &Planner) -> Result<Plan<GraphSummary>> {
    Ok(parts.after(transitive_triples(planner)?, |Parts { found, neighbors, .. }, tallies, readback| {
        let triples: u64 = readback.get(tallies)?.iter().sum();
        found.undirected_transitivity = Some(found.transitivity);
        found.transitivity = ratio(triples as f64, neighbors.onward_pairs).unwrap_or(0.0);
        Ok(())
    }))
}

fn distances(parts: Parts, planner: &Planner) -> Result<Plan<GraphSummary>> {
    let Summarize { samples, seed } = parts.options;
    let samples = samples.or((parts.found.nodes > MOST_EXACT).then_some(SAMPLES));
    Ok(parts.after(HopTotals::plan(planner, samples, seed)?, |Parts { found, farthest, .. }, totals, readback| {
        let HopTotals { sources, pairs, hops, longest } = HopTotals::read(totals, readback)?;
        // As in networkx, one node is at no distance from itself.
        let alone = (found.nodes == 1).then_some(0);
        found.sources = sources;
        found.connected_pairs = ratio(pairs, sources as f64 * found.nodes.saturating_sub(1) as f64);
        found.mean_distance = ratio(hops, pairs).or(alone.map(f64::from));
        found.diameter = longest.map(|(hops, _)| hops).or(alone);
        if sources < found.nodes {
            found.estimates = vec!["connected_pairs", "diameter", "mean_distance"];
            *farthest = longest.map(|(_, node)| node);
        }
        Ok(())
    }))
}

/// A sample seldom has an end of the longest path as a source. One more search, back from the farthest node, often has.
fn longest_path(parts: Parts, planner: &Planner) -> Result<Plan<GraphSummary>> {
    let Some(end) = parts.farthest else { return parts.next(planner) };
    let (HopSearch { hops, .. }, step) =
        HopSearch::record(planner, planner.view(View::Reverse)?, !parts.found.directed, end)?;
    Ok(parts.after(repeat(step).then(move |_, _| Ok(read_back(&hops))), |Parts { found, .. }, hops, readback| {
        found.diameter = found.diameter.max(readback.get(hops)?.into_iter().filter(|&hops| hops != u32::MAX).max());
        Ok(())
    }))
}
