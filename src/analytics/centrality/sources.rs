//! Searches from many sources, a batch at a time: what betweenness, closeness and harmonic centrality share.
//!
//! Every node gathers from its neighbours and adds to totals of its own, so no sum depends on the order of threads.

use rayon::prelude::*;

use super::batches::Batches;
use super::betweenness::Betweenness;
use super::closeness::{Closeness, Harmonic};
use super::lengths::Arcs;
use crate::analytics::phase::{Phase, Phased};
use crate::analytics::scores::Scores;
use crate::analytics::simple::with_simple_rows;
use crate::analytics::weights::double::from_words;
use crate::analytics::weights::{Unit, largest_weight};
use crate::gpu::kernel;
use crate::message::{message, option};
use crate::ops::for_each;
use crate::schedule::{Algorithm, Array, DeviceArray, Planner};
use crate::{Error, Graph, Result, View};

/// Up to so many units, a kernel finds the whole length that an `f32` weight stands for.
const MOST_UNITS: f64 = (1 << 20) as f64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Centrality {
    Betweenness,
    Closeness,
    Harmonic,
}

/// One run of a [`Centrality`].
#[derive(Clone, Copy)]
pub(super) struct Sources {
    pub centrality: Centrality,
    pub samples: Option<u32>,
    pub seed: u64,
    /// What the mean over the other sources is multiplied by.
    pub scale: f64,
}

pub(super) fn require_samples(samples: Option<u32>) -> Result<()> {
    match samples {
        Some(0 | 1) => Err(Error::invalid("samples", "an estimate needs at least 2; leave it out to use all nodes")),
        _ => Ok(()),
    }
}

impl Sources {
    /// Lengths are added in `f32` while that is exact, which it is for small whole numbers of one unit. Else, and
    /// as soon as a distance outgrows that, they take two words.
    pub(super) fn plan(self, planner: &Planner) -> Phased<Scores> {
        let graph = planner.graph()?;
        // Only betweenness minds ties, for which 0.1 in `f32` must count as 0.1.
        let singles = (self.centrality == Centrality::Betweenness).then(|| Unit::of_singles(graph)).flatten();
        let unit = singles.unwrap_or_else(|| Unit::of_weights(graph));
        if !unit.is_whole || unit.count(largest_weight(graph).into()) > MOST_UNITS {
            return self.search_in_doubles(planner, unit);
        }
        if self.centrality == Centrality::Betweenness {
            let weighted = graph.weights().is_some();
            return with_simple_rows(planner, self.name(), self.views(graph), weighted, move |planner, rows| {
                self.search(planner, &rows.iter().map(Arcs::in_singles).collect::<Vec<_>>(), unit)
            });
        }
        let rows = planner.view(View::Reverse)?;
        rows.whole(self.name())?;
        self.search(planner, &[Arcs::in_singles(rows)], unit)
    }

    fn name(self) -> &'static str {
        match self.centrality {
            Centrality::Betweenness => Betweenness::NAME,
            Centrality::Closeness => Closeness::NAME,
            Centrality::Harmonic => Harmonic::NAME,
        }
    }

    /// Paths arrive along the first. Betweenness goes back along the last.
    fn views(self, graph: &Graph) -> &'static [View] {
        match self.centrality == Centrality::Betweenness && graph.is_directed() {
            true => &[View::Reverse, View::Forward],
            false => &[View::Reverse],
        }
    }

    fn search_in_doubles(self, planner: &Planner, unit: Unit) -> Phased<Scores> {
        let arcs = self.views(planner.graph()?).iter().map(|&view| Arcs::in_doubles(planner, self.name(), view, unit));
        self.search(planner, &arcs.collect::<Result<Vec<_>>>()?, unit)
    }

    fn search(self, planner: &Planner, arcs: &[Arcs], unit: Unit) -> Phased<Scores> {
        let batches = Batches::new(self, planner, &arcs[0], unit)?;
        let (step, finish) = (batches.step(&arcs[0], &arcs[arcs.len() - 1])?, self.finish(planner, &batches, unit)?);
        let (wave, is_double) = (batches.wave.clone(), arcs[0].doubles.is_some());
        let plan = Phase::then(move |readback, planner| match readback.get(&wave)?[0].fault {
            0 => finish(),
            _ if !is_double => self.search_in_doubles(planner, unit),
            _ => Err(Error::invalid(
                "weight",
                message!(
                    "some edges are too short to add to the length of a path in double precision, so betweenness cannot \
                 tell the shortest paths. Narrow the range of the lengths, or count hops ({}, \
                 or {})",
                    option("weights_are").is_variant("Strengths"),
                    option("no_weights").is(true)
                ),
            )),
        });
        let plan = plan.repeat(step, u32::MAX).read(&batches.wave);
        Ok(plan.note("sources", batches.source_count).note("sources in a batch", batches.size))
    }

    /// What makes the last phase. The device's scores are for other jobs, and the host's have more digits.
    fn finish(
        self,
        planner: &Planner,
        batches: &Batches,
        unit: Unit,
    ) -> Result<impl Fn() -> Phased<Scores> + Send + Sync + use<>> {
        let (nodes, count, centrality) = (batches.places.len(), batches.source_count, self.centrality);
        let scale = self.scale * if centrality == Centrality::Betweenness { 1.0 } else { unit.scale };
        // A source has one source fewer to hear from.
        let scales = [count.max(1), count.max(2) - 1].map(|sources| scale / sources as f64);
        let (scores, sums) = (planner.zeroed::<f32>(nodes)?, planner.zeroed::<[u32; 3]>(nodes)?);
        let work = for_each(planner, batches.specialize(kernel!("analytics/centrality/finish")), nodes, |binder| {
            (batches.bind(binder).bind("scores", &scores).bind("sums", &sums))
                .param("scale_of_other", scales[0] as f32)
                .param("scale_of_source", scales[1] as f32)
        })?;
        let places = batches.places.clone();
        Ok(move || {
            if centrality == Centrality::Betweenness {
                return Ok(Scores::plan(&scores)?.step(work.clone()));
            }
            let score = move |(&[high, low, reaching], &place): (&[u32; 3], &u32)| {
                let sum = from_words([high, low]);
                let is_mean = centrality == Centrality::Closeness && sum > 0.0;
                scales[usize::from((place as usize) < count)]
                    * if is_mean { f64::from(reaching).powi(2) / sum } else { sum }
            };
            let places = places.clone();
            let plan = Phase::of(&sums, move |sums| {
                let doubles: Vec<_> = sums.par_iter().zip(&*places).map(score).collect();
                let singles = doubles.par_iter().map(|&score| score as f32).collect();
                Ok(Scores { scores: Array::vector(singles), doubles: Some(doubles) })
            });
            Ok(plan.step(work.clone()).provide(DeviceArray::new(scores.clone(), 1)?))
        })
    }
}
