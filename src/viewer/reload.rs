//! Reads the scene again when its file changes.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use bevy::prelude::*;

use super::Notice;
use crate::render::{Kinds, LiveScene, SceneAsset};
use crate::scene::Scene;
use crate::schedule::guest::in_background;

const INTERVAL: Duration = Duration::from_millis(200);

#[derive(Resource)]
pub(super) struct Watched {
    path: PathBuf,
    /// When the file had been written, as of the last look and of the last reading.
    seen: Option<SystemTime>,
    read: Option<SystemTime>,
    looked_at: Instant,
    is_reading: bool,
}

impl Watched {
    pub(super) fn new(path: PathBuf) -> Self {
        let written = written(&path);
        Self { path, seen: written, read: written, looked_at: Instant::now(), is_reading: false }
    }
}

fn written(path: &std::path::Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

pub(super) fn watch_scene(mut watched: If<ResMut<Watched>>, kinds: Res<Kinds>, mut commands: Commands) {
    if watched.is_reading || watched.looked_at.elapsed() < INTERVAL {
        return;
    }
    let now = written(&watched.path);
    // An editor may still be writing a file that has changed since the last look.
    let is_steady = std::mem::replace(&mut watched.seen, now) == now;
    watched.looked_at = Instant::now();
    if is_steady && now != watched.read {
        (watched.read, watched.is_reading) = (now, true);
        let (path, registry) = (watched.path.clone(), kinds.0.clone());
        commands.queue(|world: &mut World| {
            in_background(world, move || SceneAsset::new(&Scene::load(path, &registry)?), swap)
        });
    }
}

fn swap(world: &mut World, loaded: crate::Result<SceneAsset>) {
    world.resource_mut::<Watched>().is_reading = false;
    match loaded {
        Ok(asset) => {
            let handle = world.resource_mut::<Assets<SceneAsset>>().add(asset);
            world.query::<&mut LiveScene>().iter_mut(world).for_each(|mut scene| scene.0 = handle.clone());
            world.resource_mut::<Notice>().tell("read the scene again");
        }
        Err(error) => world.resource_mut::<Notice>().error(&error),
    }
}
