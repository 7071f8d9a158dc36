//! A scene's outputs, and the checks that spare a long run a bad ending.

use std::fs;
use std::path::{Path, PathBuf};

use super::Scene;
use super::parse::{graph_of, index_of};
use super::print::{Call, changed_fields};
use super::record::{Fault, Parsed, Record};
use super::source::Origin;
use crate::io::{Format, WriteOptions};
use crate::picture::Picture;
use crate::{Error, Result};

const KINDS: [&str; 4] = ["Picture", "Table", "Graph", "Array"];

/// One entry of a scene's `outputs`.
#[derive(Clone)]
pub(crate) struct Output {
    /// `-` is standard output.
    pub path: PathBuf,
    pub content: Content,
}

/// Graphs and jobs are indices into the scene's.
#[derive(Clone)]
pub(crate) enum Content {
    Picture {
        graph: usize,
        layout: Option<usize>,
        picture: Picture,
    },
    /// A row for each node.
    Table {
        graph: usize,
        options: WriteOptions,
    },
    /// Nodes and edges. With a style, the nodes have the colours and sizes of that picture.
    Graph {
        graph: usize,
        style: Option<Picture>,
        options: WriteOptions,
    },
    Array {
        job: usize,
    },
}

impl Output {
    pub(super) fn parse<'a>(text: &'a str, folder: &Path, scene: &Scene) -> Parsed<'a, Self> {
        let mut record = Record::parse(text)?;
        if !KINDS.contains(&record.name) {
            return Err(Fault::unknown(record.name, "kind of output", record.name, KINDS));
        }
        let picture = |record: &Record<'a>| {
            let mut picture: Picture = record.rest()?;
            picture.font = picture.font.map(|font| folder.join(font));
            picture.validate().map(|()| picture).map_err(|error| record.blame(error))
        };
        let job = |text| index_of(text, "job", scene.jobs.iter().map(|job| &job.name));
        let path = record.required("path")?;
        let content = match record.name {
            "Picture" => {
                let layout = record.text("layout").map(|text| Ok((text, job(text)?))).transpose()?;
                let graph = match layout.and_then(|(_, layout)| scene.jobs[layout].graph) {
                    Some(graph) if record.text("graph").is_none() => graph,
                    _ => graph_of(&mut record, scene)?,
                };
                let fits = |job: &super::Job| job.run.kind.is_layout && job.graph == Some(graph);
                if let Some((text, _)) = layout.filter(|(_, layout)| !fits(&scene.jobs[*layout])) {
                    return Err(Fault::new(text, "this job is not a layout of the picture's graph"));
                }
                Content::Picture { graph, layout: layout.map(|(_, layout)| layout), picture: picture(&record)? }
            }
            "Table" => Content::Table { graph: graph_of(&mut record, scene)?, options: record.rest()? },
            "Graph" => Content::Graph {
                graph: graph_of(&mut record, scene)?,
                style: record.text("style").map(|text| picture(&Record::parse(text)?)).transpose()?,
                options: record.rest()?,
            },
            _ => {
                let job = job(record.required_text("job")?)?;
                record.finish().map(|()| Content::Array { job })?
            }
        };
        let output = Self { path, content };
        output.check_format().map(|()| output).map_err(|error| Fault::new(record.text("path").unwrap_or(text), error))
    }

    pub(super) fn print(&self, scene: &Scene) -> Call {
        let call = |name| Call::new(name).field("path", &self.path);
        match &self.content {
            Content::Picture { graph, layout, picture } => (call("Picture").graph(scene, *graph))
                .some("layout", &layout.map(|job| &scene.jobs[job].name))
                .fields(changed_fields(picture)),
            Content::Table { graph, options } => call("Table").graph(scene, *graph).fields(changed_fields(options)),
            Content::Graph { graph, style, options } => {
                let call = call("Graph").graph(scene, *graph).fields(changed_fields(options));
                style.iter().fold(call, |call, style| call.raw("style", Call::new("").fields(changed_fields(style))))
            }
            Content::Array { job } => call("Array").field("job", &scene.jobs[*job].name),
        }
    }

    /// The graph that it styles, and how.
    pub(super) fn picture(&self) -> Option<(usize, &Picture)> {
        match &self.content {
            Content::Picture { graph, picture, .. } => Some((*graph, picture)),
            Content::Graph { graph, style, .. } => style.as_ref().map(|style| (*graph, style)),
            _ => None,
        }
    }

    pub(crate) fn is_stream(&self) -> bool {
        self.path == Path::new("-")
    }

    pub(super) fn format(&self) -> Result<Format> {
        match &self.content {
            Content::Table { options: WriteOptions { format: Some(format), .. }, .. }
            | Content::Graph { options: WriteOptions { format: Some(format), .. }, .. } => format.for_writing(),
            _ if self.is_stream() => Ok(Format::Csv),
            _ => Format::for_output(&self.path),
        }
    }

    pub(crate) fn check_format(&self) -> Result<()> {
        let refuse = |reason: &str| Err(Error::invalid("output", format!("{}: {reason}", self.path.display())));
        match self.content {
            Content::Picture { .. } if Picture::supports(&self.path) => Ok(()),
            Content::Picture { .. } => refuse("a picture must end in .png or .svg"),
            Content::Table { .. } if self.format()? == Format::MatrixMarket => {
                refuse("Matrix Market has no place for results on nodes; write .csv or .npy")
            }
            Content::Array { .. } if !matches!(self.format(), Ok(Format::Npy | Format::Csv)) => {
                refuse("an array must end in .npy or .csv")
            }
            _ => self.format().map(drop),
        }
    }
}

/// Fails unless `path` names a file in a folder that exists, and returns its full path.
fn destination(path: &Path) -> Result<PathBuf> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let refuse = |reason: String| Error::invalid("output", format!("{}: {reason}", path.display()));
    let missing = || refuse(format!("there is no folder {}; make it first", folder.display()));
    let folder = fs::canonicalize(folder).ok().filter(|folder| folder.is_dir()).ok_or_else(missing)?;
    match path.file_name().filter(|_| !path.is_dir()) {
        Some(name) => Ok(fs::canonicalize(path).unwrap_or_else(|_| folder.join(name))),
        None => Err(refuse("this is a folder; name a file".into())),
    }
}

impl Scene {
    /// Checks the outputs, and `report` as one more of them.
    pub(crate) fn check_outputs(&self, report: Option<&Path>) -> Result<()> {
        for font in self.outputs.iter().filter_map(|output| output.picture()?.1.font.as_ref()) {
            fs::metadata(font).map_err(|error| Error::io(font, error))?;
        }
        let files = self.outputs.iter().filter(|output| !output.is_stream());
        let files = files.map(|output| (&*output.path, matches!(output.content, Content::Graph { .. })));
        let mut taken = Vec::new();
        for (name, has_edges) in files.chain(report.map(|path| (path, false))) {
            let refuse = |reason| Err(Error::invalid("output", format!("{}: {reason}", name.display())));
            let path = destination(name)?;
            let is_read = |(_, source): &(String, super::GraphSource)| match &source.origin {
                Origin::File { path: input, .. } => fs::canonicalize(input).is_ok_and(|input| input == path),
                _ => false,
            };
            if taken.contains(&path) {
                return refuse("it is named twice");
            }
            if !has_edges && self.graphs.iter().any(is_read) {
                return refuse("the graph is read from this file, and its edges would be lost; choose another name");
            }
            taken.push(path);
        }
        Ok(())
    }
}
