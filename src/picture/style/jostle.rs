//! Discs that push each other aside while they grow to their size. A crowd then swells, and keeps its order.

use glam::Vec2;

use super::rect::Rect;

/// The discs grow by this factor in a round. Any faster, and the middle of a crowd would jam and get mixed up.
const GROWTH: f32 = 1.018;
/// They start at no less than this share of their size, and may go on for so many rounds at their whole size.
const LEAST_START: f32 = 0.02;
const MOST_GROWN_ROUNDS: i32 = 400;
/// The rounds between two searches for the discs that are close.
const ROUNDS_PER_SEARCH: i32 = 4;
/// Once they are grown, pushing a pair further than it needs eases a crowd in fewer rounds.
const OVERSHOOT: f32 = 1.5;

/// Where the centres of discs may go.
pub(super) struct Room {
    pub(super) area: Rect,
    pub(super) legend: Option<Rect>,
}

impl Room {
    /// The nearest place to `centre` for a disc of `radius`.
    fn admit(&self, centre: Vec2, radius: f32) -> Vec2 {
        let centre = centre.max(self.area.min).min(self.area.max);
        let legend = self.legend.map(|legend| legend.grown(radius));
        let Some(Rect { min, max }) = legend.filter(|legend| legend.distance(centre) == 0.0) else { return centre };
        let exits = [centre.with_x(min.x), centre.with_x(max.x), centre.with_y(min.y), centre.with_y(max.y)];
        let open = exits.into_iter().filter(|&exit| self.area.distance(exit) == 0.0);
        open.min_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre))).unwrap_or(centre)
    }
}

/// Moves the `centres` until no discs overlap, or nearly none. Those that meet aim at a `gap` between them, and the
/// larger gives way less. They grow from the share `start` of their `radii`.
pub(super) fn jostle(centres: &mut [Vec2], radii: &[f32], start: f32, gap: f32, room: &Room) {
    // They have their whole size in round 0.
    let growth = |round: i32| GROWTH.powi(round.min(0));
    let rounds = start.max(LEAST_START).log(GROWTH) as i32..MOST_GROWN_ROUNDS;
    for first_round in rounds.step_by(ROUNDS_PER_SEARCH as usize) {
        let grown = growth(first_round + ROUNDS_PER_SEARCH);
        let reach: Vec<f32> = radii.iter().map(|radius| grown * radius).collect();
        let pairs = close_pairs(centres, &reach, 6.0 * grown * gap);
        let overlaps = |&[a, b]: &[usize; 2]| centres[a].distance(centres[b]) < radii[a] + radii[b] + 0.3 * gap;
        if first_round >= 0 && !pairs.iter().any(overlaps) {
            return;
        }
        for round in first_round..first_round + ROUNDS_PER_SEARCH {
            let (size, push) = (growth(round), if round < 0 { 1.0 } else { OVERSHOOT });
            for &[a, b] in &pairs {
                let apart = centres[b] - centres[a];
                let depth = size * (radii[a] + radii[b] + gap) - apart.length();
                if depth > 0.0 {
                    // Discs on one point part in a direction of their own.
                    let direction = apart.try_normalize().unwrap_or_else(|| Vec2::from_angle((a + 7 * b) as f32));
                    let share_of_a = radii[b].powi(2) / (radii[a].powi(2) + radii[b].powi(2));
                    centres[a] -= push * depth * share_of_a * direction;
                    centres[b] += push * depth * (1.0 - share_of_a) * direction;
                }
            }
        }
        centres.iter_mut().zip(radii).for_each(|(centre, &radius)| *centre = room.admit(*centre, radius));
    }
}

/// The pairs of discs with less than `margin` between them, by a sweep along the longer side of their box.
pub(super) fn close_pairs(centres: &[Vec2], radii: &[f32], margin: f32) -> Vec<[usize; 2]> {
    let axis = Rect::spanning(centres).size().max_position();
    let mut starts: Vec<(f32, usize)> =
        (0..radii.len()).map(|disc| (centres[disc][axis] - radii[disc], disc)).collect();
    starts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut pairs = Vec::new();
    for (place, &(_, a)) in starts.iter().enumerate() {
        let end = centres[a][axis] + radii[a] + margin;
        for &(_, b) in starts[place + 1..].iter().take_while(|(start, _)| *start < end) {
            let reach = radii[a] + radii[b] + margin;
            if centres[a].distance_squared(centres[b]) < reach * reach {
                pairs.push([a, b]);
            }
        }
    }
    pairs
}
