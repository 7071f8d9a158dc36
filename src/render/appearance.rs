//! The component that says how a layout is drawn.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::draw::{CameraPictures, Drawn, StyleUpdates, Styling};
use crate::picture::style::Palette;
use crate::picture::{ColorScale, Picture, Theme, setters};

/// Has the app's cameras draw this layout job, in the style of a [`Picture`]. The entity's `Transform`, `Visibility`
/// and `RenderLayers` apply.
///
/// `color` and `size` name a column of the graph or a measure. A measure comes from the job on the same graph that has
/// that `Name` or is of that kind. If there is none, one with default options is spawned as a child.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Transform, Visibility, Drawn, Styling, StyleUpdates, CameraPictures)]
#[non_exhaustive]
pub struct Appearance {
    /// The background that the colours suit. It is not drawn: see [`background`](Self::background).
    pub theme: Theme,
    /// What picks the colours. The default is the graph's own, or else the degree, or in meshes and large graphs the density.
    pub color: Option<String>,
    /// How the values of `color` become colours.
    pub color_scale: ColorScale,
    /// The colours that groups must have, by their values: `#d22`, `teal` or any other of CSS.
    pub colors: BTreeMap<String, String>,
    /// What picks the sizes. The default is the degree.
    pub size: Option<String>,
    /// Multiplies every node's radius, by 0.01 to 10.
    pub node_scale: f32,
    /// The opacity of one edge, from 0 (no edges) to 1. The default suits the density.
    pub edge_opacity: Option<f32>,
    /// Whether the edges of a directed graph end in arrowheads.
    pub arrows: bool,
    /// Whether nodes are drawn. Without discs, the edges lie behind any meshes or sprites of your own at the nodes, and
    /// nodes can still be picked.
    pub discs: bool,
    /// How many of the largest nodes to label. The default is none.
    pub labels: usize,
    /// The node column that holds the labels. The default is `label` if there is one, else the id.
    pub label: Option<String>,
    /// Whether to explain the colours and sizes in a corner. It is off by default.
    pub legend: bool,
}

impl Default for Appearance {
    fn default() -> Self {
        Self::from(&Picture::default())
    }
}

impl From<&Picture> for Appearance {
    /// Labels and the legend stay off.
    fn from(picture: &Picture) -> Self {
        let Picture { theme, color, color_scale, colors, size, node_scale, edge_opacity, arrows, label, .. } =
            picture.clone();
        let (discs, labels, legend) = (true, 0, false);
        Self { theme, color, color_scale, colors, size, node_scale, edge_opacity, arrows, discs, labels, label, legend }
    }
}

impl Appearance {
    setters! {
        theme: Theme => theme,
        color: impl Into<String> => Some(color.into()),
        color_scale: ColorScale => color_scale,
        colors: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)> =>
            colors.into_iter().map(|(group, color)| (group.into(), color.into())).collect(),
        size: impl Into<String> => Some(size.into()),
        node_scale: f32 => node_scale,
        edge_opacity: f32 => Some(edge_opacity),
        arrows: bool => arrows,
        discs: bool => discs,
        labels: usize => labels,
        label: impl Into<String> => Some(label.into()),
        legend: bool => legend,
    }

    /// The theme's background, for the app's `ClearColor`.
    pub fn background(&self) -> Color {
        let [red, green, blue] = Palette::of(self.theme).background;
        Color::srgb_u8(red, green, blue)
    }

    pub(super) fn picture(&self) -> Picture {
        // Labels are chosen among this many nodes.
        self.over(Picture::default().labels(self.labels.clamp(200, 10_000)))
    }

    /// `picture` with the options that style nodes and edges.
    pub(crate) fn over(&self, picture: Picture) -> Picture {
        let Self { theme, color, color_scale, colors, size, node_scale, edge_opacity, arrows, .. } = self.clone();
        Picture { theme, color, color_scale, colors, size, node_scale, edge_opacity, arrows, ..picture }
    }
}
