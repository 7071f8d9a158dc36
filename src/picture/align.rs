//! Turns a layout to suit a page.

use glam::{DVec2, Vec2};

use super::options::Picture;
use crate::layout::{leveling_turn, require_positions};
use crate::memory::tabulate;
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
        self.align_knowing(graph, positions, None)
    }

    /// The same with no pass over the edges, if a layout has counted the `components`.
    pub(crate) fn align_knowing(&self, graph: &Graph, positions: &Array, components: Option<usize>) -> Result<Array> {
        require_positions("positions", positions, graph)?;
        if positions.columns() == 3 {
            return Ok(positions.clone());
        }
        let points: &[[f32; 2]] = positions.values().as_chunks().0;
        // A layout also parts components that edges of no strength join.
        let components = components.filter(|&count| count <= MOST_LOOSE_COMPONENTS || graph.weights().is_none());
        let (components, turns) =
            rayon::join(|| components.unwrap_or_else(|| graph.component_count()), || level_turns(points));
        let Some([quarter, free]) = turns else { return Ok(positions.clone()) };
        let level = if components > MOST_LOOSE_COMPONENTS { quarter } else { free };
        let turn = if self.is_tall() { level.perp() } else { level };
        let turned = tabulate(points.len(), |node| turn.rotate(widened(&points[node])).as_vec2().to_array());
        Array::matrix(turned.into_flattened(), 2)
    }

    pub(crate) fn is_tall(&self) -> bool {
        matches!(self.sides(), [Some(width), Some(height)] if height > width)
    }
}

fn widened(point: &[f32; 2]) -> DVec2 {
    Vec2::from_array(*point).as_dvec2()
}

/// The quarter turn, or none, and the free turn that lay the points along x. `None` unless all are finite.
fn level_turns(points: &[[f32; 2]]) -> Option<[DVec2; 2]> {
    let points = points.iter().map(widened);
    let widen = |(low, high, sum): (DVec2, DVec2, DVec2), point| (low.min(point), high.max(point), sum + point);
    let (low, high, sum) = points.clone().fold((DVec2::MAX, DVec2::MIN, DVec2::ZERO), widen);
    let (size, middle) = (high - low, sum / points.len() as f64);
    let quarter = if size.x < size.y { DVec2::Y } else { DVec2::X };
    sum.is_finite().then(|| [quarter, leveling_turn(points.map(|point| point - middle))])
}
