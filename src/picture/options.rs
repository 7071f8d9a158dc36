//! The options of a picture and their limits.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::color_text;
use super::geo::MapProjection;
use super::length::Length;
use super::scales::{Scales, Shared};
use crate::message::{message, option};
use crate::options::choices;
use crate::{Error, Result};

/// The shortest and longest side of a picture, in pixels.
pub(super) const SIDES: RangeInclusive<u32> = 16..=16_384;
const MAX_LABELS: usize = 10_000;
const DEFAULT_DPI: u32 = 300;

/// How to draw a graph. The defaults adapt to its size and density.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Picture {
    /// The width, in pixels or on paper. It must come to between 16 and 16,384 pixels. A side that is not given follows
    /// the shape of the layout, and with neither the longer one is 2,048 pixels.
    pub width: Option<Length>,
    /// The height, likewise.
    pub height: Option<Length>,
    /// The pixels in an inch of paper, from 30 to 4,800. The default is 300 if a side is given on paper.
    pub dpi: Option<u32>,
    /// A heading above the map, and the title of the file.
    pub title: Option<String>,
    /// The size of labels and of the legend, in points. Without a size on paper or a `dpi`, a point is a pixel. The
    /// default suits the picture, and on paper is at least 7.
    pub text_size: Option<f32>,
    /// The background, and the colours that suit it.
    pub theme: Theme,
    /// The node column that picks colours. The default is the file's own colours, or else the degree, or in meshes and
    /// large graphs the density.
    pub color: Option<String>,
    /// How the values of `color` become colours.
    pub color_scale: ColorScale,
    /// The colours that groups of nodes or edges must have, by their values: `#d22`, `teal` or any other of CSS. A
    /// community also goes by any of its members.
    pub colors: BTreeMap<String, String>,
    /// The numeric node column that picks sizes. The default is the degree.
    pub size: Option<String>,
    /// Multiplies every node's radius, by 0.01 to 10.
    pub node_scale: f32,
    /// How many of the largest nodes to label, at most 10,000. The default suits the graph.
    pub labels: Option<usize>,
    /// The node column that holds the labels. The default is `label` if there is one, else the id.
    pub label: Option<String>,
    /// Nodes to label whatever their size, each by its id or its label. An entry that names no node is split at its
    /// commas. No others are labelled then, unless `labels` is set.
    pub label_nodes: Vec<String>,
    /// Whether to write the names of the groups that `color` shows on the map. No nodes are labelled then, unless
    /// `labels` or `label_nodes` is set.
    pub label_groups: bool,
    /// A TrueType or OpenType file for the text. Letters that it lacks come from the built-in font or the system's.
    pub font: Option<PathBuf>,
    /// Whether to explain the colours and sizes in a corner.
    pub legend: bool,
    /// The opacity of one edge, from 0 (no edges) to 1. The default suits the density.
    pub edge_opacity: Option<f32>,
    /// The edge column, or `weight`, that picks the colours of edges. The default is those of their nodes, or
    /// the file's own if there is no `color`.
    pub edge_color: Option<String>,
    /// How the values of `edge_color` become colours.
    pub edge_color_scale: ColorScale,
    /// The numeric edge column, or `weight`, that picks the widths of edges.
    pub edge_size: Option<String>,
    /// Whether the edges of a directed graph end in arrowheads.
    pub arrows: bool,
    /// The node column that numbers the nodes of a path 0, 1, 2 and is empty elsewhere. The path is drawn boldly.
    pub route: Option<String>,
    /// What to do with nodes far from all the rest.
    pub framing: Framing,
    /// What to do with nodes that would cover each other.
    pub overlap: Overlap,
    /// Where 3D positions are seen from: degrees round the y axis, then degrees above the x-z plane. `(0, 0)` shows x
    /// and y. The default faces the layout's widest side.
    pub view: Option<(f32, f32)>,
    /// The node column of latitudes, in degrees. The default is `latitude` or `lat`. This, `longitude` or `projection`
    /// makes the picture a map, on which places stand in for positions.
    pub latitude: Option<String>,
    /// The node column of longitudes, in degrees. The default is `longitude`, `lon`, `lng` or `long`.
    pub longitude: Option<String>,
    /// How the map is made flat.
    pub projection: Option<MapProjection>,
    /// Files of [`Scales`] that the picture shares with others.
    pub scales: Vec<PathBuf>,
    /// The parts of those to share, whatever their columns are called. The default is the frame, and the scales of the
    /// columns that have the same names.
    pub share: Vec<Shared>,
    /// In a scene, the pictures that have the same name here share their scales.
    pub(crate) panels: Option<String>,
    #[serde(skip)]
    pub(crate) context: Context,
}

