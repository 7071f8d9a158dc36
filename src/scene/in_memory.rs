//! A scene's filters and pictures, for a graph that is in memory already.

use std::path::Path;

use super::columns::color_scale;
use super::compute::compute;
use super::document::Document;
use super::edge_columns::check_edge_columns;
use super::graph::{GraphSource, Origin};
use super::load::Loaded;
use super::loader::Loader;
use super::output::{Content, Output};
use super::panels::Prepared;
use super::report::{Event, Report};
use super::results::{Placement, Results};
use super::write::{draw_edges_if_faster, page_columns, prepare};
use crate::catalog::{Meaning, Registry};
use crate::gpu::{at_once, block_on};
use crate::graph::{Filter, MODE};
use crate::layout::{place_missing, require_positions};
use crate::message::Message;
use crate::picture::{ColorScale, Drawing, PageColumn, Picture, Scales};
use crate::schedule::Array;
use crate::{Column, Engine, Error, Graph, Result};

fn scene_of(graph: &Graph, filters: &[Filter]) -> Document {
    let source = GraphSource { origin: Origin::Memory(graph.clone()), filters: filters.to_vec(), measures: Vec::new() };
    Document { graphs: vec![("graph".into(), source)], ..Document::empty(&Registry::default()) }
}

/// Takes `graph` through `filters`, which may name measures as those of a scene do. The measures run on `engine`, or
/// on a new one, until `is_interrupted` says to stop.
pub fn filter(
    graph: &Graph,
    filters: &[Filter],
    engine: Option<&mut Engine>,
    is_interrupted: &dyn Fn() -> bool,
    observer: &mut dyn FnMut(Event<'_>),
) -> Result<Graph> {
    let mut loader = engine.map(Loader::on).unwrap_or_default();
    loader.is_interrupted = Some(is_interrupted);
    block_on(loader.load(&scene_of(graph, filters), 0, observer))
}

/// What has been computed for a [`Figure`] already. The default is nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FigureInputs {
    /// A position for each node. One that is NaN goes beside its neighbours.
    pub positions: Option<Array>,
    /// The positions are a layout's, so the picture may turn them, and move nodes that overlap.
    pub is_layout: bool,
    /// The columns of jobs, which come before measures and the graph's own columns of their names.
    pub columns: Vec<(String, Meaning, Column)>,
}

/// A picture as a scene makes it: its options may name measures, and a graph without positions is laid out.
///
/// ```
/// use springfield::picture::Picture;
/// use springfield::scene::{Figure, FigureInputs};
///
/// let graph = springfield::graph::generate::lattice(4, 1)?;
/// let picture = Picture::default().size("pagerank");
/// let figure = Figure::new(&graph, &picture, FigureInputs::default(), None, &|| false, &mut |_event| {})?;
/// assert!(figure.drawing().svg()?.contains("pagerank"));
/// # Ok::<(), springfield::Error>(())
/// ```
pub struct Figure {
    prepared: Prepared,
    drawing: Drawing,
}

