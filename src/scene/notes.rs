//! What the user should know about the question that a scene's jobs will answer.

use super::Event;
use super::run::{Loaded, Observer};
use crate::WeightKind::{Lengths, Strengths};
use crate::message::{message, option};

impl Loaded {
    pub(super) fn tell_assumptions(&self, observer: Observer) {
        for (index, (graph, whole)) in self.graphs.iter().zip(&self.wholes).enumerate() {
            let jobs = || self.scene.jobs.iter().filter(|job| job.graph == Some(index));
            if whole.summary.as_ref().is_some_and(|summary| summary.direction_assumed)
                && let Some(job) = jobs().find(|job| !job.run.kind.ignores_direction)
            {
                observer(Event::DirectionAssumed { job: &job.name });
            }
            let Some(kind) = graph.weight_kind() else { continue };
            let other = if kind == Strengths { Lengths } else { Strengths };
            let names: Vec<_> =
                jobs().filter(|job| job.run.kind.weights == Some(other)).map(|job| &*job.name).collect();
            if !names.is_empty() {
                let names = names.join(", ");
                observer(Event::Note(&message!(
                    "the weights are {kind}, so each edge counts as 1 in {names}; {} changes that",
                    option("weights_are").is_variant(if other == Lengths { "Lengths" } else { "Strengths" })
                )));
            }
        }
    }
}
