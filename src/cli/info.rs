//! The commands that only print: `info`, `devices` and `quality`.

use std::path::Path;

use serde::Serialize;
use wgpu::DeviceType;

use super::messages::Spelling;
use crate::gpu::{Gpu, block_on};
use crate::io::Summary;
use crate::layout::{MeasureQuality, Quality};
use crate::scene::{Document, Event, Loader, packed, positions_of};
use crate::{Engine, Error, Result};

#[derive(Serialize)]
struct Info {
    #[serde(flatten)]
    summary: Summary,
    isolated_nodes: usize,
    max_degree: u32,
}

pub(super) fn graph(scene: &Document, json: bool) -> Result<String> {
    let (source, mut read) = (&scene.graphs[0].1, None);
    let graph = block_on(Loader::default().load(scene, 0, &mut |event| match event {
        Event::Loaded { summary, .. } => read = summary.cloned(),
        Event::Note(note) => read.iter_mut().for_each(|summary: &mut Summary| summary.notes.push(note.clone())),
        _ => {}
    }))?;
    let mut summary = read.ok_or_else(|| Error::NotLoaded("the graph has no file".into()))?;
    if !source.filters.is_empty() {
        summary
            .notes
            .push(format!("before the filters it had {} nodes and {} edges", summary.nodes, summary.edges).into());
        (summary.nodes, summary.edges) = (graph.node_count(), graph.edge_count());
        (summary.self_loops, summary.duplicate_edges) = (graph.self_loop_count(), graph.duplicate_edge_count());
        (summary.directed, summary.weighted, summary.weights_are) =
            (graph.is_directed(), graph.weights().is_some(), graph.weight_kind());
        summary.node_columns = graph.columns().map(|(name, _)| name.to_owned()).collect();
        summary.edge_columns = graph.edge_columns().map(|(name, _)| name.to_owned()).collect();
    }
    summary.notes.iter_mut().for_each(|note| *note = Spelling::Flags.of(note).into());
    let degrees = graph.degrees();
    let isolated_nodes = degrees.iter().filter(|&&degree| degree == 0).count();
    let info = Info { summary, isolated_nodes, max_degree: degrees.into_iter().max().unwrap_or(0) };
    match json {
        true => serde_json::to_string_pretty(&info).map_err(|error| Error::Compute(error.to_string())),
        false => Ok(info.table()),
    }
}

impl Info {
    fn table(&self) -> String {
        let Self { summary, isolated_nodes, max_degree } = self;
        let yes_or_no = |yes| if yes { "yes" } else { "no" }.to_owned();
        let directed = match summary.direction_assumed {
            true => "as listed (the file does not say; pass --undirected if it is not)".to_owned(),
            false => yes_or_no(summary.directed),
        };
        let rows = [
            ("format", crate::io::format_name(summary.format)),
            ("nodes", summary.nodes.to_string()),
            ("edges", summary.edges.to_string()),
            ("directed", directed),
            ("weighted", yes_or_no(summary.weighted)),
            ("weights are", summary.weights_are.map(|kind| kind.to_string()).unwrap_or_default()),
            ("self-loops", summary.self_loops.to_string()),
            ("duplicate edges", summary.duplicate_edges.to_string()),
            ("isolated nodes", isolated_nodes.to_string()),
            ("max degree", max_degree.to_string()),
            ("source column", summary.source_column.clone().unwrap_or_default()),
            ("target column", summary.target_column.clone().unwrap_or_default()),
            ("weight column", summary.weight_column.clone().unwrap_or_default()),
            ("node columns", summary.node_columns.join(", ")),
            ("edge columns", summary.edge_columns.join(", ")),
        ];
        let rows = rows.into_iter().chain(summary.notes.iter().map(|note| ("note", note.to_string())));
        let lines = rows.filter(|(_, value)| !value.is_empty()).map(|(name, value)| format!("{name:<16} {value}"));
        lines.collect::<Vec<_>>().join("\n")
    }
}

pub(super) fn devices() -> Result<String> {
    let line = |(index, info): (usize, &wgpu::AdapterInfo)| {
        let kind = match info.device_type {
            DeviceType::DiscreteGpu => "discrete GPU",
            DeviceType::IntegratedGpu => "integrated GPU",
            DeviceType::VirtualGpu => "virtual GPU",
            DeviceType::Cpu => "software driver on the CPU",
            DeviceType::Other => "unknown kind",
        };
        let bus =
            if info.device_pci_bus_id.is_empty() { String::new() } else { format!(" at {}", info.device_pci_bus_id) };
        let line =
            format!("{index}  {}: {kind}{bus}, {}, {} {}", info.name, info.backend, info.driver, info.driver_info);
        line.trim_end().to_owned()
    };
    Ok(Gpu::adapters()?.iter().enumerate().map(line).collect::<Vec<_>>().join("\n"))
}

pub(super) fn quality(scene: &Document, positions: Option<&Path>, json: bool) -> Result<String> {
    let (source, graph) = (&scene.graphs[0].1, block_on(Loader::default().load(scene, 0, &mut |_| {}))?);
    // The device opens while the positions are read.
    let engine = (graph.node_count() >= MeasureQuality::FEWEST_FOR_DEVICE).then(Engine::new);
    let positions = packed(&positions_of(&graph, &source.origin, &scene.inputs, positions)?)?;
    let job =
        |mut engine: Engine| engine.run_with(&graph, MeasureQuality::default(), [("positions", positions.clone())]);
    let quality = match engine.map(job) {
        Some(Ok(quality)) => quality,
        // The host needs neither an adapter nor its memory, and refuses bad input in the same words.
        _ => Quality::measure(&graph, &positions)?,
    };
    if json {
        return serde_json::to_string_pretty(&quality).map_err(|error| Error::Compute(error.to_string()));
    }
    let Quality { neighborhood, stress, edge_length, nodes, sources } = quality;
    Ok(format!(
        "neighborhood  {neighborhood:.4}  higher is better\n\
         stress        {stress:.4}  lower is better\n\
         edge length   {edge_length:.4}  lower is better\n\
         measured from {sources} of the {nodes} nodes in the largest component"
    ))
}
