//! A force model resolved for one graph, and the sizes that follow from its laws.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use rayon::prelude::*;

use super::edges::Edges;
use super::settings::{Repulsion, Settings};
use super::weighting::Weighting;
use crate::layout::laws::{Gravity, HubDamping, Inverse, Laws, Pull, Push, Spring, Steep};
use crate::schedule::{Planner, Steps};
use crate::{Graph, Result};

/// How far the push of all nodes stretches a spring of mean length, as a share of that. More opens a map up, and
/// bends it out of shape.
const STRETCH: f64 = 0.1;
/// The least mean length of springs against a soft push, in its cores.
const SOFT_SPRING: f32 = 4.0;

/// A job's entity has the one that its phase iterates.
#[derive(Component, Clone)]
pub(crate) struct Model {
    pub settings: Settings,
    pub laws: Laws,
    pub masses: Arc<Vec<f32>>,
    pub edges: Edges,
    /// Of all nodes, and of all edges.
    pub total_mass: f64,
    pub total_strength: f64,
    squared_masses: f64,
    totals: Totals,
}

/// What a model's laws may depend on, besides its options.
#[derive(Clone, Copy)]
pub(crate) struct Totals {
    pub nodes: usize,
    pub edges: usize,
    pub mass: f64,
    /// The number of nodes whose mass is 1.
    pub unit_masses: usize,
    /// The number of the others whose squared mass is under half of their mean one.
    pub light_masses: usize,
    pub has_strengths: bool,
}

impl Totals {
    pub(super) fn new(graph: &Graph, masses: &[f32]) -> Self {
        let unit_masses = masses.par_iter().filter(|&&mass| mass == 1.0).count();
        let mean_square = (sum(masses, |mass| mass * mass) - unit_masses as f64) / (masses.len() - unit_masses) as f64;
        let is_light = |&&mass: &&f32| mass != 1.0 && f64::from(2.0 * mass * mass) < mean_square;
        Self {
            nodes: graph.node_count(),
            edges: graph.edge_count(),
            mass: sum(masses, |mass| mass),
            unit_masses,
            light_masses: masses.par_iter().filter(is_light).count(),
            has_strengths: graph.strengths().is_some(),
        }
    }
}

/// In a fixed order.
fn sum(masses: &[f32], term: impl Fn(f64) -> f64 + Sync) -> f64 {
    let of_chunk = |chunk: &[f32]| chunk.iter().map(|&mass| term(mass.into())).sum();
    masses.par_chunks(1 << 15).map(of_chunk).collect::<Vec<f64>>().into_iter().sum()
}

impl Model {
    pub(super) fn new(
        planner: &Planner,
        settings: Settings,
        laws: Laws,
        masses: Vec<f32>,
        weighting: Weighting,
    ) -> Result<Self> {
        let edges = Edges::new(planner, &settings, &laws, weighting)?;
        let total_strength = edges.total_strength(planner.graph()?.edge_count());
        let (totals, squared_masses) = (Totals::new(planner.graph()?, &masses), sum(&masses, |mass| mass * mass));
        let (masses, total_mass) = (masses.into(), totals.mass);
        Ok(Self { settings, laws, masses, edges, total_mass, total_strength, squared_masses, totals }.with_springs())
    }

    pub(crate) fn totals(&self) -> Totals {
        self.totals
    }

    /// The same nodes and edges under other numbers.
    pub(crate) fn adjusted(&self, settings: Settings, laws: Laws) -> Self {
        Self { settings, laws: Laws { overlap: self.laws.overlap.clone(), ..laws }, ..self.clone() }.with_springs()
    }

    fn with_springs(mut self) -> Self {
        if self.edges.are_to_scale() && !self.has_springs() {
            self.replace_pull_by_springs();
        }
        self
    }

    /// A pull that vanishes only at no distance cannot hold an edge at its length.
    fn replace_pull_by_springs(&mut self) {
        // At rest, the lengths of all edges times their pulls add up to this, whatever the layout's shape.
        let virial = 0.5 * f64::from(self.laws.push.strength) * (self.total_mass.powi(2) - self.squared_masses);
        let rest_length = if self.laws.push.law.has_constant_virial() {
            ((virial / (STRETCH * self.total_strength)).sqrt() as f32).max(self.laws.unit)
        } else {
            // The push is taken at the typical distance in a map with edges of that length.
            let across = 0.25 * (self.masses.len() as f64).sqrt();
            let holds = |d: f64| STRETCH * d * self.total_strength >= across * self.total_push(across * d);
            least_distance(SOFT_SPRING * self.laws.unit, holds).map_or(self.laws.unit, |d| d as f32)
        };
        self.laws.pull = Pull::new(Spring { rest_length }, 1.0);
        // Hops know nothing of lengths.
        self.laws.stress = None;
        // Packing needs no gravity, and at its full strength it would crumple the springs.
        self.laws.gravity.strength *= match (self.settings.pack, self.laws.gravity.strong) {
            (false, _) => 1.0,
            (true, false) => 0.3 / (self.masses.len() as f32).sqrt(),
            (true, true) => 0.3 / (self.masses.len() as f32).sqrt() / rest_length,
        };
    }

