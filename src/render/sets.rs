//! When the systems of this module run.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;

/// The systems that draw and pick nodes: in `Last`, and in the render app's `ExtractSchedule`, where they also
/// hand over the frame's work. A system in `Last` that moves a camera or changes an
/// [`Appearance`](super::Appearance) belongs before them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DrawSet;

/// The order of the plugins' systems, both in [`RequestWork`] and in [`ReceiveReplies`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum DrawStep {
    /// Finds each layout's positions on the device.
    Track,
    /// Styles, measures and draws layouts.
    Draw,
    /// Finds the node under the pointer.
    Pick,
    /// Draws labels and legends.
    Label,
}

/// The systems that ask the workers and the device for work. They run in [`DrawSet`].
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RequestWork;

/// The systems that take in what the workers and the device have answered. They run straight after the engine, in
/// whichever schedule that is.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ReceiveReplies;

/// The app's schedule in which the engine runs.
#[derive(Resource)]
pub(super) struct HostSchedule(pub InternedScheduleLabel);

/// What surrounds the engine's run in the app's schedule.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HostSet {
    BeforeEngine,
    AfterEngine,
}
