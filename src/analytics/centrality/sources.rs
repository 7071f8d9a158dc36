//! Searches from many sources, a batch at a time: what betweenness, closeness and harmonic centrality share.
//!
//! Every node gathers from its neighbours and adds to totals of its own, so no sum depends on the order of threads.

use std::sync::Arc;

use rayon::prelude::*;

use super::batches::{Batches, Centrality, NO_PLACE, Sources};
use super::lengths::Arcs;
use crate::analytics::plans::{repeat, with_simple_rows};
use crate::analytics::scores::Scores;
use crate::analytics::weights::double::from_words;
use crate::analytics::weights::{Unit, largest_weight};
use crate::gpu::{Buffer, Dispatch, kernel};
use crate::memory::tabulate;
use crate::message::{message, option};
use crate::ops::for_each;
use crate::schedule::{DeviceArray, Plan, Planner, Readback};
use crate::{Error, Graph, Result, View};

/// Up to so many units, a kernel finds the whole length that an `f32` weight stands for.
const MOST_UNITS: f64 = (1 << 20) as f64;

/// What the searches have added up at each node.
#[derive(Clone)]
pub struct Totals {
    /// The result in `f32`, for other jobs.
    scores: Buffer<f32>,
    /// The sum in two words. For closeness and harmonic centrality, also the number of sources that reach the node, and
    /// without weights the most hops from one.
    pub(super) sums: Buffer<[u32; 4]>,
    /// Each node's place among the sources.
    places: Arc<Vec<u32>>,
    pub(super) source_count: usize,
    /// For a node that is no source, and for one that is: one over the number of sources but itself.
    per_source: [f64; 2],
    /// What the mean over those sources is multiplied by.
    scale: f64,
    /// Whether the searches were those of one share.
    is_share: bool,
}

impl Totals {
    /// Also gives the work that fills them, once the searches are over.
    fn new(planner: &Planner, sources: Sources, batches: &Batches, unit: Unit) -> Result<(Self, Dispatch)> {
        let (nodes, source_count) = (batches.places.len(), batches.source_count);
        let scale = sources.scale * if sources.centrality == Centrality::Betweenness { 1.0 } else { unit.scale };
        // No path to a source starts at itself, so it has one source fewer.
        let per_source = [source_count.max(1), source_count.max(2) - 1].map(|sources| (sources as f64).recip());
        let (scores, sums) = (planner.zeroed(nodes)?, planner.zeroed(nodes)?);
        let finish = batches.specialize(kernel!("analytics/centrality/finish")).constant("NO_PLACE", NO_PLACE);
        let fill = for_each(planner, finish, nodes, |binder| {
            (batches.bind(binder).bind("scores", &scores).bind("sums", &sums))
                .param("scale_of_other", (scale * per_source[0]) as f32)
                .param("scale_of_source", (scale * per_source[1]) as f32)
        })?;
        let (places, is_share) = (batches.places.clone(), sources.share.is_some());
        Ok((Self { scores, sums, places, source_count, per_source, scale, is_share }, fill))
    }

    /// The host makes the scores, to keep more digits than the device would.
    pub(super) fn read(&self, centrality: Centrality, readback: &Readback) -> Result<Scores> {
        let sums = readback.get(&self.sums)?;
        // The means of each node are over the sources other than itself.
        let per_source = |node: usize| self.per_source[usize::from(self.places[node] != NO_PLACE)];
        let mean = |node: usize| from_words([sums[node][0], sums[node][1]]) * per_source(node);
        let digits = (!self.is_share).then_some(if centrality == Centrality::Betweenness { 7 } else { 10 });
        if centrality != Centrality::Closeness {
            return Ok(Scores::of_doubles(tabulate(sums.len(), |node| mean(node) * self.scale), digits));
        }
        let means = tabulate(sums.len(), |node| mean(node) / self.scale);
        let reach = tabulate(sums.len(), |node| f64::from(sums[node][2]) * per_source(node));
        let closeness = |(reach, &farness): (&f64, &f64)| if farness > 0.0 { reach * reach / farness } else { 0.0 };
        let scores = Scores::of_doubles(reach.par_iter().zip(&means).map(closeness).collect(), digits);
        Ok(if self.is_share { Scores { reach: Some(reach), farness: Some(means), ..scores } } else { scores })
    }
}

