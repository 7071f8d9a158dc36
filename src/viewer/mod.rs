//! The viewer: a Bevy app that shows one layout of a scene and lets the user steer it.

mod hud;
mod keys;
mod labels;
mod pointer;
mod reload;
mod save;
mod search;
mod sticker;
mod tuning;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bevy::ecs::query::QueryData;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::error_handler::{ErrorType, RenderErrorHandler, RenderErrorPolicy};
use bevy::render::renderer::RenderAdapterInfo;
use bevy::window::{RequestRedraw, WindowEvent};
use bevy::winit::{UpdateMode, WinitSettings};

use crate::gpu::Gpu;
use crate::layout::Steering;
use crate::picture::Picture;
use crate::picture::style::labels::Names;
use crate::render::{
    Appearance, Canvases, DrawSet, FullyDrawn, Highlight, KeepInView, Kit, LiveScene, Picked, Picking, SceneAsset,
    ShownAs, Styled,
};
use crate::scene::live::Staged;
use crate::scene::{Event, Output, Scene};
use crate::schedule::{Failed, FrameBudget, Paused, Status};
use crate::{Error, SpringfieldPlugin};

/// How often an idle viewer looks for a changed scene.
const IDLE_WAIT: Duration = Duration::from_millis(250);
/// Frames go on this long after any input, since the device answers a few frames later.
const AFTERGLOW: Duration = Duration::from_millis(600);

/// Why the renderer gave up. Its handler is a plain function, and the app is gone when `run` returns.
static FAULT: OnceLock<Error> = OnceLock::new();

/// The layout on show.
#[derive(QueryData)]
#[query_data(mutable)]
struct Shown {
    entity: Entity,
    picture: &'static ShownAs,
    styled: &'static Styled,
    status: &'static Status,
    is_paused: Has<Paused>,
    highlight: Option<&'static Highlight>,
    picked: Option<&'static Picked>,
    appearance: &'static mut Appearance,
    steering: &'static mut Steering,
}

impl ShownReadOnlyItem<'_, '_> {
    fn kit(&self) -> Option<&Arc<Kit>> {
        self.styled.kit.as_ref()
    }

    fn names(&self) -> Option<Names<'_>> {
        names_in(self.kit()?, &self.picture.0).ok()
    }
}

fn names_in<'k>(kit: &'k Kit, picture: &Picture) -> crate::Result<Names<'k>> {
    Names::of(picture, &kit.measured.0).or_else(|_| Names::of(&default(), &kit.measured.0))
}

/// Which panel has the keyboard.
#[derive(Resource, Default, PartialEq)]
enum Mode {
    #[default]
    Looking,
    Help,
    Searching,
    Tuning,
}

/// The last thing that the viewer has to say, and until when.
#[derive(Resource)]
struct Notice(Option<(String, Instant)>, Terminal);

impl Notice {
    fn tell(&mut self, text: impl Into<String>) {
        let text = text.into();
        let time = Duration::from_millis(3000 + 60 * text.len().min(200) as u64);
        self.0 = Some((text, Instant::now() + time));
    }

    /// Also on the terminal, where it stays.
    fn record(&mut self, text: String) {
        (self.1.say)(&text);
        self.tell(text);
    }

    fn error(&mut self, error: &Error) {
        self.record(format!("error: {}", (self.1.explain)(error)));
    }
}

/// How the program that opens the viewer talks to its user outside the window.
#[derive(Clone, Copy)]
pub(crate) struct Terminal {
    pub show: fn(Event),
    pub say: fn(&str),
    /// An error's message, with any advice.
    pub explain: fn(&Error) -> String,
}

pub(crate) struct Viewer {
    pub scene: Scene,
    pub path: PathBuf,
    /// Whether `path` is the scene's own file, which is then watched.
    pub is_scene: bool,
    /// The files that the key S writes.
    pub saves: Vec<Output>,
    pub terminal: Terminal,
}

