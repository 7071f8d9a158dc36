//! The names by which systems find their place in a frame.

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;

/// The label of the engine's schedule.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EngineSchedule;

/// The parts of a frame, which run in the order listed.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EngineSet {
    /// Polls the device without waiting, and publishes progress, outputs and failures.
    Receive,
    /// For systems that queue [`GraphEdits`](crate::graph::GraphEdits).
    Edit,
    /// Notices new and changed jobs, and validates their options.
    Admit,
    /// Edits graphs, and makes the views and the arrays that jobs need resident.
    Upload,
    /// Plans degree tiers and jobs. Allocating, compiling and binding happen on worker threads.
    Plan,
    /// Writes one step of each job into its [`Step`](super::Step).
    Record,
    /// Replays each step as often as the [`FrameBudget`](super::FrameBudget) allows, in the order that the jobs were
    /// spawned.
    Encode,
    /// Queues work that reads what those batches write, such as the positions for entities.
    Read,
    /// Hands the frame's batches to the queue.
    Submit,
}