pub(in crate::analytics) fn require_samples(samples: Option<u32>) -> Result<()> {
    match samples {
        Some(0 | 1) => Err(Error::invalid("samples", "an estimate needs at least 2; leave it out to use all nodes")),
        _ => Ok(()),
    }
}

/// Lengths are added in `f32` while that is exact, which it is for small whole numbers of one unit. Else, and as soon
/// as a distance outgrows that, they take two words.
pub(super) fn search_from(sources: Sources, planner: &Planner) -> Result<Plan<Totals>> {
    let (graph, counts_paths) = (planner.graph()?, sources.centrality == Centrality::Betweenness);
    // Only betweenness minds ties, for which 0.1 in `f32` must count as 0.1.
    let unit = counts_paths.then(|| Unit::of_singles(graph)).flatten().unwrap_or_else(|| Unit::of_weights(graph));
    if !unit.is_whole || unit.count(largest_weight(graph).into()) > MOST_UNITS {
        return search_in_doubles(sources, planner, unit);
    }
    if counts_paths {
        let (views, weighted) = (views(sources, graph), graph.weights().is_some());
        return with_simple_rows(planner, views, weighted, move |planner, rows| {
            let arcs =
                rows.iter().map(|rows| Arcs::in_singles(planner, &rows.with_tiers(|order| planner.upload(order))?));
            search(sources, planner, &arcs.collect::<Result<Vec<_>>>()?, unit)
        });
    }
    search(sources, planner, &[Arcs::in_singles(planner, planner.view(View::Reverse)?)?], unit)
}

/// Paths arrive along the first. Betweenness goes back along the last.
fn views(sources: Sources, graph: &Graph) -> &'static [View] {
    match sources.centrality == Centrality::Betweenness && graph.is_directed() {
        true => &[View::Reverse, View::Forward],
        false => &[View::Reverse],
    }
}

fn search_in_doubles(sources: Sources, planner: &Planner, unit: Unit) -> Result<Plan<Totals>> {
    let arcs = views(sources, planner.graph()?).iter().map(|&view| Arcs::in_doubles(planner, view, unit));
    search(sources, planner, &arcs.collect::<Result<Vec<_>>>()?, unit)
}

pub(super) fn search(sources: Sources, planner: &Planner, arcs: &[Arcs], unit: Unit) -> Result<Plan<Totals>> {
    let batches = Batches::new(sources, planner, &arcs[0], unit)?;
    let (totals, fill) = Totals::new(planner, sources, &batches, unit)?;
    let (wave, is_double) = (batches.wave.clone(), arcs[0].is_double());
    let outward = arcs.get(usize::from(planner.graph()?.is_directed()));
    let plan =
        (arcs.iter().fold(repeat(batches.step(&arcs[0], outward)?), |plan, arcs| plan.setup(arcs.setup.clone())))
            .read(&wave)
            .note("sources", batches.searches)
            .note("sources in a batch", batches.size);
    Ok(plan.then(move |readback, planner| {
        if readback.get(&wave)?[0].fault != 0 {
            return if is_double { Err(edges_too_short()) } else { search_in_doubles(sources, planner, unit) };
        }
        let plan = Plan::new(totals.clone()).step(fill.clone()).provide(DeviceArray::new(totals.scores.clone(), 1)?);
        Ok(plan.read(&totals.sums))
    }))
}

fn edges_too_short() -> Error {
    Error::invalid(
        "weight",
        message!(
            "some edges are too short to add to the length of a path in double precision, so betweenness cannot \
             tell the shortest paths. Narrow the range of the lengths, or count hops ({}, or {})",
            option("weights_are").set_to("Strengths"),
            option("no_weights").is(true)
        ),
    )
}
