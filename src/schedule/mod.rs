//! The schedule that runs every job, and the components that describe jobs to it.
//!
//! A job is an entity with one [`Algorithm`] component and, usually, an [`OnGraph`]. It gains a [`Status`] and a
//! [`Progress`] at once, and an [`Output`] in the end. After a change of its options, its graph or its [`Inputs`] it
//! runs again, and despawning it cancels it.

mod algorithm;
mod components;
mod erased;
pub(crate) mod external;
mod frame;
mod pace;
mod plan;
mod planner;
mod register;
mod resources;
mod sets;
#[cfg(feature = "render")]
pub(crate) mod shared_queue;
mod systems;
mod wait;

use bevy_app::SubApp;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;

pub use algorithm::Algorithm;
pub use components::array::{Array, DeviceArray, Inputs};
pub use components::job::{Jobs, OnGraph};
pub use components::planned::{Planned, Step};
pub use components::requests::{Inspect, Inspection, KeepOnDevice, Lap, Paused, Profile, Timings};
pub use components::status::{Failed, Finished, Output, Progress, Status, Stop};
pub use components::versions::GraphVersion;
pub use frame::wait_for_replies;
pub use pace::FrameBudget;
pub use plan::{Plan, Readback, Steps};
pub use planner::{Input, Planner};
pub use register::AddAlgorithm;
pub use resources::device::Device;
pub use sets::{EngineSchedule, EngineSet};

pub(crate) use components::batch_state::BatchState;
pub(crate) use components::job::Job;
pub(crate) use components::requests::{Interrupt, WarmUp};
pub(crate) use components::resident::resident_graph;
pub(crate) use components::versions::KnownGraph;
pub(crate) use frame::{Frame, run_frame};
pub(crate) use planner::Checkpoint;
#[cfg(feature = "render")]
pub(crate) use resources::device::refuse_jobs;
pub(crate) use systems::memory::drop_plan;
pub(crate) use systems::receive::open_device;
pub(crate) use wait::{Activity, wait_for_activity};

use resources::replies::Inbox;
use resources::submit_queue::{SharedQueue, SubmitQueue};
use resources::tasks::Tasks;
use systems::{admit, batches, chains, changes, edit, encode, memory, plan as planning, receive, submit, upload};

/// Adds the frame and its resources, with no algorithms. Jobs wait for a [`Device`].
pub(crate) fn install(app: &mut SubApp) {
    use EngineSet::*;
    // A host that shares the queue with its renderer polls, encodes and submits at times of its own.
    let owns_queue =
        || |shared: Option<Res<SharedQueue>>, budget: Res<FrameBudget>| shared.is_none() || budget.is_lockstep();

    let mut schedule = Schedule::new(EngineSchedule);
    // The systems are brief and form one chain, so threads would only add their cost.
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.configure_sets((Receive, Edit, Admit, Upload, Plan, Record, Encode, Read, Submit).chain());
    schedule.add_systems((
        (
            receive::poll_device.run_if(owns_queue()),
            receive::sort_replies,
            receive::receive_device,
            receive::receive_views,
            receive::receive_arrays,
            batches::receive_batches,
            batches::receive_outputs,
            edit::notice_new_graphs,
            edit::receive_edits,
            receive::receive_plans,
            memory::retry_allocations,
            receive::adopt_device,
            receive::publish_status,
        )
            .chain()
            .in_set(Receive),
        (
            memory::release_finished_plans,
            edit::promise_versions,
            changes::notice_changes,
            chains::restart_chains,
            admit::admit_jobs,
        )
            .chain()
            .in_set(Admit),
        (
            memory::start_queued_job,
            upload::advance_views,
            edit::start_edits,
            upload::upload_views,
            upload::sort_views,
            upload::upload_arrays,
        )
            .chain()
            .in_set(Upload),
        (planning::plan_tiers, planning::plan_jobs).chain().in_set(Plan),
        planning::begin_steps.after(Plan).before(Record),
        (encode::take_requests, chains::hold_chains, encode::queue_batches).chain().in_set(Encode),
        (
            (encode::encode_queue, submit::submit_queue, submit::flush_uploads).chain().run_if(owns_queue()),
            receive::publish_status,
            submit::announce_endings,
            memory::free_retired_plans,
        )
            .chain()
            .in_set(Submit),
    ));
    app.add_schedule(schedule);
    app.edit_schedule(Frame, |frame| _ = frame.set_executor(SingleThreadedExecutor::new()).add_systems(run_frame));
    app.init_resource::<Tasks>().init_resource::<Inbox>().init_resource::<SubmitQueue>();
    app.init_resource::<components::job::NextOrder>().init_resource::<FrameBudget>();
}
