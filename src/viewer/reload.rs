//! Reads the scene again when its file changes.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use bevy::prelude::*;
use bevy::time::common_conditions::on_real_timer;

use super::state::{Notice, ViewerSet};
use crate::render::{JobRegistry, LiveScene, SceneAsset};
use crate::scene::Scene;
use crate::schedule::external::{Background, Pending};

const INTERVAL: Duration = Duration::from_millis(200);

pub(super) fn plugin(app: &mut App) {
    let systems = (receive_scene, watch_scene.run_if(on_real_timer(INTERVAL)));
    app.add_systems(Update, systems.chain().in_set(ViewerSet::Files));
}

#[derive(Resource)]
pub(super) struct Watched {
    path: PathBuf,
    /// When the file had been written, as of the last look and of the last reading.
    seen: Option<SystemTime>,
    read: Option<SystemTime>,
}

impl Watched {
    pub(super) fn new(path: &Path) -> Self {
        let written = written(path);
        Self { path: path.into(), seen: written, read: written }
    }
}

fn written(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

fn watch_scene(
    scene: Single<Entity, (With<LiveScene>, Without<Pending<SceneAsset>>)>,
    mut watched: ResMut<Watched>,
    registry: Res<JobRegistry>,
    background: Background,
    mut commands: Commands,
) {
    let now = written(&watched.path);
    // An editor may still be writing a file that has changed since the last look.
    let is_steady = std::mem::replace(&mut watched.seen, now) == now;
    if is_steady && std::mem::replace(&mut watched.read, now) != now {
        let (path, registry) = (watched.path.clone(), registry.0.clone());
        let pending = background.spawn(move || SceneAsset::new(&Scene::load(path, &registry)?));
        commands.entity(*scene).insert(pending);
    }
}

fn receive_scene(
    scene: Single<(Entity, &mut LiveScene, &mut Pending<SceneAsset>)>,
    mut assets: ResMut<Assets<SceneAsset>>,
    mut notice: ResMut<Notice>,
    mut commands: Commands,
) {
    let (entity, mut scene, mut pending) = scene.into_inner();
    let Some(loaded) = pending.take() else { return };
    commands.entity(entity).remove::<Pending<SceneAsset>>();
    match loaded {
        Ok(asset) => {
            scene.0 = assets.add(asset);
            notice.tell("read the scene again");
        }
        Err(error) => notice.error(&error),
    }
}
