//! What a layout job gives.

use std::mem::{Discriminant, discriminant};

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::laws::Integrator;
use super::models::{Model, Repulsion, Start};
use super::pivots::PivotRecord;
use super::point::vec3_of;
use crate::schedule::{Array, Stop};

/// The output of every layout model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layout {
    /// A row of 2 or 3 coordinates for each node.
    pub positions: Array,
    /// The model's iterations since the job last started. The work on the start does not count.
    pub iterations: u32,
    /// Why it stopped. A checkpoint has no reason.
    pub stop: Option<Stop>,
    /// The tier that ran, never [`Repulsion::Auto`].
    pub repulsion: Repulsion,
    /// The extent of `positions`.
    pub statistics: Statistics,
    /// ForceAtlas2's speed in each iteration, or in the last 16,384 of more. Other models leave it empty.
    pub trace: Vec<SpeedRecord>,
    pub(super) origin: Origin,
    pub(super) pivots: Option<PivotRecord>,
    /// It was asked to keep nodes from overlapping, so a picture of it should too.
    pub(crate) prevents_overlap: bool,
    /// The number of components, if it has kept them apart.
    pub(crate) components: Option<usize>,
}

/// The extent of a layout. In 2D, the third coordinates are 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// The mean position.
    pub centroid: Vec3,
    /// The low corner of the bounding box.
    pub low: Vec3,
    /// The high corner of the bounding box.
    pub high: Vec3,
    /// The root of the mean squared distance from the centroid.
    pub rms_radius: f32,
    /// The mean length of the free nodes' last step.
    pub mean_step: f32,
}

/// One iteration of ForceAtlas2's speed control.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct SpeedRecord {
    /// How much the forces changed, weighted by mass.
    pub swing: f32,
    /// How much of them stayed.
    pub traction: f32,
    /// The speed that the iteration moved with.
    pub speed: f32,
    /// The factor that the speed is held back by.
    pub efficiency: f32,
}

/// What a later plan of the job needs to know to go on from a layout.
#[derive(Clone, Copy, Debug)]
pub(super) struct Origin {
    pub seed: u64,
    pub start: Start,
    /// The side of a random start.
    pub side: f32,
    laws: (&'static str, &'static str, Discriminant<Integrator>),
}

impl Origin {
    pub(super) fn new(model: &Model) -> Self {
        let Model { settings, laws, .. } = model;
        let laws = (laws.pull.law.name(), laws.push.law.name(), discriminant(&laws.integrator));
        Self { seed: settings.seed, start: settings.start, side: model.balanced_side(), laws }
    }

    pub(super) fn has_laws_of(self, other: Self) -> bool {
        self.laws == other.laws
    }

    /// What fits a layout of the `old` origin to this one. Laws differ so much in size that one would tear another's
    /// layout apart. Under the same laws, the forces do the fitting.
    pub(super) fn factor_from(self, old: Self) -> f32 {
        Some(self.side / old.side).filter(|factor| !self.has_laws_of(old) && factor.is_normal()).unwrap_or(1.0)
    }
}

impl Layout {
    /// Where `node` is, if the graph has it. In 2D, z is 0.
    pub fn position(&self, node: u32) -> Option<Vec3> {
        self.positions.row(node as usize).map(vec3_of)
    }

    /// The [`position`](Self::position) of each node in turn.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.positions.values().chunks(self.positions.columns()).map(vec3_of)
    }
}

impl PartialEq for Layout {
    /// Compares the results, and not the options that led to them.
    fn eq(&self, other: &Self) -> bool {
        let Self { positions, iterations, stop, repulsion, statistics, trace, .. } = other;
        (&self.positions, self.iterations, self.stop, self.repulsion, &self.statistics, &self.trace)
            == (positions, *iterations, *stop, *repulsion, statistics, trace)
    }
}
