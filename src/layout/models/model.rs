//! A force model as the kernels see it: laws and their constants, resolved for one graph.

use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use crate::layout::Repulsion;
use crate::layout::models::edges::Edges;
use crate::layout::models::settings::Settings;
use crate::layout::models::weighting::Weighting;
use crate::schedule::{Planner, Steps};
use crate::{Result, View};

#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub settings: Settings,
    /// The length at which the model's forces are of order one.
    pub unit: f32,
    /// Distances are floored at this.
    pub floor: f32,
    pub pull: Pull,
    pub pull_strength: f32,
    pub weighting: Weighting,
    pub edges: Edges,
    pub hubs: Hubs,
    pub push_strength: f32,
    /// Repulsion falls with the square of the distance, and not with the distance.
    pub inverse_square: bool,
    pub gravity: Gravity,
    pub motion: Motion,
    pub masses: Arc<Vec<f32>>,
    /// The nodes' radii, if they are kept from overlapping.
    pub radii: Option<Vec<f32>>,
    /// Of all nodes, and of all edges.
    pub total_mass: f64,
    pub total_strength: f64,
}

/// How an edge's pull grows with its length.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pull {
    Linear,
    Logarithmic,
    Quadratic,
    /// As strong as a linear pull at `length`, and far stronger past it.
    Steep {
        length: f32,
    },
    Spring {
        rest_length: f32,
    },
}

/// How large a model's layouts are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scale {
    law: (Discriminant<Pull>, Discriminant<Motion>),
    side: f32,
}

impl Scale {
    pub(crate) fn new(model: &Model, side: f32) -> Self {
        Self { law: (discriminant(&model.pull), discriminant(&model.motion)), side }
    }

    /// What fits a layout of the `old` scale to this one. Laws differ so much in size that one would tear another's
    /// layout apart. Within a law, the forces do the fitting.
    pub(crate) fn factor_from(self, old: Self) -> f32 {
        Some(self.side / old.side).filter(|factor| self.law != old.law && factor.is_normal()).unwrap_or(1.0)
    }
}

/// What weakens the pull of heavy nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hubs {
    Free,
    BySourceMass,
    ByOwnMass,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gravity {
    pub strength: f32,
    pub strong: bool,
    pub about_centroid: bool,
}

/// How a force becomes a step.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Motion {
    Swing {
        tolerance: f32,
        networkx: bool,
    },
    AdaptiveCooling,
    LinearCooling,
    Inertia {
        drag: f32,
        time_step: f32,
    },
    /// The fastest way to rest, for the start.
    Relax,
}

/// As [`Graph::degrees`](crate::Graph::degrees), but from the rows where that can be done, which is many times faster.
pub(crate) fn degrees(planner: &Planner) -> Result<Vec<u32>> {
    let (graph, offsets) = (planner.graph()?, planner.view(View::Symmetric)?.host_offsets());
    let has_loops = offsets[graph.node_count()] as usize != 2 * graph.edge_count();
    Ok(if has_loops { graph.degrees() } else { offsets.windows(2).map(|row| row[1] - row[0]).collect() })
}

impl Model {
    pub(crate) fn dim(&self) -> usize {
        self.settings.dim as usize
    }

    pub(crate) fn has_springs(&self) -> bool {
        matches!(self.pull, Pull::Spring { .. })
    }

    pub(crate) fn strength_of(&self, edge: usize) -> f32 {
        self.edges.weighted().map_or(1.0, |graph| graph.weight(edge))
    }

    /// The strength that coarse levels count their weights in. The counts of all arcs fit a `u32`.
    pub(crate) fn quantum(&self) -> f32 {
        self.edges
            .weighted()
            .map_or(1.0, |_| ((self.total_strength / f64::from(1 << 30)) as f32).max(f32::MIN_POSITIVE))
    }

    /// What dissuading hubs leaves of a typical pull.
    fn hub_share(&self) -> f64 {
        if self.hubs == Hubs::ByOwnMass { self.masses.len() as f64 / self.total_mass } else { 1.0 }
    }

