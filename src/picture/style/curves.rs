//! The bends of edges that are not straight.

use glam::Vec2;

/// Stands between two bends where an edge leaves the map on one side and comes back on the other.
pub(super) const BREAK: Vec2 = Vec2::NAN;

/// The points between the ends of each edge. It is empty if all edges are straight.
#[derive(Default)]
pub(crate) struct Curves {
    /// Where the bends of each edge end.
    ends: Vec<usize>,
    bends: Vec<Vec2>,
}

impl Curves {
    pub(crate) fn is_empty(&self) -> bool {
        self.bends.is_empty()
    }

    #[inline]
    pub(crate) fn of(&self, edge: usize) -> &[Vec2] {
        let Some(&end) = self.ends.get(edge) else { return &[] };
        &self.bends[edge.checked_sub(1).map_or(0, |before| self.ends[before])..end]
    }
}

/// The unbroken pieces of a line through `bends`.
pub(super) fn pieces([from, to]: [Vec2; 2], bends: &[Vec2]) -> Vec<Vec<Vec2>> {
    let points = [&[from], bends, &[to]].concat();
    points.split(|point| point.is_nan()).filter(|piece| piece.len() > 1).map(<[Vec2]>::to_vec).collect()
}
