//! All that drawing a layout takes besides a camera: its positions, and styles that may be of another version of its graph.

use std::ops::Deref;
use std::sync::{Arc, Weak};

use bevy::ecs::change_detection::Tick;
use bevy::platform::time::Instant;
use bevy::prelude::{Component, Entity, UVec2};

use super::styled::Styled;
use crate::graph::IndexMap;
use crate::picture::Picture;
use crate::picture::raster::strokes::sum_unit;
use crate::render::positions::Positions;
use crate::{Graph, Result};

/// A frame has the time to match this many nodes by id.
const MOST_MATCHED_BY_ID: usize = 4096;

/// A drawn layout's resources, and what tells when it needs new styles.
#[derive(Component, Default)]
pub(crate) struct Styling {
    pub resources: Option<Arc<DrawResources>>,
    /// The inputs of the newest styles, which may be pending.
    pub(super) made_from: Option<StyleKey>,
    /// Styles that have yet to be drawn, with positions that they suit.
    pub(super) arrived: Option<(Arc<Styled>, Arc<Positions>)>,
    /// For `color` and `size`, the name that was looked up and the job that was spawned for it.
    pub(super) implied: [Option<(String, Option<Entity>)>; 2],
    /// Since when a measure has had no result at all.
    pub(super) waiting_since: Option<Instant>,
    /// Whether newer styles are still to come, from a worker or after an edit or a measure's next result.
    pub(super) is_unsettled: bool,
    /// An appearance's fault is reported once, however often it is styled.
    pub(super) reported: Option<Picture>,
}

/// Tells one set of inputs to styling from another without reading them.
#[derive(Clone)]
pub(super) struct StyleKey {
    pub graph: GraphKey,
    pub kind: (usize, bool),
    pub picture: Picture,
    pub output: Option<Tick>,
    pub measures: [Option<(Entity, Tick)>; 2],
    pub size: UVec2,
}

#[derive(Clone)]
pub(super) enum GraphKey {
    /// The graph of this entity, as it was written then.
    Newest(Entity, Tick),
    OfPositions(Weak<Positions>),
}

/// It is cheap to make, so the newest positions are drawn at once with the styles that there are.
pub(crate) struct DrawResources {
    pub positions: Arc<Positions>,
    pub styled: Arc<Styled>,
    /// From the nodes that were styled, which are those of `measured`, to those of `positions`.
    pub from_styled: IndexMap,
    pub(super) sum_unit: f32,
}

impl DrawResources {
    pub(super) fn new(styled: Arc<Styled>, positions: Arc<Positions>) -> Result<Self> {
        let ((styled_graph, picture), graph) = (&styled.measured, &positions.graph);
        let sum_unit = sum_unit(graph.edge_count() + graph.node_count(), picture.arrows)?;
        Ok(Self { from_styled: graph.nodes_from(styled_graph), sum_unit, positions, styled })
    }
}

impl Deref for DrawResources {
    type Target = Styled;

    fn deref(&self) -> &Styled {
        &self.styled
    }
}

impl Styled {
    pub(super) fn suits(&self, positions: &Positions) -> bool {
        self.kind == positions.kind() && is_quickly_matched(&self.measured.0, &positions.graph)
    }
}

/// Whether a frame has the time for [`Graph::nodes_from`].
pub(super) fn is_quickly_matched(a: &Graph, b: &Graph) -> bool {
    a.shares_lineage(b) || a.node_count().max(b.node_count()) <= MOST_MATCHED_BY_ID
}

impl StyleKey {
    pub(super) fn serves(&self, wanted: &Self) -> bool {
        let is_same_graph = match (&self.graph, &wanted.graph) {
            (GraphKey::Newest(a, written), GraphKey::Newest(b, now)) => (a, written) == (b, now),
            (GraphKey::OfPositions(a), GraphKey::OfPositions(b)) => a.ptr_eq(b),
            _ => false,
        };
        is_same_graph && self.looks_like(wanted) && (self.output, self.measures) == (wanted.output, wanted.measures)
    }

    /// Whether it differs only in what follows from the graph.
    pub(super) fn looks_like(&self, wanted: &Self) -> bool {
        let area = |key: &Self| key.size.as_vec2().element_product();
        self.kind == wanted.kind
            && is_same_style(&self.picture, &wanted.picture)
            && (0.8..1.25).contains(&(area(self) / area(wanted)))
    }
}

/// A NaN does not equal itself, but prints the same.
pub(super) fn is_same_style(a: &Picture, b: &Picture) -> bool {
    a == b || format!("{a:?}") == format!("{b:?}")
}
