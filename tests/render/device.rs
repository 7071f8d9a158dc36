//! One device for the engine and the renderer, through all that can happen to it.

use bevy::picking::PickingSettings;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::settings::WgpuSettings;
use springfield::Error;
use springfield::gpu::Gpu;
use springfield::graph::generate;
use springfield::layout::Start;
use springfield::prelude::*;
use springfield::schedule::{FrameBudget, Planned};

use crate::support::*;

#[test]
fn the_picture_is_drawn_from_the_layouts_own_buffer_on_the_renderers_device() {
    let mut stage = Stage::new();
    let layout = stage.hold_painted_path();
    stage.finished_picture(layout);
    assert!(stage.gpu().device() == stage.app.world().resource::<RenderDevice>().wgpu_device());

    // Only the renderer's queue hears of this move, and the host's copy of the positions stays as it was.
    let buffer = stage.get::<Planned>(layout).buffer::<f32>("layout").unwrap();
    stage.app.world().resource::<RenderQueue>().write_buffer(buffer.raw(), 3 * 8, bytemuck::bytes_of(&[-20f32, 10.0]));
    stage.entity(stage.camera).insert(Transform::from_xyz(1.0, 0.0, 0.0));
    stage.finished_picture(layout).assert_disc(COLORS[3], stage.on_screen(vec3(-20.0, 10.0, 0.0)));
    assert_eq!(stage.get::<Output<Layout>>(layout).positions.row(3).unwrap(), POINTS[3]);
}

#[test]
fn a_running_layout_is_drawn_without_reading_its_positions_back() {
    let mut stage = Stage::with(plugins(), SpringfieldPlugin::default().in_schedule(Update));
    // For Bevy's pointers, which may land anywhere, the discs of a small graph are kept on the host.
    stage
        .app
        .insert_resource(FrameBudget::Steps(1))
        .insert_resource(PickingSettings { is_enabled: false, ..default() });
    let graph = stage.spawn(generate::communities(1_000, 1).unwrap());
    let endless = ForceAtlas2::default().start(Start::Random).iterations(1_000_000);
    let layout = stage.spawn((endless, OnGraph(graph), Appearance::default()));
    stage.entity(stage.camera).insert((KeepInView(layout), Picking::At(SIZE.as_vec2() / 2.0)));
    stage.until(|stage| !stage.screenshot().inked().is_empty());

    let (before, first) = (stage.screenshot(), stage.get::<Progress>(layout).iteration);
    let mut read_in_each_frame = Vec::new();
    let mut total = stage.gpu().usage().downloaded_bytes;
    stage.until(|stage| {
        let now = stage.gpu().usage().downloaded_bytes;
        read_in_each_frame.push(now - std::mem::replace(&mut total, now));
        stage.get::<Progress>(layout).iteration >= first + 40
    });
    assert!(stage.screenshot() != before);
    // The job itself takes a checkpoint every few seconds.
    let with_positions = read_in_each_frame.iter().filter(|&&bytes| bytes >= 8 * 1_000).count();
    assert!(3 * with_positions < read_in_each_frame.len(), "{read_in_each_frame:?}");
    assert!(stage.take_failures().is_empty());
}

#[test]
fn a_replaced_device_gets_the_same_picture() {
    let mut stage = Stage::with(plugins(), SpringfieldPlugin::default());
    stage.app.insert_resource(RenderErrorHandler(|_, _, _| RenderErrorPolicy::Recover(default())));
    let layout = stage.hold_painted_path();
    let follower = stage.spawn(AtNode { layout, node: 1 });
    let (before, old) = (stage.finished_picture(layout), stage.gpu());
    old.device().destroy();
    old.device().poll(wgpu::PollType::wait_indefinitely()).ok();
    stage.until(|stage| stage.gpu().usage() != old.usage());
    stage.entity(follower).insert(Transform::IDENTITY);
    // The target's texture went with the device.
    stage.resize(SIZE);
    assert!(stage.finished_picture(layout) == before);
    stage.until(|stage| stage.get::<Transform>(follower).translation.xy() == POINTS[1].into());
}

#[test]
fn a_graph_too_large_for_the_device_is_reported_and_the_old_picture_stays() {
    let limits = wgpu::Limits { max_storage_buffer_binding_size: 2 << 20, ..wgpu::Limits::defaults() };
    let render_creation = WgpuSettings { constrained_limits: Some(limits), ..default() }.into();
    let renderer = RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() };
    let mut stage = Stage::with(plugins().set(renderer).disable::<PipelinedRenderingPlugin>(), default());
    let layout = stage.hold(painted_path(), POINTS.as_flattened(), Appearance::default().color("components"));
    let (before, graph) = (stage.finished_picture(layout), stage.get::<OnGraph>(layout).0);

    stage.entity(graph).insert(Graph::undirected(600_000, []).unwrap());
    let failed = stage.next_failure();
    let failures = [failed, stage.next_failure()];
    let is_ours = |failed: &Failed| failed.entity == layout && matches!(failed.error, Error::TooLarge { .. });
    assert!(failures.iter().any(is_ours), "{failures:?}");
    assert!(stage.finished_picture(layout) == before);

    stage.resize(UVec2::splat(400));
    assert!(stage.next_failure().error.to_string().contains("a camera's view"));
    assert!(!stage.entity(layout).contains::<FullyDrawn>());
    stage.resize(SIZE);
    stage.entity(graph).insert(painted_path());
    assert!(stage.finished_picture(layout) == before);
}

#[test]
fn an_engine_on_another_device_computes_and_says_why_it_does_not_draw() {
    let engine = SpringfieldPlugin::default().gpu(Gpu::open().unwrap());
    let mut stage = Stage::with(plugins().disable::<PipelinedRenderingPlugin>(), engine);
    let layout = stage.hold_painted_path();
    assert!(matches!(stage.next_failure().error, Error::UnsupportedDevice(_)));
    stage.until(|stage| matches!(stage.get(layout), Status::Paused));
    assert!(stage.screenshot().inked().is_empty() && stage.take_failures().is_empty());
}
