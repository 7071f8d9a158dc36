//! The force, as one component, two systems and a kernel.

use bevy_app::SubApp;
use bevy_ecs::prelude::*;
use springfield::glam::Vec2;
use springfield::gpu::{Context, Dispatch, Kernel};
use springfield::layout::{LayoutBuffers, LayoutLevel, LayoutStage, OwnForce};
use springfield::schedule::{EngineSchedule, EngineSet, Planned, Step};

/// Add this to a layout job in two dimensions.
#[derive(Component)]
#[require(OwnForce)]
pub struct GroupPull {
    /// The home of each node's group.
    pub homes: Vec<Vec2>,
    pub strength: f32,
}

#[derive(Component)]
struct BoundPull(Dispatch);

pub fn install(app: &mut SubApp) {
    let systems = (bind_pulls, record_pulls).chain().in_set(EngineSet::Record);
    app.add_systems(EngineSchedule, systems.after(LayoutStage::Near).before(LayoutStage::Speed));
}

/// Binds once for each phase, so that a steady frame allocates nothing.
fn bind_pulls(
    jobs: Query<(Entity, &GroupPull, &Planned, &LayoutLevel, &LayoutBuffers), Changed<LayoutBuffers>>,
    mut commands: Commands,
) {
    for (job, pull, planned, level, buffers) in &jobs {
        commands.entity(job).remove::<BoundPull>();
        match bind(pull, planned.context(), level, buffers) {
            Ok(dispatch) => drop(commands.entity(job).insert(BoundPull(dispatch))),
            Err(error) => eprintln!("the layout runs without its pull: {error}"),
        }
    }
}

fn bind(
    pull: &GroupPull,
    gpu: &Context,
    level: &LayoutLevel,
    buffers: &LayoutBuffers,
) -> springfield::Result<Dispatch> {
    // The start lays out clusters. The home of one is the mean of its nodes' homes.
    let mut sums = vec![(Vec2::ZERO, 0.0); level.node_count()];
    for (cluster, &home) in level.clusters().into_iter().zip(&pull.homes) {
        let (sum, count) = &mut sums[cluster as usize];
        *sum += home;
        *count += 1.0;
    }
    let homes: Vec<Vec2> = sums.into_iter().map(|(sum, count)| sum / count).collect();

    let kernel = Kernel::new("group_pull", include_str!("group_pull.wgsl"));
    (buffers.dispatch(&kernel.constant("HAS_STIFFNESS", buffers.stiffness.is_some())))
        .bind("homes", &gpu.upload(&homes)?)
        .param("strength", pull.strength * level.force_scale())
        .threads(level.node_count())
}

/// A phase that iterates no forces, such as coarsening, has no `LayoutBuffers`.
fn record_pulls(mut jobs: Query<(&BoundPull, &mut Step), With<LayoutBuffers>>) {
    for (BoundPull(dispatch), mut step) in &mut jobs {
        step.push(dispatch.clone());
    }
}