    pub(crate) fn dim(&self) -> usize {
        self.settings.dim as usize
    }

    pub(crate) fn has_springs(&self) -> bool {
        self.laws.pull.rest_length().is_some()
    }

    /// The graph of the springs and the length of one of strength 1, if the layout is to scale.
    pub(crate) fn springs_to_scale(&self) -> Option<(&Graph, f32)> {
        self.edges.weighted().filter(|_| self.edges.are_to_scale()).zip(self.laws.pull.rest_length())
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

    fn hub_share(&self) -> f64 {
        self.laws.hub_damping.share(self.masses.len(), self.total_mass)
    }

    /// The pull of all edges, if each were `d` long.
    fn total_pull(&self, d: f64) -> f64 {
        self.total_strength * self.hub_share() * f64::from(self.laws.pull.strength) * self.laws.pull.law.at(d)
    }

    /// The push between all nodes, if each pair were `d` apart.
    fn total_push(&self, d: f64) -> f64 {
        self.laws.push.at(0.5 * self.total_mass.powi(2), d)
    }

    /// How far apart neighbours would be if only their own push held them apart.
    pub(crate) fn spacing(&self) -> f32 {
        let holds = |d| self.total_pull(d) * self.masses.len() as f64 >= self.total_push(d);
        least_distance(self.laws.floor, holds).map_or(self.laws.unit, |d| d as f32).max(self.laws.push.law.core())
    }

    /// The side of the cube in which random nodes are pulled in as hard as they are pushed out.
    pub(crate) fn balanced_side(&self) -> f32 {
        let least_side = self.laws.overlap.as_ref().map_or(0.0, |overlap| overlap.least_side(self.dim()));
        self.side_of_points().max(least_side as f32)
    }

    /// The same without room for discs.
    pub(crate) fn side_of_points(&self) -> f32 {
        let (nodes, Laws { gravity, unit, .. }) = (self.masses.len().max(1) as f64, &self.laws);
        let holds =
            |d| self.total_pull(d) + self.total_mass * gravity.at(d) >= self.total_push(d) * (1.0 - 1.0 / nodes);
        // Where nothing holds the nodes together, each gets a unit of room.
        let typical = least_distance(*unit, holds).unwrap_or(f64::from(*unit) * nodes.sqrt());
        let mean_distance_in_unit_cube = if self.dim() == 2 { 0.52 } else { 0.66 };
        let uncrowded_side = f64::from(self.laws.push.law.core()) * nodes.powf(1.0 / self.dim() as f64);
        (typical / mean_distance_in_unit_cube).max(uncrowded_side) as f32
    }

    /// The same forces between points, for a phase of the start.
    pub(crate) fn relaxing(self, steps: Steps) -> Self {
        let iterations = matches!(steps, Steps::Exactly(_)).then_some(steps.count());
        let settings =
            Settings { repulsion: Repulsion::Auto, iterations, max_iterations: steps.count(), ..self.settings };
        Self {
            settings,
            laws: Laws { integrator: self.laws.integrator.for_start(), overlap: None, ..self.laws },
            ..self
        }
    }

    /// The same forces between clusters of these `masses`, whose weights are whole numbers of the
    /// [`quantum`](Self::quantum). A cluster is `width` nodes wide, and its edges stand for `in_series` in a row.
    pub(crate) fn between_clusters(mut self, masses: Arc<Vec<f32>>, width: f32, in_series: f32) -> Self {
        let (dim, Laws { pull, push, stress, .. }) = (self.dim(), &mut self.laws);
        pull.law = pull.law.in_series(in_series).unwrap_or_else(|| pull.law.clone());
        push.law = push.law.widened(width, dim).unwrap_or_else(|| push.law.clone());
        stress.iter_mut().for_each(|stress| stress.least_hops *= in_series);
        self.laws.pull.strength *= self.hub_share() as f32;
        Self { masses, laws: Laws { hub_damping: HubDamping::Off, ..self.laws }, ..self }
    }

    /// A steep pull against a push by 1/d, with the same spacing.
    pub(crate) fn evened(&self) -> Self {
        let (knee, nodes) = (self.spacing(), self.masses.len() as f64);
        let pull_strength = 0.5 * nodes / self.total_strength.max(1e-20) / f64::from(knee).powi(2);
        let laws = Laws {
            pull: Pull::new(Steep { knee }, pull_strength as f32),
            push: Push::new(Inverse, (nodes / self.total_mass).powi(2) as f32),
            gravity: Gravity::default(),
            hub_damping: HubDamping::Off,
            ..self.laws.clone()
        };
        Self { laws, ..self.clone() }
    }
}

/// The first of a wide range of distances, from `least` up, for which `holds`.
fn least_distance(least: f32, holds: impl Fn(f64) -> bool) -> Option<f64> {
    (0..400).map(|step| f64::from(least) * 1.05f64.powi(step)).find(|&d| holds(d))
}
