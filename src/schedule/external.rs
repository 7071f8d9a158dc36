//! The engine's device, workers and submits, for work that is no job, such as drawing.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use parking_lot::Mutex;

use super::mailbox::Mailbox;
use super::outbox::{Encoded, Order, Outbox, Reply, SharedQueue, submit};
use super::receive::poll_device;
use super::resources::{Adopted, Pool, Staging};
use super::run::Run;
use super::{Planned, Planner};
use crate::Result;
use crate::gpu::{Buffer, Context, Downloaded, Gpu};

/// A value on its way. Dropping this cancels the work, or drops its reply. A lost device may never answer.
// A host may hold the engine's schedule back with `run_if`, and its cameras still move. So the value should arrive
// straight from the worker or the map callback, without waiting for `Receive`.
pub(crate) struct Pending<T>(Arc<Mutex<Option<Result<T>>>>);

impl<T: Send + 'static> Pending<T> {
    /// Runs `work` on a worker.
    pub(crate) fn spawn(world: &World, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        Self::spawn_on(world.resource(), work)
    }

    /// The value, once.
    pub(crate) fn take(&mut self) -> Option<Result<T>> {
        self.0.lock().take()
    }

    fn spawn_on(mailbox: &Mailbox, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        let pending = Self(Arc::default());
        let (wanted, slot) = (Arc::downgrade(&pending.0), Arc::downgrade(&pending.0));
        mailbox.spawn(
            move || (wanted.strong_count() > 0).then(work).transpose(),
            move |_, outcome| slot.upgrade().into_iter().zip(outcome.transpose()).for_each(fill),
        );
        pending
    }
}

fn fill<T>((slot, value): (Arc<Mutex<Option<T>>>, T)) {
    *slot.lock() = Some(value);
}

/// The engine's workers.
#[derive(SystemParam)]
pub(crate) struct Background<'w> {
    mailbox: Res<'w, Mailbox>,
}

impl Background<'_> {
    pub(crate) fn spawn<T: Send + 'static>(&self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Pending<T> {
        Pending::spawn_on(&self.mailbox, work)
    }
}

/// The engine's device and its submit. It is missing until there is a device.
#[derive(SystemParam)]
pub(crate) struct ExternalWork<'w> {
    gpu: Res<'w, Adopted>,
    pool: Res<'w, Pool>,
    staging: Res<'w, Staging>,
    mailbox: Res<'w, Mailbox>,
    outbox: ResMut<'w, Outbox>,
}

impl ExternalWork<'_> {
    pub(crate) fn gpu(&self) -> &Gpu {
        &self.gpu.0
    }

    pub(crate) fn context(&self) -> Result<Context> {
        Context::new(&self.pool.0)
    }

    /// Submits what `encode` writes after the frame's batches, and reads `read` back once it has run. `keep` owns the
    /// buffers that the commands use, so that they do not go back to the pool before, even if the reply is dropped.
    pub(crate) fn submit(
        &mut self,
        encode: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()> + Send + Sync + 'static,
        read: Buffer<u32>,
        keep: impl Send + Sync + 'static,
    ) -> Pending<Downloaded> {
        let (gpu, staging, pending) = (self.gpu.0.clone(), self.staging.0.clone(), Pending(Arc::default()));
        let slot = Arc::downgrade(&pending.0);
        self.outbox.order(&self.mailbox, move || {
            let encoded = gpu.guard(|| {
                let mut encoder = gpu.device().create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
                encode(&mut encoder)?;
                let download = staging.download(&mut encoder, [&read])?;
                Ok(Encoded { pieces: vec![(encoder.finish(), 0)], download })
            });
            let reply: Reply = Box::new(move |_, downloaded, _| {
                drop(keep);
                slot.upgrade().into_iter().zip([downloaded]).for_each(fill);
            });
            (encoded, reply)
        });
        pending
    }
}

/// What a job has published for others to read.
#[derive(QueryData)]
pub(crate) struct PublishedBuffers {
    run: &'static Run,
}

impl PublishedBuffersItem<'_, '_> {
    /// The plan, once its exposed buffers hold results, and a count that grows whenever they may have changed.
    pub(crate) fn get(&self) -> Option<(&Planned, u64)> {
        let planned = self.run.planned();
        let publishes = !planned.is_preparatory() || !planned.0.outline.publish.is_empty();
        (publishes && self.run.batches() > 0).then_some((planned, self.run.batches()))
    }
}

impl Planned {
    pub(crate) fn planner(&self) -> &Planner {
        &self.0.planner
    }
}

/// Leaves the queue to [`take_frame_submission`], for a host whose renderer uses it on another thread during the frame.
pub(crate) fn share_queue(world: &mut World) {
    world.insert_resource(SharedQueue);
}

/// A frame's work, which any thread can encode and submit.
pub(crate) struct FrameSubmission {
    gpu: Gpu,
    orders: Vec<Order>,
}

pub(crate) fn take_frame_submission(world: &mut World) -> Option<FrameSubmission> {
    // All that the system needs is optional or always there.
    world.run_system_cached(poll_device).ok();
    let gpu = world.get_resource::<Adopted>()?.0.clone();
    let orders = std::mem::take(&mut world.resource_mut::<Outbox>().ordered);
    (!orders.is_empty()).then_some(FrameSubmission { gpu, orders })
}

impl FrameSubmission {
    pub(crate) fn send(self) {
        submit(&self.gpu, self.orders.into_iter().map(Order::encode).collect());
    }
}
