//! Frame times of a Bevy app that loads, lays out and draws a graph, offscreen at 1920 x 1080.
//!
//!     cargo bench --bench live --features render                      # communities:1000000
//!     cargo bench --bench live --features render -- lattice:1000

mod workload;

use std::error::Error;
use std::time::{Duration, Instant};

use bevy::app::PluginsState;
use bevy::camera::RenderTarget;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::render::{Render, RenderPlugin, RenderSystems};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use springfield::prelude::*;
use springfield::render::DrawSet;

const STEADY_FRAMES: usize = 300;

/// The engine runs in a schedule of its own, so that its time can be told from Bevy's.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Timed;

/// Main-thread time in the plugin's systems during this frame.
#[derive(Resource, Default)]
struct Ours {
    time: Duration,
    since: Option<Instant>,
}

struct Frames {
    app: App,
}

fn main() -> Result<(), Box<dyn Error>> {
    let source = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let graph = workload::graph(source.as_deref().unwrap_or("communities:1000000"))?;
    let mut frames = Frames::new();
    let adapter = frames.app.world().resource::<RenderAdapterInfo>();
    println!("{}: {} nodes, {} edges", adapter.name, graph.node_count(), graph.edge_count());
    println!(
        "{:24} {:>7} {:>9} {:>9} {:>9} {:>14} {:>11}",
        "ms", "frames", "median", "99%", "longest", "ours, median", "ours, 99%"
    );
    frames.measure("warming up Bevy", |_, count| count == 30)?;
    frames.measure("empty", |_, count| count == 60)?;

    let world = frames.app.world_mut();
    let graph = world.spawn(graph).id();
    let layout = world.spawn((ForceAtlas2::default().iterations(u32::MAX), OnGraph(graph), Appearance::default())).id();
    let camera = world.query_filtered::<Entity, With<Camera>>().single(world)?;
    world.entity_mut(camera).insert((KeepInView(layout), Picking::At(Vec2::new(960.0, 540.0))));
    frames.measure("loading and starting", |world, _| world.entity(layout).contains::<Output<Layout>>())?;

    let iteration =
        |frames: &Frames| frames.app.world().get::<Progress>(layout).map_or(0, |progress| progress.iteration);
    let before = iteration(&frames);
    frames.measure("laying out and drawing", |_, count| count == STEADY_FRAMES)?;
    let iterations = iteration(&frames) - before;
    frames.app.world_mut().entity_mut(layout).insert(Paused::now());
    frames.measure("completing the edges", |world, _| world.entity(layout).contains::<FullyDrawn>())?;
    frames.measure("at rest", |_, count| count == 60)?;
    println!("{:.1} iterations a frame", iterations as f32 / STEADY_FRAMES as f32);
    Ok(())
}

impl Frames {
    fn new() -> Self {
        let windows = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
        let plugins =
            DefaultPlugins.set(windows).set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
        let mut app = App::new();
        app.add_plugins((plugins.disable::<WinitPlugin>(), SpringfieldPlugin::default().in_schedule(Timed)));
        let start = |mut ours: ResMut<Ours>| ours.since = Some(Instant::now());
        let stop = |ours: ResMut<Ours>| {
            let ours = ours.into_inner();
            ours.time += ours.since.take().map_or(Duration::ZERO, |since| since.elapsed());
        };
        app.init_resource::<Ours>()
            .add_systems(Update, (start, |world: &mut World| world.run_schedule(Timed), stop).chain());
        app.add_systems(Last, (start.before(DrawSet), stop.after(DrawSet)));
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        let render_app = app.sub_app_mut(bevy::render::RenderApp);
        let in_main = |system: fn(ResMut<Ours>)| {
            move |mut main: ResMut<bevy::render::MainWorld>| _ = main.run_system_once(system)
        };
        render_app.add_systems(ExtractSchedule, (in_main(start).before(DrawSet), in_main(stop).after(DrawSet)));
        render_app.add_systems(Render, finish_frame.in_set(RenderSystems::Cleanup));
        app.cleanup();
        let image = Image::new_target_texture(1920, 1080, TextureFormat::Rgba8UnormSrgb, None);
        let image = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        app.world_mut().spawn((Camera2d, RenderTarget::from(image)));
        Self { app }
    }

    fn measure(&mut self, name: &str, is_done: impl Fn(&World, usize) -> bool) -> Result<(), Box<dyn Error>> {
        let (mut whole, mut ours) = (Vec::new(), Vec::new());
        while !is_done(self.app.world(), whole.len()) {
            let start = Instant::now();
            self.app.update();
            let world = self.app.world_mut();
            if let Some(Status::Failed(error)) = world.query::<&Status>().iter(world).next() {
                return Err(error.clone().into());
            }
            whole.push(start.elapsed());
            ours.push(std::mem::take(&mut world.resource_mut::<Ours>().time));
        }
        let [median, most, longest] = [0.5, 0.99, 1.0].map(|share| quantile(&mut whole, share));
        let [our_median, our_most] = [0.5, 0.99].map(|share| quantile(&mut ours, share));
        println!("{name:24} {:7} {median:9.2} {most:9.2} {longest:9.2} {our_median:14.3} {our_most:11.3}", whole.len());
        Ok(())
    }
}

/// No window holds the app back, so each frame waits for all of its own work on the device.
fn finish_frame(device: Res<RenderDevice>) -> bevy::ecs::error::Result {
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(())
}

fn quantile(times: &mut [Duration], share: f64) -> f64 {
    times.sort();
    times.get((share * (times.len() as f64 - 1.0)) as usize).map_or(0.0, |time| time.as_secs_f64() * 1e3)
}
