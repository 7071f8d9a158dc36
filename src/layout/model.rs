//! A force model as the kernels see it: laws and their constants, resolved for one graph.

use super::settings::Settings;
use crate::{Error, Graph, Result};

/// Past this, a strength times a distance could leave the range of `f32`.
const STRONGEST_EDGE: f32 = 1e15;

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub settings: Settings,
    /// The length at which the model's forces are of order one.
    pub unit: f32,
    /// Distances are floored at this.
    pub floor: f32,
    pub pull: Pull,
    pub pull_strength: f32,
    pub weighting: Option<Weighting>,
    pub hubs: Hubs,
    pub push_strength: f32,
    /// Repulsion falls with the square of the distance, and not with the distance.
    pub inverse_square: bool,
    pub gravity: Gravity,
    pub motion: Motion,
    pub masses: Vec<f32>,
    /// The nodes' radii, if they are kept from overlapping.
    pub radii: Option<Vec<f32>>,
}

/// How an edge's pull grows with its length.
#[derive(Clone, Copy, Debug)]
pub(super) enum Pull {
    Linear,
    Logarithmic,
    Quadratic,
    Spring { rest_length: f32 },
}

/// What weakens the pull of heavy nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hubs {
    Free,
    BySourceMass,
    ByOwnMass,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gravity {
    pub strength: f32,
    pub strong: bool,
    pub about_centroid: bool,
}

/// How a force becomes a step.
#[derive(Clone, Copy, Debug)]
pub(super) enum Motion {
    Swing { tolerance: f32, networkx: bool },
    AdaptiveCooling,
    LinearCooling,
    Inertia { drag: f32, time_step: f32 },
}

/// An edge's strength is `((weight or its inverse - offset) * scale) ^ influence`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Weighting {
    pub invert: bool,
    pub offset: f32,
    pub scale: f32,
    pub influence: f32,
}

impl Weighting {
    pub(super) const PLAIN: Self = Self { invert: false, offset: 0.0, scale: 1.0, influence: 1.0 };

    /// The weighting for `graph`, or none if all its edges pull alike.
    pub(super) fn fitted(self, graph: &Graph, normalize: bool) -> Result<Option<Self>> {
        let Some(weights) = graph.weights().filter(|_| self.influence > 0.0) else { return Ok(None) };
        refuse_negative_weights(graph)?;
        let inverted = weights.iter().map(|&weight| self.inverted(weight));
        let (least, most) =
            inverted.fold((f32::MAX, 0.0f32), |(least, most), value| (least.min(value), most.max(value)));
        let fitted = match normalize {
            true if least >= most => return Ok(None),
            true => Self { offset: least, scale: 1.0 / (most - least), ..self },
            false => self,
        };
        let too_strong = |&weight: &f32| !(0.0..=STRONGEST_EDGE).contains(&fitted.strength(weight));
        match weights.iter().position(too_strong) {
            Some(edge) => {
                Err(bad_weight(graph, edge, &format!("pulls harder than {STRONGEST_EDGE:e}; rescale the weights")))
            }
            None => Ok(Some(fitted)),
        }
    }

    fn inverted(&self, weight: f32) -> f32 {
        if self.invert && weight > 0.0 { 1.0 / weight } else { weight }
    }

    pub(super) fn strength(&self, weight: f32) -> f32 {
        let strength = (self.inverted(weight) - self.offset) * self.scale;
        if self.influence == 1.0 { strength } else { strength.powf(self.influence) }
    }
}

pub(super) fn refuse_negative_weights(graph: &Graph) -> Result<()> {
    match graph.weights().and_then(|weights| weights.iter().position(|&weight| weight < 0.0)) {
        Some(edge) => {
            Err(bad_weight(graph, edge, "would push its ends apart without limit; make the weights positive"))
        }
        None => Ok(()),
    }
}

fn bad_weight(graph: &Graph, edge: usize, problem: &str) -> Error {
    let [source, target] = graph.edges()[edge].map(|node| graph.id(node));
    let weight = graph.weights().map_or(1.0, |weights| weights[edge]);
    let way_out = "or lay the graph out without them (--no-weights)";
    Error::invalid("weight", format!("the edge from {source} to {target}, of weight {weight:?}, {problem}, {way_out}"))
}

impl Model {
    pub(super) fn dim(&self) -> usize {
        self.settings.dim as usize
    }

    /// The side of the cube in which random nodes are pulled in as hard as they are pushed out.
    pub(super) fn balanced_side(&self, graph: &Graph) -> f32 {
        let nodes = graph.node_count().max(1) as f64;
        let mass: f64 = self.masses.iter().map(|&mass| f64::from(mass)).sum();
        let pairs = 0.5 * mass * mass * (1.0 - 1.0 / nodes);
        let edges = match (self.weighting, graph.weights()) {
            (Some(weighting), Some(weights)) => {
                weights.iter().map(|&weight| f64::from(weighting.strength(weight))).sum()
            }
            _ => graph.edge_count() as f64,
        };
        let edges = if self.hubs == Hubs::ByOwnMass { edges * nodes / mass } else { edges };
        let inwards = |d: f64| {
            let pull = match self.pull {
                Pull::Linear => d,
                Pull::Logarithmic => d.ln_1p(),
                Pull::Quadratic => d * d,
                Pull::Spring { rest_length } => d - f64::from(rest_length),
            };
            let gravity = if self.gravity.strong { 0.5 * d } else { 0.7 };
            edges * f64::from(self.pull_strength) * pull + mass * f64::from(self.gravity.strength) * gravity
        };
        let outwards = |d: f64| pairs * f64::from(self.push_strength) / if self.inverse_square { d * d } else { d };
        let unit = f64::from(self.unit);
        let mut distances = (0..400).map(|step| unit * 1.05f64.powi(step));
        // Where nothing holds the nodes together, each gets a unit of room.
        let typical = distances.find(|&d| inwards(d) >= outwards(d)).unwrap_or(unit * nodes.sqrt());
        let mean_distance_in_unit_cube = if self.dim() == 2 { 0.52 } else { 0.66 };
        let discs = self.radii.iter().flatten().map(|&radius| f64::from(3.0 * radius).powi(self.dim() as i32));
        (typical / mean_distance_in_unit_cube).max(discs.sum::<f64>().powf(1.0 / self.dim() as f64)) as f32
    }
}
