//! The schedule that runs every job, and the components that describe jobs to it.
//!
//! A job is an entity with an [`Algorithm`] component and, usually, an [`OnGraph`]. It gains a [`Status`] and a
//! [`Progress`] at once, and an [`Output`] in the end. Changing its options, its graph or its [`Inputs`] starts it
//! again, and despawning it cancels it.

mod admit;
mod algorithm;
mod array;
mod chain;
mod encode;
mod events;
#[cfg(feature = "render")]
pub(crate) mod external;
mod fit;
mod job;
mod mailbox;
mod memory;
mod outbox;
mod pace;
mod plan;
mod planner;
mod planning;
mod receive;
mod requests;
mod residency;
mod resources;
mod run;
mod view;

use bevy_app::SubApp;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};

pub use algorithm::{AddAlgorithm, Algorithm};
pub use array::{Array, DeviceArray, Inputs};
pub use chain::KeepOnDevice;
pub use events::{Failed, Finished};
pub use job::{Jobs, OnGraph, Output, Progress, Status, Step, Stop};
pub use plan::{Plan, Planned, Readback, Steps};
pub use planner::{Input, Planner};
pub use requests::{Inspect, Inspection, Interrupt, Lap, Paused, Profile, Timings, WarmUp};
pub use resources::{Device, FrameBudget};
pub use view::GraphView;

pub(crate) use memory::drop_plan;
pub(crate) use receive::{Activity, wait_for_activity};
pub(crate) use residency::resident_graph;
pub(crate) use resources::open_device;
#[cfg(feature = "render")]
pub(crate) use resources::refuse_jobs;

/// The label of the engine's schedule.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EngineSchedule;

/// The parts of a frame, which run in the order listed.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EngineSet {
    /// Polls the device without waiting, and publishes progress, outputs and failures.
    Receive,
    /// Notices new and changed jobs, and validates their options.
    Admit,
    /// Makes the graph views and the arrays that jobs need resident.
    Upload,
    /// Plans degree tiers and jobs. Allocating, compiling and binding happen on worker threads.
    Plan,
    /// Writes one step of each job into its [`Step`].
    Record,
    /// Replays each step as often as the [`FrameBudget`] allows, in the order that the jobs were spawned.
    Encode,
    /// Hands the frame's batches to the queue.
    Submit,
}

/// Adds the schedule and its resources, with no algorithms. Jobs wait for a [`Device`].
pub(crate) fn install(app: &mut SubApp) {
    use EngineSet::*;
    let mut schedule = Schedule::new(EngineSchedule);
    // The systems are brief and form one chain, so threads would only add their cost.
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.configure_sets((Receive, Admit, Upload, Plan, Record, Encode, Submit).chain());
    let owns_queue = || not(resource_exists::<outbox::SharedQueue>);
    let poll = receive::poll_device.run_if(owns_queue());
    let encode = outbox::encode_orders.run_if(owns_queue());
    let submit = (outbox::submit_parcels, receive::flush_uploads).chain().run_if(owns_queue());
    schedule.add_systems((
        (poll, mailbox::deliver_replies, resources::adopt_device, receive::publish_status).chain().in_set(Receive),
        (memory::release_finished_plans, admit::notice_changes, chain::restart_chains, admit::admit_jobs)
            .chain()
            .in_set(Admit),
        (memory::start_queued_job, residency::evict_changed_graphs, residency::upload_views, array::upload_arrays)
            .chain()
            .in_set(Upload),
        (residency::plan_tiers, planning::plan_jobs).chain().in_set(Plan),
        planning::begin_steps.after(Plan).before(Record),
        (requests::take_requests, chain::hold_chains, encode::order_batches, encode).chain().in_set(Encode),
        (submit, receive::publish_status, events::announce_endings).chain().in_set(Submit),
    ));
    app.add_schedule(schedule).init_resource::<mailbox::Mailbox>().init_resource::<outbox::Outbox>();
    app.init_resource::<job::Serial>().init_resource::<FrameBudget>();
}
