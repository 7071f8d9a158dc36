//! The flags that say what to write and how pictures look.

use std::path::{Path, PathBuf};

use clap::Args;

use super::console;
use super::job_flags::choice;
use super::messages::Failure;
use crate::catalog::Registry;
use crate::io::{Format, WriteOptions};
use crate::picture::{ColorScale, Framing, Length, MapProjection, Overlap, Picture, Scales, Shared, Theme, color_text};
use crate::scene::{Content, Output};

#[derive(Args)]
pub(super) struct OutputFlags {
    /// A file to write; may be repeated. Without it, or with -, CSV goes to standard output
    /// Pictures: .png .svg .pdf, and .html for a live map, or .mapdata for only its data
    /// A picture's frame and scales, for --scales: .scales
    /// Tables: .csv .tsv .txt .parquet .arrow .npy, and with .gz or .zst after them
    /// Graphs: .gexf .graphml .gml .dot .json, likewise, and .mtx where no results go with them
    #[arg(long, short, value_name = "FILE", verbatim_doc_comment)]
    output: Vec<PathBuf>,
    /// Leave out the ' before a CSV cell that a spreadsheet would run as a formula
    #[arg(long)]
    no_formula_guard: bool,
    #[command(flatten)]
    picture: PictureFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Pictures")]
struct PictureFlags {
    /// Colour the nodes by a column or a measure; column:NAME is the input's column where a measure has its name
    #[arg(long, value_name = "COLUMN|MEASURE")]
    color: Option<String>,
    /// How values become colours
    #[arg(long, value_name = "SCALE", value_parser = choice::<ColorScale>(), ignore_case = true)]
    color_scale: Option<ColorScale>,
    /// Fix the colours of groups, as in liberal=blue,conservative=#d22; may be repeated
    #[arg(long, value_name = "GROUP=COLOR,...", value_parser = color_pairs)]
    colors: Vec<ColorPairs>,
    /// Size the nodes by a numeric column or a measure [default: degree]
    #[arg(long, value_name = "COLUMN|MEASURE")]
    size: Option<String>,
    /// Multiply every node's radius
    #[arg(long, value_name = "FACTOR")]
    node_scale: Option<f32>,
    /// Label the N largest nodes, where there is room
    #[arg(long, value_name = "N")]
    labels: Option<usize>,
    /// The column of the labels [default: label, or else the id]
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// Label these nodes, by id or label, and no others unless --labels is given; may be repeated
    #[arg(long, value_name = "ID,...")]
    label_nodes: Vec<String>,
    /// Write the names of the groups that --color shows on the map
    #[arg(long)]
    label_groups: bool,
    /// A heading above the map
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The size of labels and legend; without a size on paper, a point is a pixel [default: suits the picture]
    #[arg(long, value_name = "POINTS", value_parser = points)]
    text_size: Option<f32>,
    /// A TrueType or OpenType font for the text
    #[arg(long, value_name = "FILE")]
    font: Option<PathBuf>,
    /// Leave out the legend
    #[arg(long)]
    no_legend: bool,
    /// The opacity of one edge, from 0 to 1; the default suits the density
    #[arg(long, value_name = "OPACITY")]
    edge_opacity: Option<f32>,
    /// Colour the edges by an edge column, or by weight [default: the file's own colours, or those of their nodes]
    #[arg(long, value_name = "COLUMN")]
    edge_color: Option<String>,
    /// How the edges' values become colours
    #[arg(long, value_name = "SCALE", value_parser = choice::<ColorScale>(), ignore_case = true)]
    edge_color_scale: Option<ColorScale>,
    /// Size the edges by a numeric edge column, or by weight
    #[arg(long, value_name = "COLUMN")]
    edge_size: Option<String>,
    /// End directed edges in arrowheads
    #[arg(long)]
    arrows: bool,
    /// Draw the path through the nodes that this column numbers 0, 1, 2, or that bfs or sssp finds
    #[arg(long, value_name = "COLUMN|SEARCH")]
    route: Option<String>,
    /// The background
    #[arg(long, value_parser = choice::<Theme>(), ignore_case = true)]
    theme: Option<Theme>,
    /// The width, in pixels or on paper as in 85mm or 7in; with neither side given, the longer is 2048 pixels
    #[arg(long, value_name = "LENGTH", value_parser = length)]
    width: Option<Length>,
    /// The height
    #[arg(long, value_name = "LENGTH", value_parser = length)]
    height: Option<Length>,
    /// The pixels in an inch of paper [default: 300 for a size on paper]
    #[arg(long, value_name = "N")]
    dpi: Option<u32>,
    /// Frame the bulk of the graph, or all nodes however far
    #[arg(long, value_parser = choice::<Framing>(), ignore_case = true)]
    framing: Option<Framing>,
    /// Move nodes that would overlap apart, or allow it [default: move up to 2,000 nodes; at given positions, shrink them]
    #[arg(long, value_parser = choice::<Overlap>(), ignore_case = true)]
    overlap: Option<Overlap>,
    /// Where a 3D layout is seen from, in degrees
    #[arg(long, value_name = "AZIMUTH,ELEVATION", value_parser = angles, allow_hyphen_values = true)]
    view: Option<(f32, f32)>,
    /// Draw a map, with this column of latitudes [default: latitude or lat]
    #[arg(long, value_name = "COLUMN")]
    latitude: Option<String>,
    /// Draw a map, with this column of longitudes [default: longitude, lon, lng or long]
    #[arg(long, value_name = "COLUMN")]
    longitude: Option<String>,
    /// Draw a map in this projection, with edges along great circles and no layout
    #[arg(long, value_parser = choice::<MapProjection>(), ignore_case = true)]
    projection: Option<MapProjection>,
    /// Share the frame and the scales that -o FILE.scales wrote for another picture; may be repeated
    #[arg(long, value_name = "FILE")]
    scales: Vec<PathBuf>,
    /// Share only these parts, whatever the columns are called [default: the frame, and columns of one name]
    #[arg(long, value_name = "PART,...", value_parser = choice::<Shared>(), ignore_case = true)]
    #[arg(value_delimiter = ',', requires = "scales")]
    share: Vec<Shared>,
}

/// What a command puts in a file that has only one kind of row.
#[derive(Clone, Copy)]
pub(super) enum Rows {
    Nodes,
    Edges,
    /// The array of this job.
    Array(usize),
}

impl OutputFlags {
    /// The outputs for a scene's only graph.
    pub(super) fn outputs(&self, rows: Rows) -> Result<Vec<Output>, Failure> {
        let mut picture = self.picture.picture();
        picture.validate().map_err(Failure::usage)?;
        // The pictures of the run that writes scales are panels of those too.
        picture.panels = self.output.iter().any(|path| Scales::is_named(path)).then(|| "all".to_owned());
        let stream = [PathBuf::from("-")];
        let paths = if self.output.is_empty() { &stream[..] } else { &self.output };
        let outputs = paths.iter().map(|path| self.output(path, rows, &picture)).collect::<Result<Vec<_>, _>>()?;
        let is_styled =
            |output: &Output| matches!(output.content, Content::Picture { .. } | Content::Graph { style: Some(_), .. });
        // A measure has an effect on a table of nodes too.
        let for_pictures = |name: &Option<String>| {
            name.clone().filter(|name| !matches!(rows, Rows::Nodes) || Registry::default().measure(name).is_none())
        };
        let (color, size, route) =
            (for_pictures(&picture.color), for_pictures(&picture.size), for_pictures(&picture.route));
        if (Picture { color, size, route, ..picture }) != Picture::default() && !outputs.iter().any(is_styled) {
            console::say("warning: the picture flags have no effect, as no output is a picture; add -o FILE.png");
        }
        Ok(outputs)
    }

