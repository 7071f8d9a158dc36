//! The component that says how a layout is drawn.

use bevy::prelude::*;

use super::draw::{CameraPictures, Styling};
use crate::picture::style::Palette;
use crate::picture::{ColorScale, Picture, Theme};

/// Has the app's cameras draw this layout job, in the style of a [`Picture`]. The entity's `Transform`, `Visibility`
/// and `RenderLayers` apply.
///
/// `color` and `size` name a column of the graph or a measure. A measure comes from the job on the same graph that has
/// that `Name` or is of that kind. If there is none, one with default options is spawned as a child.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Transform, Visibility, Styling, CameraPictures)]
#[non_exhaustive]
pub struct Appearance {
    /// The background that the colours suit. It is not drawn: see [`background`](Self::background).
    pub theme: Theme,
    /// What picks the colours. The default is the degree, or in meshes and large graphs the density.
    pub color: Option<String>,
    /// How the values of `color` become colours.
    pub color_scale: ColorScale,
    /// What picks the sizes. The default is the degree.
    pub size: Option<String>,
    /// Multiplies every node's radius, by 0.01 to 10.
    pub node_scale: f32,
    /// The opacity of one edge, from 0 (no edges) to 1. The default suits the density.
    pub edge_opacity: Option<f32>,
    /// Whether the edges of a directed graph end in arrowheads.
    pub arrows: bool,
}

impl Default for Appearance {
    fn default() -> Self {
        Self::from(&Picture::default())
    }
}

impl From<&Picture> for Appearance {
    fn from(picture: &Picture) -> Self {
        let Picture { theme, color, color_scale, size, node_scale, edge_opacity, arrows, .. } = picture.clone();
        Self { theme, color, color_scale, size, node_scale, edge_opacity, arrows }
    }
}

impl Appearance {
    /// Sets the theme.
    #[must_use]
    pub fn theme(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    /// Colours nodes by a column or a measure.
    #[must_use]
    pub fn color(self, color: impl Into<String>) -> Self {
        Self { color: Some(color.into()), ..self }
    }

    /// Sets how values become colours.
    #[must_use]
    pub fn color_scale(self, color_scale: ColorScale) -> Self {
        Self { color_scale, ..self }
    }

    /// Sizes nodes by a numeric column or a measure.
    #[must_use]
    pub fn size(self, size: impl Into<String>) -> Self {
        Self { size: Some(size.into()), ..self }
    }

    /// Multiplies every node's radius.
    #[must_use]
    pub fn node_scale(self, node_scale: f32) -> Self {
        Self { node_scale, ..self }
    }

    /// Sets the opacity of one edge.
    #[must_use]
    pub fn edge_opacity(self, edge_opacity: f32) -> Self {
        Self { edge_opacity: Some(edge_opacity), ..self }
    }

    /// Shows or hides arrowheads.
    #[must_use]
    pub fn arrows(self, arrows: bool) -> Self {
        Self { arrows, ..self }
    }

    /// The theme's background, for the app's `ClearColor`.
    pub fn background(&self) -> Color {
        let [red, green, blue] = Palette::of(self.theme).background;
        Color::srgb_u8(red, green, blue)
    }

    pub(super) fn picture(&self) -> Picture {
        self.over(Picture::default())
    }

    /// `picture` with these options.
    pub(crate) fn over(&self, picture: Picture) -> Picture {
        let Self { theme, color, color_scale, size, node_scale, edge_opacity, arrows } = self.clone();
        Picture { theme, color, color_scale, size, node_scale, edge_opacity, arrows, ..picture }
    }
}
