//! Renders a scene with no window: `cargo run --release --example bevy_headless --features render -- map.png [SCENE]`

use std::error::Error;
use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::ExitCondition;
use springfield::prelude::*;
use springfield::render::SceneAsset;
use springfield::scene::{Registry, Scene};
use springfield::schedule::FrameBudget;

const SIZE: UVec2 = UVec2::new(1280, 720);
const SCENE: &str = r#"Scene(
    graphs: { "social": Communities(node_count: 4000) },
    outputs: [Picture(path: "unused.png", color: "communities", size: "pagerank")],
)"#;

#[derive(Resource)]
struct Shot {
    image: Handle<Image>,
    path: PathBuf,
}

fn main() -> Result<AppExit, Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let path = arguments.next().ok_or("usage: bevy_headless PICTURE.png [SCENE.ron]")?.into();
    let scene = match arguments.next() {
        Some(file) => Scene::load(file, &Registry::default())?,
        None => Scene::parse(SCENE, &Registry::default())?,
    };

    let windows = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let plugins = DefaultPlugins.set(windows).set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    // The program's viewer brings winit in, and that needs a display.
    #[cfg(feature = "cli")]
    let plugins = plugins.disable::<bevy::winit::WinitPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, ScheduleRunnerPlugin::run_loop(Duration::from_millis(2)), SpringfieldPlugin::default()));

    let target = Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba8UnormSrgb, None);
    let image = app.world_mut().resource_mut::<Assets<Image>>().add(target);
    app.world_mut().spawn((Camera2d, RenderTarget::from(image.clone())));
    app.insert_resource(Shot { image, path }).insert_resource(FrameBudget::Time(Duration::from_millis(100)));

    let asset = SceneAsset::new(&scene)?;
    app.add_systems(Startup, move |mut scenes: ResMut<Assets<SceneAsset>>, mut commands: Commands| {
        commands.spawn(LiveScene(scenes.add(asset.clone())));
    });
    app.add_systems(PostUpdate, require_layout.run_if(run_once)).add_observer(frame_layout).add_observer(take_shot);
    app.add_systems(Update, look_when_at_rest);
    app.add_observer(|_: On<Failed>, mut exit: MessageWriter<AppExit>| _ = exit.write(AppExit::error()));
    Ok(app.run())
}

fn require_layout(drawn: Query<&Appearance>, mut exit: MessageWriter<AppExit>) {
    if drawn.is_empty() {
        error!("the scene has no graph to draw");
        exit.write(AppExit::error());
    }
}

/// Nobody watches the frames before.
fn look_when_at_rest(layout: Single<&Status, With<Appearance>>, mut camera: Single<&mut Camera>) {
    camera.is_active = !matches!(*layout, Status::Waiting | Status::Running);
}

fn frame_layout(
    added: On<Add, Appearance>,
    drawn: Query<&Appearance>,
    camera: Single<Entity, With<Camera>>,
    mut commands: Commands,
) -> Result {
    commands.entity(*camera).insert(KeepInView(added.entity));
    commands.insert_resource(ClearColor(drawn.get(added.entity)?.background()));
    Ok(())
}

fn take_shot(_: On<Add, FullyDrawn>, shot: Res<Shot>, mut commands: Commands) {
    commands.spawn(Screenshot::image(shot.image.clone())).observe(save);
}

fn save(captured: On<ScreenshotCaptured>, shot: Res<Shot>, mut exit: MessageWriter<AppExit>) {
    let write = || -> Result<(), Box<dyn Error>> {
        let mut encoder = png::Encoder::new(File::create(&shot.path)?, SIZE.x, SIZE.y);
        encoder.set_color(png::ColorType::Rgba);
        Ok(encoder.write_header()?.write_image_data(captured.image.data.as_deref().unwrap_or_default())?)
    };
    let written = write().inspect_err(|error| error!("{}: {error}", shot.path.display()));
    exit.write(written.map_or(AppExit::error(), |()| AppExit::Success));
}
