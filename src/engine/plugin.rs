//! The engine inside a Bevy app.

use bevy_app::{App, Plugin, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};

use crate::gpu::{Gpu, GpuOptions};
use crate::schedule::{DeviceSource, EngineSchedule};

/// Runs the [`EngineSchedule`] once a frame, with every built-in algorithm. It never waits for the device.
#[derive(Clone, Debug)]
pub struct SpringfieldPlugin {
    device: DeviceSource,
    host_schedule: InternedScheduleLabel,
}

impl Default for SpringfieldPlugin {
    /// Opens the fastest adapter in the background, and runs in `PostUpdate`.
    fn default() -> Self {
        Self { device: DeviceSource::Open(GpuOptions::default()), host_schedule: PostUpdate.intern() }
    }
}

impl SpringfieldPlugin {
    /// Runs on `gpu`.
    #[must_use]
    pub fn gpu(self, gpu: Gpu) -> Self {
        Self { device: DeviceSource::Given(gpu), ..self }
    }

    /// Runs in this schedule of the app.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { host_schedule: schedule.intern(), ..self }
    }
}

impl Plugin for SpringfieldPlugin {
    fn build(&self, app: &mut App) {
        super::install(app.main_mut(), self.device.clone());
        app.add_systems(self.host_schedule, run_engine);
    }
}

fn run_engine(world: &mut World) {
    world.run_schedule(EngineSchedule);
}
