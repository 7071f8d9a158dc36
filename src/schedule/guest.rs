//! The engine's device, workers and submits, for drawing, which is no job.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;

use super::encode::{Outbox, Parcel, SharedQueue, submit_batches};
use super::mailbox::Mailbox;
use super::receive::poll_device;
use super::resources::{Adopted, Pipelines, Pool, Staging};
use super::run::Run;
use super::{Planned, Planner};
use crate::Result;
use crate::gpu::{Buffer, Context, Downloaded, Gpu};

#[derive(SystemParam)]
pub(crate) struct Guest<'w> {
    gpu: Res<'w, Adopted>,
    pipelines: Res<'w, Pipelines>,
    pool: Res<'w, Pool>,
    staging: Res<'w, Staging>,
    outbox: ResMut<'w, Outbox>,
}

impl Guest<'_> {
    pub(crate) fn gpu(&self) -> &Gpu {
        &self.gpu.0
    }

    pub(crate) fn context(&self) -> Result<Context> {
        Context::new(&self.gpu.0, &self.pipelines.0, &self.pool.0)
    }

    /// Submits what `encode` writes after the frame's batches, and hands `reads` to `reply` once it has run. The reply
    /// must own the buffers that the commands use, so that they do not go back to the pool before.
    pub(crate) fn send(
        &mut self,
        encode: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>,
        reads: &[Buffer<u32>],
        reply: impl FnOnce(&mut World, Result<Downloaded>) + Send + Sync + 'static,
    ) -> Result<()> {
        let (commands, download) = self.gpu.0.guard(|| {
            let mut encoder = self.gpu.0.device().create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
            encode(&mut encoder)?;
            let download = self.staging.0.download(&mut encoder, reads)?;
            Ok((encoder.finish(), download))
        })?;
        let reply = Box::new(|world: &mut World, downloaded, _| reply(world, downloaded));
        self.outbox.encoded.push(Parcel { pieces: vec![(commands, 0)], download, reply });
        Ok(())
    }
}

/// Runs `work` on a worker, and `then` on the world in a later frame.
pub(crate) fn in_background<T: Send + 'static>(
    world: &World,
    work: impl FnOnce() -> Result<T> + Send + 'static,
    then: impl FnOnce(&mut World, Result<T>) + Send + 'static,
) {
    world.resource::<Mailbox>().spawn(work, then);
}

/// What a job has published for others to read.
#[derive(QueryData)]
pub(crate) struct Publication {
    run: &'static Run,
}

impl PublicationItem<'_, '_> {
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

/// Leaves the queue to [`poll_and_submit`], for a host whose renderer uses it on another thread during the frame.
pub(crate) fn share_queue(world: &mut World) {
    world.insert_resource(SharedQueue);
}

pub(crate) fn poll_and_submit(world: &mut World) {
    // All that the systems need is optional or always there.
    world.run_system_cached(poll_device).ok();
    world.run_system_cached(submit_batches).ok();
}
