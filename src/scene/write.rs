//! Writing a scene's outputs once its jobs have finished.

use std::io::{ErrorKind, Write, stdout};
use std::ops::ControlFlow;
use std::path::Path;

use super::columns::{self, JobColumn, claim_input_columns, node_column};
use super::compute::IsInterrupted;
use super::device::RunEngine;
use super::edge_columns::with_edge_columns;
use super::load::Loaded;
use super::maps::map_axes;
use super::marks::with_marks;
use super::output::{Content, Output};
use super::panels::{Panels, Prepared, positions_by_id};
use super::report::{Event, Observer};
use super::results::{Placement, Results};
use crate::catalog::{JobResult, Meaning};
use crate::gpu::Gpu;
use crate::graph::spell;
use crate::io::{self, Files, Format, WriteOptions};
use crate::message::{Message, message, option};
use crate::picture::{ColorScale, Drawing, Framing, Overlap, PageColumn, Picture, Scales};
use crate::schedule::Array;
use crate::{Column, Engine, Error, Graph, Result};

/// The jobs' columns on one graph.
type Computed = Vec<(JobColumn, Column)>;

/// Writes every output that can be written, so that one failure does not waste the run, and returns the first.
pub(super) async fn write_outputs(
    results: &Results<'_>,
    engine: &mut RunEngine<'_>,
    is_interrupted: IsInterrupted<'_>,
    observer: Observer<'_>,
) -> Result<ControlFlow<()>> {
    if is_interrupted() {
        return Ok(ControlFlow::Break(()));
    }
    let Loaded { scene, graphs, .. } = results.loaded;
    let last_picture = scene.outputs.iter().rposition(|output| output.picture().is_some());
    if last_picture.is_none() {
        engine.close();
    }
    let computed = (0..graphs.len()).map(|graph| results.columns(graph)).collect::<Result<Vec<_>>>()?;
    let (mut told, mut outcome) = (flattened(results), Ok(()));
    told.iter().for_each(|note| observer(Event::Note(note)));
    let mut panels = Panels::default();
    for (index, output) in scene.outputs.iter().enumerate() {
        if is_interrupted() {
            return outcome.map(|()| ControlFlow::Break(()));
        }
        match write(results, output, engine, last_picture == Some(index), &computed, &mut panels).await {
            Ok(mut notes) => {
                notes.retain(|note| !told.contains(note));
                notes.iter().for_each(|note| observer(Event::Note(note)));
                told.append(&mut notes);
                if !output.is_stream() {
                    observer(Event::Written(&output.path));
                }
            }
            // The reader, such as `head`, has all that it wants.
            Err(Error::Io { source, .. }) if output.is_stream() && source.kind() == ErrorKind::BrokenPipe => {
                observer(Event::Note(&"standard output was closed before the end of the table".into()));
            }
            Err(error) if outcome.is_ok() => outcome = Err(error),
            Err(error) => observer(Event::Note(&error.message())),
        }
    }
    outcome.map(ControlFlow::Continue)
}

/// A note for each layout that dropped the depth of its start.
fn flattened(results: &Results) -> Vec<Message> {
    let Loaded { scene, arrays, .. } = results.loaded;
    (scene.jobs.iter().enumerate())
        .filter(|(_, job)| job.spec.kind.is_layout && job.start().is_some_and(|it| arrays[it].columns() == 3))
        .filter(|(job, _)| results.array(*job).is_ok_and(|positions| positions.columns() == 2))
        .map(|(_, job)| {
            message!("{} is flat and ignores the z of its start; pass {} to keep it", &*job.name, option("dim").is(3))
        })
        .collect()
}

