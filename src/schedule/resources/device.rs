//! The device and what is tied to it.

use bevy_ecs::prelude::*;

use crate::Error;
use crate::gpu::{BufferPool, Gpu, StagingRing};

/// The device that jobs run on. Inserting another one starts every job again there, from its checkpoint if it has one.
#[derive(Resource, Clone, Debug)]
pub struct Device(Gpu);

impl Device {
    /// The resource for `gpu`.
    pub fn new(gpu: Gpu) -> Self {
        Self(gpu)
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        &self.0
    }
}

/// The [`Device`] that the schedule has taken up, with its buffer pool and its staging ring.
#[derive(Resource)]
pub(crate) struct ActiveDevice {
    pub gpu: Gpu,
    pub pool: BufferPool,
    pub staging: StagingRing,
}

impl ActiveDevice {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), pool: BufferPool::new(gpu), staging: StagingRing::new(gpu) }
    }
}

impl Drop for ActiveDevice {
    /// A batch in flight and its device keep each other alive until it returns, and nobody would poll for it.
    fn drop(&mut self) {
        self.pool.close().ok();
    }
}

/// Why the device could not be opened.
#[derive(Resource)]
pub(crate) struct NoDevice(pub Error);

/// Has new jobs fail with `error`, until there is another device.
#[cfg(feature = "render")]
pub(crate) fn refuse_jobs(world: &mut World, error: Error) {
    world.insert_resource(NoDevice(error));
}
