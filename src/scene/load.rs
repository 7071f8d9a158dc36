//! Reading a scene's graphs and arrays.

use super::document::Document;
use super::implied::with_implied_jobs;
use super::report::{Event, Observer};
use crate::WeightKind::{Lengths, Strengths};
use crate::io::Summary;
use crate::message::{message, option};
use crate::schedule::Array;
use crate::{Graph, Result};

/// A scene with its inputs in memory, and with the jobs that its outputs imply.
pub(super) struct Loaded {
    pub scene: Document,
    pub graphs: Vec<Graph>,
    pub unfiltered: Vec<Unfiltered>,
    pub arrays: Vec<Array>,
    /// For each array of positions, those in double precision. For any other it is empty.
    pub exact_positions: Vec<Vec<[f64; 3]>>,
}

/// A graph before its filters.
pub(super) struct Unfiltered {
    pub nodes: usize,
    pub edges: usize,
    pub summary: Option<Summary>,
}

impl Loaded {
    pub(super) fn new(scene: &Document, observer: Observer) -> Result<Self> {
        let mut unfiltered = Vec::new();
        let mut watch = |event: Event| {
            if let Event::Loaded { graph, summary, .. } = event {
                let (nodes, edges) = (graph.node_count(), graph.edge_count());
                unfiltered.push(Unfiltered { nodes, edges, summary: summary.cloned() });
            }
            observer(event);
        };
        let graphs = scene.graphs.iter().map(|(name, source)| source.load(name, &mut watch));
        let graphs = graphs.collect::<Result<Vec<_>>>()?;
        let arrays = scene.arrays.iter().map(|(_, source)| source.load(&scene.graphs, &graphs, observer));
        let (arrays, exact_positions) = arrays.collect::<Result<_>>()?;
        Ok(Self { scene: with_implied_jobs(scene, &graphs, observer)?, graphs, unfiltered, arrays, exact_positions })
    }

    /// Tells where the jobs rest on a direction that was assumed, or leave the weights out.
    pub(super) fn tell_assumptions(&self, observer: Observer) {
        for (index, (graph, unfiltered)) in self.graphs.iter().zip(&self.unfiltered).enumerate() {
            let jobs = || self.scene.jobs.iter().filter(|job| job.graph == Some(index));
            if unfiltered.summary.as_ref().is_some_and(|summary| summary.direction_assumed)
                && let Some(job) = jobs().find(|job| !job.spec.kind.ignores_direction)
            {
                observer(Event::DirectionAssumed { job: &job.name });
            }
            let Some(kind) = graph.weight_kind() else { continue };
            let (other, variant) = if kind == Strengths { (Lengths, "Lengths") } else { (Strengths, "Strengths") };
            let names: Vec<_> =
                jobs().filter(|job| job.spec.kind.weights == Some(other)).map(|job| &*job.name).collect();
            if !names.is_empty() {
                observer(Event::Note(&message!(
                    "the weights are {kind}, so each edge counts as 1 in {}; {} changes that",
                    names.join(", "),
                    option("weights_are").is_variant(variant)
                )));
            }
        }
    }
}
