//! A headless app with one camera, whose pixels can be read.

use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bevy::app::{PluginGroupBuilder, Plugins, PluginsState, TerminalCtrlCHandlerPlugin};
use bevy::camera::RenderTarget;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use springfield::Column;
use springfield::gpu::Gpu;
use springfield::prelude::*;
use springfield::schedule::Device;

pub const SIZE: UVec2 = UVec2::new(320, 240);
pub const BACKGROUND: [u8; 3] = [0x0a, 0x0c, 0x14];
pub const COLORS: [[u8; 3]; 4] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]];
/// A path through the first three. No symmetry hides a flipped axis.
pub const POINTS: [[f32; 2]; 4] = [[-100.0, -60.0], [90.0, -70.0], [60.0, 80.0], [-70.0, 40.0]];

pub struct Stage {
    pub app: App,
    pub camera: Entity,
    failures: Arc<Mutex<Vec<Failed>>>,
}

#[derive(PartialEq)]
pub struct Pixels {
    pub size: UVec2,
    pub rgb: Vec<[u8; 3]>,
}

pub fn plugins() -> PluginGroupBuilder {
    let windows = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let plugins = DefaultPlugins.set(windows).set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    plugins.disable::<WinitPlugin>().disable::<LogPlugin>().disable::<TerminalCtrlCHandlerPlugin>()
}

