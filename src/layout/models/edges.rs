//! What a graph's weights make of a model's edges: pulls of different strengths, or springs of different lengths.

use rayon::prelude::*;

use crate::layout::models::model::{Gravity, Hubs, Model, Pull};
use crate::layout::models::weighting::{Range, mean_of_ties, refuse_negative_weights};
use crate::schedule::Planner;
use crate::{Graph, Result};

/// How far the push of all nodes stretches a spring of mean length, as a share of that. More opens a map up, and
/// bends it out of shape.
const STRETCH: f64 = 0.1;

/// How a model's edges differ.
#[derive(Clone, Debug)]
pub(crate) enum Edges {
    Alike,
    /// The graph with their strengths for weights. A spring's length goes with one over the root of its strength.
    Strengths(Graph),
    /// The same for springs whose lengths are the user's, so that the layout is to scale.
    Lengths(Graph),
}

impl Edges {
    pub(crate) fn weighted(&self) -> Option<&Graph> {
        match self {
            Self::Alike => None,
            Self::Strengths(graph) | Self::Lengths(graph) => Some(graph),
        }
    }

    pub(crate) fn are_to_scale(&self) -> bool {
        matches!(self, Self::Lengths(_))
    }
}

impl Model {
    /// Fills in the edges and the totals, which the models leave open.
    pub(crate) fn weighed(self, planner: &Planner) -> Result<Self> {
        let graph = planner.graph()?;
        let edges = self.edges_of(planner)?;
        let total_strength = match &edges {
            Edges::Strengths(graph) => (0..graph.edge_count()).map(|edge| f64::from(graph.weight(edge))).sum(),
            _ => graph.edge_count() as f64,
        };
        let total_mass = self.masses.iter().map(|&mass| f64::from(mass)).sum();
        let model = Self { edges, total_mass, total_strength, ..self };
        Ok(if model.edges.are_to_scale() && !model.has_springs() { model.with_springs() } else { model })
    }

    /// The graph of the springs and the length of one of strength 1, if the layout is to scale.
    pub(crate) fn springs_to_scale(&self) -> Option<(&Graph, f32)> {
        match (&self.edges, self.pull) {
            (Edges::Lengths(springs), Pull::Spring { rest_length }) => Some((springs, rest_length)),
            _ => None,
        }
    }

    fn edges_of(&self, planner: &Planner) -> Result<Edges> {
        let (graph, weighting) = (planner.graph()?, self.weighting);
        if graph.weights().is_none() || weighting.influence == 0.0 {
            return Ok(Edges::Alike);
        }
        refuse_negative_weights(graph)?;
        let is_plain = self.settings.is_plain(planner);
        if is_plain && self.has_springs() {
            return Ok(Edges::Alike);
        }
        // The stand-in's weights are equal, and must still call for the kernels of weights.
        if is_plain || planner.is_warming_up() {
            return Ok(weighting.as_given(graph)?.map_or(Edges::Alike, Edges::Strengths));
        }
        // LinLog and dissuading hubs ask for a picture that is not to scale.
        let to_scale = graph.lengths().is_some() && self.hubs == Hubs::Free && !matches!(self.pull, Pull::Logarithmic);
        let range = if to_scale { Range::OF_LENGTHS } else { Range::of_strengths(self.pull.exponent()) };
        let Some(ratios) = weighting.ratios(graph, range) else { return Ok(Edges::Alike) };
        let weighted = |strength: &(dyn Fn(f64) -> f64 + Sync)| {
            graph.clone().with_weights(ratios.par_iter().map(|&ratio| strength(ratio) as f32).collect())
        };
        if to_scale {
            let mean_length = mean_of_ties(&ratios, f64::recip);
            weighted(&|ratio| (ratio * mean_length).powi(2)).map(Edges::Lengths)
        } else {
            let mean = mean_of_ties(&ratios, |ratio| ratio);
            weighted(&|ratio| ratio / mean).map(Edges::Strengths)
        }
    }

    /// A pull that vanishes only at no distance cannot hold an edge at its length, so springs take its place.
    fn with_springs(self) -> Self {
        // At rest, the lengths of all edges times their pulls add up to this, whatever the layout's shape.
        let squares: f64 = self.masses.iter().map(|&mass| f64::from(mass).powi(2)).sum();
        let virial = 0.5 * f64::from(self.push_strength) * (self.total_mass.powi(2) - squares);
        let rest_length = ((virial / (STRETCH * self.total_strength)).sqrt() as f32).max(self.unit);
        // Packing needs no gravity, and at its full strength it would crumple the springs.
        let share = match (self.settings.pack, self.gravity.strong) {
            (false, _) => 1.0,
            (true, false) => 0.3 / (self.masses.len() as f32).sqrt(),
            (true, true) => 0.3 / (self.masses.len() as f32).sqrt() / rest_length,
        };
        let gravity = Gravity { strength: share * self.gravity.strength, ..self.gravity };
        Self { pull: Pull::Spring { rest_length }, pull_strength: 1.0, gravity, ..self }
    }
}
