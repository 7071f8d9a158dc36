//! Saves the picture and the positions as they are now.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;

use super::camera::angles;
use super::state::{Notice, ViewerSet};
use crate::io::{self, WriteOptions};
use crate::layout::Layout;
use crate::picture::Picture;
use crate::render::{Appearance, DrawResources, JobRegistry, ShownAs, Styling};
use crate::scene::measures::{Measure, MeasureResult};
use crate::scene::{self, Content, axes};
use crate::schedule::external::Pending;
use crate::schedule::{Array, Inspect, Inspection, OnGraph, Output, Status};

pub(super) fn plugin(app: &mut App) {
    // Two saves at once would pick the same names.
    let save = save_when_ready.run_if(not(resource_exists::<PendingSave>));
    app.add_systems(Update, (receive_save, save).chain().in_set(ViewerSet::Files));
}

#[derive(Resource)]
pub(super) struct Saving {
    pub is_asked: bool,
    /// What the command line named. Without any, each save gets new files.
    outputs: Vec<scene::Output>,
    stem: String,
}

/// Gives the files that were written.
#[derive(Resource)]
struct PendingSave(Pending<Vec<scene::Output>>);

/// All that the files hold.
struct Snapshot {
    resources: Arc<DrawResources>,
    positions: Array,
    picture: Picture,
    results: Vec<MeasureResult>,
}

impl Saving {
    pub(super) fn new(input: &Path, outputs: Vec<scene::Output>) -> Self {
        let name = input.file_prefix().unwrap_or_default().to_string_lossy();
        Self { is_asked: false, outputs, stem: format!("{}-map", if name == "-" { "graph" } else { &name }) }
    }

    fn outputs(&self) -> Vec<scene::Output> {
        if !self.outputs.is_empty() {
            return self.outputs.clone();
        }
        let paths = |count: u32| {
            let number = if count == 1 { String::new() } else { format!("-{count}") };
            ["png", "csv"].map(|extension| PathBuf::from(format!("{}{number}.{extension}", self.stem)))
        };
        let free = (1..u32::MAX).map(paths).find(|paths| !paths.iter().any(|path| path.exists()));
        let contents = [
            Content::Picture { graph: 0, layout: None, picture: Picture::default() },
            Content::Table { graph: 0, options: WriteOptions::default() },
        ];
        free.into_iter().flatten().zip(contents).map(|(path, content)| scene::Output { path, content }).collect()
    }
}

fn save_when_ready(world: &mut World) {
    let Some(snapshot) = world.resource::<Saving>().is_asked.then(|| Snapshot::take(world)).flatten() else { return };
    let mut saving = world.resource_mut::<Saving>();
    saving.is_asked = false;
    let outputs = saving.outputs();
    world.resource_mut::<Notice>().tell("saving");
    let pending = Pending::spawn(world, move || snapshot.write(&outputs).map(|()| outputs));
    world.insert_resource(PendingSave(pending));
}

fn receive_save(mut pending: If<ResMut<PendingSave>>, mut notice: ResMut<Notice>, mut commands: Commands) {
    let PendingSave(pending) = &mut **pending;
    let Some(written) = pending.take() else { return };
    commands.remove_resource::<PendingSave>();
    match written {
        Ok(outputs) => {
            let names: Vec<_> = outputs.iter().map(|output| output.path.display().to_string()).collect();
            notice.record(format!("wrote {}", names.join(" and ")));
        }
        Err(error) => notice.error(&error),
    }
}

impl Snapshot {
    /// None while the positions, or the styles of a reloaded graph, are on their way.
    fn take(world: &mut World) -> Option<Self> {
        let view = angles(world.query_filtered::<&Transform, With<Camera>>().single(world).ok()?);
        let entity = world.query_filtered::<Entity, With<ShownAs>>().single(world).ok()?;
        let mut layout = world.entity_mut(entity);
        let resources = layout.get::<Styling>()?.resources.clone().filter(|it| it.from_styled.is_identity())?;
        let positions = match layout.get::<Status>()? {
            Status::Waiting => return None,
            Status::Running if !layout.contains::<Asked>() => {
                layout.remove::<Inspection>().insert((Asked, Inspect::new(["layout"])));
                return None;
            }
            Status::Running => {
                Array::matrix(layout.get::<Inspection>()?.get("layout").ok()?, resources.positions.dim).ok()?
            }
            _ => layout.get::<Output<Layout>>()?.positions.clone(),
        };
        layout.remove::<(Asked, Inspect, Inspection)>();
        let (graph, given) = (layout.get::<OnGraph>()?.0, layout.get::<ShownAs>()?.0.clone());
        let picture = Picture {
            view: (resources.positions.dim == 3).then_some(view),
            ..Appearance::from(&resources.measured.1).over(given)
        };
        let measures = Measure::all(&world.resource::<JobRegistry>().0, world, graph).into_iter();
        let finished = measures.filter(|measure| matches!(world.get(measure.job), Some(Status::Finished(_))));
        let results = finished.filter_map(|measure| measure.read(world).ok()).collect();
        Some(Self { resources, positions, picture, results })
    }

    fn write(&self, outputs: &[scene::Output]) -> crate::Result<()> {
        let (plain, mut measured) = (&self.resources.positions.graph, self.resources.measured.0.clone());
        let mut columns: Vec<_> = axes(&self.positions).collect();
        // Where the layout of a reloaded graph has failed, the measures are of other nodes than the picture.
        let is_of_these = |result: &&MeasureResult| result.graph().is_none_or(|of| plain.nodes_from(of).is_identity());
        for result in self.results.iter().filter(is_of_these) {
            let (name, column, _) = result.column(plain)?;
            measured = measured.with_column(&name, column.clone())?;
            columns.retain(|(known, _)| *known != name);
            columns.push((name, column));
        }
        let draw = || self.picture.draw(&measured, self.positions.values());
        for scene::Output { path, content } in outputs {
            match content {
                Content::Graph { style: Some(_), options, .. } => {
                    let styles = ["color", "size"].map(String::from).into_iter().zip(draw()?.node_styles());
                    io::write_nodes(path, plain, &columns.iter().cloned().chain(styles).collect::<Vec<_>>(), options)?;
                }
                Content::Graph { options, .. } | Content::Table { options, .. } => {
                    io::write_nodes(path, plain, &columns, options)?;
                }
                _ => draw()?.save(path)?,
            }
        }
        Ok(())
    }
}

/// The layout has been asked for its positions.
#[derive(Component)]
struct Asked;
