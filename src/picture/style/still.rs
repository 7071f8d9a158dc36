//! The style of a still picture: every node, label and key at its pixels.

use rayon::prelude::*;

use super::color::Coloring;
use super::color_memory::ColorMemory;
use super::edges::{EdgeInputs, EdgeStyle};
use super::frame::{Bounds, Frame, ImageSize};
use super::legend::{self, Legend};
use super::marks::Mark;
use super::node::Node;
use super::palette::{Palette, mix};
use super::projection::Projection;
use super::sampling::shuffle;
use super::size::Sizing;
use super::values::Values;
use super::{crowding, labels, overlap};
use crate::message::{Message, message, option};
use crate::picture::font::Font;
use crate::picture::{Framing, Picture};
use crate::{Graph, Result};

/// Everything that a back end needs besides the graph's edges. The origin is the top left corner.
pub(crate) struct Style {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) palette: &'static Palette,
    pub(crate) font: Font,
    pub(crate) nodes: Vec<Node>,
    /// Pixels of a radius for each unit of the layout.
    pub(crate) scale: f64,
    /// The nodes that are not specks, from the bottom up.
    pub(crate) discs: Vec<u32>,
    /// How many nodes cover a pixel where they are densest.
    pub(crate) peak_cover: f32,
    pub(crate) edges: EdgeStyle,
    /// The legend, the caption and the labels, drawn last.
    pub(crate) marks: Vec<Mark>,
    pub(crate) notes: Vec<Message>,
}

impl Style {
    pub(crate) fn new(picture: &Picture, graph: &Graph, positions: &[f32], apart: bool) -> Result<Self> {
        let palette = Palette::of(picture.theme);
        let font = Font::load(picture.font.as_deref())?;
        let Projection { points, nearness } = Projection::new(graph, positions, picture.view)?;

        let size_values = Values::of(graph, "size", &picture.size)?;

        let bounds = if picture.framing == Framing::All { Bounds::of(&points) } else { Bounds::of_bulk(&points) };
        let coloring =
            Coloring::of(picture, graph, || crowding::crowding(&points, bounds), &mut ColorMemory::default())?;
        let image = ImageSize::new(picture, &bounds);
        let sizing = Sizing::new(&size_values, &points, bounds, &image, picture.node_scale)?;
        let mut area = image.inside(sizing.largest());

        let (mut marks, mut notes) = (Vec::new(), Vec::new());
        if picture.legend && !points.is_empty() {
            let legend = Legend::new(&coloring, &sizing, &image, &font, palette);
            match legend.place(&points, bounds, &image, &mut area, sizing.largest()) {
                Some(placed) => marks.extend(placed),
                None => notes.push("the legend is left out; make the picture larger to fit it".into()),
            }
        }

        let frame = Frame::fit(bounds, area);
        let strays = points.par_iter().filter(|point| frame.excess(**point) > 1.0).count();
        if strays > 0 {
            let caption = if strays == 1 { "1 far node is".to_owned() } else { format!("{strays} far nodes are") };
            let caption = format!("{caption} drawn at the border");
            notes.push(message!("{caption}; pass {} for true positions", option("framing").set_to("All")));
            marks.extend(legend::caption(caption, &image, &font, palette));
        }
        let node = |index: usize| {
            let near = nearness.get(index).copied().unwrap_or(1.0);
            Node {
                center: frame.place(points[index], image.rim()),
                radius: sizing.radius(index) * (0.7 + 0.3 * near),
                color: mix(palette.background, coloring.colors[index], 0.45 + 0.55 * near),
            }
        };
        let mut nodes: Vec<Node> = (0..points.len()).into_par_iter().map(node).collect();
        let (mut scale, mut typical) = (frame.scale, sizing.typical());
        if apart {
            let overlap::Shrinking { drawn, in_place } = overlap::remove(&mut nodes, area.grown(image.rim()));
            (scale, typical) = (scale * f64::from(drawn / in_place), typical * drawn);
            legend::shrink_key(&mut marks, palette, drawn);
        }

        let mut discs: Vec<u32> = (0..nodes.len() as u32).filter(|&node| !nodes[node as usize].is_speck()).collect();
        let height = |node: u32| nearness.get(node as usize).copied().unwrap_or(nodes[node as usize].radius);
        // Ties are shuffled, or the group that comes last in the file would hide the others.
        discs.par_sort_by(|&a, &b| height(a).total_cmp(&height(b)).then(shuffle(a.into()).cmp(&shuffle(b.into()))));

        if picture.arrows && !graph.is_directed() {
            notes.push("no arrows are drawn, as the graph is undirected".into());
        }
        let labeler = labels::Labeler { graph, nodes: &nodes, image: &image, font: &font, palette };
        labeler.add(picture, &sizing, &mut marks, &mut notes)?;
        if marks.iter().any(|mark| matches!(mark, Mark::Text(text) if !font.covers(&text.content))) {
            notes.push(message!(
                "the font lacks some letters, which a PNG shows as boxes; name another with {}, or write SVG",
                option("font")
            ));
        }

        let edges = EdgeInputs::new(picture, graph, &nodes, &image, typical, coloring.ticks.is_some()).style();
        let peak_cover = sizing.peak_cover(typical);
        let (width, height) = (image.width, image.height);
        Ok(Self { width, height, palette, font, nodes, scale, discs, peak_cover, edges, marks, notes })
    }
}
