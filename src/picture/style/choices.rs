//! How a still picture would look with other columns, in the other theme or zoomed, which a live page offers.

use glam::DVec2;

use super::color::Coloring;
use super::crowding::crowding;
use super::edge_columns::EdgeColumns;
use super::edges::{EdgeInputs, EdgeStyle};
use super::frame::{Bounds, ImageSize};
use super::labels::Labelled;
use super::marks::Mark;
use super::palette::Palette;
use super::sharing::Sharing;
use super::size::Sizing;
use super::values::Values;
use crate::picture::{Picture, Theme};
use crate::{Graph, Result};

/// What a picture's style was made from.
pub(crate) struct Choices {
    pub(crate) picture: Picture,
    pub(super) points: Vec<DVec2>,
    pub(super) bounds: Bounds,
    pub(super) sharing: Sharing,
    pub(super) image: ImageSize,
    pub(super) node_scale: f32,
    pub(super) edges: EdgeInputs,
    /// What depth leaves of each node's colour. It is empty for a flat layout.
    pub(crate) strengths: Vec<f32>,
    /// What crowding leaves of most radii.
    pub(crate) share: f32,
    pub(crate) labelled: Labelled,
    pub(crate) caption: Option<String>,
    /// A map's grid, degrees and scale bar, with no gap for the legend.
    pub(crate) map_marks: Vec<Mark>,
}

impl Choices {
    /// As `picture` would have it at these positions.
    pub(crate) fn coloring(&self, graph: &Graph, picture: &Picture) -> Result<Coloring> {
        let is_own = picture.color == self.picture.color;
        let mut memory = if is_own { self.sharing.node_colors(&picture.color) } else { Default::default() };
        Coloring::of(picture, graph, None, || crowding(&self.points, self.bounds), &mut memory)
    }

    /// `nodes` is the picture's own colouring.
    pub(crate) fn edge_columns(&self, graph: &Graph, nodes: &Coloring, theme: Theme) -> Result<EdgeColumns> {
        let (picture, sharing) = (self.picture.clone().theme(theme), &self.sharing);
        let (mut colors, sizes) = (sharing.edge_colors(&picture.edge_color), sharing.edge_sizes(&picture.edge_size));
        EdgeColumns::of(&picture, graph, nodes, self.image.unit, &mut colors, sizes)
    }

    pub(crate) fn with_sizing<T>(&self, graph: &Graph, name: &str, read: impl FnOnce(&Sizing) -> T) -> Result<T> {
        let name = Some(name.to_owned());
        let values = Values::of(graph, "size", &name)?;
        let is_own = values.name == self.picture.size.as_deref().unwrap_or("degree");
        let shared = self.sharing.node_sizes(&name).filter(|_| is_own);
        let sizing = Sizing::new(&values, &self.points, self.bounds, &self.image, self.node_scale)?;
        Ok(read(&sizing.sharing(shared, self.image.unit)))
    }

    /// In pixels, if it was given.
    pub(crate) fn text_size(&self) -> Option<f32> {
        self.picture.text_size.map(|_| self.image.font_size(11.0))
    }

    /// How many times as large nodes are at a zoom. They grow more slowly than the gaps between them, and only until
    /// they are easy to point at.
    pub(crate) fn growth(&self, zoom: f32, largest: f32) -> f32 {
        let most = (self.image.unit * (6.0 / self.edges.radius).min(36.0 / largest)).max(1.6);
        zoom.powf(0.7).min(most)
    }

    pub(crate) fn edges(&self, zoom: f32, growth: f32, theme: Theme, on_ramp: bool) -> EdgeStyle {
        let mut edges = self.edges;
        (edges.density, edges.radius) = (edges.density / zoom, edges.radius * growth);
        (edges.palette, edges.on_ramp) = (Palette::of(theme), on_ramp);
        // A reader may turn on edges that the picture leaves out.
        edges.opacity = edges.opacity.filter(|&opacity| opacity > 0.0);
        edges.style()
    }
}
