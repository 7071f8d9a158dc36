//! What the values of nodes and edges become in a still picture: colours, radii and widths.

use super::color::Coloring;
use super::color_memory::ColorMemory;
use super::crowding::crowding;
use super::edge_columns::EdgeColumns;
use super::frame::ImageSize;
use super::overlap::MOST_BY_DEFAULT;
use super::placing::Placing;
use super::sharing::{Sharing, keyed};
use super::size::Sizing;
use super::values::Values;
use crate::message::Message;
use crate::picture::{Picture, Scales};
use crate::{Graph, Result};

pub(super) struct Keys<'a> {
    pub(super) coloring: Coloring,
    pub(super) sizing: Sizing<'a>,
    pub(super) edges: EdgeColumns,
    /// What the radii have been multiplied by.
    pub(super) node_scale: f32,
    /// Of the nodes and of the edges.
    memories: [ColorMemory; 2],
}

impl<'a> Keys<'a> {
    pub(super) fn new(
        picture: &Picture,
        graph: &Graph,
        sizes: &'a Values,
        placing: &Placing,
        image: &ImageSize,
        sharing: &Sharing,
    ) -> Result<Self> {
        let (points, bounds) = (&placing.points, placing.bounds);
        let mut memories = [sharing.node_colors(&picture.color), sharing.edge_colors(&picture.edge_color)];
        let coloring = Coloring::of(picture, graph, Some(sizes), || crowding(points, bounds), &mut memories[0])?;
        let widths = sharing.edge_sizes(&picture.edge_size);
        let edges = EdgeColumns::of(picture, graph, &coloring, image.unit, &mut memories[1], widths)?;
        let node_scale = picture.node_scale * room_for_nodes(picture, graph, placing);
        let sizing = Sizing::new(sizes, points, bounds, image, node_scale)?;
        let sizing = sizing.sharing(sharing.node_sizes(&picture.size), image.unit);
        Ok(Self { coloring, sizing, edges, node_scale, memories })
    }

    pub(super) fn notes(&self, picture: &Picture) -> Vec<Message> {
        let Self { coloring, sizing, edges, .. } = self;
        let mut notes = Coloring::notes(picture, [coloring].into_iter().chain(&edges.coloring));
        notes.extend(sizing.span.note_on_excess(sizing.numbers, sizing.title));
        notes.extend(edges.widths.iter().flat_map(|it| it.span.note_on_excess(&it.numbers, &it.title)));
        // One column may give both a colour and a size.
        notes.dedup();
        notes
    }

    /// Those of the columns, for other pictures to share.
    pub(super) fn scales(&self, picture: &Picture, unit: f32) -> Scales {
        let Self { coloring, sizing, edges, memories: [of_nodes, of_edges], .. } = self;
        Scales {
            colors: keyed(&picture.color, coloring.shared_key(of_nodes)),
            sizes: keyed(&picture.size, sizing.shared_key(unit)),
            edge_colors: keyed(&picture.edge_color, edges.coloring.as_ref().and_then(|it| it.shared_key(of_edges))),
            edge_sizes: keyed(&picture.edge_size, edges.widths.as_ref().and_then(|it| it.shared_key())),
            ..Scales::default()
        }
    }
}

/// Nodes are smaller where edges carry the message, and where there are few and they cannot make room for each other.
fn room_for_nodes(picture: &Picture, graph: &Graph, placing: &Placing) -> f32 {
    if picture.size.is_none() && (picture.edge_color.is_some() || picture.edge_size.is_some()) {
        0.55
    } else if placing.keeps_discs && graph.node_count() <= MOST_BY_DEFAULT {
        0.75
    } else {
        1.0
    }
}
