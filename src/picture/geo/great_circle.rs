//! The shortest way between two places, as a line on the map.

use glam::{DVec2, DVec3};

use super::globe::Globe;

/// A longer chord is always halved, since the line may cross it in the middle and still bend.
const LONGEST_CHORD: f64 = 0.3;
/// Halving ends here, as it must where a way passes through a point that the map stretches to a line.
const MOST_HALVINGS: u32 = 12;
/// In kilometres. A finer tolerance would halve for the sake of rounding errors.
const LEAST_TOLERANCE: f64 = 1e-8;

impl Globe {
    /// Gives the points between two [vectors](Self::vector), so that the straight lines through them stay within about
    /// `tolerance` of the great circle. `None` stands where it leaves the map, to come back on the other side.
    pub(crate) fn bends(&self, [from, to]: [DVec3; 2], tolerance: f64, give: &mut impl FnMut(Option<DVec3>)) {
        if (from + to).length_squared() < 1e-18 {
            // Every way to the antipode is as short. This one leaves due east, or from a pole along the middle meridian.
            let halfway = DVec3::Z.cross(from).try_normalize().filter(|_| from.z.abs() < 1.0).unwrap_or(DVec3::X);
            self.bends([from, halfway], tolerance, give);
            give(Some(halfway));
            return self.bends([halfway, to], tolerance, give);
        }
        let crossing = (from * to.y.abs() + to * from.y.abs()).normalize_or_zero();
        if !self.is_cut() || from.y.is_sign_negative() == to.y.is_sign_negative() || crossing.x >= 0.0 {
            return self.halve([from, to].map(|end| (end, self.flatten(end))), tolerance, MOST_HALVINGS, give);
        }
        let [leaving, entering] = [from, to].map(|end| crossing.with_y(f64::MIN_POSITIVE.copysign(end.y)));
        self.bends([from, leaving], tolerance, give);
        [Some(leaving), None, Some(entering)].into_iter().for_each(&mut *give);
        self.bends([entering, to], tolerance, give);
    }

    fn halve(&self, ends: [(DVec3, DVec2); 2], tolerance: f64, halvings: u32, give: &mut impl FnMut(Option<DVec3>)) {
        let [(from, start), (to, end)] = ends;
        let middle = (from + to).normalize();
        let (point, line) = (self.flatten(middle), end - start);
        let along = ((point - start).dot(line) / line.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        let is_off = point.distance(start + along * line) > tolerance.max(LEAST_TOLERANCE);
        if halvings > 0 && (is_off || from.distance(to) > LONGEST_CHORD) {
            self.halve([ends[0], (middle, point)], tolerance, halvings - 1, give);
            give(Some(middle));
            self.halve([(middle, point), ends[1]], tolerance, halvings - 1, give);
        }
    }
}
