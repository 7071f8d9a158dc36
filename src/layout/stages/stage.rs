//! The stages of one iteration, each an ordered system, so that an app can put a force of its own between two.

use std::collections::BTreeMap;

use bevy_app::SubApp;
use bevy_ecs::prelude::*;
use bytemuck::Pod;

use crate::gpu::{Buffer, Recording};
use crate::layout::{LayoutPlan, steering};
use crate::schedule::{EngineSchedule, EngineSet, Planned, Step};

/// The sets inside [`EngineSet::Record`] that write a layout's iteration, in the order listed. A job runs either
/// `Exact` or the seven from `Key` to `Near`.
///
/// A system that adds to the buffer `force` belongs after `Attract` and before `Speed`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LayoutStage {
    /// K1: centroid, extent and temperature, and whether the layout has settled.
    Stats,
    /// K2: sets each force to the pull of the edges and of gravity. Now and then it renumbers the slots first.
    Attract,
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
    /// K4: holds separate components in place, and sets ForceAtlas2's global speed.
    Speed,
    /// K5: moves the free nodes.
    Move,
}

impl LayoutStage {
    /// Each stage in order, with its label and the name of its system.
    const ALL: [(Self, &str, &str); 12] = [
        (Self::Stats, "K1", "record_statistics"),
        (Self::Attract, "K2", "record_attraction"),
        (Self::Exact, "K3", "record_exact_repulsion"),
        (Self::Key, "G1", "record_keys"),
        (Self::Sort, "G2", "record_sort"),
        (Self::Ranges, "G3", "record_ranges"),
        (Self::Centroids, "G4", "record_centroids"),
        (Self::Pyramid, "G5", "record_pyramid"),
        (Self::Far, "G6", "record_far_field"),
        (Self::Near, "G7", "record_near_field"),
        (Self::Speed, "K4", "record_speed"),
        (Self::Move, "K5", "record_move"),
    ];

    /// The stage's name in profiles and in [`Paused::after_stage`](crate::schedule::Paused::after_stage): "K1", "G6".
    pub fn label(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

impl From<LayoutStage> for String {
    fn from(stage: LayoutStage) -> Self {
        stage.label().into()
    }
}

/// Each stage's dispatches, and the buffers that can be inspected between them.
#[derive(Default)]
pub(crate) struct Stages {
    work: BTreeMap<LayoutStage, Recording>,
    pub exposed: Vec<(&'static str, Buffer<u32>)>,
}

impl Stages {
    pub(crate) fn add(&mut self, stage: LayoutStage, work: impl Into<Recording>) {
        self.work.entry(stage).or_default().append(&work.into().stage(stage.label()));
    }

    /// All of them as one step, for a phase that no system records.
    pub(crate) fn in_order(&self) -> Recording {
        let mut step = Recording::default();
        self.work.values().for_each(|work| step.append(work));
        step
    }

    pub(crate) fn expose<T: Pod>(&mut self, name: &'static str, buffer: &Buffer<T>) {
        self.exposed.push((name, buffer.cast()));
    }
}

#[derive(Resource)]
struct SystemsAdded;

/// The models share these systems, so only the first one to be added brings them.
pub(crate) fn add_systems(app: &mut SubApp) {
    if app.world().contains_resource::<SystemsAdded>() {
        return;
    }
    app.insert_resource(SystemsAdded);
    app.add_systems(EngineSchedule, steering::steer_layouts.in_set(EngineSet::Record).before(LayoutStage::Stats));
    for pair in LayoutStage::ALL.windows(2) {
        app.configure_sets(EngineSchedule, pair[0].0.before(pair[1].0));
    }
    for (stage, _, name) in LayoutStage::ALL {
        let record = move |mut jobs: Query<(&Planned, &mut Step)>| {
            for (planned, mut step) in &mut jobs {
                if let Some(work) =
                    planned.state().and_then(LayoutPlan::iteration).and_then(|last| last.stages.work.get(&stage))
                {
                    step.append(work);
                }
            }
        };
        app.configure_sets(EngineSchedule, stage.in_set(EngineSet::Record));
        app.add_systems(EngineSchedule, IntoSystem::into_system(record).with_name(name).in_set(stage));
    }
}
