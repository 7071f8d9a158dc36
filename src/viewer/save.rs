//! Saves the picture and the positions as they are now.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;

use super::Notice;
use super::pointer::angles;
use crate::io::{self, WriteOptions};
use crate::layout::Layout;
use crate::picture::Picture;
use crate::render::{Kinds, Kit, ShownAs, Styled};
use crate::scene::measures::Reading;
use crate::scene::{self, Content, axes};
use crate::schedule::guest::in_background;
use crate::schedule::{Array, Inspect, Inspection, OnGraph, Output, Status};

#[derive(Resource)]
pub(super) struct Saving {
    pub is_asked: bool,
    /// Two saves at once would pick the same names.
    is_writing: bool,
    /// What the command line named. Without any, each save gets new files.
    outputs: Vec<scene::Output>,
    stem: String,
}

/// All that the files hold.
struct Snapshot {
    kit: Arc<Kit>,
    positions: Array,
    picture: Picture,
    readings: Vec<Reading>,
}

impl Saving {
    pub(super) fn new(input: &Path, outputs: Vec<scene::Output>) -> Self {
        let name = input.file_prefix().unwrap_or_default().to_string_lossy();
        Self {
            is_asked: false,
            is_writing: false,
            outputs,
            stem: format!("{}-map", if name == "-" { "graph" } else { &name }),
        }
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

pub(super) fn save_when_ready(world: &mut World) {
    if !matches!(world.resource(), Saving { is_asked: true, is_writing: false, .. }) {
        return;
    }
    let Some(snapshot) = Snapshot::take(world) else { return };
    let mut saving = world.resource_mut::<Saving>();
    (saving.is_asked, saving.is_writing) = (false, true);
    let outputs = saving.outputs();
    let names: Vec<_> = outputs.iter().map(|output| output.path.display().to_string()).collect();
    world.resource_mut::<Notice>().tell("saving");
    in_background(
        world,
        move || snapshot.write(&outputs),
        move |world, written| {
            world.resource_mut::<Saving>().is_writing = false;
            let mut notice = world.resource_mut::<Notice>();
            match written {
                Ok(()) => notice.record(format!("wrote {}", names.join(" and "))),
                Err(error) => notice.error(&error),
            }
        },
    );
}

impl Snapshot {
    /// None while the positions are on their way.
    fn take(world: &mut World) -> Option<Self> {
        let view = angles(world.query_filtered::<&Transform, With<Camera>>().single(world).ok()?);
        let entity = world.query_filtered::<Entity, With<ShownAs>>().single(world).ok()?;
        let mut layout = world.entity_mut(entity);
        let kit = layout.get::<Styled>()?.kit.clone()?;
        let positions = match layout.get::<Status>()? {
            Status::Waiting => return None,
            Status::Running if !layout.contains::<Asked>() => {
                layout.remove::<Inspection>().insert((Asked, Inspect::new(["layout"])));
                return None;
            }
            Status::Running => {
                Array::matrix(layout.get::<Inspection>()?.get("layout").ok()?, kit.positions.dim).ok()?
            }
            _ => layout.get::<Output<Layout>>()?.positions.clone(),
        };
        layout.remove::<(Asked, Inspect, Inspection)>();
        let (graph, given) = (layout.get::<OnGraph>()?.0, layout.get::<ShownAs>()?.0.clone());
        let picture = Picture { view: (kit.positions.dim == 3).then_some(view), ..kit.measured.1.over(given) };
        let measures = world.resource::<Kinds>().0.measures(world, graph).into_iter();
        let finished = measures.filter(|measure| matches!(world.get(measure.job), Some(Status::Finished(_))));
        let readings = finished.filter_map(|measure| measure.read(world).ok()).collect();
        Some(Self { kit, positions, picture, readings })
    }

    fn write(&self, outputs: &[scene::Output]) -> crate::Result<()> {
        let (plain, mut measured) = (&self.kit.positions.graph, self.kit.measured.0.clone());
        let mut columns: Vec<_> = axes(&self.positions).collect();
        for reading in &self.readings {
            let (name, column, _) = reading.column(plain)?;
            measured = measured.with_column(&name, column.clone())?;
            columns.retain(|(known, _)| *known != name);
            columns.push((name, column));
        }
        let draw = || self.picture.draw(&measured, self.positions.values());
        for scene::Output { path, content } in outputs {
            match content {
                Content::Graph { style: Some(_), options, .. } => {
                    let looks = ["color", "size"].map(String::from).into_iter().zip(draw()?.node_looks());
                    io::write_nodes(path, plain, &columns.iter().cloned().chain(looks).collect::<Vec<_>>(), options)?;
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
