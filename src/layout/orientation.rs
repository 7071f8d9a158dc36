//! Which way up a layout is best shown. Its forces do not care.

use glam::DVec2;

/// A shape is round if its spreads along two axes differ by less than this share, and then has no longest axis to speak of.
const ROUND: f64 = 0.1;

/// The least turn that lays the longest axis of a shape along x, to be given to [`DVec2::rotate`]. A round shape has its
/// corners put on the diagonals instead, so that a square stands on a side. `offsets` lead from its middle to its
/// points, or from one point to another.
pub(crate) fn leveling_turn(offsets: impl Iterator<Item = DVec2>) -> DVec2 {
    // As complex numbers, their squares add up along twice the angle of the axis.
    let (mut spread, mut squares, mut fourths) = (0.0, DVec2::ZERO, DVec2::ZERO);
    for offset in offsets {
        let square = offset.rotate(offset);
        (spread, squares, fourths) =
            (spread + offset.length_squared(), squares + square, fourths + square.rotate(square));
    }
    if squares.length() >= ROUND * spread {
        return DVec2::from_angle(-squares.to_angle() / 2.0);
    }
    let turn = DVec2::from_angle(-(-fourths).to_angle() / 4.0);
    if turn.rotate(turn).rotate(squares).x < 0.0 { turn.perp() } else { turn }
}