/// What else a picture depends on, that no scene spells out.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Context {
    /// `color` holds the groups that a job has found, whatever it is called.
    pub colors_communities: bool,
    /// What has been taken from each position, to keep its digits.
    pub origin: [f64; 2],
    /// The number of nodes that a map has no place for.
    pub left_out: usize,
    pub scales: Option<Arc<Scales>>,
    /// Only its own scales are wanted.
    pub is_measured: bool,
}

/// The background of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum Theme {
    /// Glowing colours on near black, for screens and posters.
    #[default]
    Dark,
    /// Ink on white, for print.
    Light,
}

choices!(Theme: Dark, Light);

/// How a column's values become colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum ColorScale {
    /// Groups for text and class labels, a ramp for quantities, logarithmic if they are skewed.
    #[default]
    Auto,
    /// A distinct colour for each large group of equal values, and grey for the rest.
    Groups,
    /// A ramp, even in the value.
    Linear,
    /// A ramp, even in the logarithm. Values are shifted first if any is zero or negative.
    Log,
}

choices!(ColorScale: Auto, Groups, Linear, Log);

/// What to do with nodes far from all the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Framing {
    /// Frame the bulk of the graph. A few far nodes are drawn at the border, and a caption counts them. Scenes take
    /// it as `All` for positions that were given.
    #[default]
    Auto,
    /// Draw every node at its true position, however small that makes the rest.
    All,
}

choices!(Framing: Auto, All);

/// What to do with nodes that would cover each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Overlap {
    /// `Move` for up to 2,000 nodes, and `Allow` for more. Under [`Framing::All`] no node moves, and crowded ones are
    /// drawn smaller instead.
    #[default]
    Auto,
    /// All nodes shrink alike, and those that still overlap push each other aside.
    Move,
    /// Every node keeps its place and its size.
    Allow,
}

choices!(Overlap: Auto, Move, Allow);

impl Default for Picture {
    fn default() -> Self {
        Self {
            width: None,
            height: None,
            dpi: None,
            title: None,
            text_size: None,
            theme: Theme::default(),
            color: None,
            color_scale: ColorScale::default(),
            colors: BTreeMap::new(),
            size: None,
            node_scale: 1.0,
            labels: None,
            label: None,
            label_nodes: Vec::new(),
            label_groups: false,
            font: None,
            legend: true,
            edge_opacity: None,
            edge_color: None,
            edge_color_scale: ColorScale::default(),
            edge_size: None,
            arrows: false,
            route: None,
            framing: Framing::default(),
            overlap: Overlap::default(),
            view: None,
            latitude: None,
            longitude: None,
            projection: None,
            scales: Vec::new(),
            share: Vec::new(),
            panels: None,
            context: Context::default(),
        }
    }
}

/// Builder methods, each with its argument and the value that the field of its name gets.
macro_rules! setters {
    ($($field:ident: $type:ty => $value:expr,)*) => {$(
        #[doc = concat!("Sets the field `", stringify!($field), "`.")]
        #[must_use]
        pub fn $field(mut self, $field: $type) -> Self {
            self.$field = $value;
            self
        }
    )*};
}

#[cfg(feature = "render")]
pub(crate) use setters;

