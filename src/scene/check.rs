//! The checks of a scene's outputs that come before any job: each can be written, and none replaces an input with less.

use std::fs;
use std::path::{Path, PathBuf};

use super::array::ArraySource;
use super::columns::{columns_in_use, job_columns};
use super::document::Document;
use super::edge_columns::check_edge_columns;
use super::graph::Origin;
use super::load::Loaded;
use super::output::Output;
use crate::catalog::Meaning;
use crate::io::{self, Compared, Files, Format, ReadOptions};
use crate::{Column, Error, Graph, Result};

/// What a scene takes from a file. The indices are those of graphs.
#[derive(Clone, Copy)]
enum Role {
    Graph(usize),
    Nodes(usize),
    Positions(usize),
    Other(&'static str),
}

impl Role {
    fn refusal(self, output: &Path, loss: &str) -> Error {
        let what = match self {
            Self::Graph(_) => "the graph is",
            Self::Nodes(_) => "the node table is",
            Self::Positions(_) => "the positions are",
            Self::Other(what) => what,
        };
        refusal(output, &format!("{what} read from this file, and {loss} would be lost; choose another name"))
    }

    /// Refuses an output of a kind that cannot hold what the file does.
    fn check_kind(self, path: &Path, output: Option<&Output>) -> Result<()> {
        let rows = output.and_then(Output::rows);
        match (self, rows) {
            (Self::Graph(graph), Some(rows)) if rows.graph == graph && rows.has_edges => Ok(()),
            (Self::Nodes(graph) | Self::Positions(graph), Some(rows)) if rows.graph == graph && rows.has_nodes => {
                Ok(())
            }
            (Self::Graph(_), _) => Err(self.refusal(path, "its edges")),
            _ => Err(self.refusal(path, "what it holds")),
        }
    }
}

fn refusal(output: &Path, reason: &str) -> Error {
    Error::invalid("output", format!("{}: {reason}", output.display()))
}

/// Fails unless `path` names a file that can be written, and returns its full path.
fn destination(path: &Path) -> Result<PathBuf> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let missing = || refusal(path, &format!("there is no folder {}; make it first", folder.display()));
    let folder = fs::canonicalize(folder).ok().filter(|folder| folder.is_dir()).ok_or_else(missing)?;
    let name = path.file_name().filter(|_| !path.is_dir() && !path.as_os_str().as_encoded_bytes().ends_with(b"/"));
    let name = name.ok_or_else(|| refusal(path, "this is a folder; name a file"))?;
    io::check_writable(path)?;
    Ok(fs::canonicalize(path).unwrap_or_else(|_| folder.join(name)))
}

/// The checks that need no input to be read. `report` counts as one more output.
pub(super) fn check_paths(scene: &Document, report: Option<&Path>) -> Result<()> {
    let files = files(scene).map(|output| (&*output.path, Some(output)));
    let (inputs, mut taken) = (inputs(scene), Vec::new());
    for (name, output) in files.chain(report.map(|path| (path, None))) {
        let path = destination(name)?;
        if taken.contains(&path) {
            return Err(refusal(name, "it is named twice"));
        }
        for (_, role) in inputs.iter().filter(|(input, _)| *input == path) {
            role.check_kind(name, output)?;
        }
        let is_part = |(input, _): &(PathBuf, Role)| input.is_dir() && path.starts_with(input);
        if output.is_some_and(|output| output.format().is_ok_and(Format::is_columnar)) && inputs.iter().any(is_part) {
            return Err(refusal(name, "it would be a part of the table that is read from its folder; choose another"));
        }
        taken.push(path);
    }
    Ok(())
}

/// All the checks, for outputs that are written without running the scene.
#[cfg(all(feature = "render", feature = "cli"))]
pub(crate) fn check_saves(scene: &Document) -> Result<()> {
    check_paths(scene, None)?;
    match replaced_inputs(scene).is_empty() {
        true => Ok(()),
        false => check_contents(&Loaded::new(scene, &mut |_| {})?),
    }
}

/// The outputs that go to the disk.
fn files(scene: &Document) -> impl Iterator<Item = &Output> {
    scene.outputs.iter().filter(|output| !output.is_stream() && scene.files == Files::Disk)
}

