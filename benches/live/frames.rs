//! A Bevy app that draws offscreen at 1920 x 1080, and the times of its frames.

use std::error::Error;
use std::time::{Duration, Instant};

use bevy::app::PluginsState;
use bevy::camera::RenderTarget;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::renderer::RenderDevice;
use bevy::render::{MainWorld, Render, RenderPlugin, RenderSystems};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use springfield::prelude::*;
use springfield::render::DrawSet;
use springfield::schedule::EngineSchedule;
use springfield::schedule::EngineSet::{self, *};

use crate::spans;

/// The engine runs in a schedule of its own, so that its time can be told from Bevy's.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Timed;

/// Main-thread time in the plugin's systems during this frame.
#[derive(Resource, Default)]
struct Ours {
    time: Duration,
    since: Option<Instant>,
}

const SETS: [EngineSet; 9] = [Receive, Edit, Admit, Upload, Plan, Record, Encode, Read, Submit];

impl Ours {
    fn start(&mut self) {
        self.since = Some(Instant::now());
    }

    fn lap(&mut self, part: &str) {
        let time = self.since.map_or(Duration::ZERO, |since| since.elapsed());
        self.time += time;
        spans::note(format!("main thread, {part}"), time);
        self.start();
    }
}

pub struct Frames {
    pub app: App,
    /// A frame takes at least this long, as on a screen.
    pub period: Duration,
}

impl Frames {
    pub fn new() -> Self {
        let windows = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
        let plugins =
            DefaultPlugins.set(windows).set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
        let filter =
            format!("{},springfield::schedule::systems::encode=debug", bevy::log::DEFAULT_FILTER.trim_end_matches(','));
        let plugins = plugins.set(LogPlugin { custom_layer: |_| Some(Box::new(spans::Timer)), filter, ..default() });
        let mut app = App::new();
        app.add_plugins((plugins.disable::<WinitPlugin>(), SpringfieldPlugin::default().in_schedule(Timed)));
        app.init_resource::<Ours>().add_systems(Update, |world: &mut World| {
            world.resource_mut::<Ours>().start();
            world.run_schedule(Timed);
            world.resource_mut::<Ours>().lap("after the engine");
        });
        for sets in SETS.windows(2) {
            let name = format!("{:?}", sets[0]);
            app.add_systems(
                EngineSchedule,
                (move |mut ours: ResMut<Ours>| ours.lap(&name)).after(sets[0]).before(sets[1]),
            );
        }
        let start = |world: &mut World| world.resource_mut::<Ours>().start();
        let stop = |world: &mut World| world.resource_mut::<Ours>().lap("DrawSet");
        app.add_systems(Last, (start.before(DrawSet), stop.after(DrawSet)));
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        let render_app = app.sub_app_mut(bevy::render::RenderApp);
        let start = |mut main: ResMut<MainWorld>| main.resource_mut::<Ours>().start();
        let stop = |mut main: ResMut<MainWorld>| main.resource_mut::<Ours>().lap("extraction");
        render_app.add_systems(ExtractSchedule, (start.before(DrawSet), stop.after(DrawSet)));
        render_app.add_systems(Render, finish_frame.in_set(RenderSystems::Cleanup));
        app.cleanup();
        let image = Image::new_target_texture(1920, 1080, TextureFormat::Rgba8UnormSrgb, None);
        let image = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        app.world_mut().spawn((Camera2d, RenderTarget::from(image)));
        Self { app, period: Duration::ZERO }
    }

    /// Spawns a drawn layout of `graph`, which the camera frames and picks in.
    pub fn show(
        &mut self,
        graph: Entity,
        model: impl Bundle,
        appearance: Appearance,
    ) -> Result<Entity, Box<dyn Error>> {
        let world = self.app.world_mut();
        let layout = world.spawn((model, OnGraph(graph), appearance)).id();
        let camera = world.query_filtered::<Entity, With<Camera>>().single(world)?;
        world.entity_mut(camera).insert((KeepInView(layout), Picking::At(Vec2::new(960.0, 540.0))));
        Ok(layout)
    }

    pub fn measure(&mut self, name: &str, is_done: impl Fn(&World, usize) -> bool) -> Result<(), Box<dyn Error>> {
        self.measure_changes(name, |_, _| {}, |world, count| is_done(world, count))
    }

    /// Each frame begins with `change`, which counts as our time since our hooks run in it.
    pub fn measure_changes(
        &mut self,
        name: &str,
        mut change: impl FnMut(&mut World, usize),
        mut is_done: impl FnMut(&World, usize) -> bool,
    ) -> Result<(), Box<dyn Error>> {
        let (mut whole, mut ours) = (Vec::new(), Vec::new());
        while !is_done(self.app.world(), whole.len()) {
            let start = Instant::now();
            self.app.insert_resource(Ours { time: Duration::ZERO, since: Some(start) });
            change(self.app.world_mut(), whole.len());
            self.app.world_mut().resource_mut::<Ours>().lap("the changes");
            self.app.update();
            let world = self.app.world_mut();
            if let Some(Status::Failed(error)) =
                world.query::<&Status>().iter(world).find(|it| matches!(it, Status::Failed(_)))
            {
                return Err(error.clone().into());
            }
            whole.push(start.elapsed());
            ours.push(world.resource::<Ours>().time);
            std::thread::sleep(self.period.saturating_sub(start.elapsed()));
        }
        let [median, most, longest] = [0.5, 0.99, 1.0].map(|share| quantile(&mut whole, share));
        let [our_median, our_most, our_longest] = [0.5, 0.99, 1.0].map(|share| quantile(&mut ours, share));
        print!("{name:24} {:7} {median:9.2} {most:9.2} {longest:9.2} ", whole.len());
        println!("{our_median:14.3} {our_most:9.3} {our_longest:9.3}");
        Ok(())
    }
}

/// No window holds the app back, so each frame waits for all of its own work on the device.
fn finish_frame(device: Res<RenderDevice>) -> bevy::ecs::error::Result {
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(())
}

pub fn quantile(times: &mut [Duration], share: f64) -> f64 {
    times.sort();
    times.get((share * (times.len() as f64 - 1.0)) as usize).map_or(0.0, |time| time.as_secs_f64() * 1e3)
}