impl Picture {
    setters! {
        width: impl Into<Length> => Some(width.into()),
        height: impl Into<Length> => Some(height.into()),
        dpi: u32 => Some(dpi),
        title: impl Into<String> => Some(title.into()),
        text_size: f32 => Some(text_size),
        theme: Theme => theme,
        color: impl Into<String> => Some(color.into()),
        color_scale: ColorScale => color_scale,
        colors: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)> =>
            colors.into_iter().map(|(group, color)| (group.into(), color.into())).collect(),
        size: impl Into<String> => Some(size.into()),
        node_scale: f32 => node_scale,
        labels: usize => Some(labels),
        label: impl Into<String> => Some(label.into()),
        label_nodes: impl IntoIterator<Item = impl Into<String>> => label_nodes.into_iter().map(Into::into).collect(),
        label_groups: bool => label_groups,
        font: impl Into<PathBuf> => Some(font.into()),
        legend: bool => legend,
        edge_opacity: f32 => Some(edge_opacity),
        edge_color: impl Into<String> => Some(edge_color.into()),
        edge_color_scale: ColorScale => edge_color_scale,
        edge_size: impl Into<String> => Some(edge_size.into()),
        arrows: bool => arrows,
        route: impl Into<String> => Some(route.into()),
        framing: Framing => framing,
        overlap: Overlap => overlap,
        latitude: impl Into<String> => Some(latitude.into()),
        longitude: impl Into<String> => Some(longitude.into()),
        projection: MapProjection => Some(projection),
        scales: impl IntoIterator<Item = impl Into<PathBuf>> => scales.into_iter().map(Into::into).collect(),
        share: impl IntoIterator<Item = Shared> => share.into_iter().collect(),
    }

    /// Makes it a panel that has these scales, as [`scales`](Self::scales) does from files.
    #[must_use]
    pub fn sharing(mut self, scales: &Scales) -> Self {
        self.context.scales = Some(Arc::new(scales.clone()));
        self
    }

    /// Whether latitudes and longitudes place the nodes.
    pub(crate) fn is_map(&self) -> bool {
        self.projection.is_some() || self.latitude.is_some() || self.longitude.is_some()
    }

    /// Sets where 3D positions are seen from, in degrees.
    #[must_use]
    pub fn view(self, azimuth: f32, elevation: f32) -> Self {
        Self { view: Some((azimuth, elevation)), ..self }
    }

    /// Checks the options that do not depend on the graph, so that a mistake shows before a long layout.
    pub(crate) fn validate(&self) -> Result<()> {
        if let Some((group, color)) = self.colors.iter().find(|(_, color)| color_text::parse(color).is_none()) {
            let reason =
                format!("{color:?}, given for {group:?}, is no colour; write one as #d22, teal or rgb(0, 90, 200)");
            return Err(Error::invalid("colors", reason));
        }
        within("dpi", self.dpi, 30..=4800)?;
        self.check_side("width", self.width)?;
        self.check_side("height", self.height)?;
        within("text_size", self.text_size, 1.0..=1000.0)?;
        if self.is_map() && self.view.is_some() {
            return Err(Error::invalid("view", "it turns a 3D layout, and this picture is a map"));
        }
        within("node_scale", Some(self.node_scale), 0.01..=10.0)?;
        within("labels", self.labels, 0..=MAX_LABELS)?;
        within("edge_opacity", self.edge_opacity, 0.0..=1.0)?;
        within("view", self.view.map(|view| view.0), -360.0..=360.0)?;
        within("view", self.view.map(|view| view.1), -90.0..=90.0)
    }

    fn check_side(&self, name: &str, side: Option<Length>) -> Result<()> {
        let dpi = self.dpi.unwrap_or(DEFAULT_DPI);
        match side.map(|side| (side, side.pixels(dpi))) {
            Some((Length::Pixels(pixels), _)) => within(name, Some(pixels), SIDES),
            Some((side, pixels)) if !SIDES.contains(&(pixels as u32)) => {
                let (least, most) = SIDES.into_inner();
                let fault =
                    format!("{side} at {dpi} dpi is {pixels} pixels, and a side must have from {least} to {most}");
                Err(Error::invalid(name, message!("{fault}; change it or {}", option("dpi"))))
            }
            _ => Ok(()),
        }
    }

    /// The pixels in an inch, if the picture has a size on paper.
    pub(super) fn resolution(&self) -> Option<u32> {
        let is_on_paper = [self.width, self.height].iter().flatten().any(|side| side.inches().is_some());
        self.dpi.or(is_on_paper.then_some(DEFAULT_DPI))
    }

    /// The width and the height in pixels, as far as they are given.
    pub(super) fn sides(&self) -> [Option<f64>; 2] {
        [self.width, self.height].map(|side| Some(side?.pixels(self.dpi.unwrap_or(DEFAULT_DPI))))
    }
}

pub(crate) fn within<T: PartialOrd + Display>(name: &str, value: Option<T>, range: RangeInclusive<T>) -> Result<()> {
    match value {
        Some(value) if !range.contains(&value) => {
            Err(Error::invalid(name, format!("must be from {} to {}, not {value}", range.start(), range.end())))
        }
        _ => Ok(()),
    }
}