impl Figure {
    /// Runs the jobs that `picture` needs on `engine`, or on a new one, until `is_interrupted` says to stop.
    pub fn new(
        graph: &Graph,
        picture: &Picture,
        inputs: FigureInputs,
        engine: Option<&mut Engine>,
        is_interrupted: &dyn Fn() -> bool,
        observer: &mut dyn FnMut(Event<'_>),
    ) -> Result<Self> {
        let (path, mut picture) = (Path::new("picture.png"), picture.clone());
        let (graph, mut added) = with_columns(graph, &mut picture, &inputs.columns)?;
        picture.check(&graph, path)?;
        let placed = inputs.positions.map(|it| place(&graph, &picture, it, inputs.is_layout)).transpose()?;
        let loaded = load(&graph, &mut picture, placed.is_some(), observer)?;

        let mut own = (engine.is_none() && !loaded.scene.jobs.is_empty()).then(Engine::new);
        let mut engine = engine.or(own.as_mut());
        let jobs = match engine.as_deref_mut().filter(|_| !loaded.scene.jobs.is_empty()) {
            Some(engine) => block_on(compute(loaded.work(), engine, &mut Report::default(), is_interrupted, observer))?,
            None => Vec::new(),
        };
        if is_interrupted() {
            return Err(Error::Interrupted);
        }
        let mut results = Results::new(&loaded, jobs)?;
        results.placed = placed;
        let computed = results.columns(0)?;
        let mut prepared = prepare(&results, 0, None, &picture, &computed)?;
        prepared.picture.context.colors_communities |= picture.context.colors_communities;
        added.extend(page_columns(&computed));
        let mut drawing = prepared.draw()?.with_page_columns(added);
        let fallback = at_once(draw_edges_if_faster(&mut drawing, path, engine)).flatten();
        drawing.notes().iter().chain(&fallback).for_each(|note| observer(Event::Note(note)));
        Ok(Self { prepared, drawing })
    }

    /// What gives the bytes of each format.
    pub fn drawing(&self) -> &Drawing {
        &self.drawing
    }

    /// Writes the drawing, or to a `.scales` file its frame and its scales. Returns a note on what the file lacks.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Option<Message>> {
        match path.as_ref() {
            path if Scales::is_named(path) => self.prepared.scales()?.save(path).map(|()| None),
            path => self.drawing.save(path).map(|()| self.drawing.note_on_format(path)),
        }
    }
}

/// Gives the graph the columns, and has `picture` take them as it would from jobs. Returns them for the page too.
fn with_columns(
    graph: &Graph,
    picture: &mut Picture,
    columns: &[(String, Meaning, Column)],
) -> Result<(Graph, Vec<PageColumn>)> {
    let (mut graph, mut added) = (graph.clone(), Vec::new());
    let has_modes = graph.column(MODE).is_some_and(|modes| graph.modes_in(modes).is_some());
    if has_modes && picture.color.is_none() && graph.column("color").is_none() {
        picture.color = Some(MODE.into());
    }
    for (name, meaning, column) in columns {
        if *meaning == Meaning::EdgeValues {
            graph = graph.with_edge_column(name, column.clone())?;
            continue;
        }
        graph = graph.with_column(name, column.clone())?;
        let (scale, has_communities) = (color_scale(*meaning, column), *meaning == Meaning::NodeGroups);
        if picture.color.as_ref() == Some(name) {
            picture.context.colors_communities = has_communities;
            if picture.color_scale == ColorScale::Auto {
                picture.color_scale = scale;
            }
        }
        let Picture { color, size, label, route, .. } = picture;
        for option in [color, size, label, route].into_iter().flatten().filter(|option| *option == name) {
            option.insert_str(0, "column:");
        }
        added.push(PageColumn { name: name.clone(), column: column.clone(), scale, has_communities });
    }
    Ok((graph, added))
}

fn place(graph: &Graph, picture: &Picture, positions: Array, is_layout: bool) -> Result<(Array, Placement)> {
    require_positions("positions", &positions, graph)?;
    if picture.is_map() {
        return Err(Error::invalid("positions", "a map is placed by latitudes and longitudes, and takes none"));
    }
    let (dimensions, mut values) = (positions.columns(), positions.into_values());
    place_missing(graph, &mut values, dimensions);
    let positions = Array::matrix(values, dimensions)?;
    Ok(match is_layout {
        true => (picture.align(graph, &positions)?, Placement::LaidOut),
        false => (positions, Placement::Given { origin: [0.0; 2] }),
    })
}

/// The scene of one picture, with the jobs that it implies. Without positions, `picture` may become a map.
fn load(graph: &Graph, picture: &mut Picture, is_placed: bool, observer: &mut dyn FnMut(Event<'_>)) -> Result<Loaded> {
    let content = Content::Picture { graph: 0, layout: None, picture: picture.clone() };
    let scene = Document { outputs: vec![Output { path: "picture.png".into(), content }], ..scene_of(graph, &[]) };
    let mut loaded = Loaded::new(&scene, observer)?;
    match loaded.scene.outputs[0].picture() {
        Some((_, settled)) if !is_placed => *picture = settled.clone(),
        _ => loaded.scene.jobs.retain(|job| !job.spec.kind.is_layout),
    }
    check_edge_columns(&loaded, 0, picture)?;
    loaded.tell_assumptions(observer);
    Ok(loaded)
}