/// The files that it reads, by their full paths.
fn inputs(scene: &Document) -> Vec<(PathBuf, Role)> {
    let mut inputs: Vec<_> = scene.path.iter().map(|path| (path.clone(), Role::Other("the scene is"))).collect();
    for (graph, (_, source)) in scene.graphs.iter().enumerate() {
        if let Origin::File { path, options, joined_by } = &source.origin {
            let role = if joined_by.is_some() { Role::Other("the vectors are") } else { Role::Graph(graph) };
            inputs.push((path.clone(), role));
            let tables = options.nodes.clone().into_iter().chain(io::ldbc_vertices(path, options));
            inputs.extend(tables.map(|path| (path, Role::Nodes(graph))));
        }
    }
    inputs.extend(scene.arrays.iter().filter_map(|(_, source)| match source {
        ArraySource::File(path) => Some((path.clone(), Role::Other("an array is"))),
        ArraySource::Positions { graph, path } => Some((path.clone()?, Role::Positions(*graph))),
        _ => None,
    }));
    let fonts = scene.outputs.iter().filter_map(|output| output.picture()?.1.font.clone());
    inputs.extend(fonts.map(|font| (font, Role::Other("the font is"))));
    let scales = scene.outputs.iter().filter_map(|output| output.picture()).flat_map(|(_, it)| it.scales.clone());
    inputs.extend(scales.map(|scales| (scales, Role::Other("the scales are"))));
    let full = |path: PathBuf| {
        let path = if path == Path::new("-") { "/dev/stdin".into() } else { path };
        fs::canonicalize(path).ok().filter(|path| path.is_file() || path.is_dir())
    };
    inputs.into_iter().filter_map(|(path, role)| Some((full(path)?, role))).collect()
}

fn replaced_inputs(scene: &Document) -> Vec<(&Output, Role)> {
    let inputs = inputs(scene);
    let files = files(scene).filter_map(|output| Some((output, fs::canonicalize(&output.path).ok()?)));
    let roles = |(output, path)| inputs.iter().filter(move |(input, _)| *input == path).map(move |it| (output, it.1));
    files.flat_map(roles).collect()
}

/// The checks that need the inputs.
pub(super) fn check_contents(loaded: &Loaded) -> Result<()> {
    for output in &loaded.scene.outputs {
        if let Some((graph, picture)) = output.picture() {
            picture.check(&loaded.graphs[graph], &output.path)?;
            check_edge_columns(loaded, graph, picture)?;
        }
        let Some(rows) = output.rows() else { continue };
        let (format, columns) = (output.format()?, job_columns(&loaded.scene.jobs, rows.graph));
        if rows.has_edges {
            io::check_edges(&loaded.graphs[rows.graph], format)?;
        } else if format == Format::Npy && !columns.is_empty() && columns.iter().all(|column| column.info.holds_nodes) {
            return Err(refusal(&output.path, &format!(".npy holds only numbers, and {} is ids", columns[0].name)));
        }
    }
    for (output, role) in replaced_inputs(&loaded.scene) {
        if let Some(loss) = loss(loaded, output, role)? {
            return Err(role.refusal(&output.path, &loss));
        }
    }
    Ok(())
}