impl Viewer {
    pub(crate) fn run(self) -> crate::Result<()> {
        let Self { scene, path, is_scene, saves, terminal } = self;
        let watched = is_scene.then(|| reload::Watched::new(path.clone()));
        let asset = SceneAsset(Arc::new(Staged::new(&scene, &mut |event| (terminal.show)(event))?));
        Gpu::adapters()?;

        let mut app = open_window(&path)?;
        app.add_plugins(SpringfieldPlugin::default());
        app.insert_resource(WinitSettings {
            focused_mode: UpdateMode::reactive_low_power(IDLE_WAIT),
            unfocused_mode: UpdateMode::reactive_low_power(IDLE_WAIT),
        });
        app.insert_resource(RenderErrorHandler(|error, main, _| {
            FAULT.get_or_init(|| match error.ty {
                ErrorType::DeviceLost => Error::DeviceLost(error.description.clone()),
                ErrorType::OutOfMemory => Error::OutOfMemory("there is none left for the window".into()),
                _ => Error::Compute(format!("the window cannot be drawn: {}", error.description)),
            });
            main.write_message(AppExit::error());
            RenderErrorPolicy::StopRendering
        }));
        app.init_resource::<Mode>()
            .insert_resource(Notice(None, terminal))
            .insert_resource(save::Saving::new(&path, saves));
        app.init_resource::<search::Search>().init_resource::<tuning::Tuning>().init_resource::<labels::Labels>();
        app.insert_resource(sticker::Lettering::new()?);
        watched.map(|watched| app.insert_resource(watched));
        app.add_observer(|failed: On<Failed>, mut notice: ResMut<Notice>| notice.error(&failed.error));
        app.add_observer(begin_showing);
        app.add_systems(Startup, move |world: &mut World| start(world, asset.clone()));
        let input = (keys::press_keys, pointer::move_pointer, pointer::face_layout, search::center_on_match);
        let files = (reload::watch_scene, save::save_when_ready);
        let output = (hud::write_panels, labels::spawn_labels, sticker::paint_stickers, stay_awake);
        app.add_systems(Update, (input.chain(), files.chain(), output.chain()).chain());
        app.add_systems(Last, (labels::place_labels, sticker::place_stickers).chain().after(DrawSet));
        app.run();
        FAULT.get().cloned().map_or(Ok(()), Err)
    }
}

/// Bevy panics where there is no display to open a window on.
fn open_window(path: &std::path::Path) -> crate::Result<App> {
    let title = format!("{} - springfield", PathBuf::from(path.file_name().unwrap_or_default()).display());
    let window = Window { title, resolution: (1280, 800).into(), ..default() };
    let plugins = DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).disable::<LogPlugin>();
    let (mut app, hook) = (App::new(), std::panic::take_hook());
    std::panic::set_hook(Box::new(|_| {}));
    let opened = catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(plugins)));
    std::panic::set_hook(hook);
    let advice = "`springfield layout GRAPH -o map.png` needs none";
    opened.map(|()| app).map_err(|panic| {
        let cause = Error::from_panic(&*panic).to_string();
        // The text of winit's error begins with the place in its source.
        let cause =
            cause.rsplit_once("error: ").map_or(cause.as_str(), |(_, end)| end).trim_end_matches([' ', '}', ')']);
        Error::UnsupportedDevice(format!("no window can be opened, as there is no usable display: {cause}. {advice}"))
    })
}

fn start(world: &mut World, asset: SceneAsset) {
    let adapter = world.resource::<RenderAdapterInfo>();
    (world.resource::<Notice>().1.show)(Event::Adapter(adapter));
    // A software driver takes so long over a frame that a brief budget would starve the layout.
    let budget = if adapter.device_type == wgpu::DeviceType::Cpu { 60 } else { 8 };
    world.insert_resource(FrameBudget::Time(Duration::from_millis(budget)));
    let scene = LiveScene(world.resource_mut::<Assets<SceneAsset>>().add(asset));
    world.spawn(scene);
    world.spawn((Camera2d, Msaa::Off, Picking::Cursor));
    hud::spawn_panels(world);
}

fn begin_showing(added: On<Add, ShownAs>, camera: Single<Entity, With<Camera>>, mut commands: Commands) {
    commands.entity(added.entity).insert_if_new(Steering::default());
    commands.entity(*camera).insert(KeepInView(added.entity));
}

/// Frames become rare once the picture is still, so that an open viewer costs next to nothing.
fn stay_awake(
    unfinished: Query<(&Status, &Canvases), (With<ShownAs>, Without<FullyDrawn>)>,
    mut input: MessageReader<WindowEvent>,
    mut last_input: Local<Option<Instant>>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    if input.read().any(|event| !matches!(event, WindowEvent::RequestRedraw(_))) {
        *last_input = Some(Instant::now());
    }
    let is_busy =
        unfinished.iter().any(|(status, canvases)| !matches!(status, Status::Failed(_)) && !canvases.has_failed());
    if is_busy || last_input.is_some_and(|then| then.elapsed() < AFTERGLOW) {
        redraw.write(RequestRedraw);
    }
}