/// Returns the notes.
async fn write(
    results: &Results<'_>,
    output: &Output,
    engine: &mut RunEngine<'_>,
    is_last_picture: bool,
    all: &[Computed],
    panels: &mut Panels,
) -> Result<Vec<Message>> {
    let Loaded { scene, graphs, .. } = results.loaded;
    let (graph, style, options) = match &output.content {
        Content::Picture { graph, layout, picture } => {
            let prepare = |graph, layout, picture: &Picture| prepare(results, graph, layout, picture, &all[graph]);
            let shared =
                picture.panels.as_ref().map(|name| panels.scales(name, &scene.outputs, prepare)).transpose()?;
            let mut prepared = prepare(*graph, *layout, picture)?;
            if Scales::is_named(&output.path) {
                let scales = shared.cloned().map_or_else(|| prepared.scales(), Ok)?;
                return scales.save_in(&scene.files, &output.path).map(|()| Vec::new());
            }
            prepared.picture = shared.into_iter().fold(prepared.picture, Picture::sharing);
            let drawing = prepared.draw()?.with_page_columns(page_columns(&all[*graph]));
            return write_picture(&scene.files, output, drawing, engine, is_last_picture).await;
        }
        Content::Array { job } => {
            let doubles = results.of(*job).and_then(JobResult::doubles);
            return write_array(&scene.files, output, &results.array(*job)?, doubles).map(|()| Vec::new());
        }
        Content::Summary { graph, options } => {
            return results.write_summary(&output.path, *graph, options, &all[*graph]).map(|()| Vec::new());
        }
        Content::Table { graph, options } => (*graph, None, options),
        Content::Graph { graph, style, options } => (*graph, style.as_ref(), options),
    };
    let (mut whole, mut notes) = (graphs[graph].clone(), Vec::new());
    let mut nodes = map_axes(scene, graph, &whole)?;
    for (JobColumn { name, info, .. }, column) in &all[graph] {
        if info.holds_nodes && output.format()? == Format::Npy {
            notes.push(message!(".npy holds only numbers, so it has no place for the ids in {name:?}"));
            continue;
        }
        if info.meaning != Meaning::EdgeValues {
            nodes.push((name.clone(), column.clone()));
            continue;
        }
        notes.extend(whole.edge_column(name).map(|_| message!("the computed column {name:?} replaces the input's")));
        let has_edges = |output: &Output| matches!(output.content, Content::Graph { graph: it, .. } if it == graph);
        if !scene.outputs.iter().any(has_edges) {
            notes.push(message!("a table of nodes has no place for {name:?}, which is about edges; write .gexf"));
        }
        whole = whole.with_edge_column(name, column.clone())?;
    }
    if let Some(style) = style {
        let [color, size] = prepare(results, graph, None, style, &all[graph])?.draw()?.node_styles();
        nodes.retain(|(name, _)| name != "color" && name != "size");
        nodes.extend([("color".to_owned(), color), ("size".to_owned(), size)]);
    }
    let wants_edges = output.rows().is_some_and(|rows| !rows.has_nodes);
    notes.extend(write_rows(&scene.files, output, whole, &nodes, wants_edges, options)?);
    Ok(notes)
}

pub(super) fn prepare(
    results: &Results,
    index: usize,
    layout: Option<usize>,
    picture: &Picture,
    computed: &Computed,
) -> Result<Prepared> {
    let (graph, mut picture) = (&results.loaded.graphs[index], picture.clone());
    let placed = (!picture.is_map()).then(|| results.positions_to_draw(index, layout, &picture)).transpose()?;
    let graph = &with_marks(&results.loaded.scene, index, graph, &mut picture)?;
    let Picture { color, color_scale, size, label, route, .. } = &mut picture;
    let (is_input, mut graph) = claim_input_columns(graph, [&mut *color, &mut *size, &mut *label, &mut *route])?;
    let options = [(color, Some(color_scale)), (size, None), (label, None), (route, None)].into_iter().zip(is_input);
    for ((name, scale), _) in options.filter(|(_, is_input)| !is_input) {
        let wanted = name.as_ref().and_then(|name| node_column(&results.loaded.scene.jobs, index, name));
        let Some((named, column)) = wanted.and_then(|it| computed.iter().find(|(named, _)| named.name == it.name))
        else {
            continue;
        };
        if let Some(scale) = scale.filter(|scale| **scale == ColorScale::Auto) {
            *scale = columns::color_scale(named.info.meaning, column);
        }
        graph = graph.with_column(&named.name, column.clone())?;
        *name = Some(named.name.clone());
    }
    picture.context.colors_communities = !is_input[0]
        && (picture.color.as_ref().and_then(|name| node_column(&results.loaded.scene.jobs, index, name)))
            .is_some_and(|column| column.info.meaning == Meaning::NodeGroups);
    let graph = with_edge_columns(results.loaded, index, graph, &mut picture, computed)?;
    let Some((mut positions, placement)) = placed else { return Ok(Prepared { picture, graph, positions: None }) };
    let Loaded { scene, graphs, .. } = results.loaded;
    if let Some(other) = layout.and_then(|job| scene.jobs[job].graph).filter(|&other| other != index) {
        positions = positions_by_id(&graphs[other], &positions, &graph)?;
    }
    let is_panel = picture.panels.is_some() || !picture.scales.is_empty();
    match placement {
        Placement::Given { origin } => (picture.framing, picture.context.origin) = (Framing::All, origin),
        Placement::Apart if picture.overlap == Overlap::Auto && !is_panel => picture.overlap = Overlap::Move,
        Placement::LaidOut | Placement::Apart => {}
    }
    Ok(Prepared { picture, graph, positions: Some(positions) })
}