/// Something in the file that the output would not have.
fn loss(loaded: &Loaded, output: &Output, role: Role) -> Result<Option<String>> {
    let (Role::Graph(index) | Role::Nodes(index) | Role::Positions(index)) = role else { return Ok(None) };
    let (graph, unfiltered, format) = (&loaded.graphs[index], &loaded.unfiltered[index], output.format()?);
    let options = match &loaded.scene.graphs[index].1.origin {
        Origin::File { options, .. } => options.clone(),
        _ => ReadOptions::default(),
    };
    let merged = unfiltered.summary.as_ref().map_or(0, |summary| summary.merged_edges);
    let loss = match role {
        _ if format == Format::Npy => Some("its ids and its precision"),
        Role::Graph(_) | Role::Nodes(_) if graph.node_count() < unfiltered.nodes => Some("the nodes that filters drop"),
        Role::Graph(_) if graph.edge_count() < unfiltered.edges => Some("the edges that filters drop"),
        Role::Graph(_) if merged > 0 => Some("the edges that are merged"),
        Role::Graph(_) if options.no_weights => Some("its weights"),
        Role::Graph(_) if overrides_direction(&output.path, graph, &options)? => Some("its direction"),
        Role::Positions(_) => lost_with_positions(output, graph, &options)?,
        _ => None,
    };
    if loss.is_some() {
        return Ok(loss.map(str::to_owned));
    }
    let (mut text, is_partial) = dry_run(output, with_blank_results(loaded, index)?)?;
    if is_partial {
        return Ok(Some("the nodes or columns that its format has no place for".into()));
    }
    // The columns that are read by their role are written under our own names.
    let roles = unfiltered.summary.iter().flat_map(|it| [&it.source_column, &it.target_column, &it.weight_column]);
    roles.flatten().filter(|_| matches!(role, Role::Graph(_))).for_each(|name| text.extend([" ", name]));
    let compared = match role {
        _ if output.rows().is_some_and(|rows| rows.has_nodes && rows.has_edges) => Compared::Document,
        Role::Positions(_) => Compared::Positions,
        _ => Compared::Table,
    };
    // New results may take the place of older ones.
    let older = dry_run(output, (graph.clone(), Vec::new()))?.0;
    let token = io::first_lost_token(&output.path, options.encoding.as_deref(), compared, [&text, &older])?;
    Ok(token.map(|token| format!("a part of it, such as {token:?},")))
}

/// A graph and its computed node columns, with 0 for every result.
fn with_blank_results(loaded: &Loaded, index: usize) -> Result<(Graph, Vec<(String, Column)>)> {
    let (mut graph, mut nodes) = (loaded.graphs[index].clone(), Vec::new());
    let [for_nodes, for_edges] =
        [graph.node_count(), graph.edge_count()].map(|count| Column::from_numbers(vec![0; count]));
    for column in columns_in_use(&loaded.scene.jobs, index) {
        match column.info.meaning {
            Meaning::EdgeValues => graph = graph.with_edge_column(column.name, for_edges.clone())?,
            _ => nodes.push((column.name, for_nodes.clone())),
        }
    }
    Ok((graph, nodes))
}

/// The text that `output` would have, and whether its format leaves something out.
fn dry_run(output: &Output, (graph, nodes): (Graph, Vec<(String, Column)>)) -> Result<(String, bool)> {
    let format = Some(output.format()?).filter(|format| !format.is_columnar()).unwrap_or(Format::Csv);
    let (options, mut text) = (io::WriteOptions::default().format(format), Vec::new());
    let written = match output.rows().is_some_and(|rows| rows.has_nodes) {
        true => io::write_nodes_to(&mut text, &graph, &nodes, &options)?,
        false => io::write_graph_to(&mut text, &graph, &options)?,
    };
    Ok((String::from_utf8_lossy(&text).into_owned(), written.is_partial))
}

fn overrides_direction(path: &Path, graph: &Graph, options: &ReadOptions) -> Result<bool> {
    if options.directed.is_none() {
        return Ok(false);
    }
    let own = io::read(path, &ReadOptions { directed: None, nodes: None, ..options.clone() })?.summary;
    Ok(!own.direction_assumed && own.directed != graph.is_directed())
}

fn lost_with_positions(output: &Output, graph: &Graph, options: &ReadOptions) -> Result<Option<&'static str>> {
    if io::read_positions(&output.path, graph, options)?.unknown > 0 {
        return Ok(Some("those of nodes that the graph lacks"));
    }
    if !output.rows().is_some_and(|rows| rows.has_edges) {
        return Ok(None);
    }
    let plain = ReadOptions { encoding: options.encoding.clone(), ..ReadOptions::default() };
    let old = io::read(&output.path, &plain)?.graph;
    let edges = |graph: &Graph| -> Vec<_> {
        let edge =
            |(edge, ends): (usize, &[u32; 2])| (ends.map(|end| graph.id(end).into_owned()), graph.weight_text(edge));
        graph.edges().iter().enumerate().map(edge).collect()
    };
    let kept: hashbrown::HashSet<_> = edges(graph).into_iter().collect();
    Ok(edges(&old).iter().any(|edge| !kept.contains(edge)).then_some("its edges"))
}
