//! The bends of edges that are not straight.

use glam::Vec2;
use rayon::prelude::*;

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
    /// `bend` adds the bends of an edge to a list.
    pub(super) fn new(edges: &[[u32; 2]], bend: impl Fn([u32; 2], &mut Vec<Vec2>) + Sync) -> Self {
        let part = |edges: &[[u32; 2]]| {
            let mut part = Self::default();
            for &edge in edges {
                bend(edge, &mut part.bends);
                part.ends.push(part.bends.len());
            }
            part
        };
        let mut all = Self::default();
        for part in edges.par_chunks(4096).map(part).collect::<Vec<_>>() {
            all.ends.extend(part.ends.iter().map(|end| all.bends.len() + end));
            all.bends.extend(part.bends);
        }
        all
    }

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