pub fn painted_path() -> Graph {
    let hex = COLORS.map(|[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}"));
    Graph::undirected(4, [(0, 1), (1, 2)]).unwrap().with_column("paint", Column::from_text(hex)).unwrap()
}

impl Stage {
    pub fn new() -> Self {
        Self::with(plugins().disable::<PipelinedRenderingPlugin>(), SpringfieldPlugin::default())
    }

    pub fn with(plugins: PluginGroupBuilder, engine: SpringfieldPlugin) -> Self {
        Self::with_parts(plugins, engine)
    }

    pub fn with_parts<M>(plugins: PluginGroupBuilder, engine: impl Plugins<M>) -> Self {
        let (mut app, failures) = (App::new(), Arc::<Mutex<Vec<Failed>>>::default());
        // The plugin must not depend on coming last.
        app.add_plugins((engine, plugins)).insert_resource(ClearColor(Appearance::default().background()));
        let heard = failures.clone();
        app.add_observer(move |failed: On<Failed>| heard.lock().unwrap().push(failed.clone()));
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        let camera = app.world_mut().spawn(Camera2d).id();
        let mut stage = Self { app, camera, failures };
        stage.resize(SIZE);
        stage
    }

    pub fn resize(&mut self, size: UVec2) {
        let image = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
        let image = self.app.world_mut().resource_mut::<Assets<Image>>().add(image);
        self.entity(self.camera).insert(RenderTarget::from(image));
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    #[track_caller]
    pub fn get<T: Component>(&self, entity: Entity) -> &T {
        self.app.world().get(entity).unwrap()
    }

    pub fn gpu(&self) -> Gpu {
        self.app.world().resource::<Device>().gpu().clone()
    }

    /// A layout that holds `positions`.
    pub fn hold(&mut self, graph: Graph, positions: &[f32], more: impl Bundle) -> Entity {
        let dim = positions.len() / graph.node_count();
        let (graph, start) = (self.spawn(graph), self.spawn(Array::matrix(positions.to_vec(), dim).unwrap()));
        let job = (ForceAtlas2::default().dim(dim as u32), Inputs::default().with("start", start), Paused::now());
        self.spawn((job, OnGraph(graph), more))
    }

    pub fn hold_painted_path(&mut self) -> Entity {
        self.hold(painted_path(), POINTS.as_flattened(), Appearance::default().color("paint"))
    }

    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        loop {
            self.app.update();
            assert!(self.app.should_exit().is_none(), "the renderer gave up");
            if is_done(self) {
                return;
            }
            assert!(start.elapsed() < Duration::from_secs(300), "stuck; failures: {:?}", self.take_failures());
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn take_failures(&self) -> Vec<Failed> {
        std::mem::take(&mut self.failures.lock().unwrap())
    }

    #[track_caller]
    pub fn next_failure(&mut self) -> Failed {
        self.until(|stage| !stage.failures.lock().unwrap().is_empty());
        self.failures.lock().unwrap().remove(0)
    }

    /// The picture once `layout` is fully drawn, with no failure on the way.
    #[track_caller]
    pub fn finished_picture(&mut self, layout: Entity) -> Pixels {
        self.app.update();
        self.until(|stage| {
            let failures = stage.take_failures();
            assert!(failures.is_empty(), "{failures:?}");
            stage.entity(layout).contains::<FullyDrawn>()
        });
        self.screenshot()
    }

    /// Asks for the picture of the next frame.
    fn capture(&mut self) -> Receiver<Pixels> {
        let target = self.get::<RenderTarget>(self.camera).clone();
        let (sender, taken) = std::sync::mpsc::channel();
        self.app.world_mut().spawn(Screenshot(target)).observe(move |shot: On<ScreenshotCaptured>| {
            let rgba = shot.image.data.as_ref().unwrap().as_chunks().0.iter();
            sender
                .send(Pixels { size: shot.image.size(), rgb: rgba.map(|&[r, g, b, _]| [r, g, b]).collect() })
                .unwrap();
        });
        taken
    }

    /// The picture of every frame, for as long as `goes_on` says so before it. The device keeps up with each.
    pub fn film(&mut self, mut goes_on: impl FnMut(&mut Self, usize) -> bool) -> Vec<Pixels> {
        let (mut frames, start) = (Vec::new(), Instant::now());
        while goes_on(self, frames.len()) {
            assert!(start.elapsed() < Duration::from_secs(300), "stuck; failures: {:?}", self.take_failures());
            frames.push(self.capture());
            self.app.update();
            self.gpu().device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
        }
        frames.into_iter().map(|frame| self.develop(frame)).collect()
    }

    pub fn screenshot(&mut self) -> Pixels {
        let taken = self.capture();
        self.develop(taken)
    }

    fn develop(&mut self, taken: Receiver<Pixels>) -> Pixels {
        if let Ok(pixels) = taken.try_recv() {
            return pixels;
        }
        let mut pixels = None;
        self.until(|_| {
            pixels = taken.try_recv().ok();
            pixels.is_some()
        });
        pixels.unwrap()
    }

    /// Where Bevy itself puts a point of the world.
    pub fn on_screen(&self, point: Vec3) -> Vec2 {
        self.get::<Camera>(self.camera).world_to_viewport(self.get(self.camera), point).unwrap()
    }

    pub fn node_on_screen(&self, node: usize) -> Vec2 {
        self.on_screen(Vec2::from(POINTS[node]).extend(0.0))
    }
}

pub fn is_near(a: [u8; 3], b: [u8; 3]) -> bool {
    (0..3).all(|part| a[part].abs_diff(b[part]) <= 2)
}

impl Pixels {
    pub fn at(&self, point: Vec2) -> [u8; 3] {
        self.rgb[point.y as usize * self.size.x as usize + point.x as usize]
    }

    /// The centres of the pixels whose colour is `wanted`.
    pub fn places(&self, wanted: impl Fn([u8; 3]) -> bool) -> Vec<Vec2> {
        let place = |index: usize| UVec2::new(index as u32 % self.size.x, index as u32 / self.size.x).as_vec2() + 0.5;
        (0..self.rgb.len()).filter(|&index| wanted(self.rgb[index])).map(place).collect()
    }

    pub fn inked(&self) -> Vec<Vec2> {
        self.places(|color| !is_near(color, BACKGROUND))
    }

    /// The disc of this colour has its middle within a third of a pixel of `point`.
    #[track_caller]
    pub fn assert_disc(&self, color: [u8; 3], point: Vec2) {
        let places = self.places(|pixel| is_near(pixel, color));
        let middle = places.iter().sum::<Vec2>() / places.len() as f32;
        assert!(middle.distance(point) < 0.35, "{} pixels of {color:?} are round {middle}, not {point}", places.len());
    }
}
