//! The engine's device, workers and submits, for work that is no job, such as drawing.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use crossbeam_channel::{Sender, bounded};

use super::components::batch_state::BatchState;
use super::components::planned::Planned;
pub(crate) use super::components::task::Pending;
use super::resources::device::ActiveDevice;
use super::resources::replies::Reply;
use super::resources::submit_queue::{CommandBuffers, DeviceWork, SubmitQueue};
use super::resources::tasks::{Tasks, catch_panic};
use crate::Result;
use crate::gpu::{Buffer, Context, Downloaded, Gpu, Recording, StagingRing};

impl<T: Send + 'static> Pending<T> {
    /// Runs `work` on a worker.
    #[cfg(feature = "render")]
    pub(crate) fn spawn(world: &World, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        Self::spawn_on(world.resource(), work)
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

    /// Submits `work`, which was made with `context`, and asks for no answer.
    pub(crate) fn run(&mut self, context: &Context, work: Recording) {
        if !work.is_empty() {
            self.run_and_read(work, vec![context.control().cast()]);
        }
    }

    /// Submits `work` after what is queued so far, and reads `reads` back once it has run.
    pub(crate) fn run_and_read(&mut self, work: Recording, reads: Vec<Buffer<u32>>) -> Pending<Downloaded> {
        self.run_long(work, 0, reads)
    }

    /// The same for work whose `flops` count towards the most for one submit.
    pub(crate) fn run_long(&mut self, work: Recording, flops: u64, reads: Vec<Buffer<u32>>) -> Pending<Downloaded> {
        let keep = work.clone();
        let encode = move |encoder: &mut wgpu::CommandEncoder| {
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
            work.entries().iter().try_for_each(|entry| entry.dispatch.encode(&mut pass))
        };
        self.push(encode, flops, reads, keep)
    }

    /// Submits what `encode` writes after what is queued so far, and reads `read` back once it has run. `keep` owns the
    /// buffers that the commands use, so that they do not go back to the pool before, even if the reply is dropped.
    #[cfg(feature = "render")]
    pub(crate) fn submit(
        &mut self,
        encode: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()> + Send + Sync + 'static,
        read: Buffer<u32>,
        keep: impl Send + Sync + 'static,
    ) -> Pending<Downloaded> {
        self.push(encode, 0, vec![read], keep)
    }

    fn push(
        &mut self,
        encode: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()> + Send + Sync + 'static,
        flops: u64,
        reads: Vec<Buffer<u32>>,
        keep: impl Send + Sync + 'static,
    ) -> Pending<Downloaded> {
        let ((sender, value), staging) = (bounded(1), self.device.staging.clone());
        self.queue
            .push(&self.tasks, ExternalBatch { encode: Some(encode), flops, reads, staging, sender, _keep: keep });
        Pending { value, _task: None }
    }
}

struct ExternalBatch<Encode, Keep> {
    encode: Option<Encode>,
    flops: u64,
    reads: Vec<Buffer<u32>>,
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
        let download = self.staging.download(&mut encoder, &self.reads)?;
        Ok(CommandBuffers { pieces: vec![(encoder.finish(), self.flops)], download })
    }

    fn reply(self: Box<Self>, downloaded: Result<Downloaded>) -> Option<Reply> {
        self.sender.send(downloaded).ok().and(None)
    }
}

/// What a job has published for others to read.
#[derive(QueryData)]
pub(crate) struct PublishedBuffers {
    state: &'static BatchState,
}

impl PublishedBuffersItem<'_, '_> {
    /// The plan, once its exposed buffers hold results, and a count that grows whenever they may have changed under it.
    pub(crate) fn get(&self) -> Option<(&Planned, u64)> {
        let (planned, batches) = (&self.state.planned, self.state.batches());
        let publishes = !planned.is_preparatory() || !planned.0.work.publish.is_empty();
        (publishes && batches > 0).then_some((planned, batches))
    }
}
