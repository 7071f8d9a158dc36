//! How many steps fit in a batch, and how much work in a submit.

use std::time::Duration;

use bevy_ecs::prelude::*;

use crate::gpu::{Gpu, Recording};

/// More would only add to the idle steps that follow the end of a job.
const MOST_STEPS: u32 = 256;
const LOCKSTEP_BATCH: u32 = 16;
/// A device's clock can be far too slow, so the host's keeps a batch to half of what drivers bear.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// How much work a frame submits. The result of a job that is left alone does not depend on it.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FrameBudget {
    /// About this much GPU time, shared among the running jobs, and at least one step of each. The default is 4 ms.
    Time(Duration),
    /// This many steps of each job.
    Steps(u32),
    /// For tests: a frame makes all changes so far, gives each job exactly this many steps unless it ends sooner, and
    /// waits for their results. A layout's start does not count. The same changes then give the same bits on every run.
    Lockstep(u32),
}

impl FrameBudget {
    pub(crate) fn is_lockstep(self) -> bool {
        matches!(self, Self::Lockstep(_))
    }
}

impl Default for FrameBudget {
    fn default() -> Self {
        Self::Time(Duration::from_millis(4))
    }
}

/// The schedule has run in this frame of a lockstep already.
#[derive(Resource)]
pub(crate) struct LaterRound;

#[derive(Clone, Copy)]
pub(crate) struct BatchTime {
    /// By the device's timestamps, if it has sound ones.
    pub on_device: Option<Duration>,
    /// From its submit to its return.
    pub waited: Duration,
}

#[derive(Debug, Default)]
pub(crate) struct Pace {
    step_time: Option<Duration>,
    /// How long the host has waited for each step, which includes other work and the rest of a frame.
    step_wait: Duration,
    largest_batch: u32,
}

impl Pace {
    pub(super) fn steps(&self, budget: FrameBudget, running_jobs: u32) -> u32 {
        let steps = match (budget, self.step_time) {
            (FrameBudget::Steps(steps), _) => steps,
            (FrameBudget::Lockstep(_), _) => LOCKSTEP_BATCH,
            (FrameBudget::Time(_), None) => 1,
            // Early steps can be much cheaper than later ones, so batches grow gradually.
            (FrameBudget::Time(time), Some(step_time)) => ((time / running_jobs.max(1)).div_duration_f64(step_time)
                as u32)
                .min(4 * self.largest_batch)
                .min(LONGEST_WAIT.div_duration_f64(self.step_wait) as u32)
                .min(MOST_STEPS),
        };
        steps.max(1)
    }

    pub(super) fn observe(&mut self, steps: u32, BatchTime { on_device, waited }: BatchTime) {
        if steps > 0 {
            (self.step_time, self.step_wait) = (Some(on_device.unwrap_or(waited) / steps), waited / steps);
            self.largest_batch = self.largest_batch.max(steps).min(MOST_STEPS);
        }
    }
}

/// The most steps whose submits fit one batch.
pub(super) fn steps_in_batch(gpu: &Gpu, step: &Recording) -> u32 {
    let flops: u64 = step.entries().iter().map(|entry| entry.dispatch.flops()).sum();
    (Gpu::MOST_SUBMITS * gpu.flops_per_submit() / flops.max(1)).clamp(1, u32::MAX.into()) as u32
}

/// Cuts a run of work into submits that each stay far from a driver's watchdog.
pub(crate) struct Meter {
    limit: u64,
    pub flops: u64,
}

impl Meter {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self { limit: gpu.flops_per_submit(), flops: 0 }
    }

    /// Adds work. If that must begin a new submit, returns the work of the one that it ends.
    pub(super) fn add(&mut self, flops: u64) -> Option<u64> {
        let is_full = self.flops > 0 && flops > 0 && self.flops + flops > self.limit;
        let ended = is_full.then(|| std::mem::take(&mut self.flops));
        self.flops += flops;
        ended
    }
}
