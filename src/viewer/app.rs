//! Opens the window, adds the viewer's plugins and runs them until the user quits.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bevy::log::LogPlugin;
use bevy::picking::PickingSettings;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::error_handler::{ErrorType, RenderErrorHandler, RenderErrorPolicy};
use bevy::render::renderer::RenderAdapterInfo;
use bevy::render::settings::WgpuSettings;
use bevy::window::{RequestRedraw, WindowEvent};
use bevy::winit::{UpdateMode, WinitSettings};

use super::panel::PanelFont;
use super::state::{Mode, Notice, Terminal, ViewerSet};
use super::{camera, hud, keys, pointer, reload, save, search};
use crate::gpu::{Gpu, directx_compiler};
use crate::layout::Steering;
use crate::picture::font::Font;
use crate::render::{CameraPictures, Card, FullyDrawn, LiveScene, SceneAsset, ShownAs};
use crate::scene::live::PreparedScene;
use crate::scene::{Event, Output, Scene};
use crate::schedule::{Failed, FrameBudget, Status};
use crate::{Error, SpringfieldPlugin};

/// How often an idle viewer looks for a changed scene.
const IDLE_WAIT: Duration = Duration::from_millis(250);
/// Frames go on this long after any input, since the device answers a few frames later.
const AWAKE_AFTER_INPUT: Duration = Duration::from_millis(600);

/// Why the renderer gave up. Its handler is a plain function, and the app is gone when `run` returns.
static FAULT: OnceLock<Error> = OnceLock::new();

pub(crate) struct Viewer {
    pub scene: Scene,
    pub path: PathBuf,
    /// Whether `path` is the scene's own file, which is then watched.
    pub is_scene: bool,
    /// The files that the key S writes.
    pub saves: Vec<Output>,
    pub terminal: Arc<dyn Terminal>,
}

impl Viewer {
    pub(crate) fn run(self) -> crate::Result<()> {
        use ViewerSet::*;
        let Self { scene, path, is_scene, saves, terminal } = self;
        // Before the inputs are read, so that an edit in the meantime is noticed.
        let watched = is_scene.then(|| reload::Watched::new(&path));
        let asset = SceneAsset(Arc::new(PreparedScene::new(&scene.document, &mut |event| terminal.show(event))?));

        let mut app = open_window(&path, Gpu::chosen_adapter()?)?;
        app.add_plugins(SpringfieldPlugin::default());
        app.configure_sets(Update, (Keys, Pointer, Camera, Files, Write).chain());
        app.add_plugins((keys::plugin, pointer::plugin, camera::plugin, search::plugin, save::plugin));
        // Bevy's pointer events see one place a frame, and on a slow device a frame can hold several gestures.
        app.add_plugins(hud::plugin).insert_resource(PickingSettings { is_enabled: false, ..default() });
        app.insert_resource(save::Saving::new(&path, saves));
        if let Some(watched) = watched {
            app.insert_resource(watched).add_plugins(reload::plugin);
        }

        let idle = UpdateMode::reactive_low_power(IDLE_WAIT);
        app.insert_resource(WinitSettings { focused_mode: idle, unfocused_mode: idle });
        app.insert_resource(RenderErrorHandler(|error, main, _| {
            FAULT.get_or_init(|| match error.ty {
                ErrorType::DeviceLost => Error::DeviceLost(error.description.clone()),
                ErrorType::OutOfMemory => Error::OutOfMemory("there is none left for the window".into()),
                _ => Error::Compute(format!("the window cannot be drawn: {}", error.description)),
            });
            main.write_message(AppExit::error());
            RenderErrorPolicy::StopRendering
        }));
        app.init_resource::<Mode>().insert_resource(Notice::new(terminal.clone()));
        app.insert_resource(PanelFont(Font::load(None)?)).register_required_components::<ShownAs, Steering>();
        app.add_observer(|failed: On<Failed>, mut notice: ResMut<Notice>| notice.error(&failed.error));
        app.add_systems(Startup, move |world: &mut World| start(world, asset.clone(), &*terminal));
        app.add_systems(Update, stay_awake.after(Write));
        app.run();
        FAULT.get().cloned().map_or(Ok(()), Err)
    }
}

/// Bevy panics where there is no display to open a window on.
fn open_window(path: &Path, adapter: Option<wgpu::AdapterInfo>) -> crate::Result<App> {
    let title = format!("{} - springfield", PathBuf::from(path.file_name().unwrap_or_default()).display());
    let window = Window { title, resolution: (1280, 800).into(), ..default() };
    let plugins = DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).disable::<LogPlugin>();
    let adapter_name = adapter.map(|info| info.name);
    let settings = WgpuSettings { adapter_name, dx12_shader_compiler: directx_compiler(), ..default() };
    let plugins = plugins.set(RenderPlugin { render_creation: settings.into(), ..default() });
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

fn start(world: &mut World, asset: SceneAsset, terminal: &dyn Terminal) {
    let adapter = world.resource::<RenderAdapterInfo>();
    terminal.show(Event::Adapter(adapter));
    // A software driver takes so long over a frame that a brief budget would starve the layout.
    let budget = if adapter.device_type == wgpu::DeviceType::Cpu { 60 } else { 8 };
    world.insert_resource(FrameBudget::Time(Duration::from_millis(budget)));
    let scene = LiveScene(world.resource_mut::<Assets<SceneAsset>>().add(asset));
    world.spawn(scene);
}

/// Frames become rare once the picture is still, so that an open viewer costs next to nothing.
fn stay_awake(
    unfinished: Query<(&Status, &CameraPictures), (With<ShownAs>, Without<FullyDrawn>)>,
    cards: Query<&Card>,
    mut input: MessageReader<WindowEvent>,
    mut last_input: Local<Option<Instant>>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    if input.read().any(|event| !matches!(event, WindowEvent::RequestRedraw(_))) {
        *last_input = Some(Instant::now());
    }
    let is_busy =
        unfinished.iter().any(|(status, pictures)| !matches!(status, Status::Failed(_)) && !pictures.has_failed());
    if is_busy
        || cards.iter().any(Card::is_painting)
        || last_input.is_some_and(|then| then.elapsed() < AWAKE_AFTER_INPUT)
    {
        redraw.write(RequestRedraw);
    }
}