    /// The node columns or measures that the flags name.
    pub(super) fn shown(&self) -> Vec<&str> {
        let PictureFlags { color, size, label, route, .. } = &self.picture;
        [color, size, label, route].into_iter().flatten().map(String::as_str).collect()
    }

    /// The picture that the flags describe, and the files that they name.
    #[cfg(feature = "render")]
    pub(super) fn for_viewer(&self) -> Result<(Picture, Vec<Output>), Failure> {
        let picture = self.picture.picture();
        picture.validate().map_err(Failure::usage)?;
        let outputs = self.output.iter().map(|path| self.output(path, Rows::Nodes, &picture));
        match outputs.collect::<Result<Vec<_>, _>>()? {
            outputs if outputs.iter().any(Output::is_stream) => Err(Failure::Usage("the viewer saves to files".into())),
            outputs => Ok((picture, outputs)),
        }
    }

    fn output(&self, path: &Path, rows: Rows, picture: &Picture) -> Result<Output, Failure> {
        let options = WriteOptions::default().formula_guard(!self.no_formula_guard);
        let format = if path == Path::new("-") { Ok(Format::Csv) } else { Format::for_output(path) };
        let content = match (format, rows) {
            _ if Picture::supports(path) => Content::Picture { graph: 0, layout: None, picture: picture.clone() },
            (Err(error), _) => {
                return Err(Failure::Usage(format!("{error}, or for a picture .html, .png, .svg or .pdf")));
            }
            (_, Rows::Array(job)) => Content::Array { job },
            (Ok(Format::Gexf | Format::GraphMl | Format::Gml | Format::Dot | Format::Json), _) => {
                let style =
                    (picture.color.is_some() || picture.size.is_some() || picture.is_map()).then(|| picture.clone());
                Content::Graph { graph: 0, style, options }
            }
            (_, Rows::Edges) => Content::Graph { graph: 0, style: None, options },
            (_, Rows::Nodes) => Content::Table { graph: 0, options },
        };
        let output = Output { path: path.to_owned(), content };
        output.check_format().map(|()| output).map_err(Failure::usage)
    }
}

impl PictureFlags {
    fn picture(&self) -> Picture {
        let default = Picture::default();
        Picture {
            width: self.width,
            height: self.height,
            dpi: self.dpi,
            title: self.title.clone(),
            text_size: self.text_size,
            theme: self.theme.unwrap_or(default.theme),
            color: self.color.clone(),
            color_scale: self.color_scale.unwrap_or(default.color_scale),
            colors: self.colors.concat().into_iter().collect(),
            size: self.size.clone(),
            node_scale: self.node_scale.unwrap_or(default.node_scale),
            labels: self.labels,
            label: self.label.clone(),
            label_nodes: self.label_nodes.clone(),
            label_groups: self.label_groups,
            font: self.font.clone(),
            legend: !self.no_legend,
            edge_opacity: self.edge_opacity,
            edge_color: self.edge_color.clone(),
            edge_color_scale: self.edge_color_scale.unwrap_or(default.edge_color_scale),
            edge_size: self.edge_size.clone(),
            arrows: self.arrows,
            route: self.route.clone(),
            framing: self.framing.unwrap_or(default.framing),
            overlap: self.overlap.unwrap_or(default.overlap),
            view: self.view,
            latitude: self.latitude.clone(),
            longitude: self.longitude.clone(),
            projection: self.projection,
            scales: self.scales.clone(),
            share: self.share.clone(),
            ..default
        }
    }
}

type ColorPairs = Vec<(String, String)>;

/// Names and colours may both hold commas, so a pair ends only at one that follows a colour.
fn color_pairs(text: &str) -> Result<ColorPairs, &'static str> {
    let (mut pairs, mut start) = (Vec::new(), 0);
    for end in text.match_indices(',').map(|(at, _)| at).chain([text.len()]) {
        match text[start..end].rsplit_once('=') {
            Some((group, color)) if end == text.len() || color_text::parse(color).is_some() || is_word(color) => {
                pairs.push((group.trim().to_owned(), color.trim().to_owned()));
                start = end + 1;
            }
            None if end == text.len() => {
                return Err("give each group with its colour, as in --colors left=red,right=#06c");
            }
            _ => {}
        }
    }
    Ok(pairs)
}

/// A misspelt colour is still the end of its pair.
fn is_word(text: &str) -> bool {
    text.trim().chars().all(|letter| letter.is_alphanumeric() || letter == '#')
}

fn length(text: &str) -> Result<Length, &'static str> {
    text.parse().map_err(|_| "give a whole number of pixels, or a length in mm, cm, in or pt, as in 85mm")
}

fn points(text: &str) -> Result<f32, &'static str> {
    text.trim_end_matches("pt").trim().parse().map_err(|_| "give a number of points, as in 8 or 8pt")
}

fn angles(text: &str) -> Result<(f32, f32), &'static str> {
    let angle = |text: &str| text.trim().parse().ok();
    text.split_once(',').and_then(|(a, b)| angle(a).zip(angle(b))).ok_or("give two angles, as in --view 30,20")
}
