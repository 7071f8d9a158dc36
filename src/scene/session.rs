//! Running one scene after another on files in memory, as a web page does.

use std::path::{Path, PathBuf};

use bevy_app::{App, PluginsState};

use super::Scene;
use super::cache::Cache;
use super::document::Document;
use super::graph::Origin;
use super::report::{Event, Report};
use super::run::run_with;
use crate::io::Files;
use crate::schedule::EngineSchedule;
use crate::{Engine, Error, Result};

/// Runs scenes whose graphs, node tables, positions and outputs are files in memory. It works in a browser too.
///
/// A graph that the last scene had is not read again, and a job without inputs that has run on it does not run again.
///
/// ```
/// use bevy_app::App;
/// use springfield::SpringfieldPlugin;
/// use springfield::scene::{Registry, Scene, Session};
///
/// # bevy_tasks::block_on(async {
/// let mut app = App::new();
/// app.add_plugins(SpringfieldPlugin::default());
/// let mut session = Session::new(app)?;
/// session.set_files([("edges.csv", b"source,target\na,b\n".to_vec())]);
/// let text = r#"Scene(
///     graphs: { "graph": File(path: "edges.csv", directed: false) },
///     jobs: [(run: Core())],
///     outputs: [Table(path: "nodes.csv")],
/// )"#;
/// session.run(&Scene::parse(text, &Registry::default())?, |_event| {}).await?;
/// assert_eq!(session.take_output("nodes.csv").unwrap(), b"id,core\na,1\nb,1\n");
/// # Ok::<(), springfield::Error>(())
/// # }).unwrap();
/// ```
pub struct Session {
    engine: Engine,
    inputs: Files,
    outputs: Files,
}

impl Session {
    /// A session that runs the frames of `app`, which needs the [`SpringfieldPlugin`](crate::SpringfieldPlugin) and
    /// no renderer. The app's own systems see each scene's jobs.
    pub fn new(mut app: App) -> Result<Self> {
        if app.get_schedule(EngineSchedule).is_none() {
            return Err(Error::invalid("app", "add the `SpringfieldPlugin` to it"));
        }
        if app.plugins_state() == PluginsState::Ready {
            app.finish();
            app.cleanup();
        }
        let engine = Engine::of(std::mem::take(app.init_resource::<Cache>().main_mut()));
        Ok(Self { engine, inputs: Files::in_memory([]), outputs: Files::in_memory([]) })
    }

    /// Gives the files that scenes can read, by their paths there. All from before is forgotten.
    pub fn set_files(&mut self, files: impl IntoIterator<Item = (impl Into<PathBuf>, Vec<u8>)>) {
        self.inputs = Files::in_memory(files.into_iter().map(|(path, bytes)| (path.into(), bytes)));
        self.engine.world_mut().insert_resource(Cache::default());
    }

    /// Takes a file that the last scene has written.
    pub fn take_output(&mut self, path: impl AsRef<Path>) -> Option<Vec<u8>> {
        self.outputs.take(path.as_ref())
    }

    /// As [`Scene::run`]. In a browser it yields whenever it waits for the device, and dropping it
    /// cancels its jobs. In a native program it blocks.
    pub async fn run(&mut self, scene: &Scene, mut observer: impl FnMut(Event<'_>)) -> Result<Report> {
        self.outputs = Files::in_memory([]);
        let mut scene = Document { inputs: self.inputs.clone(), files: self.outputs.clone(), ..scene.document.clone() };
        for (_, source) in &mut scene.graphs {
            if let Origin::File { options, .. } = &mut source.origin {
                options.files = self.inputs.clone();
            }
        }
        Cache::of(&mut self.engine).into_iter().for_each(|cache| cache.narrow_to(&scene));
        Ok(run_with(&scene, &mut self.engine, &|| false, &mut observer).await?.report)
    }
}
