//! The frame and the scales that the panels of one figure share.

use std::collections::BTreeMap;
use std::path::Path;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::geo::{Globe, MapProjection};
use super::style::Span;
use crate::io::Files;
use crate::options::choices;
use crate::{Error, Result};

const VERSION: u32 = 1;
const EXTENSION: &str = "scales";

/// The frame of one or more pictures, and the scales of their colours and sizes.
///
/// Pictures that are [`sharing`](super::Picture::sharing) it have one place at the same pixel, and one value in the same
/// colour and size. [`Picture::scales_of`](super::Picture::scales_of) gives those of one picture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scales {
    /// These four go by the name of their column.
    pub(super) colors: BTreeMap<String, ColorKey>,
    pub(super) sizes: BTreeMap<String, SizeKey>,
    pub(super) edge_colors: BTreeMap<String, ColorKey>,
    pub(super) edge_sizes: BTreeMap<String, SizeKey>,
    pub(super) edges: Option<EdgeKey>,
    pub(super) frame: Option<FrameKey>,
}

/// A part of [`Scales`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shared {
    /// Which part of the layout is shown, and where on the page.
    Frame,
    /// The colours of nodes and of edges.
    Color,
    /// The radii of nodes, and the widths and opacity of edges.
    Size,
}

choices!(Shared: Frame, Color, Size);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ColorKey {
    pub span: Option<Span>,
    /// By their places in the palette.
    pub groups: Vec<String>,
}

/// Lengths here are in units, which are about a thousandth of a picture's side.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SizeKey {
    pub span: Span,
    /// The radius or the width at each end.
    pub least: f32,
    pub most: f32,
}

/// What the width and the opacity of a plain edge follow from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EdgeKey {
    pub density: f32,
    pub radius: f32,
    pub mean_weight: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FrameKey {
    pub globe: Option<Globe>,
    /// The largest radius.
    pub radius: f32,
    pub legend: LegendRoom,
    /// The outermost points. On a map they are longitudes and latitudes.
    pub outline: Vec<[f64; 2]>,
}

/// What a legend takes, in font sizes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LegendRoom {
    /// Its size in a corner.
    pub width: f32,
    pub height: f32,
    /// Its height under the map, if it fits there.
    pub band: Option<f32>,
}

/// A key that can be widened to serve another picture too.
pub(super) trait Merge: Clone {
    fn merged(self, other: Self) -> Self;
}

impl Scales {
    /// Scales that hold the pictures of both. Fails if only one is of a map.
    pub fn merged(&self, other: &Self) -> Result<Self> {
        if self.frame.iter().zip(&other.frame).any(|(a, b)| a.globe.is_some() != b.globe.is_some()) {
            return Err(Error::invalid_option("scales", "a map and a layout cannot share a frame"));
        }
        Ok(Self {
            colors: both(&self.colors, &other.colors),
            sizes: both(&self.sizes, &other.sizes),
            edge_colors: both(&self.edge_colors, &other.edge_colors),
            edge_sizes: both(&self.edge_sizes, &other.edge_sizes),
            edges: self.edges.into_iter().chain(other.edges).reduce(Merge::merged),
            frame: self.frame.iter().chain(&other.frame).cloned().reduce(Merge::merged),
        })
    }

