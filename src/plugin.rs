//! The engine inside a Bevy app.

use bevy_app::{App, Plugin, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};

use crate::gpu::{Gpu, GpuOptions};
use crate::scene::Registry;
use crate::schedule::{Device, EngineSchedule, open_device};

/// Runs the [`EngineSchedule`] once a frame, with every built-in algorithm. It never waits for the device.
///
/// With the feature `render`, in an app that has Bevy's renderer, it runs on the renderer's device and draws layouts.
/// Otherwise it opens the fastest adapter in the background.
#[derive(Clone, Debug)]
pub struct SpringfieldPlugin {
    gpu: Option<Gpu>,
    registry: Registry,
    host_schedule: InternedScheduleLabel,
}

impl Default for SpringfieldPlugin {
    /// Runs in `PostUpdate`.
    fn default() -> Self {
        Self { gpu: None, registry: Registry::default(), host_schedule: PostUpdate.intern() }
    }
}

impl SpringfieldPlugin {
    /// Runs on `gpu`. Only layouts on the renderer's own device can be drawn.
    #[must_use]
    pub fn gpu(self, gpu: Gpu) -> Self {
        Self { gpu: Some(gpu), ..self }
    }

    /// Runs in this schedule of the app.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { host_schedule: schedule.intern(), ..self }
    }

    /// Adds the algorithms of `registry`, so that scenes and appearances can name them too.
    #[must_use]
    pub fn registry(self, registry: Registry) -> Self {
        Self { registry, ..self }
    }
}

impl Plugin for SpringfieldPlugin {
    fn build(&self, app: &mut App) {
        crate::engine::install(app.main_mut());
        self.registry.kinds().for_each(|kind| (kind.install)(app.main_mut()));
        if let Some(gpu) = &self.gpu {
            app.insert_resource(Device::new(gpu.clone()));
        }
        let systems = (find_device.run_if(run_once), run_engine).chain();
        #[cfg(feature = "render")]
        let systems = systems.in_set(crate::render::RunEngine);
        app.add_systems(self.host_schedule, systems);
    }

    #[cfg(feature = "render")]
    fn finish(&self, app: &mut App) {
        crate::render::install(app, &self.registry, self.gpu.is_none().then_some(self.host_schedule));
    }
}

fn find_device(world: &mut World) {
    #[cfg(feature = "render")]
    if crate::render::shares_device(world) {
        return;
    }
    if !world.contains_resource::<Device>() {
        open_device(world, GpuOptions::default());
    }
}

fn run_engine(world: &mut World) {
    world.run_schedule(EngineSchedule);
}
