//! The style of a still picture: every node, label and key at its pixels.

use rayon::prelude::*;

use super::choices::Choices;
use super::curves::Curves;
use super::edges::{Edge, EdgeInputs, EdgeStyle};
use super::frame::{Frame, ImageSize};
use super::jostle::Room;
use super::keys::Keys;
use super::legend::{self, Legend};
use super::map_grid::MapGrid;
use super::marks::{Mark, one_line};
use super::node::Node;
use super::palette::{Palette, Rgba, mix};
use super::paper::Paper;
use super::placing::Placing;
use super::rect::Rect;
use super::route::Route;
use super::sampling::shuffle;
use super::sharing::Sharing;
use super::values::Values;
use super::{labels, overlap, title};
use crate::memory::tabulate;
use crate::message::{Message, message, option};
use crate::picture::font::{Font, note_on_missing};
use crate::picture::scales::{FrameKey, LegendRoom};
use crate::picture::{Framing, Overlap, Picture, Scales};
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
    /// Its own, if it is being measured.
    pub(crate) scales: Option<Scales>,
}

impl Style {
    pub(crate) fn new(picture: &Picture, graph: &Graph, positions: &[f32]) -> Result<Self> {
        let palette = Palette::of(picture.theme);
        let font = Font::load(picture.font.as_deref())?;
        let sharing = Sharing::of(picture)?;
        let (placing, size_values) = rayon::join(
            || Placing::new(picture, graph, positions, &sharing),
            || Values::of(graph, "size", &picture.size),
        );
        let (placing, size_values) = (placing?, size_values?);
        let Placing { ref points, ref nearness, bounds, globe, .. } = placing;

        let (mut marks, mut notes) = (Vec::new(), Vec::new());
        let mut image = ImageSize::new(picture, &bounds);
        let title = picture.title.as_deref().map(one_line).filter(|title| !title.is_empty());
        let heading = title.as_ref().map(|title| title::add_band(title, &mut image, &font, palette, &mut notes));
        if sharing.is_panel && title.is_none() {
            title::add_empty_band(&mut image);
        }
        let keys = Keys::new(picture, graph, &size_values, &placing, &image, &sharing)?;
        let Keys { ref coloring, ref sizing, edges: ref edge_columns, node_scale, .. } = keys;
        notes.extend(keys.notes(picture));
        let largest = sharing.frame().map_or(sizing.largest(), |frame| frame.radius * image.unit);
        let mut area = image.inside(largest);

        let mut route = Route::of(graph, picture.route.as_deref(), &mut notes)?;
        let names = labels::Names::of(picture, graph)?;
        let legend = (Legend::new(coloring, sizing, &image, &font, palette).with_edges(edge_columns))
            .with_route(route.width(image.unit), route.description(|node| names.get(node).into_owned()));
        let legend = if picture.legend && !points.is_empty() { legend } else { legend.emptied() };
        let legend_room = if picture.context.is_measured { legend.room(&image) } else { LegendRoom::default() };
        let (has_legend, kept) = (!legend.marks.is_empty(), sharing.frame().map(|frame| frame.legend));
        match legend.place(placing.obstacles(), bounds, &mut image, &mut area, largest, kept) {
            Some(placed) => marks.extend(placed),
            None if !has_legend => {}
            None => notes.push("the legend is left out; make the picture larger or the text smaller to fit it".into()),
        }

        let corners: Vec<_> = marks.iter().map(Mark::bounds).flat_map(|rect| [rect.min, rect.max]).collect();
        let room =
            Room { area: area.grown(image.rim()), legend: (!marks.is_empty()).then(|| Rect::spanning(&corners)) };

        marks.splice(..0, heading.into_iter().flatten());

        let frame = Frame::fit(bounds, area);
        let strays = points.par_iter().filter(|point| frame.excess(**point) > 1.0).count();
        let caption = caption(strays, picture.context.left_out, sharing.frame().is_some(), &mut notes);
        marks.extend(caption.clone().and_then(|caption| legend::caption(caption, &image, room.legend, &font, palette)));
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
        let mut nodes = tabulate(points.len(), node);
        // A graph file has these sizes at the layout's own positions, where they are to stay apart too.
        let in_place = (picture.overlap == Overlap::Move).then(|| overlap::share_in_place(&nodes).max(0.01));
        let share = match picture.overlap {
            Overlap::Allow => 1.0,
            Overlap::Auto if placing.keeps_discs || nodes.len() > overlap::MOST_BY_DEFAULT => 1.0,
            Overlap::Auto if picture.framing == Framing::All => {
                let (share, note) = overlap::shrink_apart(&mut nodes);
                notes.extend(note);
                share
            }
            Overlap::Auto | Overlap::Move => overlap::move_apart(&mut nodes, &room, image.unit),
        };
        legend::shrink_key(&mut marks, palette, share);
        let (scale, typical) = (frame.scale * f64::from(share / in_place.unwrap_or(share)), share * sizing.typical());

        let mut discs: Vec<u32> =
            (0..nodes.len() as u32).into_par_iter().filter(|&node| !nodes[node as usize].is_speck()).collect();
        // On a map, a large disc must not hide the small ones that cannot move out from under it.
        let up = if globe.is_some() { -1.0 } else { 1.0 };
        let height = |node: u32| nearness.get(node as usize).copied().unwrap_or(up * nodes[node as usize].radius);
        // Ties are shuffled, or the group that comes last in the file would hide the others.
        discs.par_sort_by(|&a, &b| height(a).total_cmp(&height(b)).then(shuffle(a.into()).cmp(&shuffle(b.into()))));

        if picture.arrows && !graph.is_directed() {
            notes.push("no arrows are drawn, as the graph is undirected".into());
        }
        let grid = |globe| MapGrid {
            globe,
            frame: &frame,
            image: &image,
            legend: room.legend,
            nodes: &nodes,
            font: &font,
            palette,
        };
        let ground =
            globe.as_ref().filter(|_| !placing.obstacles().is_empty()).map(|globe| grid(globe).draw(&mut marks));
        let mut map_marks = Vec::new();
        if let Some(globe) = globe.as_ref().filter(|_| ground.is_some()) {
            let lines = MapGrid { legend: None, ..grid(globe) }.draw(&mut map_marks);
            map_marks.extend(lines);
        }
        let labeler =
            labels::Labeler { graph, nodes: &nodes, route: &route.nodes, image: &image, font: &font, palette };
        let labelled = labeler.add(picture, sizing, coloring.groups.as_ref(), &mut marks, &mut notes)?;
        notes.extend(note_on_missing(marks.iter().filter_map(Mark::text).map(|text| text.line(&font))));

        // Edges are no thinner for the room that nodes give up.
        let edge_radius = typical * picture.node_scale / node_scale;
        let inputs = EdgeInputs::new(picture, graph, &nodes, &image, edge_radius, coloring.ticks.is_some());
        let edges = edge_columns.inputs(inputs.sharing(sharing.edges()));
        let pixels = (&frame, image.rim());
        let curves = placing.curves(graph, &nodes, pixels);
        route.trace(&nodes, |leg| placing.course(leg, &nodes, pixels), image.unit, palette);
        let scales = picture.context.is_measured.then(|| Scales {
            edges: (graph.edge_count() > 0).then(|| inputs.shared_key()),
            frame: (!points.is_empty()).then(|| FrameKey {
                globe,
                radius: sizing.largest() / image.unit,
                legend: legend_room,
                outline: placing.outline(),
            }),
            ..keys.scales(picture, image.unit)
        });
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
            ground: ground.unwrap_or_default(),
            route,
            marks,
            notes,
            choices: Choices {
                picture: picture.clone(),
                points: placing.points,
                bounds,
                sharing,
                node_scale,
                image,
                edges,
                strengths,
                map_marks,
                share,
                labelled,
                caption,
            },
            scales,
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

/// What the picture says of the nodes that are not where they belong. Those at the border get a note too.
fn caption(strays: usize, left_out: usize, is_shared: bool, notes: &mut Vec<Message>) -> Option<String> {
    let nodes = |count: usize, before: &str, after: &str| match count {
        0 => None,
        1 => Some(format!("1 {before}node {after}is")),
        _ => Some(format!("{count} {before}nodes {after}are")),
    };
    let far = if is_shared { nodes(strays, "", "outside the shared frame ") } else { nodes(strays, "far ", "") };
    let far = far.map(|far| format!("{far} drawn at the border"));
    notes.extend(far.as_ref().map(|far| match is_shared {
        true => far.into(),
        false => message!("{far}; pass {} for true positions", option("framing").set_to("All")),
    }));
    let unplaced = nodes(left_out, "", "without a place ").map(|nodes| format!("{nodes} not shown"));
    far.into_iter().chain(unplaced).reduce(|far, unplaced| format!("{far}; {unplaced}"))
}
