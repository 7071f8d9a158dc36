//! Work on its way to the device: queued, then encoded, then submitted together, as far as that is brief.

use std::collections::VecDeque;

use bevy_ecs::prelude::*;
use bevy_platform::time::Instant;

use super::replies::{Reply, ReplySender};
use super::tasks::Tasks;
use crate::Result;
use crate::gpu::{CancelGuard, Download, Downloaded, Gpu, LateErrors};
use crate::schedule::components::planned::Planned;
use crate::schedule::pace::Meter;

#[derive(Resource, Default)]
pub(crate) struct SubmitQueue {
    pub pending: Vec<PendingEncode>,
    pub encoded: Vec<EncodedBatch>,
    /// The submit of each batch in flight, oldest first, unless the queue is shared. Each has its message's number.
    pub in_flight: VecDeque<(u64, wgpu::SubmissionIndex)>,
    pub submitted_last_frame: bool,
    /// Plans that changes have ended, until their last batches are back.
    pub retired: Vec<Planned>,
    /// A lost device neither answers nor drops its work, so replacing the queue is what gives up on it.
    guard: CancelGuard,
}

/// The host polls, encodes and submits, at a time and on a thread that suit its own use of the queue.
#[derive(Resource)]
pub(crate) struct SharedQueue;

/// A job's batch, or work from outside the schedule.
pub(crate) trait DeviceWork: Send + Sync {
    /// It runs on whichever thread encodes, in an error scope of its own, so that the work fails alone.
    fn encode(&mut self, gpu: &Gpu) -> Result<CommandBuffers>;

    /// What to send once the commands have run or failed.
    fn reply(self: Box<Self>, downloaded: Result<Downloaded>) -> Option<Reply>;
}

pub(crate) struct CommandBuffers {
    /// Each is as much as one submit may hold, with its flops.
    pub pieces: Vec<(wgpu::CommandBuffer, u64)>,
    pub download: Download,
}

pub(crate) struct PendingEncode {
    work: Box<dyn DeviceWork>,
    sender: ReplySender,
}

pub(crate) struct EncodedBatch {
    commands: Result<CommandBuffers>,
    late: LateErrors,
    pending: PendingEncode,
}

impl SubmitQueue {
    pub(crate) fn push(&mut self, tasks: &Tasks, work: impl DeviceWork + 'static) {
        self.pending.push(PendingEncode { work: Box::new(work), sender: tasks.expect(self.guard.token()) });
    }

    /// Whether any work has yet to be answered. [`Tasks`] holds a token for each.
    pub(crate) fn is_awaited(&self) -> bool {
        self.guard.tokens() > 0
    }
}

impl PendingEncode {
    pub(crate) fn encode(mut self, gpu: &Gpu) -> EncodedBatch {
        EncodedBatch { commands: gpu.guard(|| self.work.encode(gpu)), late: LateErrors::take(), pending: self }
    }

    fn answer(self, downloaded: Result<Downloaded>) {
        self.sender.send(self.work.reply(downloaded));
    }
}

/// Returns the entries for [`SubmitQueue::in_flight`]. Batches that have none are answered with their error.
pub(crate) fn submit(gpu: &Gpu, batches: Vec<EncodedBatch>) -> Vec<(u64, wgpu::SubmissionIndex)> {
    // Commands that turn out to be invalid take their whole submit with them.
    if batches.len() > 1 && batches.iter().any(|batch| !batch.late.is_empty()) {
        return batches.into_iter().flat_map(|batch| submit(gpu, vec![batch])).collect();
    }
    let (mut pieces, mut downloads) = (Vec::new(), Vec::new());
    for EncodedBatch { commands, late, pending } in batches {
        match commands {
            Ok(commands) => {
                pieces.extend(commands.pieces);
                downloads.push((commands.download, late, pending));
            }
            Err(error) => pending.answer(Err(error)),
        }
    }
    let (sent_at, mut downloads, mut in_flight) = (Instant::now(), downloads.into_iter(), Vec::new());
    let outcome = gpu.guard(|| Ok(submit_pieces(gpu, pieces))).and_then(|submission| {
        gpu.guard(|| {
            for (download, late, pending) in downloads.by_ref() {
                in_flight.push((pending.sender.number, submission.clone()));
                let late = late.and_newer();
                download.on_arrival(sent_at, move |downloaded| {
                    late.then(move |error| pending.answer(error.map_or(Ok(downloaded), Err)));
                });
            }
            Ok(())
        })
    });
    if let Err(error) = outcome {
        downloads.for_each(|(.., pending)| pending.answer(Err(error.clone())));
    }
    in_flight
}

fn submit_pieces(gpu: &Gpu, pieces: Vec<(wgpu::CommandBuffer, u64)>) -> wgpu::SubmissionIndex {
    let (mut buffers, mut meter) = (Vec::new(), Meter::new(gpu));
    for (buffer, flops) in pieces {
        if meter.add(flops).is_some() {
            gpu.submit(std::mem::take(&mut buffers));
        }
        buffers.push(buffer);
    }
    gpu.submit(buffers)
}
