//! Runs the engine on the renderer's device, and follows it to a new one.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice, RenderQueue};
use bevy::render::{MainWorld, Render, RenderApp, RenderSystems};

use super::sets::{DrawSet, HostSet};
use crate::gpu::Gpu;
use crate::schedule::shared_queue::{FrameSubmission, share_queue, take_frame_submission};
use crate::schedule::{Device, refuse_jobs};

/// Gives the engine the renderer's device, if there is one, and has the render thread submit for it.
pub(crate) struct SharedDevicePlugin {
    pub host_schedule: InternedScheduleLabel,
}

impl Plugin for SharedDevicePlugin {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
        let send = send_work.after(RenderSystems::ExtractCommands).before(RenderSystems::PrepareAssets);
        render_app.init_resource::<Unsent>();
        render_app.add_systems(ExtractSchedule, extract_work.in_set(DrawSet)).add_systems(Render, send);
        app.init_resource::<Shared>()
            .add_systems(self.host_schedule, adopt_render_device.in_set(HostSet::BeforeEngine));
        share_queue(app.world_mut());
    }
}

#[derive(Resource, Default)]
struct Shared {
    gpu: Option<Gpu>,
    /// When the renderer's device was inserted. Devices of two instances can compare equal, so this names it.
    since: Option<Tick>,
}

/// In the render world: the work that the main world asked for in this frame.
#[derive(Resource, Default)]
struct Unsent(Option<FrameSubmission>);

/// During extraction the render thread is at rest. At other times a poll would wait for the lock that wgpu holds while
/// it submits and presents.
fn extract_work(mut main: ResMut<MainWorld>, mut unsent: ResMut<Unsent>) {
    // Jobs go on while the renderer has stopped.
    unsent.0.take().into_iter().for_each(FrameSubmission::send);
    unsent.0 = take_frame_submission(&mut main);
}

/// It takes the world, since a submit must not meet another system's resizing of a window.
fn send_work(world: &mut World) {
    world.resource_mut::<Unsent>().0.take().into_iter().for_each(FrameSubmission::send);
}

pub(crate) fn shares_device(world: &World) -> bool {
    world.contains_resource::<Shared>()
}

/// The engine's handle of the device that the renderer has now, once it has one.
pub(super) fn render_gpu(world: &World) -> Option<&Gpu> {
    let shared = world.get_resource::<Shared>()?;
    shared.gpu.as_ref().filter(|_| shared.since == inserted_at(world))
}

fn inserted_at(world: &World) -> Option<Tick> {
    world.get_resource_ref::<RenderDevice>().map(|device| device.last_changed())
}

fn adopt_render_device(world: &mut World) {
    let since = inserted_at(world);
    let (Some(device), Some(queue), Some(info)) = (
        world.get_resource::<RenderDevice>().filter(|_| world.resource::<Shared>().since != since),
        world.get_resource::<RenderQueue>(),
        world.get_resource::<RenderAdapterInfo>(),
    ) else {
        return;
    };
    let adopted = Gpu::adopt(device.wgpu_device().clone(), wgpu::Queue::clone(queue), wgpu::AdapterInfo::clone(info));
    let adopted = adopted.inspect(Gpu::leave_flushing_to_host);
    world.insert_resource(Shared { gpu: adopted.as_ref().ok().cloned(), since });
    match adopted {
        Ok(gpu) => world.insert_resource(Device::new(gpu)),
        Err(error) => refuse_jobs(world, error),
    }
}
