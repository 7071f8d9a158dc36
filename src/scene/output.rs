//! A scene's outputs.

use std::path::{Path, PathBuf};

use super::graph::{Graphs, graph_of, with_graph};
use super::job::Job;
use super::summary::SummaryOptions;
use crate::io::{Format, WriteOptions};
use crate::picture::Picture;
use crate::ron_text::{Call, Fault, Parsed, Record, changed_fields, index_of};
use crate::{Error, Result};

const KINDS: [&str; 5] = ["Picture", "Table", "Graph", "Array", "Summary"];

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
    Summary {
        graph: usize,
        options: SummaryOptions,
    },
}

/// What a table or a graph file has of a graph.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    pub graph: usize,
    pub has_nodes: bool,
    pub has_edges: bool,
}

impl Output {
    pub(super) fn parse<'a>(text: &'a str, folder: &Path, graphs: &Graphs, jobs: &[Job]) -> Parsed<'a, Self> {
        let mut record = Record::parse(text)?;
        if !KINDS.contains(&record.name) {
            return Err(Fault::unknown(record.name, "kind of output", record.name, KINDS));
        }
        let picture = |record: &Record<'a>| {
            let mut picture: Picture = record.rest()?;
            picture.font = picture.font.map(|font| folder.join(font));
            picture.scales.iter_mut().for_each(|path| *path = folder.join(&path));
            picture.validate().map(|()| picture).map_err(|error| record.blame(error))
        };
        let job = |text| index_of(text, "job", jobs.iter().map(|job| &job.name));
        let path = record.required("path")?;
        let content = match record.name {
            "Picture" => {
                let layout = record.text("layout").map(|text| Ok((text, job(text)?))).transpose()?;
                let graph = match layout.and_then(|(_, layout)| jobs[layout].graph) {
                    Some(graph) if record.text("graph").is_none() => graph,
                    _ => graph_of(&mut record, graphs)?,
                };

                if let Some((text, _)) = layout.filter(|(_, layout)| !jobs[*layout].spec.kind.is_layout) {
                    return Err(Fault::new(text, "this job is not a layout"));
                }
                let picture = picture(&record)?;
                if let Some((text, _)) = layout.filter(|_| picture.is_map()) {
                    return Err(Fault::new(text, "a map is placed by latitudes and longitudes, and takes no layout"));
                }
                Content::Picture { graph, layout: layout.map(|(_, layout)| layout), picture }
            }
            "Table" => Content::Table { graph: graph_of(&mut record, graphs)?, options: record.rest()? },
            "Summary" => Content::Summary { graph: graph_of(&mut record, graphs)?, options: record.rest()? },
            "Graph" => Content::Graph {
                graph: graph_of(&mut record, graphs)?,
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

    pub(super) fn print(&self, graphs: &Graphs, jobs: &[Job]) -> Call {
        let call = |name| Call::new(name).field("path", &self.path);
        let on = |name, graph: &usize| with_graph(call(name), graphs, *graph);
        match &self.content {
            Content::Picture { graph, layout, picture } => {
                on("Picture", graph).some("layout", &layout.map(|job| &jobs[job].name)).fields(changed_fields(picture))
            }
            Content::Table { graph, options } => on("Table", graph).fields(changed_fields(options)),
            Content::Graph { graph, style, options } => {
                let call = on("Graph", graph).fields(changed_fields(options));
                style.iter().fold(call, |call, style| call.raw("style", Call::new("").fields(changed_fields(style))))
            }
            Content::Summary { graph, options } => on("Summary", graph).fields(changed_fields(options)),
            Content::Array { job } => call("Array").field("job", &jobs[*job].name),
        }
    }

    /// The graph that it styles, and how.
    pub(crate) fn picture(&self) -> Option<(usize, &Picture)> {
        match &self.content {
            Content::Picture { graph, picture, .. } => Some((*graph, picture)),
            Content::Graph { graph, style, .. } => style.as_ref().map(|style| (*graph, style)),
            _ => None,
        }
    }

    pub(super) fn rows(&self) -> Option<Rows> {
        let (Content::Table { graph, .. } | Content::Graph { graph, .. }) = self.content else { return None };
        let format = self.format().ok()?;
        let has_one_kind = format.is_columnar()
            || matches!(format, Format::Csv | Format::Tsv | Format::EdgeList | Format::MatrixMarket | Format::Npy);
        let is_table = matches!(self.content, Content::Table { .. });
        Some(Rows { graph, has_nodes: is_table || !has_one_kind, has_edges: !is_table || !has_one_kind })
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
            Content::Picture { .. } => refuse("a picture must end in .html, .png, .svg or .pdf"),
            Content::Table { .. } if self.format()? == Format::MatrixMarket => {
                refuse("Matrix Market has no place for results on nodes; write .csv or .npy")
            }
            Content::Array { .. } if !matches!(self.format(), Ok(Format::Npy | Format::Csv)) => {
                refuse("an array must end in .npy or .csv")
            }
            Content::Summary { ref options, .. } => options.format(&self.path).map(drop),
            _ => self.format().map(drop),
        }
    }
}
