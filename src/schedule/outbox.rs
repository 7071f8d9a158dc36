//! Work on its way to the device: ordered, then encoded, then submitted together, as far as that is brief.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy_ecs::prelude::*;

use super::mailbox::{Mailbox, Promise};
use super::pace::Meter;
use super::resources::Adopted;
use crate::Result;
use crate::gpu::{Download, Downloaded, Gpu};

#[derive(Resource, Default)]
pub(super) struct Outbox {
    pub ordered: Vec<Order>,
    encoded: Vec<Parcel>,
    /// The submit of each parcel in flight, oldest first, unless the queue is shared.
    pub in_flight: VecDeque<wgpu::SubmissionIndex>,
    pub submitted_last_frame: bool,
    /// Replacing the outbox gives up on its work.
    witness: Arc<()>,
}

/// The host polls, encodes and submits, at a time and on a thread that suit its own use of the queue.
#[derive(Resource)]
pub(super) struct SharedQueue;

/// Work that can be encoded on any thread.
pub(super) struct Order {
    encode: Box<dyn FnOnce() -> (Result<Encoded>, Reply) + Send + Sync>,
    promise: Promise,
}

pub(super) struct Parcel {
    commands: Result<Encoded>,
    reply: Reply,
    promise: Promise,
}

pub(super) struct Encoded {
    /// Each is as much as one submit may hold, with its flops.
    pub pieces: Vec<(wgpu::CommandBuffer, u64)>,
    pub download: Download,
}

/// What to do when the commands have run or failed, given the time since their submit.
pub(super) type Reply = Box<dyn FnOnce(&mut World, Result<Downloaded>, Duration) + Send + Sync>;

impl Outbox {
    pub(super) fn order(
        &mut self,
        mailbox: &Mailbox,
        encode: impl FnOnce() -> (Result<Encoded>, Reply) + Send + Sync + 'static,
    ) {
        self.ordered.push(Order { encode: Box::new(encode), promise: mailbox.promise_while(&self.witness) });
    }

    /// Whether any order has yet to be answered. The mailbox watches the witness for each.
    pub(super) fn is_awaited(&self) -> bool {
        Arc::weak_count(&self.witness) > 0
    }
}

impl Order {
    pub(super) fn encode(self) -> Parcel {
        let (commands, reply) = (self.encode)();
        Parcel { commands, reply, promise: self.promise }
    }
}

pub(super) fn encode_orders(outbox: ResMut<Outbox>) {
    let Outbox { ordered, encoded, .. } = outbox.into_inner();
    encoded.extend(ordered.drain(..).map(Order::encode));
}

pub(super) fn submit_parcels(gpu: Option<Res<Adopted>>, mut outbox: ResMut<Outbox>) {
    outbox.submitted_last_frame = !outbox.encoded.is_empty();
    if let Some(Adopted(gpu)) = gpu.as_deref().filter(|_| outbox.submitted_last_frame) {
        let awaited = submit(gpu, std::mem::take(&mut outbox.encoded));
        outbox.in_flight.extend(awaited);
    }
}

/// Returns the submit of each parcel that is now in flight. The others are answered with their error.
pub(super) fn submit(gpu: &Gpu, parcels: Vec<Parcel>) -> Vec<wgpu::SubmissionIndex> {
    let refuse = |reply: Reply, promise: Promise, error| promise.keep(|world| reply(world, Err(error), Duration::ZERO));
    let (mut pieces, mut returns) = (Vec::new(), Vec::new());
    for Parcel { commands, reply, promise } in parcels {
        match commands {
            Ok(commands) => {
                pieces.extend(commands.pieces);
                returns.push((commands.download, reply, promise));
            }
            Err(error) => refuse(reply, promise, error),
        }
    }
    let (sent_at, mut returns, mut awaited) = (Instant::now(), returns.into_iter(), Vec::new());
    let outcome = gpu.guard(|| Ok(submit_pieces(gpu, pieces))).and_then(|submission| {
        gpu.guard(|| {
            for (download, reply, promise) in returns.by_ref() {
                awaited.push(submission.clone());
                let gpu = gpu.clone();
                download.on_arrival(move |downloaded| {
                    let waited = sent_at.elapsed();
                    promise.keep(move |world| {
                        if is_adopted(world, &gpu) {
                            world.resource_mut::<Outbox>().in_flight.pop_front();
                        }
                        reply(world, Ok(downloaded), waited);
                    });
                });
            }
            Ok(())
        })
    });
    if let Err(error) = outcome {
        returns.for_each(|(_, reply, promise)| refuse(reply, promise, error.clone()));
    }
    awaited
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

pub(super) fn is_adopted(world: &World, gpu: &Gpu) -> bool {
    world.get_resource::<Adopted>().is_some_and(|adopted| adopted.0.is_same(gpu))
}
