//! The style of a still picture: every node, label and key at its pixels.

use glam::DVec2;
use rayon::prelude::*;

use super::choices::Choices;
use super::color::Coloring;
use super::color_memory::ColorMemory;
use super::curves::Curves;
use super::edge_columns::EdgeColumns;
use super::edges::{Edge, EdgeInputs, EdgeStyle};
use super::frame::{Bounds, Frame, ImageSize};
use super::jostle::Room;
use super::legend::{self, Legend};
use super::marks::{Mark, one_line};
use super::node::Node;
use super::palette::{Palette, Rgba, mix};
use super::paper::Paper;
use super::projection::Projection;
use super::rect::Rect;
use super::route::Route;
use super::sampling::shuffle;
use super::size::Sizing;
use super::values::Values;
use super::{crowding, labels, overlap, title};
use crate::message::{Message, message, option};
use crate::picture::font::{Font, note_on_missing};
use crate::picture::{Framing, Overlap, Picture};
use crate::{Graph, Result};

/// Everything that a back end needs besides the graph's edges. The origin is the top left corner.
pub(crate) struct Style {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) paper: Option<Paper>,
    /// On one line, and not empty.
    pub(crate) title: Option<String>,
    pub(crate) palette: &'static Palette,
    pub(crate) font: Font,
    pub(crate) nodes: Vec<Node>,
    /// Each node's own colour, if `nodes` has any mixed with the background or set off from it.
    translucent: Vec<Rgba>,
    /// Pixels of a radius for each unit of the layout.
    pub(crate) scale: f64,
    /// The nodes that are not specks, from the bottom up.
    pub(crate) discs: Vec<u32>,
    /// How many nodes cover a pixel where they are densest.
    pub(crate) peak_cover: f32,
    pub(crate) edges: EdgeStyle,
    pub(crate) curves: Curves,
    /// Drawn first, under the edges: the grid of a map.
    pub(crate) ground: Vec<Mark>,
    /// Drawn over the nodes.
    pub(crate) route: Route,
    /// The title, the legend, the caption and the labels, drawn last.
    pub(crate) marks: Vec<Mark>,
    pub(crate) notes: Vec<Message>,
    pub(crate) choices: Choices,
}

