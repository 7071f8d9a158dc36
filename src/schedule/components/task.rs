//! Work on a worker thread, as components. Removing one cancels its work.

use bevy_ecs::prelude::*;
use crossbeam_channel::Receiver;

use crate::Result;
use crate::gpu::CancelGuard;

/// If this is dropped before the work begins, the work never does. Otherwise its reply is dropped.
pub(crate) struct Task {
    _handle: bevy_tasks::Task<()>,
    guard: CancelGuard,
}

impl Task {
    pub(crate) fn new(handle: bevy_tasks::Task<()>, guard: CancelGuard) -> Self {
        Self { _handle: handle, guard }
    }

    /// Whether its reply has been dealt with.
    pub(crate) fn is_answered(&self) -> bool {
        self.guard.tokens() == 0
    }
}

/// A value on its way. Dropping this cancels the work, or drops its reply. A lost device may never answer.
///
/// It has a channel of its own, since cameras still move while a host holds the engine's schedule back.
#[derive(Component)]
pub(crate) struct Pending<T> {
    pub value: Receiver<Result<T>>,
    pub _task: Option<bevy_tasks::Task<()>>,
}

impl<T> Pending<T> {
    /// The value, once.
    pub(crate) fn take(&mut self) -> Option<Result<T>> {
        self.value.try_recv().ok()
    }
}

/// On an array that is on its way to the device.
#[derive(Component)]
pub(crate) struct Uploading(#[expect(dead_code, reason = "it acts by being dropped")] pub Task);

/// On a job whose first phase is being planned. Its last plan may still run.
#[derive(Component)]
pub(crate) struct Planning {
    pub _task: Task,
    pub wanted: Wanted,
}

/// On a job that has a plan. Dropping it stops the planning of any phase that follows.
#[derive(Component, Default)]
pub(crate) struct Wanted(pub CancelGuard);

/// On a job that runs: the readbacks that are being turned into its output or its next phase.
#[derive(Component, Default)]
pub(crate) struct Decoding(pub Vec<Task>);