/// What the jobs have said about nodes, but for their positions.
pub(super) fn page_columns(computed: &Computed) -> Vec<PageColumn> {
    let measures =
        computed.iter().filter(|(named, _)| named.info.meaning != Meaning::EdgeValues && named.info.axis.is_none());
    let for_page = |(named, column): &(JobColumn, Column)| PageColumn {
        name: named.name.clone(),
        column: column.clone(),
        scale: columns::color_scale(named.info.meaning, column),
        has_communities: named.info.meaning == Meaning::NodeGroups,
    };
    measures.map(for_page).collect()
}

async fn write_picture(
    files: &Files,
    output: &Output,
    mut drawing: Drawing,
    engine: &mut RunEngine<'_>,
    is_last: bool,
) -> Result<Vec<Message>> {
    let mut notes = drawing.notes().to_vec();
    notes.extend(drawing.note_on_format(&output.path));
    notes.extend(draw_edges_if_faster(&mut drawing, &output.path, engine.get()).await);
    if is_last {
        engine.close();
    }
    drawing.save_in(files, &output.path).map(|()| notes)
}

/// Draws the edges on the device, where that writes `path` sooner. Returns a note if it cannot.
pub(super) async fn draw_edges_if_faster(
    drawing: &mut Drawing,
    path: &Path,
    engine: Option<&mut Engine>,
) -> Option<Message> {
    // A software driver is slower at this than the code for the CPU.
    let is_hardware = |gpu: &Gpu| gpu.info().device_type != wgpu::DeviceType::Cpu;
    let engine = engine.filter(|engine| engine.gpu().is_some_and(is_hardware) && drawing.gains_from_gpu(path))?;
    let error = drawing.await_edges_from(engine).await.err()?;
    Some(format!("the CPU draws {}, as the GPU cannot: {error}", path.display()).into())
}

fn write_rows(
    files: &Files,
    output: &Output,
    graph: Graph,
    nodes: &[(String, Column)],
    wants_edges: bool,
    options: &WriteOptions,
) -> Result<Vec<Message>> {
    let written = match (wants_edges, output.is_stream()) {
        (true, true) => io::write_graph_to(stdout().lock(), &graph, options),
        (true, false) => files.write_graph(&output.path, &graph, options),
        (false, true) => io::write_nodes_to(stdout().lock(), &graph, nodes, options),
        (false, false) => files.write_nodes(&output.path, &graph, nodes, options),
    };
    Ok(written?.notes)
}

/// `doubles` are the array's values, where they have more digits than it holds.
fn write_array(files: &Files, output: &Output, array: &Array, doubles: Option<&[f64]>) -> Result<()> {
    let columns = array.columns();
    if output.format()? == Format::Npy {
        let shape = &[array.rows(), columns][..columns.min(2)];
        return match doubles {
            Some(doubles) => files.write_npy_doubles(&output.path, shape, doubles),
            None => files.write_npy(&output.path, shape, array.values()),
        };
    }
    let cell = |index: usize| {
        let value = doubles.map_or(array.values()[index].into(), |doubles| doubles[index]);
        if value.is_finite() { spell(value, doubles.is_none()) } else { String::new() }
    };
    let write = |out: &mut dyn Write| {
        let mut rows = (0..array.rows()).map(|row| (row * columns..(row + 1) * columns).map(cell).collect::<Vec<_>>());
        rows.try_for_each(|cells| writeln!(out, "{}", cells.join(",")))
    };
    match output.is_stream() {
        true => write(&mut stdout().lock()).map_err(|error| Error::io("standard output".as_ref(), error)),
        false => files.write(&output.path, write),
    }
}
