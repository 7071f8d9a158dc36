//! A scene as the children of an entity, which a later version of the scene changes no more than it must.

use std::collections::HashMap;
use std::fs::metadata;
use std::path::Path;

use bevy_ecs::prelude::*;

use super::array::ArraySource;
use super::document::Document;
use super::graph::{GraphSource, Origin};
use super::job::{Input, Job};
use super::load::Loaded;
use super::maps::map_axes;
use super::output::Content;
use super::positions::completed_positions;
use super::report::Observer;
use crate::catalog::{JobResult, JobSpec};
use crate::picture::Picture;
use crate::schedule::{OnGraph, Paused};
use crate::{OptionValue, Result};

/// A scene with its inputs in memory, and with a layout to show if it has a graph.
pub(crate) struct PreparedScene {
    loaded: Loaded,
    /// For each graph and then each array, text that changes whenever it may have.
    versions: Vec<String>,
    /// The job to draw, and how.
    shown: Option<(usize, Picture)>,
    /// That job only holds the graph's own positions.
    holds_still: bool,
}

/// An entity that a scene made, with the version of the scene's entry that it has.
#[derive(Component)]
struct SceneEntry {
    key: (Section, String),
    version: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Section {
    Graphs,
    Arrays,
    Jobs,
}

/// The options that a job was last given.
#[derive(Component, Clone)]
pub(crate) struct CurrentSpec(pub JobSpec);

/// Gives `job` these options. A layout goes on from where it is, even under another model.
pub(crate) fn apply_spec(spec: &JobSpec, job: &mut EntityWorldMut) {
    if let Some(CurrentSpec(old)) = job.take::<CurrentSpec>().filter(|old| old.0.kind.component != spec.kind.component)
    {
        old.remove(job);
    }
    spec.insert(job.insert(CurrentSpec(spec.clone())));
}

impl PreparedScene {
    pub(crate) fn new(scene: &Document, observer: Observer) -> Result<Self> {
        // Taken first, so that a file which changes while it is read counts as changed next time.
        let mut versions: Vec<_> = scene.graphs.iter().map(|(_, source)| graph_version(source)).collect();
        let mut loaded = Loaded::new(scene, observer)?;
        let first_picture = loaded.scene.outputs.iter().find_map(|output| match &output.content {
            Content::Picture { graph, layout, picture } => Some((*graph, *layout, picture.clone())),
            _ => None,
        });
        let wanted = first_picture.or_else(|| scene.graphs.first().map(|_| (0, None, Picture::default())));
        let (mut shown, mut holds_still) = (None, false);
        if let Some((graph, layout, picture)) = wanted {
            if loaded.scene.last_layout(graph).is_none() {
                holds_still = add_layout(&mut loaded, graph)?;
            }
            shown = layout.or(loaded.scene.last_layout(graph)).map(|job| (job, picture));
        }
        let arrays = loaded.scene.arrays.iter().map(|(_, source)| array_version(source, &loaded.scene, &versions));
        versions.extend(arrays.collect::<Vec<_>>());
        // What a job gives may follow from anything before it.
        let early_jobs: Vec<_> = scene.jobs.iter().take(loaded.done.len()).map(|job| scene.print_job(job)).collect();
        let of_jobs = format!("{versions:?} {early_jobs:?}");
        for (version, (_, source)) in versions.iter_mut().zip(&scene.graphs) {
            if matches!(source.origin, Origin::Job(_)) {
                version.clone_from(&of_jobs);
            }
        }
        Ok(Self { loaded, versions, shown, holds_still })
    }

