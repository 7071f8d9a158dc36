//! The names by which an app orders a force of its own among the stages.

use bevy_ecs::prelude::*;

use crate::gpu::{Dispatch, Recording};

/// Marks a layout job to which a system adds a force, so that neither the start nor packing undoes it. The start then
/// sizes each level only once, as it begins, and the components that the force acts on are left where it puts them.
/// A dispatch that binds the buffer `force` is noticed without this marker too.
///
/// The system belongs after [`LayoutStage::Attract`] and before [`LayoutStage::Speed`], and binds its kernel anew
/// whenever the job's [`LayoutBuffers`](crate::layout::LayoutBuffers) change. `examples/own_force` has one.
#[derive(Component, Default)]
pub struct OwnForce;

/// The sets inside [`EngineSet::Record`](crate::schedule::EngineSet::Record) that write a layout's iteration, in the
/// order listed. A job runs either `Exact` or the seven from `Key` to `Near`.
///
/// A system that adds to the buffer `force` belongs after `Attract` and before `Speed`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LayoutStage {
    /// K1: centroid, extent and temperature, and whether the layout has settled.
    Stats,
    /// K2: sets each force to the pull of the edges and of gravity. Now and then it renumbers the slots first.
    Attract,
    /// K6: adds the stress to the pivots, in [`Balanced`](crate::layout::Balanced).
    Stress,
    /// K3: adds the repulsion of all pairs.
    Exact,
    /// G1: each node's cell, or its place along the curve.
    Key,
    /// G2: sorts by that key.
    Sort,
    /// G3: copies the nodes into that order, and finds each grid cell's range.
    Ranges,
    /// G4: sums the finest cells.
    Centroids,
    /// G5: sums each level into the next.
    Pyramid,
    /// G6: the repulsion of distant cells.
    Far,
    /// G7: adds the repulsion of near nodes, and in the tree that of G6 with it.
    Near,
    /// K4: holds separate components in place, adds the pull of anchors, and sets ForceAtlas2's global speed.
    Speed,
    /// K5: moves the free nodes, and the components that are in each other's way.
    Move,
}

impl LayoutStage {
    /// The stage's name in profiles and in [`Paused::after_stage`](crate::schedule::Paused::after_stage).
    fn label(self) -> &'static str {
        match self {
            Self::Stats => "K1",
            Self::Attract => "K2",
            Self::Stress => "K6",
            Self::Exact => "K3",
            Self::Key => "G1",
            Self::Sort => "G2",
            Self::Ranges => "G3",
            Self::Centroids => "G4",
            Self::Pyramid => "G5",
            Self::Far => "G6",
            Self::Near => "G7",
            Self::Speed => "K4",
            Self::Move => "K5",
        }
    }

    /// Adds `work` to a step under this stage's label.
    pub(super) fn record(self, work: &impl Work, step: &mut Recording) {
        let first = step.len();
        work.add_to(step);
        step.name_stage(first, self.label());
    }
}

/// What a stage's component holds.
pub(super) trait Work {
    fn add_to(&self, step: &mut Recording);
}

impl Work for Dispatch {
    fn add_to(&self, step: &mut Recording) {
        step.push(self.clone());
    }
}

impl Work for Recording {
    fn add_to(&self, step: &mut Recording) {
        step.append(self);
    }
}

impl From<LayoutStage> for String {
    /// The stage's label, such as "K1" or "G6".
    fn from(stage: LayoutStage) -> Self {
        stage.label().into()
    }
}
