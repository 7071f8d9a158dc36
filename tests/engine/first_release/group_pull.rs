//! The force, as one component, two systems and a kernel.

use bevy_app::SubApp;
use bevy_ecs::prelude::*;
use springfield::gpu::{Dispatch, Kernel};
use springfield::layout::{LayoutPlan, LayoutStage};
use springfield::schedule::{EngineSchedule, EngineSet, Planned, Step};

/// Add this to a layout job in two dimensions.
#[derive(Component)]
pub struct GroupPull {
    /// The home of each node's group.
    pub homes: Vec<[f32; 2]>,
    pub strength: f32,
}

#[derive(Component)]
struct BoundPull(Dispatch);

pub fn install(app: &mut SubApp) {
    let systems = (bind_pulls, record_pulls).chain().in_set(EngineSet::Record);
    app.add_systems(EngineSchedule, systems.after(LayoutStage::Near).before(LayoutStage::Speed));
}

/// Binds once for each plan, so that a steady frame allocates nothing.
fn bind_pulls(jobs: Query<(Entity, &Planned, &GroupPull), Changed<Planned>>, mut commands: Commands) {
    for (job, planned, pull) in &jobs {
        commands.entity(job).remove::<BoundPull>();
        if planned.state::<LayoutPlan>().is_some_and(|plan| !plan.is_starting()) {
            match bind(planned, pull) {
                Ok(dispatch) => drop(commands.entity(job).insert(BoundPull(dispatch))),
                Err(error) => eprintln!("the layout runs without its pull: {error}"),
            }
        }
    }
}

fn bind(planned: &Planned, pull: &GroupPull) -> springfield::Result<Dispatch> {
    let context = planned.context();
    let mut binder = context.dispatch(&Kernel::new("group_pull", include_str!("group_pull.wgsl")));
    for name in ["node", "position", "mass", "force"] {
        binder = binder.bind(name, &planned.buffer::<u32>(name)?);
    }
    let binder = binder.bind("homes", &context.upload(&pull.homes)?).param("strength", pull.strength);
    binder.param("count", pull.homes.len() as u32).threads(pull.homes.len())
}

fn record_pulls(mut jobs: Query<(&BoundPull, &mut Step)>) {
    for (BoundPull(dispatch), mut step) in &mut jobs {
        step.push(dispatch.clone());
    }
}
