//! Scenes as Bevy assets.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetEventSystems, AssetLoadError, AssetLoadFailedEvent, AssetLoader, LoadContext};
use bevy::prelude::*;

use super::appearance::Appearance;
use super::components::JobRegistry;
use crate::Error;
use crate::picture::Picture;
use crate::scene::live::PreparedScene;
use crate::scene::{Registry, Scene};
use crate::schedule::Failed;

/// Loads [`SceneAsset`]s and spawns [`LiveScene`]s, in an app that has Bevy's `AssetPlugin`.
pub struct SceneAssetPlugin;

impl Plugin for SceneAssetPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<LiveScene>();
    }

    fn finish(&self, app: &mut App) {
        let assets = app.get_added_plugins::<AssetPlugin>().pop();
        let Some((assets, JobRegistry(registry))) = assets.zip(app.world().get_resource()) else { return };
        let folder = cfg_select! {
            target_arch = "wasm32" => PathBuf::from(&assets.file_path),
            _ => bevy::asset::io::file::FileAssetReader::get_base_path().join(&assets.file_path),
        };
        let loader = SceneLoader { registry: registry.clone(), folder };
        app.init_asset::<SceneAsset>().register_asset_loader(loader);
        app.add_systems(PreUpdate, (report_failures, spawn_scenes).chain().after(AssetEventSystems));
    }
}

/// A [`Scene`] with its graphs and arrays in memory. The asset server loads one from a `.ron` file, whose inputs are
/// files beside it on the disk.
#[derive(Asset, TypePath, Clone)]
pub struct SceneAsset(pub(crate) Arc<PreparedScene>);

impl SceneAsset {
    /// Reads the inputs of `scene`, which takes as long as they are large.
    pub fn new(scene: &Scene) -> crate::Result<Self> {
        Ok(Self(Arc::new(PreparedScene::new(&scene.document, &mut |_| {})?)))
    }
}

impl std::fmt::Debug for SceneAsset {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("SceneAsset").finish_non_exhaustive()
    }
}

/// Spawns a scene's graphs, arrays and jobs as children, each with its `Name`. No output is written. The layout of the
/// first picture, or else of the first graph, gets that picture's [`Appearance`].
///
/// When the asset changes, only the entries that differ are touched, and a layout goes on from where it is. When it
/// fails to load, this entity gets a [`Failed`] and keeps what it has.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component)]
#[require(Transform, Visibility)]
pub struct LiveScene(pub Handle<SceneAsset>);

/// The scene that the children of this entity are, and the one of them that is drawn.
#[derive(Component)]
struct Instance(Arc<PreparedScene>, Option<Entity>);

/// The picture that a scene last asked of this layout.
#[derive(Component, PartialEq)]
pub(crate) struct ShownAs(pub Picture);

#[derive(TypePath)]
struct SceneLoader {
    registry: Registry,
    folder: PathBuf,
}

impl AssetLoader for SceneLoader {
    type Asset = SceneAsset;
    type Settings = ();
    type Error = Error;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> crate::Result<SceneAsset> {
        let (path, mut bytes) = (self.folder.join(context.path().path()), Vec::new());
        reader.read_to_end(&mut bytes).await.map_err(|error| Error::io(&path, error))?;
        SceneAsset::new(&Scene::decode(&bytes, &path, &self.registry)?)
    }

    /// A file of any other name is found by its handle's type, and `ron` alone would take other crates' files.
    fn extensions(&self) -> &[&str] {
        &["springfield.ron"]
    }
}

fn spawn_scenes(
    scenes: Query<(Entity, &LiveScene, Option<&Instance>)>,
    assets: Res<Assets<SceneAsset>>,
    mut commands: Commands,
) {
    for (root, LiveScene(handle), instance) in &scenes {
        let is_new = |asset: &&SceneAsset| instance.is_none_or(|instance| !Arc::ptr_eq(&instance.0, &asset.0));
        let Some(SceneAsset(scene)) = assets.get(handle).filter(is_new).cloned() else { continue };
        let was_drawn = instance.and_then(|instance| instance.1);
        commands.queue(move |world: &mut World| {
            if world.get_entity(root).is_ok() {
                let drawn = show(world, root, &scene, was_drawn);
                world.entity_mut(root).insert(Instance(scene, drawn));
            }
        });
    }
}

fn show(world: &mut World, root: Entity, scene: &PreparedScene, was_drawn: Option<Entity>) -> Option<Entity> {
    let shown = scene.reconcile(world, root);
    if let Some(old) = was_drawn.filter(|&old| shown.is_none_or(|(new, _)| new != old))
        && let Ok(mut old) = world.get_entity_mut(old)
    {
        old.remove::<(Appearance, ShownAs)>();
    }
    let (layout, picture) = shown?;
    // What the app has changed stays, until the scene's picture does.
    if world.get::<ShownAs>(layout).is_none_or(|old| old.0 != *picture) {
        world.entity_mut(layout).insert((Appearance::from(picture), ShownAs(picture.clone())));
    }
    Some(layout)
}

fn report_failures(
    mut failures: MessageReader<AssetLoadFailedEvent<SceneAsset>>,
    scenes: Query<(Entity, &LiveScene)>,
    mut commands: Commands,
) {
    for failure in failures.read() {
        let own = match &failure.error {
            AssetLoadError::AssetLoaderError(error) => error.error().downcast_ref::<Error>().cloned(),
            _ => None,
        };
        let error = own.unwrap_or_else(|| Error::NotLoaded(failure.error.to_string()));
        for (entity, _) in scenes.iter().filter(|(_, scene)| scene.0.id() == failure.id) {
            commands.trigger(Failed { entity, error: error.clone() });
        }
    }
}