    /// Makes the children of `root` match the scene. Returns the job to draw, and how.
    pub(crate) fn reconcile(&self, world: &mut World, root: Entity) -> Option<(Entity, &Picture)> {
        let Loaded { scene, graphs, arrays, .. } = &self.loaded;
        let mut children = Unclaimed::of(world, root);
        let (graph_versions, array_versions) = self.versions.split_at(graphs.len());
        let graphs: Vec<_> = (scene.graphs.iter().zip(graphs).zip(graph_versions))
            .map(|(((name, _), graph), version)| {
                children.update(Section::Graphs, name, version, |entity| _ = entity.insert(graph.clone()))
            })
            .collect();
        let arrays: Vec<_> = (scene.arrays.iter().zip(arrays).zip(array_versions))
            .map(|(((name, _), array), version)| {
                children.update(Section::Arrays, name, version, |entity| _ = entity.insert(array.clone()))
            })
            .collect();
        let mut jobs = Vec::new();
        for (index, job) in scene.jobs.iter().enumerate() {
            // One that has given its graph need not run again.
            let gives = |(_, source): &(_, GraphSource)| matches!(source.origin, Origin::Job(it) if it == index);
            if let Some(graph) = scene.graphs.iter().position(gives) {
                let array = self.loaded.done[index].as_ref().and_then(JobResult::array);
                let fill = |entity: &mut EntityWorldMut| array.into_iter().for_each(|array| _ = entity.insert(array));
                jobs.push(children.update(Section::Arrays, &job.name, &graph_versions[graph], fill));
                continue;
            }
            let (graph, inputs) = (job.graph.map(|graph| graphs[graph]), job.inputs_among(&arrays, &jobs));
            let is_held = self.holds_still && jobs.len() + 1 == scene.jobs.len();
            let version = format!("{} {graph:?} {inputs:?}", job.spec);
            jobs.push(children.update(Section::Jobs, &job.name, &version, |entity| {
                apply_spec(&job.spec, entity.insert(inputs).remove::<Paused>());
                match graph {
                    Some(graph) => entity.insert(OnGraph(graph)),
                    None => entity.remove::<OnGraph>(),
                };
                if is_held {
                    entity.insert(Paused::now());
                }
            }));
        }
        children.despawn_rest();
        self.shown.as_ref().map(|(job, picture)| (jobs[*job], picture))
    }
}

/// Adds the default layout, which starts from the graph's own positions if it has any. Says if it does.
fn add_layout(Loaded { scene, graphs, arrays, .. }: &mut Loaded, graph: usize) -> Result<bool> {
    let Some(kind) = scene.registry.layout() else { return Ok(false) };
    let mut axes = map_axes(scene, graph, &graphs[graph])?.into_iter();
    let given =
        completed_positions(&axes.try_fold(graphs[graph].clone(), |it, (name, axis)| it.with_column(name, axis))?)?;
    let dim = given.as_ref().map(|given| ("dim", OptionValue::from(given.columns() as u64)));
    let mut job = Job::on_graph(graph, JobSpec::new(kind, dim.as_slice())?);
    if let Some(given) = given {
        job.inputs.push(("start".into(), Input::Array(arrays.len())));
        scene.arrays.push(("own positions".into(), ArraySource::Positions { graph, path: None }));
        arrays.push(given);
    }
    scene.jobs.push(job);
    Ok(dim.is_some())
}

/// The children that the scene has not claimed yet.
struct Unclaimed<'w> {
    world: &'w mut World,
    root: Entity,
    entities: HashMap<(Section, String), Entity>,
}

impl<'w> Unclaimed<'w> {
    fn of(world: &'w mut World, root: Entity) -> Self {
        let children = world.get::<Children>(root).into_iter().flatten();
        let entities =
            children.filter_map(|&child| Some((world.get::<SceneEntry>(child)?.key.clone(), child))).collect();
        Self { world, root, entities }
    }

    /// The entity of an entry, which `fill` is called on unless it has this version already.
    fn update(
        &mut self,
        section: Section,
        name: &str,
        version: &str,
        fill: impl FnOnce(&mut EntityWorldMut),
    ) -> Entity {
        let key = (section, name.to_owned());
        let mut entity = match self.entities.remove(&key) {
            Some(entity) => self.world.entity_mut(entity),
            None => self.world.spawn((Name::new(name.to_owned()), ChildOf(self.root))),
        };
        if entity.get::<SceneEntry>().is_none_or(|entry| entry.version != version) {
            fill(entity.insert(SceneEntry { key, version: version.to_owned() }));
        }
        entity.id()
    }

    fn despawn_rest(self) {
        self.entities.into_values().for_each(|entity| _ = self.world.despawn(entity));
    }
}

fn file_version(path: &Path) -> String {
    format!("{:?}", metadata(path).ok().map(|file| (file.modified().ok(), file.len())))
}

fn graph_version(source: &GraphSource) -> String {
    let files = match &source.origin {
        Origin::File { path, options, .. } => {
            [path].into_iter().chain(&options.nodes).map(|it| file_version(it)).collect()
        }
        _ => String::new(),
    };
    format!("{}{files}", source.print().unwrap_or_default())
}

fn array_version(source: &ArraySource, scene: &Document, graph_versions: &[String]) -> String {
    let (graph, path) = match source {
        ArraySource::File(path) => (None, Some(path)),
        ArraySource::Positions { graph, path } => (Some(*graph), path.as_ref()),
        ArraySource::Column { graph, .. } => (Some(*graph), None),
        ArraySource::Values(_) | ArraySource::Random { .. } => (None, None),
    };
    let (graph, file) = (graph.map(|graph| &graph_versions[graph]), path.map(|path| file_version(path)));
    format!("{} {graph:?} {file:?}", source.print(&scene.graphs))
}
