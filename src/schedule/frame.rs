//! One frame of the engine: a run of its schedule or, in a lockstep, as many as it takes.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;

use super::components::job::Job;
use super::pace::{FrameBudget, LaterRound};
use super::resources::device::ActiveDevice;
use super::resources::tasks::Tasks;
use super::sets::EngineSchedule;
use crate::gpu::IN_BROWSER;

/// How long a lockstep waits for a reply before it polls the device again.
const POLL_INTERVAL: Duration = Duration::from_micros(200);

/// A schedule of [`run_frame`] alone.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Frame;

pub(crate) fn run_frame(world: &mut World, jobs: &mut QueryState<&mut Job>) {
    let FrameBudget::Lockstep(steps) = *world.resource() else { return world.run_schedule(EngineSchedule) };
    // The changes come first, so that every step is on the newest graph.
    for steps in [0, steps] {
        jobs.iter_mut(world).for_each(|mut job| job.steps_left = steps);
        while run_round(world) {}
    }
    world.remove_resource::<LaterRound>();
}

/// Runs the schedule and waits for all that it asked for, so that what the next round finds does not depend on timing.
/// Returns whether there was anything.
fn run_round(world: &mut World) -> bool {
    world.run_schedule(EngineSchedule);
    world.insert_resource(LaterRound);
    let is_busy = world.resource::<Tasks>().oldest_expected().is_some();
    wait_for_replies(world);
    is_busy && !IN_BROWSER
}

/// Blocks until the workers and the device have done all that the engine has asked of them so far. A test that calls
/// this between frames sees a machine on which everything takes one frame. It is not for a system, since the
/// frame's work may not have been submitted yet. In a browser, which cannot block, it returns at once.
pub fn wait_for_replies(world: &mut World) {
    let gpu = world.get_resource::<ActiveDevice>().map(|device| device.gpu.clone());
    let Some(mut tasks) = world.get_resource_mut::<Tasks>() else { return };
    while !tasks.collect() && !IN_BROWSER {
        let has_failed = gpu.as_ref().is_some_and(|gpu| gpu.poll(wgpu::PollType::Poll).is_err());
        // The next round fails the jobs of a lost device, and stops waiting for their batches.
        if !tasks.wait_for_message(POLL_INTERVAL) && has_failed {
            break;
        }
    }
}