    /// The pull of all edges, if each were `d` long.
    fn total_pull(&self, d: f64) -> f64 {
        self.total_strength * self.hub_share() * f64::from(self.pull_strength) * self.pull.at(d)
    }

    /// The push between all nodes, if each pair were `d` apart.
    fn total_push(&self, d: f64) -> f64 {
        0.5 * self.total_mass.powi(2) * f64::from(self.push_strength) / if self.inverse_square { d * d } else { d }
    }

    /// How far apart neighbours would be if only their own push held them apart.
    pub(crate) fn spacing(&self) -> f32 {
        let holds = |d| self.total_pull(d) * self.masses.len() as f64 >= self.total_push(d);
        least_distance(self.floor, holds).map_or(self.unit, |d| d as f32)
    }

    /// The side of the cube in which random nodes are pulled in as hard as they are pushed out.
    pub(crate) fn balanced_side(&self) -> f32 {
        let nodes = self.masses.len().max(1) as f64;
        let gravity = |d: f64| f64::from(self.gravity.strength) * if self.gravity.strong { 0.5 * d } else { 0.7 };
        let holds = |d| self.total_pull(d) + self.total_mass * gravity(d) >= self.total_push(d) * (1.0 - 1.0 / nodes);
        // Where nothing holds the nodes together, each gets a unit of room.
        let typical = least_distance(self.unit, holds).unwrap_or(f64::from(self.unit) * nodes.sqrt());
        let mean_distance_in_unit_cube = if self.dim() == 2 { 0.52 } else { 0.66 };
        let discs = self.radii.iter().flatten().map(|&radius| f64::from(3.0 * radius).powi(self.dim() as i32));
        (typical / mean_distance_in_unit_cube).max(discs.sum::<f64>().powf(1.0 / self.dim() as f64)) as f32
    }

    /// The same forces between points, for a phase of the start.
    pub(crate) fn relaxing(&self, steps: Steps) -> Self {
        let iterations = matches!(steps, Steps::Exactly(_)).then_some(steps.count());
        let settings =
            Settings { repulsion: Repulsion::Auto, iterations, max_iterations: steps.count(), ..self.settings };
        Self { settings, motion: Motion::Relax, radii: None, ..self.clone() }
    }

    /// The same forces between clusters of these `masses`, whose weights are whole numbers of the
    /// [`quantum`](Self::quantum).
    pub(crate) fn between_clusters(self, masses: Arc<Vec<f32>>) -> Self {
        let pull_strength = self.pull_strength * self.hub_share() as f32;
        Self { masses, pull_strength, hubs: Hubs::Free, ..self }
    }

    /// A steep pull against a push by 1/d, with the same spacing.
    pub(crate) fn evened(&self) -> Self {
        let (length, nodes) = (self.spacing(), self.masses.len() as f64);
        Self {
            pull: Pull::Steep { length },
            pull_strength: (0.5 * nodes / self.total_strength.max(1e-20) / f64::from(length).powi(2)) as f32,
            hubs: Hubs::Free,
            push_strength: (nodes / self.total_mass).powi(2) as f32,
            inverse_square: false,
            gravity: Gravity::default(),
            ..self.clone()
        }
    }
}

/// The first of a wide range of distances, from `least` up, for which `holds`.
fn least_distance(least: f32, holds: impl Fn(f64) -> bool) -> Option<f64> {
    (0..400).map(|step| f64::from(least) * 1.05f64.powi(step)).find(|&d| holds(d))
}

impl Pull {
    /// The power of an edge's length that its pull grows with, roughly.
    pub(crate) fn exponent(self) -> f32 {
        match self {
            Self::Logarithmic => 0.2,
            Self::Linear | Self::Spring { .. } => 1.0,
            Self::Quadratic => 2.0,
            Self::Steep { .. } => 5.0,
        }
    }

    fn at(self, d: f64) -> f64 {
        match self {
            Self::Linear => d,
            Self::Logarithmic => d.ln_1p(),
            Self::Quadratic => d * d,
            Self::Steep { length } => f64::from(length) * (d / f64::from(length)).powf(self.exponent().into()),
            Self::Spring { rest_length } => d - f64::from(rest_length),
        }
    }
}
