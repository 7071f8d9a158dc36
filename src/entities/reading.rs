//! Positions on their way from the device, and once they have arrived.

use glam::Vec3;

use super::easing::Bounds;
use crate::gpu::{Buffer, Downloaded, Gpu};
use crate::layout::{ExtentBuffer, vec3_of};
use crate::schedule::external::Pending;
use crate::{Graph, Result};

/// How many reads of one layout may be on their way. Each has a *lane*, a number below this.
pub(super) const LANES: usize = 4;

/// What a read is of.
pub(super) struct Subject {
    pub graph: Graph,
    pub dim: usize,
    pub lane: usize,
    /// The followed nodes. A follower knows its place among them.
    pub nodes: Vec<u32>,
    /// There is a row for each node of the graph, and not only for those.
    pub is_whole: bool,
}

pub(super) struct PendingRead {
    pub subject: Subject,
    pub gpu: Gpu,
    pub rows: Option<Buffer<f32>>,
    pub extent: Option<ExtentBuffer>,
    pub is_starting: bool,
    pub reply: Pending<Downloaded>,
}

/// A layout's positions after one batch.
pub(super) struct Reading {
    pub subject: Subject,
    rows: Vec<f32>,
    /// Of all nodes, if it was asked for.
    pub extent: Option<Bounds>,
}

impl PendingRead {
    pub(super) fn decode(self, downloaded: &Downloaded) -> Result<Reading> {
        let rows = self.rows.map_or(Ok(Vec::new()), |rows| downloaded.get(&rows))?;
        let mut reading = Reading { subject: self.subject, rows, extent: None };
        if let Some(extent) = self.extent {
            let [low, high] = extent.corners(downloaded)?;
            let extent = match self.is_starting {
                true => {
                    let stated = (low != high).then_some(Bounds { low, high });
                    reading.points().map(Bounds::of).chain(stated).reduce(Bounds::union)
                }
                false => Some(Bounds { low, high }),
            };
            let has_nodes = reading.subject.graph.node_count() > 0;
            reading.extent = extent.filter(|extent| has_nodes && (extent.high - extent.low).is_finite());
        }
        Ok(reading)
    }
}

impl Reading {
    pub(super) fn points(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.rows.chunks(self.subject.dim).map(vec3_of)
    }

    pub(super) fn row(&self, row: u32) -> Option<Vec3> {
        let dim = self.subject.dim;
        self.rows.get(row as usize * dim..(row as usize + 1) * dim).map(vec3_of)
    }

    /// The position of the followed node at `place`.
    pub(super) fn followed(&self, place: u32) -> Option<Vec3> {
        let node = *self.subject.nodes.get(place as usize)?;
        self.row(if self.subject.is_whole { node } else { place })
    }
}
