//! The engine inside a Bevy app.

use bevy_app::{App, Plugin, PluginGroup, PluginGroupBuilder, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_transform::TransformSystems;

use crate::gpu::{Gpu, GpuOptions};
#[cfg(feature = "render")]
use crate::render;
use crate::scene::Registry;
use crate::schedule::{Device, open_device, run_frame};

/// Says how springfield runs in an app, and adds all the [`SpringfieldPlugins`]. They run the [`EngineSchedule`](crate::schedule::EngineSchedule) once a
/// frame, with every built-in algorithm, and never wait for the device.
///
/// With the feature `render`, in an app that has Bevy's renderer, the engine runs on the renderer's device and layouts
/// are drawn. Otherwise it opens the fastest adapter in the background.
#[derive(Clone, Debug)]
pub struct SpringfieldPlugin {
    gpu: Option<Gpu>,
    registry: Registry,
    host_schedule: InternedScheduleLabel,
}

/// The parts of a [`SpringfieldPlugin`], for an app that disables some: the engine and, with the feature `render`, the
/// plugins of that module.
#[derive(Default)]
pub struct SpringfieldPlugins(pub SpringfieldPlugin);

/// The engine's run in the app's schedule. Order systems against it, or hold every job back with `run_if`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpringfieldSet;

struct EnginePlugin(SpringfieldPlugin);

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
        app.add_plugins(SpringfieldPlugins(self.clone()));
    }
}

impl PluginGroup for SpringfieldPlugins {
    fn build(self) -> PluginGroupBuilder {
        let group = PluginGroupBuilder::start::<Self>().add(EnginePlugin(self.0.clone())).add(crate::entities::plugin);
        #[cfg(feature = "render")]
        let group = {
            let SpringfieldPlugin { gpu, host_schedule, .. } = self.0;
            let group = (group.add(render::BasePlugin { host_schedule }))
                .add(render::SharedDevicePlugin { host_schedule })
                .add(render::DrawPlugin)
                .add(render::framing::plugin)
                .add(render::NodePickingPlugin)
                .add(render::LabelPlugin)
                .add(render::SceneAssetPlugin);
            if gpu.is_some() { group.disable::<render::SharedDevicePlugin>() } else { group }
        };
        group
    }
}

impl Plugin for EnginePlugin {
    fn build(&self, app: &mut App) {
        let SpringfieldPlugin { gpu, registry, host_schedule } = &self.0;
        crate::schedule::install(app.main_mut());
        registry.install(app.main_mut());
        if let Some(gpu) = gpu {
            app.insert_resource(Device::new(gpu.clone()));
        }
        app.add_systems(*host_schedule, (find_device.run_if(run_once), run_frame).chain().in_set(SpringfieldSet));
        app.configure_sets(*host_schedule, SpringfieldSet.before(TransformSystems::Propagate));
        #[cfg(feature = "render")]
        {
            use render::HostSet::{AfterEngine, BeforeEngine};
            app.configure_sets(*host_schedule, (BeforeEngine, SpringfieldSet, AfterEngine).chain());
            app.insert_resource(render::JobRegistry(registry.clone()));
        }
    }
}

fn find_device(world: &mut World) {
    #[cfg(feature = "render")]
    if render::shares_device(world) {
        return;
    }
    if !world.contains_resource::<Device>() {
        open_device(world, GpuOptions::default());
    }
}