    /// Writes a file for the option [`scales`](super::Picture::scales). A failure leaves an existing file as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_in(&Files::Disk, path.as_ref())
    }

    pub(crate) fn save_in(&self, files: &Files, path: &Path) -> Result<()> {
        let layout = ron::ser::PrettyConfig::new().depth_limit(3).compact_arrays(true);
        let text = ron::ser::to_string_pretty(&(VERSION, self), layout).map_err(|it| Error::Compute(it.to_string()))?;
        files.write(path, |file| writeln!(file, "{text}"))
    }

    pub(super) fn load(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|error| Error::io(path, error))?;
        let fault = |line, reason: String| Error::parse(path, line, format!("this is no file of scales: {reason}"));
        match ron::de::from_bytes::<(u32, Self)>(&bytes) {
            Ok((VERSION, scales)) if scales.is_sound() => Ok(scales),
            Ok((VERSION, _)) => Err(fault(None, "a number is out of range".into())),
            Ok((version, _)) => Err(fault(None, format!("its version is {version}, not {VERSION}"))),
            Err(error) => Err(fault(Some(error.span.start.line as u64), error.code.to_string())),
        }
    }

    /// Whether an output of this name is to hold scales.
    pub(crate) fn is_named(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
    }

    fn is_sound(&self) -> bool {
        let are_lengths = |lengths: &[f32]| lengths.iter().all(|length| (0.0..=2000.0).contains(length));
        let is_span = |span: &Span| span.low.is_finite() && span.high.is_finite() && span.low <= span.high;
        let is_frame = |frame: &FrameKey| {
            let limits = if frame.globe.is_some() { [720.0, 90.0] } else { [2.0 * f64::from(f32::MAX); 2] };
            let middle = frame.globe.map(|globe| [globe.longitude, globe.latitude]);
            are_lengths(&[frame.radius, frame.legend.width, frame.legend.height, frame.legend.band.unwrap_or(0.0)])
                && frame.outline.iter().chain(&middle).all(|[x, y]| x.abs() <= limits[0] && y.abs() <= limits[1])
        };
        let is_edge =
            |key: &EdgeKey| [key.density, key.radius, key.mean_weight].iter().all(|it| (0.0..=f32::MAX).contains(it));
        self.colors.values().chain(self.edge_colors.values()).flat_map(|key| &key.span).all(is_span)
            && (self.sizes.values().chain(self.edge_sizes.values()))
                .all(|key| is_span(&key.span) && are_lengths(&[key.least, key.most]))
            && self.edges.iter().all(is_edge)
            && self.frame.iter().all(is_frame)
    }
}

fn both<K: Merge>(one: &BTreeMap<String, K>, other: &BTreeMap<String, K>) -> BTreeMap<String, K> {
    let mut all = one.clone();
    for (name, key) in other {
        all.insert(name.clone(), one.get(name).map_or_else(|| key.clone(), |own| own.clone().merged(key.clone())));
    }
    all
}

impl Merge for ColorKey {
    fn merged(mut self, mut other: Self) -> Self {
        other.groups.retain(|group| !self.groups.contains(group));
        self.groups.append(&mut other.groups);
        Self { span: self.span.into_iter().chain(other.span).reduce(Span::merged), ..self }
    }
}

impl Merge for SizeKey {
    fn merged(self, other: Self) -> Self {
        // Each end has its size from the picture that reaches it.
        let least = if (self.span.low, self.least) < (other.span.low, other.least) { self.least } else { other.least };
        let most = if (self.span.high, -self.most) > (other.span.high, -other.most) { self.most } else { other.most };
        let span = self.span.merged(other.span);
        Self { span, least: if span.low < span.high { least.min(0.85 * most) } else { most }, most }
    }
}

impl Merge for EdgeKey {
    fn merged(self, other: Self) -> Self {
        let (density, radius) = (self.density.max(other.density), self.radius.min(other.radius));
        Self { density, radius, mean_weight: self.mean_weight.max(other.mean_weight) }
    }
}

impl Merge for FrameKey {
    fn merged(self, other: Self) -> Self {
        let outline = [self.outline, other.outline].concat();
        let globe = self.globe.zip(other.globe).map(|(one, other)| {
            let places: Vec<DVec2> = outline.iter().copied().map(DVec2::from).collect();
            let asked = if one.is_cut() { one.projection } else { MapProjection::Auto };
            match [one, other].into_iter().find(|globe| globe.projection == MapProjection::EqualEarth) {
                _ if one == other => one,
                // An outline does not tell where a map of the world is best cut.
                Some(world) => world,
                None => Globe::fitting(asked, &places, &[]),
            }
        });
        let legend = LegendRoom {
            width: self.legend.width.max(other.legend.width),
            height: self.legend.height.max(other.legend.height),
            band: self.legend.band.zip(other.legend.band).map(|(one, other)| one.max(other)),
        };
        Self { globe, radius: self.radius.max(other.radius), legend, outline }
    }
}
