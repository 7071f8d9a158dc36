//! Turns a layout to suit a page.

use glam::{DVec2, Vec2};

use super::options::Picture;
use crate::layout::{leveling_turn, require_positions};
use crate::schedule::Array;
use crate::{Graph, Result};

/// More components than this are packed in rows, which only a quarter turn leaves level.
const MOST_LOOSE_COMPONENTS: usize = 8;

impl Picture {
    /// Turns 2D `positions` round the origin, so that their longest axis lies along the longer side of the picture.
    /// That is its width, unless both sides are given and the height is greater. 3D positions stay as they are.
    ///
    /// Write the result to tables and graph files too, and they agree with the picture.
    pub fn align(&self, graph: &Graph, positions: &Array) -> Result<Array> {
        require_positions("positions", positions, graph)?;
        let points = positions.values().chunks(2).map(|point| Vec2::from_slice(point).as_dvec2());
        if positions.columns() == 3 || !points.clone().all(DVec2::is_finite) {
            return Ok(positions.clone());
        }
        let level = if graph.component_labels(|_| true).sizes.len() > MOST_LOOSE_COMPONENTS {
            let size = points.clone().fold(DVec2::MIN, DVec2::max) - points.clone().fold(DVec2::MAX, DVec2::min);
            if size.x < size.y { DVec2::Y } else { DVec2::X }
        } else {
            let middle = points.clone().sum::<DVec2>() / positions.rows() as f64;
            leveling_turn(points.clone().map(|point| point - middle))
        };
        let turn = if self.is_tall() { level.perp() } else { level };
        Array::matrix(points.flat_map(|point| turn.rotate(point).as_vec2().to_array()).collect(), 2)
    }

    pub(super) fn is_tall(&self) -> bool {
        matches!(self.sides(), [Some(width), Some(height)] if height > width)
    }
}
