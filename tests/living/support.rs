//! Apps and engines on the device that the tests share.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use bevy_app::App;
use bevy_ecs::prelude::*;
use springfield::gpu::Gpu;
use springfield::prelude::*;
use springfield::schedule::FrameBudget;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().unwrap());

pub fn engine() -> Engine {
    Engine::with_gpu(GPU.clone())
}

pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins(SpringfieldPlugin::default().gpu(GPU.clone()));
    app
}

pub fn lockstep_app(steps: u32) -> App {
    let mut app = app();
    app.insert_resource(FrameBudget::Lockstep(steps));
    app
}

/// Runs frames until `is_done`. The limit only turns a hang into a failure.
#[track_caller]
pub fn update_until(app: &mut App, mut is_done: impl FnMut(&mut World) -> bool) {
    let start = Instant::now();
    loop {
        app.update();
        if is_done(app.world_mut()) {
            return;
        }
        assert!(start.elapsed() < Duration::from_secs(300), "it never happened");
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[track_caller]
pub fn finish(app: &mut App, job: Entity) {
    update_until(app, |world| match world.get(job).unwrap() {
        Status::Failed(error) => panic!("{error}"),
        status => matches!(status, Status::Finished(_)),
    });
}