impl Style {
    pub(crate) fn new(picture: &Picture, graph: &Graph, positions: &[f32]) -> Result<Self> {
        let palette = Palette::of(picture.theme);
        let font = Font::load(picture.font.as_deref())?;
        let Projection { mut points, nearness } = Projection::new(graph, positions, picture.view)?;
        if !nearness.is_empty() && picture.view.is_none() && picture.is_tall() {
            points.iter_mut().for_each(|point| *point = DVec2::perp(*point));
        }

        let size_values = Values::of(graph, "size", &picture.size)?;

        let bounds = if picture.framing == Framing::All { Bounds::of(&points) } else { Bounds::of_bulk(&points) };
        let coloring =
            Coloring::of(picture, graph, || crowding::crowding(&points, bounds), &mut ColorMemory::default())?;
        let (mut marks, mut notes) = (Vec::new(), Vec::new());
        let mut image = ImageSize::new(picture, &bounds);
        let title = picture.title.as_deref().map(one_line).filter(|title| !title.is_empty());
        let heading = title.as_ref().map(|title| title::add_band(title, &mut image, &font, palette, &mut notes));
        let sizing = Sizing::new(&size_values, &points, bounds, &image, picture.node_scale)?;
        let mut area = image.inside(sizing.largest());

        let edge_columns = EdgeColumns::of(picture, graph, &coloring, image.unit, &mut ColorMemory::default())?;
        notes.extend(Coloring::notes(picture, [&coloring].into_iter().chain(&edge_columns.coloring)));
        let mut route = Route::of(graph, picture.route.as_deref(), &mut notes)?;
        if picture.legend && !points.is_empty() {
            let names = labels::Names::of(picture, graph)?;
            let legend = (Legend::new(&coloring, &sizing, &image, &font, palette).with_edges(&edge_columns))
                .with_route(route.width(image.unit), route.description(|node| names.get(node).into_owned()));
            match legend.place(&points, bounds, &mut image, &mut area, sizing.largest()) {
                Some(placed) => marks.extend(placed),
                None => {
                    notes.push("the legend is left out; make the picture larger or the text smaller to fit it".into())
                }
            }
        }

        let corners: Vec<_> = marks.iter().map(Mark::bounds).flat_map(|rect| [rect.min, rect.max]).collect();
        let room =
            Room { area: area.grown(image.rim()), legend: (!marks.is_empty()).then(|| Rect::spanning(&corners)) };

        marks.splice(..0, heading.into_iter().flatten());

        let frame = Frame::fit(bounds, area);
        let strays = points.par_iter().filter(|point| frame.excess(**point) > 1.0).count();
        let far = if strays == 1 { "1 far node is".to_owned() } else { format!("{strays} far nodes are") };
        let caption = (strays > 0).then(|| format!("{far} drawn at the border"));
        if let Some(caption) = caption.clone() {
            notes.push(message!("{caption}; pass {} for true positions", option("framing").set_to("All")));
            marks.extend(legend::caption(caption, &image, &font, palette));
        }
        let near = |index: usize| nearness.get(index).copied().unwrap_or(1.0);
        let strengths: Vec<f32> = nearness.iter().map(|near| 0.45 + 0.55 * near).collect();
        let faded = |index: usize, color| mix(palette.background, color, strengths.get(index).copied().unwrap_or(1.0));
        let node = |index: usize| Node {
            center: frame.place(points[index], image.rim()),
            radius: sizing.radius(index) * (0.7 + 0.3 * near(index)),
            color: faded(index, coloring.colors[index]),
        };
        let own_color = |(index, &[red, green, blue, alpha]): (usize, &Rgba)| {
            let [red, green, blue] = faded(index, [red, green, blue]);
            [red, green, blue, alpha]
        };
        let translucent = coloring.translucent.iter().enumerate().map(own_color).collect();
        let mut nodes: Vec<Node> = (0..points.len()).into_par_iter().map(node).collect();
        // A graph file has these sizes at the layout's own positions, where they are to stay apart too.
        let in_place = (picture.overlap == Overlap::Move).then(|| overlap::share_in_place(&nodes).max(0.01));
        let share = match picture.overlap {
            Overlap::Allow => 1.0,
            Overlap::Auto if nodes.len() > overlap::MOST_BY_DEFAULT => 1.0,
            Overlap::Auto if picture.framing == Framing::All => {
                let (share, note) = overlap::shrink_apart(&mut nodes);
                notes.extend(note);
                share
            }
            Overlap::Auto | Overlap::Move => overlap::move_apart(&mut nodes, &room, image.unit),
        };
        legend::shrink_key(&mut marks, palette, share);
        let (scale, typical) = (frame.scale * f64::from(share / in_place.unwrap_or(share)), share * sizing.typical());

        let mut discs: Vec<u32> = (0..nodes.len() as u32).filter(|&node| !nodes[node as usize].is_speck()).collect();
        let height = |node: u32| nearness.get(node as usize).copied().unwrap_or(nodes[node as usize].radius);
        // Ties are shuffled, or the group that comes last in the file would hide the others.
        discs.par_sort_by(|&a, &b| height(a).total_cmp(&height(b)).then(shuffle(a.into()).cmp(&shuffle(b.into()))));

        if picture.arrows && !graph.is_directed() {
            notes.push("no arrows are drawn, as the graph is undirected".into());
        }
        let labeler =
            labels::Labeler { graph, nodes: &nodes, route: &route.nodes, image: &image, font: &font, palette };
        let labelled = labeler.add(picture, &sizing, coloring.groups.as_ref(), &mut marks, &mut notes)?;
        notes.extend(note_on_missing(marks.iter().filter_map(Mark::text).map(|text| text.line(&font))));

        let edges =
            edge_columns.inputs(EdgeInputs::new(picture, graph, &nodes, &image, typical, coloring.ticks.is_some()));
        let course = |leg: [u32; 2]| vec![leg.map(|node| nodes[node as usize].center).to_vec()];
        route.trace(&nodes, course, image.unit, palette);
        let (curves, ground) = Default::default();
        let peak_cover = sizing.peak_cover(typical);
        let (width, height) = (image.width, image.height);
        Ok(Self {
            width,
            height,
            paper: Paper::of(picture, [width, height]),
            title,
            palette,
            font,
            nodes,
            translucent,
            scale,
            discs,
            peak_cover,
            edges: edge_columns.style(edges),
            curves,
            ground,
            route,
            marks,
            notes,
            choices: Choices {
                picture: picture.clone(),
                points,
                bounds,
                image,
                edges,
                strengths,
                share,
                labelled,
                caption,
            },
        })
    }

    /// The edges of `graph` from the bottom up, for a format in which they cover each other.
    pub(crate) fn stacked_edges(&self, graph: &Graph) -> impl Iterator<Item = Edge> {
        let count = if self.edges.opacity > 0.0 { graph.edge_count() } else { 0 };
        (0..count).map(|place| self.edge(graph, self.edges.order.get(place).map_or(place, |&edge| edge as usize)))
    }

    /// The edge of `graph` that has this index, as every format draws it.
    pub(crate) fn edge(&self, graph: &Graph, index: usize) -> Edge {
        self.edge_between(graph, index, &graph.edges()[index].map(|node| self.nodes[node as usize]))
    }

    /// As [`edge`](Self::edge), for a caller that has fetched its nodes.
    #[inline]
    pub(crate) fn edge_between(&self, graph: &Graph, index: usize, nodes: &[Node; 2]) -> Edge {
        let ([from, to], width) = (graph.edges()[index], self.edges.width_of(graph, index));
        Edge {
            colors: self.edges.colors.get(index).map_or([nodes[0].color, nodes[1].color], |&color| [color; 2]),
            stroke: self.edges.stroke(nodes, from == to, width, self.curves.of(index)),
        }
    }

    /// A node in its own colour, and the alpha to paint it with.
    #[inline]
    pub(crate) fn unmixed(&self, index: usize) -> (Node, u8) {
        match self.translucent.get(index) {
            Some(&[red, green, blue, alpha]) => (Node { color: [red, green, blue], ..self.nodes[index] }, alpha),
            None => (self.nodes[index], u8::MAX),
        }
    }
}
