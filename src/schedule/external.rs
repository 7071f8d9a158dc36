//! The engine's device, workers and submits, for work that is no job, such as drawing.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use crossbeam_channel::{Receiver, Sender, bounded};

use super::components::batch_state::BatchState;
use super::resources::device::ActiveDevice;
use super::resources::replies::Reply;
use super::resources::submit_queue::{CommandBuffers, DeviceWork, PendingEncode, SharedQueue, SubmitQueue, submit};
use super::resources::tasks::{Tasks, catch_panic};
use super::systems::receive::{poll_device, sort_replies};
use super::{Planned, Planner};
use crate::Result;
use crate::gpu::{Buffer, Context, Downloaded, Gpu, StagingRing};

/// A value on its way. Dropping this cancels the work, or drops its reply. A lost device may never answer.
///
/// It has a channel of its own, since cameras still move while a host holds the engine's schedule back.
#[derive(Component)]
pub(crate) struct Pending<T> {
    value: Receiver<Result<T>>,
    _task: Option<bevy_tasks::Task<()>>,
}

impl<T: Send + 'static> Pending<T> {
    /// Runs `work` on a worker.
    pub(crate) fn spawn(world: &World, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        Self::spawn_on(world.resource(), work)
    }

    /// The value, once.
    pub(crate) fn take(&mut self) -> Option<Result<T>> {
        self.value.try_recv().ok()
    }

    fn spawn_on(tasks: &Tasks, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        let (sender, value) = bounded(1);
        Self { value, _task: Some(tasks.start(move || sender.send(catch_panic(work)).ok().and(None))) }
    }
}

/// The engine's workers.
#[derive(SystemParam)]
pub(crate) struct Background<'w> {
    tasks: Res<'w, Tasks>,
}

impl Background<'_> {
    pub(crate) fn spawn<T: Send + 'static>(&self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Pending<T> {
        Pending::spawn_on(&self.tasks, work)
    }
}

/// The engine's device and its submit. It is missing until there is a device.
#[derive(SystemParam)]
pub(crate) struct ExternalWork<'w> {
    device: Res<'w, ActiveDevice>,
    tasks: Res<'w, Tasks>,
    queue: ResMut<'w, SubmitQueue>,
}

impl ExternalWork<'_> {
    pub(crate) fn gpu(&self) -> &Gpu {
        &self.device.gpu
    }

    pub(crate) fn context(&self) -> Result<Context> {
        Context::new(&self.device.pool)
    }

    /// Submits what `encode` writes after the frame's batches, and reads `read` back once it has run. `keep` owns the
    /// buffers that the commands use, so that they do not go back to the pool before, even if the reply is dropped.
    pub(crate) fn submit(
        &mut self,
        encode: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()> + Send + Sync + 'static,
        read: Buffer<u32>,
        keep: impl Send + Sync + 'static,
    ) -> Pending<Downloaded> {
        let ((sender, value), staging) = (bounded(1), self.device.staging.clone());
        self.queue.push(&self.tasks, ExternalBatch { encode: Some(encode), read, staging, sender, _keep: keep });
        Pending { value, _task: None }
    }
}

struct ExternalBatch<Encode, Keep> {
    encode: Option<Encode>,
    read: Buffer<u32>,
    staging: StagingRing,
    sender: Sender<Result<Downloaded>>,
    _keep: Keep,
}

impl<Encode, Keep> DeviceWork for ExternalBatch<Encode, Keep>
where
    Encode: FnOnce(&mut wgpu::CommandEncoder) -> Result<()> + Send + Sync,
    Keep: Send + Sync,
{
    fn encode(&mut self, gpu: &Gpu) -> Result<CommandBuffers> {
        let mut encoder = gpu.device().create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        self.encode.take().map(|encode| encode(&mut encoder)).transpose()?;
        let download = self.staging.download(&mut encoder, [&self.read])?;
        Ok(CommandBuffers { pieces: vec![(encoder.finish(), 0)], download })
    }

    fn reply(self: Box<Self>, downloaded: Result<Downloaded>, _: Duration) -> Option<Reply> {
        self.sender.send(downloaded).ok().and(None)
    }
}

/// What a job has published for others to read.
#[derive(QueryData)]
pub(crate) struct PublishedBuffers {
    state: &'static BatchState,
}

impl PublishedBuffersItem<'_, '_> {
    /// The plan, once its exposed buffers hold results, and a count that grows whenever they may have changed.
    pub(crate) fn get(&self) -> Option<(&Planned, u64)> {
        let (planned, batches) = (&self.state.planned, self.state.batches());
        let publishes = !planned.is_preparatory() || !planned.0.work.publish.is_empty();
        (publishes && batches > 0).then_some((planned, batches))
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
    pending: Vec<PendingEncode>,
}

pub(crate) fn take_frame_submission(world: &mut World) -> Option<FrameSubmission> {
    let gpu = world.get_resource::<ActiveDevice>()?.gpu.clone();
    // They have all that they need. Drawing's messages would pile up while the schedule is held back.
    world.run_system_cached(poll_device).ok();
    world.run_system_cached(sort_replies).ok();
    let pending = std::mem::take(&mut world.resource_mut::<SubmitQueue>().pending);
    (!pending.is_empty()).then_some(FrameSubmission { gpu, pending })
}

impl FrameSubmission {
    pub(crate) fn send(self) {
        submit(&self.gpu, self.pending.into_iter().map(|pending| pending.encode(&self.gpu)).collect());
    }
}
